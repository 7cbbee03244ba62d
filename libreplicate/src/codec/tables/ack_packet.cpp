// The acknowledgement packet of the tables encoding, which is a Reply envelope. A client writes it when it flushes a
// frame, and the host reads it before its next step. A frame that equals the one before it shares that frame's table.
#include "codec/state/ack_packet.h"
#include "codec/message/protocol.h"
#include "codec/message/table.h"
#include "codec/tables/notes.h"
#include "codec/tables/tables.h"

namespace replicate::impl {
namespace {

class TablesAckCodec final : public AckCodec {
 public:
  explicit TablesAckCodec(const Schema& schema) : schema_(&schema) {}

  Bytes write(const AckPacket& ack) override {
    builder_.Clear();
    std::vector<flatbuffers::Offset<protocol::Frame>> frames;
    frames.reserve(ack.frame_count);
    for (std::uint32_t i = 0; i < ack.frame_count; ++i) {
      frames.push_back(i != 0 && ack.frames[i] == ack.frames[i - 1] ? frames.back() : write_frame(ack.frames[i]));
    }
    const auto applied = builder_.CreateVector(ack.applied.data(), ack.ack_words);
    const auto resync = ack.resync.empty() ? 0 : builder_.CreateVector(ack.resync);
    return finish_envelope(builder_, protocol::CreateReply(builder_, ack.sequence, applied, resync, ack.first_frame,
                                                           frames.empty() ? 0 : builder_.CreateVector(frames)));
  }

  Error read(Bytes packet, AckPacket& ack) override {
    // Equal frames share their tables, which the verifier counts each time.
    const protocol::Envelope* root = verified_envelope(packet, std::size_t{kMaxFrames} * (1 + kMaxInputs));
    const protocol::Reply* from = root != nullptr ? root->body_as_Reply() : nullptr;
    if (from == nullptr) return malformed("a reply is not a valid Reply envelope");
    ack.sequence = from->sequence();
    ack.ack_words = size_of(from->applied());
    ack.first_frame = from->first_frame();
    ack.frame_count = size_of(from->frames());
    if (ack.ack_words > kMaxAckWords || size_of(from->resync()) > kMaxResyncs || ack.frame_count > kMaxFrames) {
      return malformed("a reply has too many acknowledgements, resyncs or frames");
    }
    for (std::uint32_t i = 0; i < ack.ack_words; ++i) ack.applied[i] = from->applied()->Get(i);
    ack.resync.clear();
    for (std::uint32_t i = 0; i < size_of(from->resync()); ++i) ack.resync.push_back(from->resync()->Get(i));
    return ack.frame_count != 0 ? read_frames(*from->frames(), packet.size(), ack) : Error();
  }

  std::vector<InputSize> measure(const AckPacket& ack) override {
    return measure_whole_frames(*schema_, ack, [&](rep_id, const Type& type, const Word* words) {
      return 8 * write_input(writer_, type, words).size();
    });
  }

 private:
  // Many inputs could point to one table, and each would be read in full. To bound that work, a packet may hold no more
  // inputs than it would have room for if none were shared.
  Error read_frames(const flatbuffers::Vector<flatbuffers::Offset<protocol::Frame>>& frames, std::size_t packet_size,
                    AckPacket& ack) {
    constexpr std::size_t kLeastInputSize = 12;
    std::size_t inputs = 0;
    for (std::uint32_t i = 0; i < frames.size(); ++i) {
      if (i != 0 && frames.Get(i) == frames.Get(i - 1)) {
        ack.frames[i] = ack.frames[i - 1];
        continue;
      }
      inputs += size_of(frames.Get(i)->inputs());
      if (inputs * kLeastInputSize > packet_size) return malformed("a reply has more inputs than its size allows");
      if (Error error = read_frame(*frames.Get(i), ack.frames[i])) return error;
    }
    return {};
  }

  flatbuffers::Offset<protocol::Frame> write_frame(const InputFrame& frame) {
    std::vector<flatbuffers::Offset<protocol::Input>> inputs;
    for_each_input(*schema_, frame, [&](rep_id id, const Type& type, const Word* words) {
      inputs.push_back(
          protocol::CreateInput(builder_, id, type.key, add_nested(builder_, write_input(writer_, type, words))));
    });
    return protocol::CreateFrame(builder_, builder_.CreateVector(inputs));
  }

  Error read_frame(const protocol::Frame& from, InputFrame& frame) {
    frame.clear();
    if (size_of(from.inputs()) > kMaxInputs) return malformed("a frame has too many inputs");
    for (std::uint32_t i = 0; i < size_of(from.inputs()); ++i) {
      const protocol::Input& input = *from.inputs()->Get(i);
      const Type* type = schema_->find(input.type());
      if (type == nullptr || type->kind != Kind::Input)
        return malformed("a frame holds something that is not an input");
      Word* words = append_input(frame, input.id(), *type);
      if (Error error = read_input(value_, *type, bytes_of(input.body()), words)) return error;
    }
    return {};
  }

  const Schema* schema_;
  flatbuffers::FlatBufferBuilder builder_;
  TableWriter writer_;
  TableValue value_;
};

}  // namespace

std::unique_ptr<AckCodec> make_tables_ack_codec(const Schema& schema) {
  return std::make_unique<TablesAckCodec>(schema);
}

}  // namespace replicate::impl

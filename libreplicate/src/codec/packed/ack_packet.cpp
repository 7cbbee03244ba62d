// The acknowledgement packet of the packed encoding. A client writes it when it flushes a frame, and the host reads it
// before its next step. Its layout is:
//
//   sequence:16 words:4, then that many words of 32 bits    acknowledgements
//   count number(0), then each slot number(6)               resyncs
//   count:6, and unless that is 0, first frame:32           inputs
//   each frame: 1 if it equals the one before, or 0 inputs:5 and for each its id, type and whole values
//   1, and zeros to a byte
#include "codec/state/ack_packet.h"
#include "codec/packed/packed.h"
#include "codec/packed/values.h"

namespace replicate::impl {
namespace {

constexpr unsigned kSlotOrder = 6;

class PackedAckCodec final : public AckCodec {
 public:
  explicit PackedAckCodec(const Schema& schema) : schema_(&schema), type_bits_(index_bits(schema.inputs.size())) {}

  Bytes write(const AckPacket& ack) override {
    out_.rewind();
    out_.put(ack.sequence | ack.ack_words << 16U, 20);
    for (std::uint32_t i = 0; i < ack.ack_words; ++i) out_.put(ack.applied[i], 32);
    out_.put_number(static_cast<std::uint32_t>(ack.resync.size()), 0);
    for (const std::uint32_t slot : ack.resync) out_.put_number(slot, kSlotOrder);
    out_.put(ack.frame_count, 6);
    if (ack.frame_count != 0) out_.put(ack.first_frame, 32);
    for (std::uint32_t i = 0; i < ack.frame_count; ++i) {
      const bool repeated = i != 0 && ack.frames[i] == ack.frames[i - 1];
      out_.put_bit(repeated);
      if (!repeated) write_frame(ack.frames[i]);
    }
    out_.put_bit(true);
    return out_.finish();
  }

  Error read(Bytes packet, AckPacket& ack) override {
    BitReader in(packet);
    ack.sequence = static_cast<std::uint16_t>(in.get(16));
    ack.ack_words = in.get32(4);
    if (ack.ack_words > kMaxAckWords) in.fail();
    for (std::uint32_t i = 0; i < ack.ack_words && in.ok(); ++i) ack.applied[i] = in.get32(32);
    const std::uint32_t resyncs = in.get_number(0);
    if (resyncs > kMaxResyncs) in.fail();
    ack.resync.clear();
    for (std::uint32_t i = 0; i < resyncs && in.ok(); ++i) ack.resync.push_back(in.get_number(kSlotOrder));
    ack.frame_count = in.get32(6);
    ack.first_frame = ack.frame_count != 0 ? in.get32(32) : 0;
    for (std::uint32_t i = 0; i < ack.frame_count && in.ok(); ++i) {
      if (!in.get_bit()) {
        read_frame(in, ack.frames[i]);
      } else if (i != 0) {
        ack.frames[i] = ack.frames[i - 1];
      } else {
        in.fail();
      }
    }
    return in.get_bit() && in.at_end() ? Error() : malformed("a reply is cut short or holds an invalid input");
  }

  std::vector<InputSize> measure(const AckPacket& ack) override {
    return measure_whole_frames(*schema_, ack, [&](rep_id id, const Type& type, const Word* words) {
      out_.rewind();
      write_input(id, type, words);
      return out_.size();
    });
  }

 private:
  void write_input(rep_id id, const Type& type, const Word* words) {
    write_id(out_, id);
    out_.put(type.index, type_bits_);
    for (const Variable& variable : type.layout.variables) write_whole(out_, variable, words);
  }

  void write_frame(const InputFrame& frame) {
    std::uint32_t count = 0;
    for_each_input(*schema_, frame, [&](rep_id, const Type&, const Word*) { ++count; });
    out_.put(count, 5);
    for_each_input(*schema_, frame,
                   [&](rep_id id, const Type& type, const Word* words) { write_input(id, type, words); });
  }

  void read_frame(BitReader& in, InputFrame& frame) const {
    frame.clear();
    for (std::uint32_t count = in.get32(5); count > 0; --count) {
      const rep_id id = read_id(in);
      const std::uint32_t index = in.get32(type_bits_);
      if (index >= schema_->inputs.size()) in.fail();
      if (!in.ok()) return;
      const Type& type = *schema_->inputs[index];
      Word* words = append_input(frame, id, type);
      for (const Variable& variable : type.layout.variables) read_whole(in, variable, words);
    }
  }

  const Schema* schema_;
  unsigned type_bits_;
  BitWriter out_;
};

}  // namespace

std::unique_ptr<AckCodec> make_packed_ack_codec(const Schema& schema) {
  return std::make_unique<PackedAckCodec>(schema);
}

}  // namespace replicate::impl

// The layout of a reply at wire level 2. A reply can be read without any earlier one, since replies may be lost.
//
//   reply    0 | 1 acks
//            resyncs number(0), then each slot number(6)
//            frames number(0), and unless that is 0, first frame number(12), then stretches that cover the frames
//   acks     sequence:16, words less one number(0), and then one of
//            1                                                    every packet in those words was applied
//            01 count less one number(0), then each gap number(3) the packets that were not, by those between them
//            00 the words
//   stretch  1 for all the frames that are left | 0 frames less one number(0)
//            inputs number(1), and for each its id, its type, and a column for each variable
//
// A stretch is a run of frames that steer the same objects. input_column.h describes a column.
#include "codec/predictive/ack_packet.h"

#include <span>

#include "codec/packed/values.h"
#include "codec/predictive/input_column.h"

namespace replicate::impl {
namespace {

constexpr unsigned kSlotOrder = 6;
constexpr unsigned kFrameOrder = 12;
constexpr unsigned kGapOrder = 3;

// Calls visit(gap) for each packet that was not applied, with the number of applied ones since the last such packet.
template <class Visit>
void for_each_gap(const AckPacket& ack, Visit visit) {
  std::uint32_t next = 0;
  for (std::uint32_t word = 0; word < ack.ack_words; ++word) {
    for (std::uint32_t missing = ~ack.applied[word]; missing != 0; missing &= missing - 1) {
      const std::uint32_t at = 32 * word + static_cast<std::uint32_t>(std::countr_zero(missing));
      visit(at - next);
      next = at + 1;
    }
  }
}

void write_acks(BitWriter& out, const AckPacket& ack) {
  out.put_bit(ack.ack_words != 0);
  if (ack.ack_words == 0) return;
  out.put(ack.sequence, 16);
  out.put_number(ack.ack_words - 1, 0);
  std::uint32_t missing = 0;
  std::uint32_t listed_bits = 0;
  for_each_gap(ack, [&](std::uint32_t gap) {
    ++missing;
    listed_bits += number_bits(gap, kGapOrder);
  });
  out.put_bit(missing == 0);
  if (missing == 0) return;
  const bool listed = number_bits(missing - 1, 0) + listed_bits < 32 * ack.ack_words;
  out.put_bit(listed);
  if (listed) {
    out.put_number(missing - 1, 0);
    for_each_gap(ack, [&](std::uint32_t gap) { out.put_number(gap, kGapOrder); });
  } else {
    for (std::uint32_t i = 0; i < ack.ack_words; ++i) out.put(ack.applied[i], 32);
  }
}

void read_acks(BitReader& in, AckPacket& ack) {
  ack.sequence = 0;
  ack.ack_words = 0;
  if (!in.get_bit()) return;
  ack.sequence = static_cast<std::uint16_t>(in.get(16));
  const std::uint32_t more_words = in.get_number(0);
  ack.ack_words = more_words < kMaxAckWords ? more_words + 1 : in.fail();
  ack.applied.fill(UINT32_MAX);
  if (in.get_bit()) return;
  if (!in.get_bit()) {
    for (std::uint32_t i = 0; i < ack.ack_words; ++i) ack.applied[i] = in.get32(32);
    return;
  }
  std::uint64_t at = 0;
  for (std::uint64_t missing = in.get_number(0) + std::uint64_t{1}; missing > 0 && in.ok(); --missing, ++at) {
    at += in.get_number(kGapOrder);
    if (at < 32 * std::uint64_t{ack.ack_words}) {
      ack.applied[static_cast<std::size_t>(at / 32)] &= ~(1U << at % 32);
    } else {
      in.fail();
    }
  }
}

class PredictiveAckCodec final : public AckCodec {
 public:
  explicit PredictiveAckCodec(const Schema& schema) : schema_(&schema), type_bits_(index_bits(schema.inputs.size())) {
    for (const Type* type : schema.inputs) defaults_.push_back(default_words(type->layout));
  }

  Bytes write(const AckPacket& ack) override {
    out_.rewind();
    write_acks(out_, ack);
    out_.put_number(static_cast<std::uint32_t>(ack.resync.size()), 0);
    for (const std::uint32_t slot : ack.resync) out_.put_number(slot, kSlotOrder);
    out_.put_number(ack.frame_count, 0);
    if (ack.frame_count != 0) out_.put_number(ack.first_frame, kFrameOrder);
    for (auto left = std::span(ack.frames).first(ack.frame_count); !left.empty();) {
      std::uint32_t count = 1;
      while (count < left.size() && steer_the_same(left.front(), left[count])) ++count;
      out_.put_bit(count == left.size());
      if (count != left.size()) out_.put_number(count - 1, 0);
      write_stretch(left.first(count));
      left = left.subspan(count);
    }
    return out_.finish();
  }

  Error read(Bytes packet, AckPacket& ack) override {
    BitReader in(packet);
    sizes_.clear();
    read_acks(in, ack);
    const std::uint32_t resyncs = in.get_number(0);
    if (resyncs > kMaxResyncs) in.fail();
    ack.resync.clear();
    for (std::uint32_t i = 0; i < resyncs && in.ok(); ++i) ack.resync.push_back(in.get_number(kSlotOrder));
    const std::uint32_t frames = in.get_number(0);
    ack.frame_count = frames <= kMaxFrames ? frames : in.fail();
    ack.first_frame = ack.frame_count != 0 ? in.get_number(kFrameOrder) : 0;
    for (auto left = std::span(ack.frames).first(ack.frame_count); !left.empty() && in.ok();) {
      const std::uint64_t count = in.get_bit() ? left.size() : in.get_number(0) + std::uint64_t{1};
      if (count > left.size()) in.fail();
      if (!in.ok()) break;
      read_stretch(in, left.first(static_cast<std::size_t>(count)));
      left = left.subspan(static_cast<std::size_t>(count));
    }
    return in.at_end() ? Error() : malformed("a reply is cut short or holds an invalid input");
  }

  std::vector<InputSize> measure(const AckPacket& /*ack*/) override { return sizes_; }

 private:
  bool steer_the_same(const InputFrame& a, const InputFrame& b) const {
    bool same = a.size() == b.size();
    for_each_input(*schema_, a, [&](rep_id, const Type&, const Word* words) {
      same = same && std::equal(words - kInputHeadWords, words, b.data() + (words - a.data()) - kInputHeadWords);
    });
    return same;
  }

  void write_stretch(std::span<const InputFrame> frames) {
    const InputFrame& first = frames.front();
    std::uint32_t inputs = 0;
    for_each_input(*schema_, first, [&](rep_id, const Type&, const Word*) { ++inputs; });
    out_.put_number(inputs, 1);
    for_each_input(*schema_, first, [&](rep_id id, const Type& type, const Word* words) {
      write_id(out_, id);
      out_.put(type.index, type_bits_);
      const auto at = static_cast<std::size_t>(words - first.data());
      for (const Variable& variable : type.layout.variables) {
        write_input_column(out_, variable, defaults_[type.index].data(), frames, at);
      }
    });
  }

  void read_stretch(BitReader& in, std::span<InputFrame> frames) {
    for (InputFrame& frame : frames) frame.clear();
    const std::uint32_t inputs = in.get_number(1);
    if (inputs > kMaxInputs) in.fail();
    for (std::uint32_t i = 0; i < inputs; ++i) {
      const std::size_t before = in.remaining();
      const rep_id id = read_id(in);
      const std::uint32_t index = in.get32(type_bits_);
      if (index >= schema_->inputs.size()) in.fail();
      if (!in.ok()) return;
      const Type& type = *schema_->inputs[index];
      const std::size_t at = frames.front().size() + kInputHeadWords;
      for (InputFrame& frame : frames) append_input(frame, id, type);
      for (const Variable& variable : type.layout.variables) {
        read_input_column(in, variable, defaults_[index].data(), frames, at);
      }
      sizes_.push_back({&type, before - in.remaining()});
    }
  }

  const Schema* schema_;
  unsigned type_bits_;
  std::vector<std::vector<Word>> defaults_;  // The wire value of each input type's defaults.
  BitWriter out_;
  std::vector<InputSize> sizes_;  // Of the packet that was read last.
};

}  // namespace

std::unique_ptr<AckCodec> make_predictive_ack_codec(const Schema& schema) {
  return std::make_unique<PredictiveAckCodec>(schema);
}

}  // namespace replicate::impl

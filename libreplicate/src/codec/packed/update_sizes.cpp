// Finds what each field takes in a finished code, so that encoding need keep no account.
#include <boost/container/small_vector.hpp>

#include "codec/packed/update.h"
#include "codec/packed/values.h"

namespace replicate::impl {
namespace {

class Measurer {
 public:
  Measurer(BitReader& in, const TypeCodec& type_codec, std::vector<FieldSize>& fields)
      : in_(&in), type_codec_(&type_codec), fields_(&fields) {}

  // The bit that says whether a variable has its default is not the field's, so a field at its default costs nothing.
  void full() {
    read_id(*in_);
    const std::uint32_t visible = type_codec_->visible[in_->get_unary()];
    for (std::uint32_t i = 0; i < visible; ++i) {
      if (in_->get_bit()) variable(type_codec_->variables[i], false);
    }
  }

  // A track lies within one field, which pays for its width.
  void variable(const VariableCodec& variable_codec, bool low_bits) {
    const std::size_t before = in_->remaining();
    const bool in_delta_group = low_bits && variable_codec.delta_group != kNoDeltaGroup;
    if (in_delta_group && std::exchange(delta_group_, variable_codec.delta_group) != variable_codec.delta_group)
      width_ = in_->get32(variable_codec.width_bits) + 1;
    if (in_delta_group) {
      in_->get(width_ == 1 ? variable_codec.bits : std::min<unsigned>(width_, variable_codec.bits));
    } else if (variable_codec.variable->coding == Coding::Vector) {
      read_vector(*in_, *variable_codec.variable, nullptr);
    } else {
      words_.resize(type_codec_->type->layout.words);
      read_whole(*in_, *variable_codec.variable, words_.data());
    }
    if (std::exchange(field_, variable_codec.variable->field) != variable_codec.variable->field)
      fields_->push_back({field_});
    fields_->back().bits += before - in_->remaining();
  }

 private:
  BitReader* in_;
  const TypeCodec* type_codec_;
  std::vector<FieldSize>* fields_;
  std::uint32_t field_ = UINT32_MAX;
  std::uint32_t delta_group_ = kNoDeltaGroup;
  unsigned width_ = 0;
  boost::container::small_vector<Word, 64> words_;
};

}  // namespace

void UpdateWriter::measure(const EncodedUpdate& encoded, const TypeCodec& type_codec, std::uint64_t common_mask,
                           std::vector<FieldSize>& fields) const {
  if (!with_values_) return;
  std::array<std::uint8_t, sizeof(encoded.bits)> word{};
  store(word.data(), encoded.bits);
  BitReader in(encoded.size <= kMaxBits ? Bytes(word)
                                        : Bytes(long_updates_.data() + encoded.bits, (encoded.size + 7) / 8));
  Measurer measurer(in, type_codec, fields);
  std::uint64_t tag = in.get_unary();
  if (tag == kHints) {
    read_hints(in);
    tag = in.get_unary();
  }
  if (tag == kFull || tag == kStandaloneDelta) in.get(type_bits_);
  if (tag == kFull) return measurer.full();
  boost::container::small_vector<std::uint32_t, 64> changed;
  if (tag == kCommonDelta) {
    for (; common_mask != 0; common_mask &= common_mask - 1)
      changed.push_back(static_cast<std::uint32_t>(std::countr_zero(common_mask)));
  } else {
    read_mask(in, type_codec.variables.size(), [&](std::uint32_t index) { changed.push_back(index); });
  }
  for (const std::uint32_t index : changed) measurer.variable(type_codec.variables[index], tag != kStandaloneDelta);
}

}  // namespace replicate::impl

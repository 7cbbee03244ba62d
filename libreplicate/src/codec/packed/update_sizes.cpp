// Finds what each field takes in a finished code, so that encoding need keep no account.
#include <boost/container/small_vector.hpp>

#include "codec/packed/update.h"
#include "codec/packed/values.h"

namespace replicate::impl {
namespace {

class Measurer {
 public:
  Measurer(BitReader& in, const Plan& plan, std::vector<FieldSize>& fields)
      : in_(&in), plan_(&plan), fields_(&fields) {}

  // The bit that says whether a variable has its default is not the field's, so a field at its default costs nothing.
  void full() {
    read_id(*in_);
    const std::uint32_t visible = plan_->visible[in_->get_unary()];
    for (std::uint32_t i = 0; i < visible; ++i) {
      if (in_->get_bit()) variable(plan_->variables[i], false);
    }
  }

  // A track lies within one field, which pays for its width.
  void variable(const PlannedVariable& planned, bool low_bits) {
    const std::size_t before = in_->remaining();
    const bool tracked = low_bits && planned.track != kNoTrack;
    if (tracked && std::exchange(track_, planned.track) != planned.track) width_ = in_->get32(planned.width_bits) + 1;
    if (tracked) {
      in_->get(width_ == 1 ? planned.bits : std::min<unsigned>(width_, planned.bits));
    } else if (planned.variable->coding == Coding::Vector) {
      read_vector(*in_, *planned.variable, nullptr);
    } else {
      words_.resize(plan_->type->layout.words);
      read_whole(*in_, *planned.variable, words_.data());
    }
    if (std::exchange(field_, planned.variable->field) != planned.variable->field) fields_->push_back({field_});
    fields_->back().bits += before - in_->remaining();
  }

 private:
  BitReader* in_;
  const Plan* plan_;
  std::vector<FieldSize>* fields_;
  std::uint32_t field_ = UINT32_MAX;
  std::uint32_t track_ = kNoTrack;
  unsigned width_ = 0;
  boost::container::small_vector<Word, 64> words_;
};

}  // namespace

void UpdateWriter::measure(const Code& code, const Plan& plan, std::uint64_t usual,
                           std::vector<FieldSize>& fields) const {
  if (!with_values_) return;
  std::array<std::uint8_t, sizeof(code.bits)> word{};
  store(word.data(), code.bits);
  BitReader in(code.size <= kMaxBits ? Bytes(word) : Bytes(store_.data() + code.bits, (code.size + 7) / 8));
  Measurer measurer(in, plan, fields);
  std::uint64_t opening = in.get_unary();
  if (opening == kMarks) {
    read_marks(in);
    opening = in.get_unary();
  }
  if (opening == kFull || opening == kNamedDelta) in.get(type_bits_);
  if (opening == kFull) return measurer.full();
  boost::container::small_vector<std::uint32_t, 64> changed;
  if (opening == kUsualDelta) {
    for (; usual != 0; usual &= usual - 1) changed.push_back(static_cast<std::uint32_t>(std::countr_zero(usual)));
  } else {
    read_mask(in, plan.variables.size(), [&](std::uint32_t index) { changed.push_back(index); });
  }
  for (const std::uint32_t index : changed) measurer.variable(plan.variables[index], opening != kNamedDelta);
}

}  // namespace replicate::impl

#include "codec/packed/update.h"

#include "codec/packed/values.h"

namespace replicate::impl {
namespace {

// The value nearest to `held` that ends in `low`.
Word nearest(const Variable& variable, Word held, Word low, unsigned width) {
  const unsigned spare = 32 - width;
  const Word value = held + static_cast<Word>(static_cast<std::int32_t>((low - held) << spare) >> spare);
  return variable.coding == Coding::Angle ? value & static_cast<Word>(variable.span) : value;
}

void read_any(BitReader& in, const Variable& variable, const Image& image, bool keep) {
  if (variable.coding == Coding::Vector) return read_vector(in, variable, keep ? image.value() : nullptr);
  read_whole(in, variable, image.words());
  if (in.ok()) dequantise(variable, image.words(), image.value());
}

}  // namespace

UpdateReader::UpdateReader(const std::vector<Plan>& plans, ImagePool* pool)
    : plans_(&plans), pool_(pool), usual_(plans.size()) {}

void UpdateReader::start_packet() {
  for (const std::uint32_t type : types_with_usual_) usual_[type] = 0;
  types_with_usual_.clear();
}

void UpdateReader::read(BitReader& in, const Held& held, Update& update) {
  std::uint64_t opening = in.get_unary();
  if (opening == kUsualMask && held.plan != nullptr) {
    usual_[held.plan->type->index] = in.get_wide(usual_mask_bits(*held.plan));
    types_with_usual_.push_back(held.plan->type->index);
    opening = in.get_unary();
  }
  if (opening == kMarks) {
    update.marks = read_marks(in);
    opening = in.get_unary();
  }
  if (opening == kFull) return read_full(in, update);
  if (opening == kRemoval) {
    update.form = in.get_bit() ? Update::Form::Destroyed : Update::Form::OutOfView;
    return;
  }
  update.plan = opening == kNamedDelta ? read_type(in) : held.plan;
  if (opening > kNamedDelta || update.plan == nullptr || (held.plan != nullptr && held.plan != update.plan)) {
    in.fail();
    return;
  }
  changed_.clear();
  if (opening == kUsualDelta) {
    for (std::uint64_t mask = usual_[update.plan->type->index]; mask != 0; mask &= mask - 1) {
      changed_.push_back(static_cast<std::uint32_t>(std::countr_zero(mask)));
    }
    if (changed_.empty()) in.fail();
  } else {
    read_mask(in, update.plan->variables.size(), [&](std::uint32_t index) { changed_.push_back(index); });
  }
  if (in.ok()) read_delta(in, held, opening != kNamedDelta, update);
}

const Plan* UpdateReader::read_type(BitReader& in) {
  const std::uint64_t index = in.get(index_bits(plans_->size()));
  return index < plans_->size() ? &(*plans_)[index] : nullptr;
}

void UpdateReader::read_delta(BitReader& in, const Held& held, bool low_bits, Update& update) {
  const Plan& plan = *update.plan;
  update.form = held.plan != nullptr ? Update::Form::Delta : Update::Form::Unheld;
  if (pool_ == nullptr) {
    update.fields.assign(plan.type->fields.size() / 64 + 1, 0);
    for (const std::uint32_t index : changed_) {
      const std::uint32_t field = plan.variables[index].variable->field;
      update.fields[field / 64] |= std::uint64_t{1} << field % 64;
    }
    return;
  }
  update.image = held.image ? pool_->copy(held.image) : pool_->make(plan);
  std::uint32_t track = kNoTrack;
  unsigned width = 0;
  for (const std::uint32_t index : changed_) {
    const PlannedVariable& planned = plan.variables[index];
    const Variable& variable = *planned.variable;
    const bool tracked = low_bits && planned.track != kNoTrack;
    if (tracked && planned.track != track) {
      track = planned.track;
      width = in.get32(plan.tracks[track].width_bits) + 1;
    }
    if (!tracked || width == 1 || width >= planned.bits) {
      read_any(in, variable, update.image, held.plan != nullptr);
      continue;
    }
    Word& word = update.image.words()[planned.word];
    word = nearest(variable, word, in.get32(width), width);
    if (word > variable.span) in.fail();
    dequantise(variable, update.image.words(), update.image.value());
  }
}

void UpdateReader::read_full(BitReader& in, Update& update) {
  update.form = Update::Form::Full;
  update.plan = read_type(in);
  update.id = read_id(in);
  const std::uint64_t sight = in.get_unary();
  if (update.plan == nullptr || sight > static_cast<unsigned>(Sight::Owner)) in.fail();
  if (!in.ok()) return;
  update.sight = static_cast<Sight>(sight);
  if (pool_ == nullptr) return;
  update.image = pool_->make(*update.plan);
  for (std::uint32_t i = 0; i < update.plan->type->visible_to(update.sight); ++i) {
    if (in.get_bit()) read_any(in, *update.plan->variables[i].variable, update.image, true);
  }
}

}  // namespace replicate::impl

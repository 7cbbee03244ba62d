#include "base/machine.h"
#include "codec/packed/update.h"
#include "codec/packed/values.h"

namespace replicate::impl {
namespace {

// Chooses how many low bits each track's variables send: enough to cover the distance travelled in either direction.
class TrackWidths {
 public:
  TrackWidths(const Record& record, Stamp confirmed) : record_(&record), confirmed_(confirmed) {}

  // Puts the width first if the variable begins a track.
  template <class Put>
  unsigned bits_for(const PlannedVariable& planned, Put put) {
    if (planned.track != track_) {
      track_ = planned.track;
      width_ = bit_width(record_->motion(track_).travel(confirmed_) | 1U) + 1;
      const bool whole = width_ > 1U << planned.width_bits;
      put(whole ? 0 : width_ - 1, planned.width_bits);
      if (whole) width_ = 32;
    }
    return std::min<unsigned>(planned.bits, width_);
  }

 private:
  const Record* record_;
  Stamp confirmed_;
  std::uint32_t track_ = kNoTrack;
  unsigned width_ = 0;
};

// A bit for each of 1 to 64 stamps. It reads up to three more, which lie within the record.
std::uint64_t stamps_after(const Stamp* stamps, std::uint32_t count, Stamp since) {
  std::uint64_t bits = 0;
  for (std::uint32_t i = 0; i < count; i += 4) bits |= numbers_above(stamps + i, since) << i;
  return bits & UINT64_MAX >> (64 - count);
}

void write_marks(BitWriter& out, const Marks& marks) {
  out.put_unary(kMarks);
  out.put_bit(marks.rests);
  for (const std::uint32_t number : {marks.woke, marks.teleported, marks.ticket}) out.put_number(number, 0);
}

}  // namespace

// A code in the making. Most fit one word, and never touch the store.
class UpdateWriter::Draft {
 public:
  explicit Draft(BitWriter& store) : store_(&store), start_(store.size()) {}

  void put(std::uint64_t value, unsigned count) {
    if (used_ + count > kMaxBits) spill();
    word_ |= value << used_ % 64;
    used_ += count;
  }
  BitWriter& spill() {
    store_->put(std::exchange(word_, 0), std::exchange(used_, 0));
    return *store_;
  }
  Code finish(std::uint32_t usual_of) {
    if (store_->size() == start_) return {word_, used_, usual_of};
    const auto size = static_cast<std::uint32_t>(spill().size() - start_);
    if (size > kMaxBits) {
      store_->align();
      return {start_ / 8, size, usual_of};
    }
    const auto bits = load<std::uint64_t>(store_->data() + start_ / 8) & low_mask(size);
    store_->rewind(start_ / 8);
    return {bits, size, usual_of};
  }

 private:
  BitWriter* store_;
  std::size_t start_;
  std::uint64_t word_ = 0;
  unsigned used_ = 0;
};

UpdateWriter::UpdateWriter(std::size_t types, bool with_values)
    : type_bits_(index_bits(types)), with_values_(with_values) {}

void UpdateWriter::release() {
  store_.release();
  runs_.clear();
  trim_scratch(runs_);
}

Code UpdateWriter::encode_removal(bool destroyed) { return {(destroyed ? 0b11U : 0b01U) << kRemoval, kRemoval + 2}; }

void UpdateWriter::write(BitWriter& out, const Code& code) const {
  if (code.size <= kMaxBits) return out.put(code.bits, code.size);
  out.put_stream(store_.data() + code.bits, code.size);
}

void UpdateWriter::write_usual(BitWriter& out, const Plan& plan, std::uint64_t usual) {
  out.put_unary(kUsualMask);
  out.put_wide(usual, usual_mask_bits(plan));
}

std::size_t UpdateWriter::usual_size(const Plan& plan) { return kUsualMask + 1 + usual_mask_bits(plan); }

inline std::span<const std::uint64_t> UpdateWriter::find_changes(const Record& record, const Recipe& recipe) {
  const Plan& plan = record.plan();
  const std::uint32_t visible = plan.visible_to(recipe.sight);
  if (changed_.size() <= visible / 64) changed_.resize(visible / 64 + 1);
  const Stamp* stamps = record.stamps();
  std::size_t words = 1;  // Up to the last that is not 0.
  changed_[0] = 0;
  for (std::uint32_t first = 0; first < visible; first += 64) {
    const std::uint32_t count = std::min(visible - first, 64U);
    std::uint64_t mask = stamps_after(stamps + first, count, recipe.base);
    // A struct brings every member that the client may lack, or after a loss it could hold a mix that never was.
    std::uint64_t doubtful = plan.struct_members[first / 64] & ~mask;
    for (doubtful &= stamps_after(stamps + first, count, recipe.confirmed); doubtful != 0; doubtful &= doubtful - 1) {
      const PlannedVariable& planned = plan.variables[first + static_cast<std::uint32_t>(std::countr_zero(doubtful))];
      if (*std::max_element(stamps + planned.field_first, stamps + planned.field_end) > recipe.base) {
        mask |= doubtful & ~(doubtful - 1);
      }
    }
    changed_[first / 64] = mask;
    if (mask != 0) words = first / 64 + 1;
  }
  return {changed_.data(), words};
}

inline void UpdateWriter::write_values(Draft& out, const Record& record, std::span<const std::uint64_t> changed,
                                       Stamp confirmed) {
  const PlannedVariable* variables = record.plan().variables.data();
  TrackWidths widths(record, confirmed);
  for (std::uint32_t word = 0; word < changed.size(); ++word) {
    for (std::uint64_t mask = changed[word]; mask != 0; mask &= mask - 1) {
      const std::uint32_t index = 64 * word + static_cast<std::uint32_t>(std::countr_zero(mask));
      const PlannedVariable& planned = variables[index];
      unsigned bits = planned.bits;
      if (planned.track != kNoTrack && confirmed != 0) {
        bits = widths.bits_for(planned, [&](std::uint64_t value, unsigned count) { out.put(value, count); });
      } else if (planned.shortcut == PlannedVariable::Shortcut::None) {
        write_any(out.spill(), record, index, confirmed);
        continue;
      }
      out.put(record.words()[planned.word] & low_mask(bits), bits);
    }
  }
}

// The short way, for the usual delta: a few numbers, no marks, and it fits one word. Else the code has a size of 0.
inline Code UpdateWriter::encode_numbers(const Record& record, const Recipe& recipe, Stamp now, std::uint64_t usual) {
  const Plan& plan = record.plan();
  const std::uint32_t visible = plan.visible_to(recipe.sight);
  const Stamp confirmed = recipe.confirmed;
  if (visible - 1 >= 64 || std::max(record.head().teleported, record.head().woke) > confirmed) return {};
  const Stamp* stamps = record.stamps();
  std::uint64_t mask = 0;
  std::uint64_t unconfirmed = 0;
  for (std::uint32_t i = 0; i < visible; i += 4) {
    mask |= numbers_above(stamps + i, recipe.base) << i;
    unconfirmed |= numbers_above(stamps + i, confirmed) << i;
  }
  const std::uint64_t seen = UINT64_MAX >> (64 - visible);
  mask &= seen;
  const std::uint64_t smooth = mask & plan.smooth_mask;
  if (((mask & ~plan.number_mask) | (unconfirmed & seen & ~mask & plan.struct_members[0])) != 0 || mask == 0 ||
      (smooth != 0 && stamps[std::countr_zero(smooth)] != now)) {
    return {};
  }
  Code code{1U << kUsualDelta, kUsualDelta + 1, plan.type->index};
  if (mask != usual) {
    if (plan.variables.size() > kPlainMaskBits) return {};
    code = {(mask << 1U | 1U) << kDelta, kDelta + 1 + static_cast<std::uint32_t>(plan.variables.size())};
  }
  const auto put = [&](std::uint64_t value, unsigned count) {
    code.bits |= value << code.size % 64;
    code.size += count;
  };
  TrackWidths widths(record, confirmed);
  for (; mask != 0; mask &= mask - 1) {
    const PlannedVariable& planned = plan.variables[static_cast<std::size_t>(std::countr_zero(mask))];
    const unsigned bits = planned.track != kNoTrack ? widths.bits_for(planned, put) : planned.bits;
    put(record.words()[planned.word] & low_mask(bits), bits);
  }
  return code.size <= kMaxBits ? code : Code();
}

Code UpdateWriter::encode(const Record& record, rep_id id, const Recipe& recipe, Stamp now, std::uint64_t usual) {
  const Code code = with_values_ ? encode_numbers(record, recipe, now, usual) : Code();
  return code.size != 0 ? code : encode_anything(record, id, recipe, now, usual);
}

Code UpdateWriter::encode_anything(const Record& record, rep_id id, const Recipe& recipe, Stamp now,
                                   std::uint64_t usual) {
  Draft out(store_);
  if (const Marks marks = marks_of(record, recipe, now); marks.any()) write_marks(store_, marks);
  if (recipe.base == 0) {
    write_full(out, record, id, recipe.sight);
    return out.finish(Code::kUnusual);
  }
  const Plan& plan = record.plan();
  const std::span<const std::uint64_t> changed = find_changes(record, recipe);
  const bool named = recipe.confirmed == 0;
  const bool is_usual = !named && changed.size() == 1 && changed[0] == usual && usual != 0;
  const unsigned opening = is_usual ? kUsualDelta : named ? kNamedDelta : kDelta;
  out.put(1U << opening, opening + 1);
  if (named) out.put(plan.type->index, type_bits_);
  if (!is_usual && plan.variables.size() <= kPlainMaskBits) {
    out.put(changed[0], static_cast<unsigned>(plan.variables.size()));
  } else if (!is_usual) {
    write_mask(out.spill(), changed, plan.variables.size());
  }
  if (with_values_) write_values(out, record, changed, recipe.confirmed);
  return out.finish(is_usual ? plan.type->index : Code::kUnusual);
}

// The mask of a large type: 0 and a bit for each variable, or 1, a count as number(1) and each gap as number(2).
void UpdateWriter::write_mask(BitWriter& out, std::span<const std::uint64_t> changed, std::size_t variables) {
  indices_.clear();
  std::size_t list_size = 0;
  for (std::uint32_t word = 0; word < changed.size(); ++word) {
    for (std::uint64_t mask = changed[word]; mask != 0; mask &= mask - 1) {
      const std::uint32_t index = 64 * word + static_cast<std::uint32_t>(std::countr_zero(mask));
      list_size += number_bits(index - (indices_.empty() ? 0 : indices_.back() + 1), 2);
      indices_.push_back(index);
    }
  }
  const auto count = static_cast<std::uint32_t>(indices_.size());
  const bool list = number_bits(count, 1) + list_size < variables;
  out.put_bit(list);
  if (list) {
    out.put_number(count, 1);
    for (std::size_t i = 0; i < count; ++i) out.put_number(indices_[i] - (i != 0 ? indices_[i - 1] + 1 : 0), 2);
    return;
  }
  for (std::size_t first = 0; first < variables; first += 64) {
    out.put_wide(first / 64 < changed.size() ? changed[first / 64] : 0,
                 static_cast<unsigned>(std::min<std::size_t>(variables - first, 64)));
  }
}

void UpdateWriter::write_any(BitWriter& out, const Record& record, std::uint32_t index, Stamp confirmed) {
  const Variable& variable = *record.plan().variables[index].variable;
  if (variable.coding != Coding::Vector) return write_whole(out, variable, record.words());
  record.vector(index).changed_since(confirmed, runs_);
  write_vector(out, variable, record.vector(index), runs_);
}

void UpdateWriter::write_full(Draft& out, const Record& record, rep_id id, Sight sight) {
  const Plan& plan = record.plan();
  out.put(1U << kFull | std::uint64_t{plan.type->index} << (kFull + 1), kFull + 1 + type_bits_);
  write_id(out.spill(), id);
  out.put(1U << static_cast<unsigned>(sight), static_cast<unsigned>(sight) + 1);
  for (std::uint32_t i = 0; with_values_ && i < plan.visible_to(sight); ++i) {
    const PlannedVariable& planned = plan.variables[i];
    const Word* words = record.words() + planned.word;
    if (planned.shortcut != PlannedVariable::Shortcut::None) {
      const bool given = *words != plan.defaults[planned.word];
      out.put(given ? std::uint64_t{*words} << 1U | 1U : 0, given ? planned.bits + 1U : 1);
      continue;
    }
    const Variable& variable = *planned.variable;
    const bool given = variable.coding == Coding::Vector
                           ? record.vector(i).size() != 0
                           : !std::equal(words, words + variable.words, &plan.defaults[variable.word]);
    out.put(given ? 1 : 0, 1);
    if (given) write_any(out.spill(), record, i, 0);
  }
}

}  // namespace replicate::impl

#include "codec/state/change_record.h"

#include "base/machine.h"
#include "codec/value/fields.h"
#include "codec/value/operations.h"

namespace replicate::impl {
namespace {

// Returns false if the value needs the general path, because it is of another kind or does not fit the schema.
inline bool quantise_fast(const VariableCodec& variable_codec, const void* from, Word& word) {
  using enum VariableCodec::FastPath;
  if (variable_codec.fast_path == Float) [[likely]]
    return variable_codec.quantiser(load<float>(from), word) == Fit::Good;
  if (variable_codec.fast_path == Angle) {
    const double steps = load<float>(from) / variable_codec.step;
    const bool fits = std::abs(steps) < kMostAngleSteps;
    if (fits) word = wrap_angle(steps, variable_codec.span);
    return fits;
  }
  if (variable_codec.fast_path == None) return false;
  const Word value = variable_codec.size == 1   ? load<std::uint8_t>(from)
                     : variable_codec.size == 2 ? load<std::uint16_t>(from)
                                                : load<Word>(from);
  if (value <= variable_codec.span) word = value;
  return value <= variable_codec.span;
}

// An angle goes the short way round.
Word wire_distance(const VariableCodec& variable_codec, Word from, Word to) {
  const Word straight = from > to ? from - to : to - from;
  return variable_codec.wraps ? std::min(straight, variable_codec.span + 1 - straight) : straight;
}

// Brings the copy up to date, and returns a mask of the bytes that differed. `size` is a multiple of 16, up to 64.
std::uint64_t compare_and_copy(std::uint8_t* copy, const std::uint8_t* value, std::uint32_t size) {
  std::uint64_t bytes = 0;
  for (std::uint32_t at = 0; at < size; at += 16) {
    bytes |= differing_bytes(copy + at, value + at) << at;
    std::memcpy(copy + at, value + at, 16);
  }
  return bytes;
}

// Of the bytes in `pointers`, returns the first of each vector that may have been written. The others are skipped
// without a look at their records, which are seldom in the cache.
inline std::uint64_t written_vectors(const std::uint8_t* value, std::uint64_t pointers, const ByteOwner* owners) {
  std::uint64_t written = 0;
  while (pointers != 0) {
    const int at = std::countr_zero(pointers);
    pointers &= owners[at].later;
    const VectorStorage* storage = vector_at(value + at);
    if (storage != nullptr && (!storage->edited.empty() || storage->versions != nullptr))
      written |= std::uint64_t{1} << at;
  }
  return written;
}

// `least` is the least access that sees some of the change.
inline void note_change(RecordHead& head, FieldAccess least, Stamp now) {
  if (least != FieldAccess::Public) {
    std::fill(head.changed.begin() + static_cast<std::ptrdiff_t>(least), head.changed.end(), now);
    return;
  }
  if (head.changed[0] + 1 < now) {
    head.rested = head.changed[0];
    head.woke = now;
  }
  head.changed.fill(now);
}

}  // namespace

inline void TravelBound::add_move(Stamp now, Word distance) {
  const Stamp periods = period(now) - period(last_moved_);
  // Most moves are no longer than an earlier one in the same period, and change nothing else.
  if (periods == 0 && distance <= longest_) [[likely]] {
    last_moved_ = now;
    return;
  }
  if (periods != 0) {
    longest_before_ = periods == 1 ? longest_ : 0;
    longest_ = 0;
    if (periods > 1) {
      known_since_ = last_moved_;
      first_moved_ = now;
    }
  }
  // One jump, such as a respawn, would widen every delta for up to two periods. So it is left out of the bound, which
  // then holds only from the jump onwards. A second jump in the next tick is taken for the new speed.
  const Word longest = std::max(longest_, longest_before_);
  const bool lone_jump = longest != 0 && distance > 16 * longest + 16 && known_since_ + 1 != now;
  if (distance > UINT16_MAX || lone_jump) {
    known_since_ = now;
    first_moved_ = now + 1;
  } else {
    longest_ = std::max(longest_, static_cast<std::uint16_t>(distance));
  }
  last_moved_ = now;
}

void ChangeRecord::create(void* value, Stamp now, ClampedFields& clamped) {
  if (const std::vector<std::uint32_t>& indirect = type_codec_->indirect; !indirect.empty()) {
    store(data_ + type_codec_->records_at, new std::unique_ptr<VariableRecord>[indirect.size()]);
    for (std::size_t i = 0; i < indirect.size(); ++i) {
      records()[i] = VariableRecord::make(type_codec_->type->layout, *type_codec_->variables[indirect[i]].variable);
    }
  }
  std::ranges::copy(type_codec_->defaults, words());
  set_stamps(now);
  Changes all;
  update(value, now, false, clamped, all, UINT64_MAX);
  set_stamps(now);
}

void ChangeRecord::destroy() {
  if (!type_codec_->indirect.empty()) delete[] records();
}

ChangeRecord ChangeRecord::move_to(Word* data) {
  std::copy_n(data_, type_codec_->record_words, data);
  if (!type_codec_->indirect.empty()) store(data_ + type_codec_->records_at, Records());
  return {*type_codec_, data};
}

void ChangeRecord::set_stamps(Stamp stamp) {
  head() = {{stamp, stamp, stamp}, stamp, stamp, 0, 0};
  std::fill_n(stamps(), type_codec_->variables.size(), stamp);
  for (std::uint32_t delta_group = 0; delta_group < type_codec_->delta_groups.size(); ++delta_group)
    travel_bound(delta_group).start(stamp);
}

void ChangeRecord::restart_stamps() {
  set_stamps(1);
  for (std::size_t i = 0; i < type_codec_->indirect.size(); ++i) records()[i]->restart_stamps();
}

FieldAccess ChangeRecord::update_general(const VariableCodec& variable_codec, void* value, Stamp now,
                                         ClampedFields& clamped) {
  const Variable& variable = *variable_codec.variable;
  if (variable.indirect()) {
    return stamped().record(type_codec_->byte_owners[variable.offset].variable).update(value, {now, &clamped});
  }
  Fit fit = Fit::Good;
  const bool changed = requantise(variable, value, words(), fit);
  if (fit != Fit::Good) clamped.push_back(&variable);
  return changed ? variable.access : FieldAccess::Host;
}

// Finds changes in two stages, so that the cost follows the size of the change and not that of the type. First the
// struct is compared with the record's copy, many bytes at a time. Then only the variables whose bytes differ are
// quantised, and one counts as changed only if its wire value differs too.
//
// Without `bound_travel`, the travel of smooth groups is not bounded. `forced` is a mask of bytes that count as
// different in every block.
void ChangeRecord::update(void* value, Stamp now, bool bound_travel, ClampedFields& clamped, Changes& result,
                          std::uint64_t forced) {
  const TypeCodec& type_codec = *type_codec_;
  // A game may clear a selector and leave the value behind, which no client must get.
  if (type_codec.has_selectors) [[unlikely]]
    reset_absent(type_codec.type->layout, value);
  Word* const wire = words();
  Stamp* const all_stamps = stamps();
  std::uint64_t mask = 0;
  std::uint8_t kinds = 0;
  FieldAccess least = FieldAccess::Host;
  const VariableCodec* const variables = type_codec.variables.data();
  std::size_t start = 0;
  for (const CompareBlock& block : type_codec.compare_blocks) {
    const std::uint64_t differing =
        compare_and_copy(offset_by(data_ + type_codec.copy_at, start), offset_by(value, start), block.size);
    const ByteOwner* const owners = &type_codec.byte_owners[start];
    const std::uint64_t written = written_vectors(offset_by(value, start), block.vectors, owners);
    for (std::uint64_t bytes = (differing | forced | written) & block.sent; bytes != 0;) {
      const ByteOwner byte = owners[std::countr_zero(bytes)];
      bytes &= byte.later;
      const VariableCodec& variable_codec = variables[byte.variable];
      const Word before = wire[byte.word];
      Word after = before;
      FieldAccess access = variable_codec.access;
      if (quantise_fast(variable_codec, offset_by(value, variable_codec.offset), after)) {
        if (after == before) continue;
        wire[byte.word] = after;
      } else [[unlikely]] {
        access = update_general(variable_codec, value, now, clamped);
        if (access == FieldAccess::Host) continue;
        after = wire[byte.word];
      }
      if ((bound_travel || !variable_codec.in_smooth_group) && variable_codec.delta_group != kNoDeltaGroup)
        travel_bound(variable_codec.delta_group).add_move(now, wire_distance(variable_codec, before, after));
      all_stamps[byte.variable] = now;
      kinds |= variable_codec.change_kinds;
      mask |= variable_codec.bit;
      least = std::min(least, access);
    }
    start += 64;
  }
  note_change(head(), least, now);
  result = {mask, type_codec.type->index, kinds, head().woke == now, type_codec.needs_post_commit, least};
}

}  // namespace replicate::impl

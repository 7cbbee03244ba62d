// Encoded updates, as the host hands them to a StateWriter for one client's packets.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "codec/state/change_record.h"

namespace replicate::impl {

// One update, encoded apart from any packet so that many clients can share it. It lasts until the writer's next tick.
struct EncodedUpdate {
  static constexpr std::uint16_t kNoPreamble = UINT16_MAX;

  std::uint64_t bits = 0;  // Only the writer can read this. It is the update itself, or where the writer keeps it.
  std::uint32_t size = 0;  // In bits.
  // A preamble is something that several updates rely on, and that a packet carries once, before the first of them.
  // This is the number of the one that this update needs.
  std::uint16_t preamble = kNoPreamble;
  // It holds all that has changed since the confirmed tick, so it needs no earlier packet, whatever its base.
  bool complete = false;
  std::uint8_t form = 0;  // Only the writer knows what this means.
};

// An update that has been chosen for one client.
struct ScheduledUpdate {
  EncodedUpdate encoded;
  std::uint32_t slot = 0;
  Stamp base = 0;  // The `base` that was asked for. The host needs it when the packet is acknowledged or lost.
};

// What StateWriter::encode_steady gave for one of a client's slots. Most updates are of this kind, and they are all
// alike: complete, of one form, and without a preamble. So the loops over them need few instructions and no branches.
struct SteadyDelta {
  static constexpr std::uint8_t kForm = 1;

  constexpr EncodedUpdate encoded() const { return {bits, size, EncodedUpdate::kNoPreamble, true, kForm}; }

  std::uint64_t bits = 0;
  std::uint32_t size = 0;
  std::uint32_t slot = 0;
};

// 64 neighbouring slots, of which some are in a list.
struct SlotWord {
  // Calls visit(slot) for each that is, in rising order.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::uint64_t rest = bits; rest != 0; rest &= rest - 1) {
      visit(64 * index + static_cast<std::uint32_t>(std::countr_zero(rest)));
    }
  }
  // A bit for each of the 64 that lies from `first` to `last`.
  std::uint64_t range_mask(std::uint32_t first, std::uint32_t last) const {
    std::uint64_t mask = index >= first / 64 && index <= last / 64 ? UINT64_MAX : 0;
    if (index == first / 64) mask <<= first % 64;
    if (index == last / 64) mask &= UINT64_MAX >> (63 - last % 64);
    return mask;
  }

  std::uint32_t index = 0;  // The first slot, divided by 64.
  std::uint64_t bits = 0;
};

// Slots in rising order, as the host keeps them. It has no word without a slot.
using SlotWords = std::vector<SlotWord>;

// It sets member by member, because building the struct first and copying it would stall on those stores.
inline void append_word(SlotWords& words, std::uint32_t index, std::uint64_t bits) {
  SlotWord& word = words.emplace_back();
  word.index = index;
  word.bits = bits;
}

// The slot must be above all that are there.
inline void append_slot(SlotWords& words, std::uint32_t slot) {
  if (words.empty() || words.back().index != slot / 64) words.emplace_back().index = slot / 64;
  words.back().bits |= std::uint64_t{1} << slot % 64;
}

// Some of one client's updates. Both lists are in rising order of slot, and they have no slot in common.
struct UpdateRun {
  std::size_t size() const { return updates.size() + steady.size(); }
  bool empty() const { return size() == 0; }
  // What is left without `part`, whose lists must be the beginnings of these.
  UpdateRun after(const UpdateRun& part) const {
    return {updates.subspan(part.updates.size()), steady.subspan(part.steady.size()), steady_bits - part.steady_bits,
            steady_slots};
  }
  // Calls visit(word) for the slots of the steady deltas, in rising order.
  template <class Visit>
  void for_each_steady_word(Visit visit) const {
    if (steady.empty()) return;
    const std::uint32_t first = steady.front().slot;
    const std::uint32_t last = steady.back().slot;
    for (const SlotWord word : steady_slots) {
      if (const std::uint64_t bits = word.bits & word.range_mask(first, last); bits != 0)
        visit(SlotWord{word.index, bits});
    }
  }

  std::span<const ScheduledUpdate> updates = {};
  // The rest is only for an encoding that predicts.
  std::span<const SteadyDelta> steady = {};
  std::size_t steady_bits = 0;  // The sum of their sizes.
  // Their slots again. It may have further slots before the first of them and after the last, and words without any.
  std::span<const SlotWord> steady_slots = {};
};

}  // namespace replicate::impl

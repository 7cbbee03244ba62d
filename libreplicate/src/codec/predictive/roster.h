// The lists of slots by which a packet of the predictive encoding names its updates. The host writes them when it
// flushes a tick, and a client reads them at the start of a frame.
//
//   list    count number(1), the first slot as number(6) if there is one, and if there are more, shift:4 and their gaps
//   gap     the slots skipped, Rice-coded: gap >> shift in unary, then its low `shift` bits
//   roster  0 list                                   the slots
//           1 0 list                                 the slots in which it differs from the reference
//           1 1 first number(6) size number(6) list  the same within this range, and there are none outside it
//
// Most objects that are sent in one tick are sent in the next too. So the roster of a packet's recurring deltas can be
// given against a *reference*, which is the roster of an earlier tick that the client is known to have.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "codec/bits.h"
#include "codec/state/update_run.h"

namespace replicate::impl {

// Appends the slots that are in one list and not in the other.
void append_differences(std::span<const SlotWord> a, std::span<const SlotWord> b, SlotWords& result);

// A packet has a roster and one more list. This is the most that both can take for `count` slots in all, which lie in a
// range of `range` slots that ends before `end`. Each slot of the list may take kListedSlotBits more.
std::size_t most_naming_bits(std::size_t count, std::size_t range, std::size_t end);
constexpr unsigned kListedSlotBits = 4;

void write_slot_list(BitWriter& out, std::span<const SlotWord> slots);
void read_slot_list(BitReader& in, std::vector<std::uint32_t>& slots);

class RosterWriter {
 public:
  // Writes whichever form is the shortest.
  void write(BitWriter& out, std::span<const SlotWord> roster, std::span<const SlotWord> reference);
  void trim() { trim_scratch(within_, differences_); }

 private:
  SlotWords within_;
  SlotWords differences_;
};

struct SlotRange {
  std::uint64_t first = 0;
  std::uint64_t end = UINT64_MAX;
};

// Reads what lies between the first bit and the list of a roster that is given against a reference.
SlotRange read_roster_range(BitReader& in);

}  // namespace replicate::impl

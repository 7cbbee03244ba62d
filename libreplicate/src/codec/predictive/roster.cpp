#include "codec/predictive/roster.h"

#include "codec/state/state_packet.h"

namespace replicate::impl {
namespace {

constexpr unsigned kListCountOrder = 1;
constexpr unsigned kListSlotOrder = 6;
constexpr unsigned kListShiftBits = 4;
constexpr unsigned kMostShift = (1U << kListShiftBits) - 1;
// A roster gives its range if more of the reference's slots than this lie outside it.
constexpr std::size_t kMostOutside = 2;

// So many gaps take at most gaps * (shift + 1) + (skipped >> shift) bits. This returns the shift that makes that least.
unsigned shift_for(std::size_t gaps, std::size_t skipped) {
  unsigned shift = 0;
  while (shift < kMostShift && (skipped >> shift) - (skipped >> (shift + 1)) > gaps) ++shift;
  return shift;
}

struct ListShape {
  explicit ListShape(std::span<const SlotWord> slots) {
    if (slots.empty()) return;
    for (const SlotWord& word : slots) count += static_cast<std::uint32_t>(std::popcount(word.bits));
    first = 64 * slots.front().index + static_cast<std::uint32_t>(std::countr_zero(slots.front().bits));
    range = 64 * slots.back().index + bit_width(slots.back().bits) - first;
    shift = shift_for(count - 1, range - count);
  }

  std::size_t most_bits() const {
    const std::size_t gaps = count > 1 ? kListShiftBits + (count - 1) * (shift + 1) + ((range - count) >> shift) : 0;
    return number_bits(count, kListCountOrder) + (count != 0 ? number_bits(first, kListSlotOrder) : 0) + gaps;
  }

  std::uint32_t count = 0;
  std::uint32_t first = 0;
  std::uint32_t range = 0;
  unsigned shift = 0;
};

void write_list(BitWriter& out, std::span<const SlotWord> slots, const ListShape& shape) {
  out.put_number(shape.count, kListCountOrder);
  if (shape.count != 0) out.put_number(shape.first, kListSlotOrder);
  if (shape.count < 2) return;
  const unsigned shift = shape.shift;
  out.put(shift, kListShiftBits);
  constexpr std::uint32_t kMostZeros = kMaxBits - kMostShift - 1;
  BitCursor cursor = out.borrow(shape.most_bits() / 32 + 1);
  std::uint32_t next = shape.first + 1;
  for (const SlotWord& word : slots) {
    for (std::uint64_t bits = &word == slots.data() ? word.bits & (word.bits - 1) : word.bits; bits != 0;
         bits &= bits - 1) {
      const std::uint32_t slot = 64 * word.index + static_cast<std::uint32_t>(std::countr_zero(bits));
      const std::uint32_t gap = slot - std::exchange(next, slot + 1);
      std::uint32_t zeros = gap >> shift;
      for (; zeros > kMostZeros; zeros -= kMostZeros) cursor.put(0, kMostZeros);
      cursor.put(((gap & low_mask(shift)) << 1U | 1U) << zeros, zeros + 1 + shift);
    }
  }
  out.give_back(cursor);
}

// Appends the slots from `first` to `last`, and returns how many others there are.
std::size_t append_range(std::span<const SlotWord> slots, std::uint32_t first, std::uint32_t last, SlotWords& result) {
  std::size_t outside = 0;
  for (const SlotWord word : slots) {
    const std::uint64_t kept = word.bits & word.range_mask(first, last);
    if (kept != word.bits) outside += static_cast<std::size_t>(std::popcount(word.bits ^ kept));
    if (kept != 0) append_word(result, word.index, kept);
  }
  return outside;
}

}  // namespace

void append_differences(std::span<const SlotWord> a, std::span<const SlotWord> b, SlotWords& result) {
  for (std::size_t i = 0, k = 0; i < a.size() || k < b.size();) {
    const std::uint32_t index =
        std::min(i < a.size() ? a[i].index : UINT32_MAX, k < b.size() ? b[k].index : UINT32_MAX);
    std::uint64_t bits = 0;
    if (i < a.size() && a[i].index == index) bits ^= a[i++].bits;
    if (k < b.size() && b[k].index == index) bits ^= b[k++].bits;
    if (bits != 0) append_word(result, index, bits);
  }
}

// The bound is what the roster would take with the best shift for all the slots together, and the list with a shift
// that is three greater. Each really takes its own best shift, which can only be shorter.
std::size_t most_naming_bits(std::size_t count, std::size_t range, std::size_t end) {
  const std::size_t first = number_bits(static_cast<std::uint32_t>(end), kListSlotOrder);
  const std::size_t counts = 1 + 2 * number_bits(static_cast<std::uint32_t>(count), kListCountOrder);
  if (count < 2) return counts + count * first;
  const std::size_t skipped = range - std::min(range, count);
  const unsigned shift = shift_for(count, skipped);
  return counts + 2 * (first + kListShiftBits) + count * (shift + 1) + (skipped >> shift) +
         (range >> std::min(shift + kListedSlotBits - 1, kMostShift));
}

void write_slot_list(BitWriter& out, std::span<const SlotWord> slots) { write_list(out, slots, ListShape(slots)); }

void read_slot_list(BitReader& in, std::vector<std::uint32_t>& slots) {
  slots.clear();
  const std::uint32_t count = in.get_number(kListCountOrder);
  if (count == 0) return;
  std::uint64_t slot = in.get_number(kListSlotOrder);
  const std::uint32_t shift = count > 1 ? in.get32(kListShiftBits) : 0;
  while (true) {
    if (slot >= kMaxSlots) in.fail();
    if (!in.ok()) return;
    slots.push_back(static_cast<std::uint32_t>(slot));
    if (slots.size() == count) return;
    slot += 1 + (in.get_unary() << shift);
    slot += in.get(shift);
  }
}

void RosterWriter::write(BitWriter& out, std::span<const SlotWord> roster, std::span<const SlotWord> reference) {
  const ListShape shape(roster);
  if (!roster.empty() && !reference.empty()) {
    within_.clear();
    const bool ranged = append_range(reference, shape.first, shape.first + shape.range - 1, within_) > kMostOutside;
    differences_.clear();
    append_differences(roster, ranged ? within_ : reference, differences_);
    const ListShape relative(differences_);
    const std::size_t range_bits =
        ranged ? number_bits(shape.first, kListSlotOrder) + number_bits(shape.range, kListSlotOrder) : 0;
    if (1 + range_bits + relative.most_bits() < shape.most_bits()) {
      out.put(ranged ? 0b11 : 0b01, 2);
      if (ranged) {
        out.put_number(shape.first, kListSlotOrder);
        out.put_number(shape.range, kListSlotOrder);
      }
      return write_list(out, differences_, relative);
    }
  }
  out.put_bit(false);
  write_list(out, roster, shape);
}

SlotRange read_roster_range(BitReader& in) {
  if (!in.get_bit()) return {};
  const std::uint64_t first = in.get_number(kListSlotOrder);
  return {first, first + in.get_number(kListSlotOrder)};
}

}  // namespace replicate::impl

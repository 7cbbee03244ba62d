#include "codec/predictive/input_column.h"

#include <boost/container/static_vector.hpp>

#include "codec/packed/values.h"

namespace replicate::impl {
namespace {

constexpr std::uint64_t mask_of(unsigned bits) { return bits < 64 ? low_mask(bits) : UINT64_MAX; }

// A run of bits in a wire value that holds one number.
struct ValuePart {
  unsigned shift = 0;
  unsigned bits = 0;

  std::uint64_t difference(std::uint64_t from, std::uint64_t to) const {
    return ((to >> shift) - (from >> shift)) & mask_of(bits);
  }
  // The fewest bits that hold a difference as a signed number.
  unsigned width_of(std::uint64_t difference) const {
    if (difference == 0) return 0;
    const bool negative = (difference >> (bits - 1)) != 0;
    return 1 + bit_width(negative ? ~difference & mask_of(bits) : difference);
  }
};

using ValueParts = boost::container::static_vector<ValuePart, 4>;

ValueParts parts_of(const Variable& variable) {
  const unsigned bits = variable.bits;
  switch (variable.coding) {
    case Coding::String:
    case Coding::Reference:
      return {};
    case Coding::Quaternion:
      return {{0, 2}, {2, bits}, {2 + bits, bits}, {2 + 2 * bits, bits}};
    default:
      return ValueParts(1, {0, variable.coding == Coding::Exact ? 32 * variable.words : bits});
  }
}

bool is_always_whole(const Variable& variable) { return variable.coding == Coding::Integer && variable.bits <= 2; }

bool same_value(const Variable& variable, const Word* a, const Word* b) {
  return std::equal(a + variable.word, a + variable.word + variable.words, b + variable.word);
}

// Writes 0 if `words` has the same value as `known`, or else 1 and the whole value.
void write_unless_same(BitWriter& out, const Variable& variable, const Word* known, const Word* words) {
  const bool differs = !same_value(variable, known, words);
  out.put_bit(differs);
  if (differs) write_whole(out, variable, words);
}

void copy_value(const Variable& variable, const Word* from, Word* to) {
  std::copy_n(from + variable.word, variable.words, to + variable.word);
}

void read_unless_same(BitReader& in, const Variable& variable, const Word* known, Word* words) {
  if (in.get_bit()) return read_whole(in, variable, words);
  copy_value(variable, known, words);
}

// Writes the third form of a column, and the bit that chooses it. Returns false, and writes nothing, if the second form
// is no longer with so many `changes`.
bool write_differences(BitWriter& out, const Variable& variable, std::span<const InputFrame> frames, std::size_t at,
                       std::size_t changes) {
  const auto difference = [&](ValuePart part, std::size_t i) {
    return part.difference(load_words(variable, frames[i - 1].data() + at + variable.word),
                           load_words(variable, frames[i].data() + at + variable.word));
  };
  const ValueParts parts = parts_of(variable);
  std::array<unsigned, 4> widths{};
  std::size_t as_differences = 0;
  std::size_t as_changes = frames.size() - 1;
  for (std::size_t k = 0; k < parts.size(); ++k) {
    for (std::size_t i = 1; i < frames.size(); ++i) {
      widths[k] = std::max(widths[k], parts[k].width_of(difference(parts[k], i)));
    }
    as_differences += bit_width(parts[k].bits) + widths[k] * (frames.size() - 1);
    as_changes += changes * parts[k].bits;
  }
  if (parts.empty() || as_changes <= as_differences) return false;
  out.put_bit(true);
  for (std::size_t k = 0; k < parts.size(); ++k) {
    out.put(widths[k], bit_width(parts[k].bits));
    for (std::size_t i = 1; i < frames.size(); ++i) {
      out.put_wide(difference(parts[k], i) & mask_of(widths[k]), widths[k]);
    }
  }
  return true;
}

void read_differences(BitReader& in, const Variable& variable, std::span<InputFrame> frames, std::size_t at) {
  const ValueParts parts = parts_of(variable);
  if (parts.empty()) in.fail();
  for (const ValuePart part : parts) {
    const unsigned width = in.get32(bit_width(part.bits));
    if (width > part.bits) in.fail();
    const std::uint64_t sign = width != 0 && in.ok() ? std::uint64_t{1} << (width - 1) : 0;
    std::uint64_t number = load_words(variable, frames[0].data() + at + variable.word) >> part.shift;
    for (std::size_t i = 1; i < frames.size() && in.ok(); ++i) {
      number += (in.get_wide(width) ^ sign) - sign;
      Word* words = frames[i].data() + at + variable.word;
      store_words(variable, words, load_words(variable, words) | (number & mask_of(part.bits)) << part.shift);
    }
  }
  for (const InputFrame& frame : frames.subspan(1)) {
    if (!is_valid_wire(variable, frame.data() + at)) in.fail();
  }
}

}  // namespace

void write_input_column(BitWriter& out, const Variable& variable, const Word* defaults,
                        std::span<const InputFrame> frames, std::size_t at) {
  const auto words = [&](std::size_t i) { return frames[i].data() + at; };
  if (is_always_whole(variable)) {
    write_whole(out, variable, words(0));
  } else {
    write_unless_same(out, variable, defaults, words(0));
  }
  if (frames.size() == 1) return;
  std::size_t changes = 0;
  for (std::size_t i = 1; i < frames.size(); ++i) changes += same_value(variable, words(i - 1), words(i)) ? 0 : 1;
  out.put_bit(changes != 0);
  if (changes == 0 || write_differences(out, variable, frames, at, changes)) return;
  out.put_bit(false);
  for (std::size_t i = 1; i < frames.size(); ++i) write_unless_same(out, variable, words(i - 1), words(i));
}

void read_input_column(BitReader& in, const Variable& variable, const Word* defaults, std::span<InputFrame> frames,
                       std::size_t at) {
  const auto words = [&](std::size_t i) { return frames[i].data() + at; };
  if (is_always_whole(variable)) {
    read_whole(in, variable, words(0));
  } else {
    read_unless_same(in, variable, defaults, words(0));
  }
  if (frames.size() == 1) return;
  if (!in.get_bit()) {
    for (std::size_t i = 1; i < frames.size(); ++i) copy_value(variable, words(0), words(i));
  } else if (in.get_bit()) {
    read_differences(in, variable, frames, at);
  } else {
    for (std::size_t i = 1; i < frames.size(); ++i) read_unless_same(in, variable, words(i - 1), words(i));
  }
}

}  // namespace replicate::impl

// A canonical prefix code for the commonest symbols of some alphabet. Any other symbol is sent as the code's *escape*,
// followed by a fixed code that the caller supplies. The host makes these codes from what it has seen, and sends them
// to its clients in a codebook.
//
// On the wire, a code is a count of symbols as number(1). Unless that is 0, the escape's length:4 follows, and then for
// each symbol in rising order the number of symbols skipped, as number(0), and its length:4.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "codec/bits.h"

namespace replicate::impl {

// Some bits to write, with the first at the bottom.
struct CodeWord {
  // This word, followed by another.
  constexpr CodeWord then(CodeWord next) const { return {bits | next.bits << size, size + next.size}; }

  std::uint32_t bits = 0;
  std::uint32_t size = 0;
};

// What BitWriter::put_number writes, for a value that is small enough.
constexpr CodeWord number_word(std::uint32_t value, unsigned order) {
  const std::uint32_t high = (value >> order) + 1;
  const unsigned length = bit_width(high) - 1;
  const auto rest = static_cast<std::uint32_t>((high & low_mask(length)) << order | (value & low_mask(order)));
  return {(rest << 1U | 1U) << length, 2 * length + order + 1};
}

class PrefixCode {
 public:
  static constexpr unsigned kLongest = 11;
  static constexpr std::uint32_t kMostSymbols = 512;
  static constexpr std::uint32_t kAlphabet = 4096;  // Every symbol is below this.
  static constexpr std::uint32_t kEscape = kAlphabet;

  // How often each symbol is expected, kEscape among them.
  using Weights = std::map<std::uint32_t, double>;

  // This code has no symbols, so its escape takes no bits.
  PrefixCode() = default;
  // Makes the shortest code for these weights. It can write, but a code that was read cannot.
  explicit PrefixCode(const Weights& weights);

  void write(BitWriter& out) const;
  static PrefixCode read(BitReader& in);

  // `fixed()` gives the symbol's fixed code.
  template <class Fixed>
  CodeWord encode(std::uint32_t symbol, Fixed fixed) const {
    const std::uint16_t entry = symbol < words_.size() ? words_[symbol] : 0;
    if (entry == 0) [[unlikely]]
      return escape_.then(fixed());
    return {static_cast<std::uint32_t>(entry >> 4U), entry & 15U};
  }
  // Returns a symbol or kEscape. Fails `in` if the bits are no word of this code.
  std::uint32_t decode(BitReader& in) const {
    const Entry entry = by_first_bits_[static_cast<std::size_t>(in.look(kFirstBits)) & (by_first_bits_.size() - 1)];
    if (entry.length > kFirstBits) [[unlikely]]
      return decode_long_word(in);
    in.get(entry.length);
    return entry.symbol;
  }

 private:
  struct Entry {
    std::uint16_t length = 0;
    std::uint16_t symbol = 0;

    auto operator<=>(const Entry&) const = default;
  };

  static constexpr unsigned kFirstBits = 8;

  void prepare_to_decode();
  std::uint32_t decode_long_word(BitReader& in) const;

  // The words are given out in this order, each being the lowest number that no earlier word begins. A word is sent
  // with its highest bit first.
  std::vector<Entry> by_length_;
  // The word that each pattern of up to kFirstBits begins with. The length is greater if it takes more bits to tell.
  std::vector<Entry> by_first_bits_{{0, kEscape}};
  std::array<std::uint16_t, kLongest + 1> counts_{};  // How many words have each length.
  std::vector<std::uint16_t> words_;                  // By symbol: the bits above the size, or 0 for none.
  CodeWord escape_;
};

}  // namespace replicate::impl

// Sets of small integers, with one bit for each. In every tick the host uses them to mark and walk sets of objects,
// such as those that a client still needs an update for.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include <boost/container/small_vector.hpp>

namespace replicate::impl {

// Calls visit(index) for each bit that is set, in rising order.
template <class Visit>
void for_each_bit(std::span<const std::uint64_t> words, Visit visit) {
  for (std::uint32_t i = 0; i < words.size(); ++i) {
    for (std::uint64_t word = words[i]; word != 0; word &= word - 1) {
      visit(i * 64 + static_cast<std::uint32_t>(std::countr_zero(word)));
    }
  }
}

// A set of small integers. Iteration is in rising order, and skips 64 absent integers at a time. The set does not grow
// by itself, so make room for an index before using it.
class BitSet {
 public:
  void reserve(std::size_t count) { words_.resize(std::max(words_.size(), (count + 63) / 64)); }
  // The set must have no member at or above `count`.
  void resize(std::size_t count) { words_.resize((count + 63) / 64); }
  // Empties the set, and leaves it room for the integers below `count`.
  void assign(std::size_t count) { words_.assign((count + 63) / 64, 0); }
  void set(std::uint32_t index) { words_[index / 64] |= bit(index); }
  void reset(std::uint32_t index) { words_[index / 64] &= ~bit(index); }
  bool test(std::uint32_t index) const { return (words_[index / 64] & bit(index)) != 0; }

  // Word i holds the integers from 64 * i to 64 * i + 63.
  std::span<const std::uint64_t> words() const { return words_; }
  std::span<std::uint64_t> words() { return words_; }

  // `visit` may reset the index that it is given.
  template <class Visit>
  void for_each(Visit visit) const {
    for_each_bit(words_, visit);
  }

 private:
  static std::uint64_t bit(std::uint32_t index) { return std::uint64_t{1} << index % 64; }

  std::vector<std::uint64_t> words_;
};

// A BitSet with a second level of bits, which marks the words that are not zero. Iteration skips 4,096 absent integers
// at a time, so a few members of a very large set are found quickly.
class SparseBitSet {
 public:
  void resize(std::size_t count) {
    bits_.resize(count);
    summary_.resize((words().size() + 63) / 64);
  }
  void set(std::uint32_t index) {
    bits_.set(index);
    summary_[index / 4096] |= std::uint64_t{1} << index / 64 % 64;
  }
  void reset(std::uint32_t index) {
    bits_.reset(index);
    summary_[index / 4096] &= ~(std::uint64_t{words()[index / 64] == 0} << index / 64 % 64);
  }
  bool test(std::uint32_t index) const { return bits_.test(index); }

  std::span<const std::uint64_t> words() const { return bits_.words(); }
  // Bit i is set if word i is not zero.
  std::span<const std::uint64_t> summary() const { return {summary_.data(), summary_.size()}; }

  // Visits the members that are also in `filter`, which must be at least as large. `visit` may reset the index that it
  // is given.
  template <class Visit>
  void for_each_in(const BitSet& filter, Visit visit) const {
    for_each_bit(summary(), [&](std::uint32_t i) {
      for (std::uint64_t word = words()[i] & filter.words()[i]; word != 0; word &= word - 1) {
        visit(i * 64 + static_cast<std::uint32_t>(std::countr_zero(word)));
      }
    });
  }
  template <class Visit>
  void for_each(Visit visit) const {
    for_each_in(bits_, visit);
  }
  // The lowest member. The set must not be empty.
  std::uint32_t first() const {
    const auto i = std::ranges::find_if(summary_, [](std::uint64_t word) { return word != 0; }) - summary_.begin();
    const auto word = static_cast<std::uint32_t>(64 * i + std::countr_zero(summary_[i]));
    return 64 * word + static_cast<std::uint32_t>(std::countr_zero(words()[word]));
  }
  std::size_t count() const {
    std::size_t total = 0;
    for_each_bit(summary(), [&](std::uint32_t i) { total += static_cast<std::size_t>(std::popcount(words()[i])); });
    return total;
  }

 private:
  BitSet bits_;
  boost::container::small_vector<std::uint64_t, 1> summary_;
};

}  // namespace replicate::impl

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

// A set of small numbers that is visited in order, skipping 64 absent ones at a time.
class BitSet {
 public:
  void reserve(std::size_t count) { words_.resize(std::max(words_.size(), (count + 63) / 64)); }
  // No member may be as high as `count`.
  void resize(std::size_t count) { words_.resize((count + 63) / 64); }
  // Empties it, with room for just so many.
  void assign(std::size_t count) { words_.assign((count + 63) / 64, 0); }
  void set(std::uint32_t index) { words_[index / 64] |= bit(index); }
  void reset(std::uint32_t index) { words_[index / 64] &= ~bit(index); }
  bool test(std::uint32_t index) const { return (words_[index / 64] & bit(index)) != 0; }

  // Word i holds the numbers from 64 times i on.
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

// A BitSet that knows which of its words are not zero, so that a few members among very many are found quickly.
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
  // A bit for each word that is not zero.
  std::span<const std::uint64_t> summary() const { return {summary_.data(), summary_.size()}; }

  // Visits the members that are also in `filter`, which has room for as many. `visit` may reset the one it is given.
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
  // The least member. There must be one.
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

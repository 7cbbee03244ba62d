// Detects repeated packets by their sequence numbers, with a sliding window of bits. Hosts, clients and the cipher
// check packets against one as they arrive.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>

namespace replicate::impl {

// Admits each number at most once. A number that is kSize or more behind the newest is refused.
class ReplayWindow {
 public:
  static constexpr std::uint32_t kSize = 1024;

  bool is_new(std::uint64_t number) const {
    return number > newest_ || (newest_ - number < kSize && !seen_[static_cast<std::size_t>(newest_ - number)]);
  }
  bool admit(std::uint64_t number) {
    if (!is_new(number)) return false;
    if (number > newest_) {
      seen_ <<= number - newest_ < kSize ? static_cast<std::size_t>(number - newest_) : kSize;
      newest_ = number;
    }
    seen_.set(static_cast<std::size_t>(newest_ - number));
    return true;
  }

  std::uint64_t newest() const { return newest_; }
  bool seen(std::uint32_t behind_newest) const { return seen_[behind_newest]; }

 private:
  std::uint64_t newest_ = 0;
  std::bitset<kSize> seen_;
};

// Restores a sequence number from its low 16 bits: returns the number nearest to `reference` that ends in them.
constexpr std::uint64_t widen(std::uint16_t low, std::uint64_t reference) {
  return reference + static_cast<std::uint64_t>(static_cast<std::int16_t>(low - reference));
}

}  // namespace replicate::impl

// The constants, checks and counts that the host's side and the clients' side of the soak test share.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include <replicate/base.h>

#include "support/random.h"

namespace soak {

namespace rep = replicate;
using namespace std::chrono_literals;
using Random = support::TestRandom;

constexpr std::uint32_t kTickRate = 20;
constexpr rep::Time kTick = rep::Time(1s) / kTickRate;
constexpr rep::Time kTimeout = 10s;
constexpr rep::Time kGrace = 60s;

inline void require(bool holds, const char* otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

// Called once a tick, this is true once in each `period` on average.
inline bool every(rep::Time period, Random& random) {
  return random.below(static_cast<std::size_t>(period / kTick)) == 0;
}

// The bytes that pad message number `n`. Now and then they take several packets.
inline std::vector<std::uint8_t> padding_of(std::uint32_t n) {
  std::vector<std::uint8_t> bytes(n % 61 == 60 ? 3000 : n % 5);
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<std::uint8_t>(n + i * i / 7);
  return bytes;
}

// Checks that events or commands arrive exactly once, in order and unchanged.
class ExactlyOnce {
 public:
  void take(const char* kind, std::uint32_t n, const auto& padding) {
    if (n != count_) {
      throw std::runtime_error(std::string(kind) + " " + std::to_string(n) + " came in place of " +
                               std::to_string(count_));
    }
    require(std::ranges::equal(padding, padding_of(count_++)), "a message was changed on its way");
  }
  std::uint32_t count() const { return count_; }

 private:
  std::uint32_t count_ = 0;
};

// Checks that no effect or request arrives twice. It remembers far longer than any packet lives.
class AtMostOnce {
 public:
  void take(const char* kind, std::uint32_t n) {
    std::uint32_t& after = after_[n % after_.size()];
    if (after > n) throw std::runtime_error(std::string(kind) + " " + std::to_string(n) + " ran twice");
    after = n + 1;
  }

 private:
  std::array<std::uint32_t, 256> after_{};
};

struct Totals {
  std::uint64_t updates = 0;  // Of comets.
  std::uint64_t events = 0;
  std::uint64_t commands = 0;
  std::uint64_t requests = 0;
  std::uint64_t effects = 0;
  std::uint64_t leaves = 0;
  std::uint64_t kicks = 0;
  std::uint64_t short_partitions = 0;
  std::uint64_t long_partitions = 0;
  std::uint64_t corruptions = 0;
  std::uint64_t failed_joins = 0;
  std::uint64_t audits = 0;  // How often a client was found to have caught up with everything.
};

}  // namespace soak

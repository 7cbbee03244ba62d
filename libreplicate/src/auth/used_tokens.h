// Remembers which connect tokens have been used, so that each admits one client. TokenChecker consults it as the last
// check of a join.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <queue>
#include <set>
#include <utility>
#include <vector>

namespace replicate::impl {

// Memory is bounded, so the token that expires first is forgotten when the table is full. From then on, every token
// that expires no later than that one is refused. So neither a full table nor a clock that is set back lets a token in
// twice.
class UsedTokens {
 public:
  using Digest = std::array<unsigned char, 16>;
  enum class Result { Fresh, Used, TooOldToTell };

  explicit UsedTokens(std::size_t capacity) : capacity_(capacity) {}

  Result use(const Digest& digest, std::int64_t expires) {
    if (used_.contains(digest)) return Result::Used;
    if (expires <= forgotten_through_) return Result::TooOldToTell;
    used_.insert(digest);
    by_expiry_.emplace(expires, digest);
    if (used_.size() > capacity_) forget_first();
    return Result::Fresh;
  }

  // Forgets the tokens that expire at or before this time.
  void forget_through(std::int64_t time) {
    while (!by_expiry_.empty() && by_expiry_.top().first <= time) forget_first();
  }

 private:
  using Entry = std::pair<std::int64_t, Digest>;

  void forget_first() {
    forgotten_through_ = by_expiry_.top().first;
    used_.erase(by_expiry_.top().second);
    by_expiry_.pop();
  }

  std::size_t capacity_;
  std::set<Digest> used_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> by_expiry_;
  std::int64_t forgotten_through_ = std::numeric_limits<std::int64_t>::min();
};

}  // namespace replicate::impl

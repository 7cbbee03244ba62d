#include "client/replicas/fragment_receiver.h"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "common/sort.h"

namespace replicate::impl {
namespace {

// Sets the bits from `first` up to `end`, and returns how many of them were clear.
std::size_t set_bits(std::span<std::uint64_t> words, std::size_t first, std::size_t end) {
  std::size_t fresh = 0;
  while (first < end) {
    const std::size_t count = std::min(end - first, 64 - first % 64);
    const std::uint64_t mask = UINT64_MAX >> (64 - count) << first % 64;
    fresh += static_cast<std::size_t>(std::popcount(mask & ~words[first / 64]));
    words[first / 64] |= mask;
    first += count;
  }
  return fresh;
}

}  // namespace

Error FragmentReceiver::check(std::span<const StateFragment> fragments) {
  keys_.clear();
  for (const StateFragment& fragment : fragments) {
    if (fragment.total > max_size_) {
      return {REP_OVER_LIMIT, fmt::format("an update of {} bytes passes the limit of {}", fragment.total, max_size_)};
    }
    const bool cancels = has_window_ && fragment.total == 0;
    if (fragment.lane >= (has_window_ ? kLanes : kLevelOneLanes) || (fragment.bytes.empty() && !cancels) ||
        fragment.offset > fragment.total || fragment.bytes.size() > fragment.total - fragment.offset) {
      return malformed("a part lies outside its update");
    }
    keys_.emplace_back(fragment.lane, cancels ? UINT64_MAX : fragment.age);
  }
  // Each new update in a lane allocates a buffer of its whole size, however small the fragment. So a packet may begin
  // only one in each lane.
  common::sort_by(keys_);
  const auto clash = [](const auto& a, const auto& b) { return a.first == b.first && a.second != b.second; };
  if (std::ranges::adjacent_find(keys_, clash) == keys_.end()) return {};
  return malformed("a state packet has two updates in one lane");
}

Error FragmentReceiver::add(const StateFragment& fragment, rep_tick made_at, Buffer& whole) {
  if (fragment.lane >= lanes_.size()) lanes_.resize(fragment.lane + 1);
  Lane& lane = lanes_[fragment.lane];
  if (lane.made_at != made_at || fragment.total == 0) {
    held_ -= lane.bytes.size();
    lane = {};
    if (fragment.total == 0) return {};
    if (const std::uint64_t most = most_reassembly_bytes(max_size_); std::uint64_t{held_} + fragment.total > most) {
      return {REP_OVER_LIMIT, fmt::format("the updates that are arriving in parts pass the limit of {} bytes", most)};
    }
    held_ += fragment.total;
    lane = {made_at, Buffer(fragment.total), std::vector<std::uint64_t>(fragment.total / 64 + 1), fragment.total};
  }
  if (lane.missing == 0) return {};
  if (lane.bytes.size() != fragment.total) return malformed("a part does not belong to its update");
  std::ranges::copy(fragment.bytes, lane.bytes.begin() + fragment.offset);
  lane.missing -= set_bits(lane.arrived, fragment.offset, fragment.offset + fragment.bytes.size());
  if (lane.missing != 0) return {};
  held_ -= lane.bytes.size();
  whole = std::move(lane.bytes);
  lane = {made_at, {}, {}, 0};
  return {};
}

}  // namespace replicate::impl

// A predicted object's state after each recent input frame. Predictor adds the result of each step, and replaces it
// with the host's state when that arrives.
#pragma once

#include <algorithm>
#include <deque>

#include "codec/state/object_state.h"

namespace replicate::impl {

// The signed distance from one input frame to another. Frame numbers wrap around.
constexpr std::int32_t frames_between(std::uint32_t from, std::uint32_t to) {
  return static_cast<std::int32_t>(to - from);
}

constexpr std::uint32_t later_frame(std::uint32_t a, std::uint32_t b) { return frames_between(a, b) > 0 ? b : a; }

class PredictionHistory {
 public:
  struct Entry {
    ObjectState state;
    rep_tick tick = 0;        // The host's tick if the state is the host's, or 0 if it is only predicted.
    bool teleported = false;  // The game said that the object jumped in this step.
  };

  PredictionHistory(std::uint32_t frame, Entry entry) : entries_{std::move(entry)}, first_(frame) {}
  // Moving a deque may throw. If a history could be copied, a growing list would copy its objects, and so free the
  // shown values that the game points to.
  PredictionHistory(PredictionHistory&&) = default;  // NOLINT(performance-noexcept-move-constructor)
  PredictionHistory& operator=(PredictionHistory&&) = default;

  // Returns null for a frame that the history does not cover.
  Entry* find(std::uint32_t frame) {
    const std::int32_t index = frames_between(first_, frame);
    return index >= 0 && index < std::ssize(entries_) ? &entries_[static_cast<std::size_t>(index)] : nullptr;
  }
  // Gives the first entry for an earlier frame. For a later one, it extends the history with copies of its last state.
  Entry& at(std::uint32_t frame) {
    const auto index = static_cast<std::size_t>(std::max(frames_between(first_, frame), 0));
    if (index >= entries_.size()) entries_.resize(index + 1, {entries_.back().state});
    return entries_[index];
  }
  void drop_before(std::uint32_t frame) {
    for (; entries_.size() > 1 && frames_between(first_, frame) > 0; ++first_) entries_.pop_front();
    first_ = later_frame(first_, frame);
  }
  bool has_teleport() const { return std::ranges::any_of(entries_, &Entry::teleported); }

 private:
  std::deque<Entry> entries_;  // It is never empty.
  std::uint32_t first_;
};

}  // namespace replicate::impl

#include "recording/recording.h"

#include <algorithm>

#include <fmt/core.h>

namespace replicate::impl {

const FrameRun& Recording::key_before(rep_tick tick) const {
  return *std::prev(std::ranges::lower_bound(keys_.begin() + 1, keys_.end(), tick, {}, &FrameRun::first_tick));
}

const FrameRun* Recording::run_at(rep_tick tick) const {
  const auto found = std::ranges::lower_bound(runs_, tick, {}, &FrameRun::first_tick);
  return found != runs_.end() && found->first_tick == tick ? &*found : nullptr;
}

Error Recording::damaged(rep_tick tick) const {
  const std::string complaint = fmt::format("is damaged: the frame of tick {} makes no sense", tick);
  return file_ ? file_->error(REP_INVALID, complaint) : invalid("the recording " + complaint);
}

void Recording::forget_before(rep_tick tick) {
  while (keys_.size() > 1 && keys_[1].first_tick < tick) keys_.pop_front();
  while (!runs_.empty() && runs_.front().first_tick <= first_tick()) runs_.pop_front();
}

}  // namespace replicate::impl

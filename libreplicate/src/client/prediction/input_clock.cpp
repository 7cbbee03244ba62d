#include "client/prediction/input_clock.h"

#include <algorithm>
#include <cmath>

namespace replicate::impl {
namespace {

// After a stall, the client makes up at most this much time with extra steps.
constexpr Time kMostStepsBehind = kSecond / 4;

}  // namespace

void InputClock::observe(const StateHeader& header) {
  if (!header.has_input) return;
  // A deeper queue is one from which the host is about to discard frames, and says nothing about jitter.
  const double waiting = std::min(header.input_waiting, 6U);
  mean_ += (waiting - mean_) / 16;
  variance_ += ((waiting - mean_) * (waiting - mean_) - variance_) / 128;
  // The more the depth varies, the deeper the queue must be so that it seldom runs dry.
  const double target_depth = std::clamp(0.6 + 2.2 * std::sqrt(variance_), 1.3, 3.5);
  const double speed_up = std::clamp(0.02 * (target_depth - mean_), -0.04, 0.04);
  step_length_ = static_cast<Time>(static_cast<double>(period_) * (1 - speed_up));
}

void InputClock::restart_after_break(Time now) {
  if (next_at_ < now - kSecond) next_at_ = now;
}

bool InputClock::take_step(Time now) {
  if (!is_due(now)) return false;
  next_at_ = std::max(next_at_, now - kMostStepsBehind) + step_length_;
  return true;
}

double InputClock::phase(Time now) const {
  return std::clamp(1 - static_cast<double>(next_at_ - now) / static_cast<double>(step_length_), 0.0, 1.0);
}

}  // namespace replicate::impl

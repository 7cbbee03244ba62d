// Time in nanoseconds, for both moments and durations. The game passes the current time to each `receive`.
#pragma once

#include <cstdint>

#include <replicate/c/base.h>

namespace replicate::impl {

using Time = rep_time;

constexpr Time kMillisecond = 1'000'000;
constexpr Time kSecond = 1000 * kMillisecond;

constexpr std::uint32_t kHighestTickRate = 1000;

constexpr double seconds(Time time) { return static_cast<double>(time) / kSecond; }

}  // namespace replicate::impl

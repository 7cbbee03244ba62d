#pragma once

#include <cstdint>
#include <optional>

#include <replicate/c/simulator.h>

#include "base/time.h"

namespace replicate::impl {

// One direction of a simulated network: it decides whether and when each packet arrives.
class Conditioner {
 public:
  explicit Conditioner(std::uint64_t seed) : random_(seed) {}

  void set_conditions(rep_conditions conditions);
  bool drops_everything() const { return conditions_.loss >= 1; }
  Time longest_delay() const { return conditions_.latency + conditions_.jitter; }
  Time queueing_delay(Time now) const { return busy_until_ && *busy_until_ > now ? *busy_until_ - now : 0; }

  // When a packet sent now arrives, unless it is lost.
  std::optional<Time> transmit(Time now, std::size_t size);
  bool duplicates() { return chance(conditions_.duplicates); }

  rep_simulator_stats stats{};

 private:
  std::uint64_t draw();
  bool chance(double probability);

  rep_conditions conditions_{};
  std::optional<Time> busy_until_;
  std::uint64_t random_;
};

}  // namespace replicate::impl

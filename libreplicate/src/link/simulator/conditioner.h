// Applies the loss, latency, jitter and bandwidth of one direction of a simulated network. An InFlightQueue asks it,
// for each packet that is sent, whether and when the packet arrives. All connections through one simulator share it,
// and so share its bandwidth.
#pragma once

#include <cstdint>
#include <optional>

#include <replicate/c/simulator.h>

#include "base/time.h"

namespace replicate::impl {

class Conditioner {
 public:
  explicit Conditioner(std::uint64_t seed) : random_(seed) {}

  void set_conditions(rep_conditions conditions);
  bool drops_everything() const { return conditions_.loss >= 1; }
  Time longest_delay() const { return conditions_.latency + conditions_.jitter; }
  Time queueing_delay(Time now) const { return busy_until_ && *busy_until_ > now ? *busy_until_ - now : 0; }

  // Returns when a packet that is sent now will arrive, or nothing if it is lost or the queue is full.
  std::optional<Time> transmit(Time now, std::size_t size);
  // Decides at random whether the next packet is duplicated.
  bool duplicates() { return chance(conditions_.duplicates); }

  rep_simulator_stats stats{};

 private:
  std::uint64_t draw();
  bool chance(double probability);

  rep_conditions conditions_{};
  std::optional<Time> busy_until_;  // When the last queued packet will have left, if the bandwidth is limited.
  std::uint64_t random_;
};

}  // namespace replicate::impl

#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "link/simulator/conditioner.h"

namespace replicate::impl {

class SimulatedLink;

// What the connections through one rep_simulator share.
struct SimulatedNetwork {
  explicit SimulatedNetwork(std::uint64_t seed) : conditioners{Conditioner(seed), Conditioner(~seed)} {}

  // How long a failed attempt to send a reliable packet goes unnoticed.
  Time retry_delay() const {
    return conditioners[0].longest_delay() + conditioners[1].longest_delay() + 20 * kMillisecond;
  }

  std::array<Conditioner, 2> conditioners;  // By rep_direction.
  void (*filter)(void* user, rep_simulated_packet* packet) = nullptr;
  void* filter_user = nullptr;
  Time now = 0;  // The last that any link was told.
  std::vector<SimulatedLink*> links;
};

}  // namespace replicate::impl

// The state that all connections through one rep_simulator share. The game sets its conditions and filter, and each
// SimulatedLink reads them as it sends.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "link/simulator/conditioner.h"

namespace replicate::impl {

class SimulatedLink;

struct SimulatedNetwork {
  explicit SimulatedNetwork(std::uint64_t seed) : conditioners{Conditioner(seed), Conditioner(~seed)} {}

  // How long the loss of a reliable packet goes unnoticed, before the packet is sent again.
  Time retry_delay() const {
    return conditioners[0].longest_delay() + conditioners[1].longest_delay() + 20 * kMillisecond;
  }

  std::array<Conditioner, 2> conditioners;  // Indexed by rep_direction.
  void (*filter)(void* user, rep_simulated_packet* packet) = nullptr;
  void* filter_user = nullptr;
  Time now = 0;  // The latest time that was passed to any of the links.
  std::vector<SimulatedLink*> links;
};

}  // namespace replicate::impl

// Who goes first, and who must go, among peers that have not finished a handshake.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "link/link.h"

namespace replicate::impl {

struct HalfOpenLimits {
  explicit HalfOpenLimits(const LinkOptions& options)
      : timeout(options.handshake_timeout > 0 ? options.handshake_timeout : 5 * kSecond),
        per_address(options.half_open_per_address != 0 ? options.half_open_per_address : 256) {}

  Time timeout;
  std::size_t per_address;
};

struct HalfOpen {
  std::uint64_t id = 0;
  std::uint64_t ip = 0;        // Stands for its address without the port.
  std::uint64_t sequence = 0;  // Higher for a newer one.
  Time since = 0;              // When we began to wait for it.
  bool exempt = false;         // It is not stalling, however long it has been there.
  std::size_t rank = 0;        // Scratch: its place among those of its machine.
};

// Leaves at most `count` in the list: the oldest of each machine, then the second oldest of each, and so on.
void select_next_to_answer(std::vector<HalfOpen>& list, std::size_t count);

// Leaves in the list those that must go, which are always a machine's oldest. Beyond its machine's limit a peer has one
// second, so that an honest crowd behind one address gets in. If more than `room` would still remain, the machines that
// have most lose theirs at once.
void select_to_evict(std::vector<HalfOpen>& list, const HalfOpenLimits& limits, std::size_t room, Time now);

}  // namespace replicate::impl

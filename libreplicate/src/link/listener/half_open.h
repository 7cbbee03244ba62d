// Shares a listener fairly among half-open peers, which are those that have not finished a handshake. It chooses whom
// to answer first and whom to evict, so that a flood from one IP address cannot shut others out. The ENet link and the
// encrypting listener each use it at the end of a run of polls, for their own handshake.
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
  std::uint64_t id = 0;        // The caller's own number for the peer.
  std::uint64_t ip = 0;        // Its IP address, or a hash of that.
  std::uint64_t sequence = 0;  // Higher for a newer peer.
  Time since = 0;              // When we began to wait for the peer.
  bool exempt = false;         // The peer does not count as stalling, however long it has been there.
  std::size_t rank = 0;        // Scratch space: its place among the peers of its IP address.
};

// Cuts the list down to at most `count` peers. It takes the oldest of each IP address, then the second oldest of each,
// and so on.
void select_next_to_answer(std::vector<HalfOpen>& list, std::size_t count);

// Cuts the list down to the peers that must be evicted, which are always the oldest of their IP address. A peer beyond
// its address's limit is given one second, so that many honest players behind one address still get in. If more than
// `room` peers would remain even so, the addresses that have the most lose theirs at once.
void select_to_evict(std::vector<HalfOpen>& list, const HalfOpenLimits& limits, std::size_t room, Time now);

}  // namespace replicate::impl

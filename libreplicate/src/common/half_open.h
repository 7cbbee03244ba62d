// Shares a listener fairly among half-open peers, which are those that have not finished a handshake. It chooses whom
// to answer first and whom to evict, so that a flood from one IP address cannot shut others out. The ENet link, the
// encrypting listener and the listeners of replicate::web each use it in a run of polls, for their own handshake.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <replicate/c/base.h>

#include "common/sort.h"

namespace replicate::common {

struct HalfOpenLimits {
  // An argument that is 0 takes its default.
  HalfOpenLimits(rep_time given_timeout, std::uint32_t given_per_address)
      : timeout(given_timeout > 0 ? given_timeout : 5'000'000'000),
        per_address(given_per_address != 0 ? given_per_address : 256) {}

  rep_time timeout;
  std::size_t per_address;
};

struct HalfOpen {
  std::uint64_t id = 0;        // The caller's own number for the peer.
  std::uint64_t ip = 0;        // Its IP address, or a hash of that.
  std::uint64_t sequence = 0;  // Higher for a newer peer.
  rep_time since = 0;          // When we began to wait for the peer.
  bool exempt = false;         // The peer does not count as stalling, however long it has been there.
  std::size_t rank = 0;        // Scratch space: its place among the peers of its IP address.
};

// Ranks the peers of each IP address by age. Then puts all peers of rank 0 first, then all of rank 1, and so on.
inline void interleave_by_address(std::vector<HalfOpen>& list, bool newest_first) {
  const auto order = [&](const HalfOpen& peer) { return newest_first ? ~peer.sequence : peer.sequence; };
  sort_by(list, [&](const HalfOpen& peer) { return std::pair(peer.ip, order(peer)); });
  for (std::size_t i = 0; i < list.size(); ++i) {
    list[i].rank = i > 0 && list[i].ip == list[i - 1].ip ? list[i - 1].rank + 1 : 0;
  }
  sort_by(list, [&](const HalfOpen& peer) { return std::pair(peer.rank, order(peer)); });
}

// Cuts the list down to at most `count` peers. It takes the oldest of each IP address, then the second oldest of each,
// and so on.
inline void select_next_to_answer(std::vector<HalfOpen>& list, std::size_t count) {
  interleave_by_address(list, false);
  list.resize(std::min(list.size(), count));
}

// Cuts the list down to the peers that must be evicted, which are always the oldest of their IP address. A peer beyond
// its address's limit is given one second, so that many honest players behind one address still get in. If more than
// `room` peers would remain even so, the addresses that have the most lose theirs at once.
inline void select_to_evict(std::vector<HalfOpen>& list, const HalfOpenLimits& limits, std::size_t room, rep_time now) {
  constexpr rep_time kGrace = 1'000'000'000;
  if (list.size() <= std::min(limits.per_address, room)) return list.clear();
  interleave_by_address(list, true);
  std::size_t staying = 0;
  std::size_t going = 0;
  for (const HalfOpen& peer : list) {
    const bool stalls = peer.rank >= limits.per_address && !peer.exempt && now - peer.since >= kGrace;
    if (stalls || staying == room) {
      list[going++] = peer;
    } else {
      ++staying;
    }
  }
  list.resize(going);
}

}  // namespace replicate::common

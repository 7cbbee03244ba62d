#include "link/listener/half_open.h"

#include <algorithm>
#include <utility>

namespace replicate::impl {
namespace {

constexpr Time kGrace = kSecond;

// Ranks the peers of each IP address by age. Then puts all peers of rank 0 first, then all of rank 1, and so on.
void interleave(std::vector<HalfOpen>& list, bool newest_first) {
  const auto order = [&](const HalfOpen& peer) { return newest_first ? ~peer.sequence : peer.sequence; };
  std::ranges::sort(list, {}, [&](const HalfOpen& peer) { return std::pair(peer.ip, order(peer)); });
  for (std::size_t i = 0; i < list.size(); ++i) {
    list[i].rank = i > 0 && list[i].ip == list[i - 1].ip ? list[i - 1].rank + 1 : 0;
  }
  std::ranges::sort(list, {}, [&](const HalfOpen& peer) { return std::pair(peer.rank, order(peer)); });
}

}  // namespace

void select_next_to_answer(std::vector<HalfOpen>& list, std::size_t count) {
  interleave(list, false);
  list.resize(std::min(list.size(), count));
}

void select_to_evict(std::vector<HalfOpen>& list, const HalfOpenLimits& limits, std::size_t room, Time now) {
  if (list.size() <= std::min(limits.per_address, room)) return list.clear();
  interleave(list, true);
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

}  // namespace replicate::impl

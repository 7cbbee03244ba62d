#include "handshakes.h"

#include <algorithm>

namespace replicate::web_impl {
namespace {

// A very high limit for one address must not lift the bound on memory.
constexpr std::size_t kLargestShare = 4096;

}  // namespace

Handshakes::Handshakes(const TransportOptions& options)
    : limits_(options.handshake_timeout.count(), options.handshakes_per_address),
      spare_loopback_(options.handshakes_per_address == 0),
      room_(options.max_peers + std::min(limits_.per_address, kLargestShare)),
      // The encrypting listener lets one address's share of peers wait beyond max_peers, and then evicts the oldest. It
      // can do that only if the next peer still gets in.
      peer_limit_(room_ + std::max<std::size_t>(room_ - options.max_peers, 32)) {}

void Handshakes::add(Peer peer, const SocketAddress& address, Time now) {
  pending_[peer] = {.id = peer,
                    .ip = address.network(),
                    .sequence = peer,
                    .since = now.count(),
                    .exempt = spare_loopback_ && address.is_loopback()};
}

std::vector<Peer> Handshakes::take_excess(Time now, std::size_t room) {
  std::vector<Peer> excess;
  std::vector<common::HalfOpen> waiting;
  for (const auto& [peer, handshake] : pending_) {
    if (now.count() - handshake.since >= limits_.timeout) {
      excess.push_back(peer);
    } else {
      waiting.push_back(handshake);
    }
  }
  counts_.over_handshake_timeout += excess.size();
  common::select_to_evict(waiting, limits_, room, now.count());
  counts_.over_handshakes_per_address += waiting.size();
  for (const common::HalfOpen& evicted : waiting) excess.push_back(evicted.id);
  for (const Peer peer : excess) remove(peer);
  return excess;
}

}  // namespace replicate::web_impl

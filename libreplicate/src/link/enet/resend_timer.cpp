#include "link/enet/resend_timer.h"

#include <algorithm>
#include <cstdint>

namespace replicate::impl {
namespace {

// The longest wait before a resend. On a slow link it is two round trips instead, or resends would fill the link.
constexpr enet_uint32 kLongestDelayMs = 750;
constexpr Time kMostRiseMs = 100;

// ENet's lists hold structs that begin with their node.
ENetOutgoingCommand& command_at(ENetListNode* node) { return *reinterpret_cast<ENetOutgoingCommand*>(node); }

template <class Visit>
void for_each_unacknowledged(ENetPeer& peer, Visit visit) {
  ENetList* list = &peer.sentReliableCommands;
  for (ENetListNode* node = enet_list_begin(list); node != enet_list_end(list); node = enet_list_next(node)) {
    visit(command_at(node));
  }
}

}  // namespace

void ResendTimer::start(ENetPeer& peer) {
  // No difference between two of ENet's times reaches this, however far the clock steps.
  enet().peer_timeout(&peer, 0, UINT32_MAX, UINT32_MAX);
  round_trip_ms_ = peer.roundTripTime;
}

// Limits how fast ENet's estimate of the round trip may rise. A queue on the path makes the round trip rise no faster
// than time passes. A sudden rise comes from a step of the clock or from a stall at either end, and says nothing of the
// next packet.
void ResendTimer::limit_round_trip(ENetPeer& peer, Time elapsed) const {
  const auto rise = static_cast<enet_uint32>(std::clamp<Time>(elapsed / kMillisecond, 1, kMostRiseMs));
  if (peer.roundTripTime <= round_trip_ms_ + rise) return;
  peer.roundTripTime = round_trip_ms_ + rise;
  peer.roundTripTimeVariance = std::min(peer.roundTripTimeVariance, peer.roundTripTime);
}

// Makes sure that no unacknowledged packet waits longer than the longest delay. The oldest packet shows whether
// anything needs mending, so the list is rarely walked.
void ResendTimer::limit_delays(ENetPeer& peer) {
  const enet_uint32 now = peer.host->serviceTime;
  const enet_uint32 longest = std::max(kLongestDelayMs, 2 * peer.roundTripTime);
  const ENetOutgoingCommand& oldest = command_at(enet_list_begin(&peer.sentReliableCommands));
  // The times wrap, so these differences are huge after a step in either direction.
  const bool sound = now - oldest.sentTime <= longest && peer.nextTimeout - now <= longest;
  if (sound && oldest.roundTripTimeout <= longest) return;
  for_each_unacknowledged(peer, [&](ENetOutgoingCommand& command) {
    command.roundTripTimeout = std::min(command.roundTripTimeout, longest);
    if (now - command.sentTime > longest) command.sentTime = now - longest;
  });
  peer.nextTimeout = oldest.sentTime + oldest.roundTripTimeout;
}

void ResendTimer::expire(ENetPeer& peer) {
  const enet_uint32 now = peer.host->serviceTime;
  for_each_unacknowledged(peer, [&](ENetOutgoingCommand& command) {
    // ENet doubles the delay when it resends, so halving it here leaves it as it was.
    command.roundTripTimeout = std::max(command.roundTripTimeout / 2, 1U);
    command.sentTime = now - command.roundTripTimeout;
  });
  peer.nextTimeout = now;
}

}  // namespace replicate::impl

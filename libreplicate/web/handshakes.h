// A listener's unfinished handshakes, and the limits on them: in time, for one IPv4 address or IPv6 /64, and in all.
// The listener adds each new peer, removes it when it opens or fails, and asks in each run of polls whom to drop.
#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include <replicate/transport.h>

#include "common/half_open.h"
#include "socket_address.h"

namespace replicate::web_impl {

class Handshakes {
 public:
  explicit Handshakes(const TransportOptions& options);

  // A later peer must have a higher number.
  void add(Peer peer, const SocketAddress& address, Time now);
  // Does nothing if the peer is not in its handshake.
  void remove(Peer peer) { pending_.erase(peer); }

  // Removes and counts the peers that have taken too long or must make room, and returns them for the listener to drop.
  // At most `room` remain. So a listener that adds at most N peers between two calls never holds more than room + N.
  std::vector<Peer> take_excess(Time now) { return take_excess(now, room_); }
  // The same with less room, for a listener that is short of something that each handshake holds.
  std::vector<Peer> take_excess(Time now, std::size_t room);

  std::size_t size() const { return pending_.size(); }
  // The most handshakes that may be unfinished: as many as the host has peers, and one address's share more.
  std::size_t room() const { return room_; }
  // How many peers may be open or closing. Refuse a newcomer beyond this with Code::Full.
  std::size_t peer_limit() const { return peer_limit_; }
  Time timeout() const { return Time(limits_.timeout); }
  HandshakeCounts counts() const { return counts_; }

 private:
  common::HalfOpenLimits limits_;
  bool spare_loopback_;
  std::size_t room_;
  std::size_t peer_limit_;
  std::unordered_map<Peer, common::HalfOpen> pending_;
  HandshakeCounts counts_;
};

}  // namespace replicate::web_impl

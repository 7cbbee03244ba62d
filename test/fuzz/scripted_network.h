// The transport of a fuzzed host, client or ring. What arrives on it, and how its clock moves, come from a script's
// ops. It keeps a transport's promises, whatever the ops say.
#pragma once

#include <array>
#include <deque>
#include <string_view>
#include <vector>

#include <replicate/transport.h>

#include "fuzz/script.h"

namespace fuzz {

namespace rep = replicate;

class ScriptedNetwork {
 public:
  static constexpr std::size_t kPeers = 4;

  // The network must outlive whatever uses this endpoint.
  rep::Endpoint endpoint(std::string_view address = "port");

  // Queues a packet, an open or a close for the next poll. An open leaves the peer's earlier connection silent.
  void deliver(const Op& op);
  // Moves the clock as a Frame op says: by a tick if its argument is 0, and otherwise by up to a minute.
  rep::Time advance(const Op& frame);

  // Unless this is null, it gets what the library sends, and an Open for each attempt to connect.
  std::vector<Op>* sent = nullptr;
  std::size_t largest_packet = rep::kMaxPacketSize;

 private:
  class Transport;
  struct Arrival {
    rep::Peer peer = 0;
    Op op;
  };

  void emit(rep::Peer peer, Op::Kind kind, int argument, Bytes bytes);

  std::array<rep::Peer, kPeers> peers_{};
  rep::Peer last_peer_ = 0;
  std::deque<Arrival> arrivals_;
  const Transport* current_ = nullptr;
  bool listening_ = false;
  bool opened_ = false;
  rep::Time now_{};
};

}  // namespace fuzz

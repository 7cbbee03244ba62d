// Owns one ENet host and its UDP socket, and works around ENet's habits when it receives. EnetLink services it for each
// batch of datagrams that it polls, and at a flush. No other folder of the library includes ENet.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "base/bytes.h"
#include "link/enet/library.h"

namespace replicate::impl {

// If the datagram is a request to connect, returns ENet's id for that attempt.
std::optional<enet_uint32> connect_id_of(Bytes datagram);

// An ENet host, with its limits lowered to what our packets need. An error gives only the cause, and the caller adds
// what was being tried.
class Socket {
 public:
  // The most datagrams that ENet takes in one service, and so the most new peers.
  static constexpr std::size_t kBatch = 256;

// Whether the system spreads peers over sockets that share a port. Other systems give every peer to one socket.
#ifdef __linux__
  static constexpr bool kCanSharePort = true;
#else
  static constexpr bool kCanSharePort = false;
#endif

  // Makes a socket with room for `slots` peers. If it is never bound, the system picks a port at the first send.
  Error open(std::size_t slots);
  Error bind(const ENetAddress& address);
  // Called before `bind`, this lets the socket join others on their port. Called after, it lets others join this one.
  Error share_port();
  // Asks for send and receive buffers of this size. Returns the smaller of the two sizes that the system granted.
  std::size_t grow_buffers(std::size_t bytes);

  ENetHost* host() const { return host_.get(); }
  // The most peers that the socket can hold. `host()->peerCount` may be lower: ENet walks its peers twice in each
  // service, so it is shown only the slots that have ever been used, and a batch more.
  std::size_t slots() const { return slots_; }
  // Whether the last service may have left datagrams behind.
  bool has_more() const;
  // Sends, receives one batch and returns as enet_host_service does. Events that are already queued come first.
  int service(ENetEvent& event);
  // Makes the next service take its first datagram from another socket, where that must be waiting.
  void read_next_from(ENetSocket other);
  // ENet discards the packets that come in the same batch as their sender's disconnect. These events hold the packets
  // that the last service rescued. Handle them before that service's own events. The caller must free their packets.
  const std::vector<ENetEvent>& last_packets() const { return last_packets_; }
  // Makes the other side's ENet end its batch, so that it does not discard what was sent before a disconnect.
  void end_batch_of(const ENetPeer& peer);

 private:
  struct Destroy {
    void operator()(ENetHost* host) const;
  };

  static int ENET_CALLBACK intercept(ENetHost* host, ENetEvent* event);
  void inspect(Bytes datagram);
  void answer_again(enet_uint32 connect_id);
  void save_last_packets(ENetPeer& peer);
  void restore_socket();
  void grow_peer_count(std::size_t datagrams);

  std::unique_ptr<ENetHost, Destroy> host_;
  std::size_t slots_ = 0;
  std::size_t used_ = 0;                  // No slot from this index on has had a peer at the end of a service.
  bool drained_ = false;                  // The last service is known to have emptied the socket.
  std::optional<ENetSocket> own_socket_;  // Our socket, while read_next_from has put another in its place.
  std::vector<ENetEvent> last_packets_;
};

}  // namespace replicate::impl

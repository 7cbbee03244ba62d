// ENet's host and its socket. Nothing outside this folder includes ENet.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "base/bytes.h"
#include "link/enet/library.h"

namespace replicate::impl {

// The id of the attempt, if the datagram is a request to connect.
std::optional<enet_uint32> connect_id_of(Bytes datagram);

// An ENet host, with its limits lowered to what our packets need. Errors give the cause alone.
class Socket {
 public:
  // The most datagrams that ENet takes in one service, and so the most new peers.
  static constexpr std::size_t kBatch = 256;

  // Whether the system spreads peers over sockets that share a port. Others give them all to one.
#ifdef __linux__
  static constexpr bool kCanSharePort = true;
#else
  static constexpr bool kCanSharePort = false;
#endif

  // Unless it is bound, the system picks a port at the first send.
  Error open(std::size_t slots);
  Error bind(const ENetAddress& address);
  // Before binding, lets it join other sockets on their port. After, lets others join it.
  Error share_port();
  // Returns the smaller of the two sizes that the system granted.
  std::size_t grow_buffers(std::size_t bytes);

  ENetHost* host() const { return host_.get(); }
  // ENet walks its peers twice in each service, so `host()->peerCount` is kept to those ever used and a few more.
  // This is the most that it grows to.
  std::size_t slots() const { return slots_; }
  // Whether the last service may have left datagrams behind.
  bool has_more() const;
  // Sends, receives one batch and returns as enet_host_service does. Events that are already queued come first.
  int service(ENetEvent& event);
  // Makes the next service take its first datagram from another socket, where that must be waiting.
  void read_next_from(ENetSocket other);
  // ENet discards the packets that come in one batch with their sender's disconnect. These are the events for them,
  // from the last service. They come before that service's own, and the caller takes over their packets.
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
  std::size_t used_ = 0;  // No slot from here on has had a peer at the end of a service.
  bool drained_ = false;
  std::optional<ENetSocket> own_socket_;  // While ENet has another in its place.
  std::vector<ENetEvent> last_packets_;
};

}  // namespace replicate::impl

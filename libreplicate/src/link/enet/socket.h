// ENet's host and addresses. Nothing outside this folder includes ENet.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include <enet/enet.h>

#include "base/error.h"

namespace replicate::impl {

// Errors here give the cause alone; the caller says what was being tried.

// Reads "HOST:PORT". Blocks while a name is looked up.
Error resolve(std::string_view text, ENetAddress& address);
std::string to_string(const ENetAddress& address);

// An ENet host, with its limits lowered to what our packets need.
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

 private:
  struct Destroy {
    void operator()(ENetHost* host) const;
  };

  void show_more_slots(std::size_t datagrams);

  std::unique_ptr<ENetHost, Destroy> host_;
  std::size_t slots_ = 0;
  std::size_t used_ = 0;  // No slot from here on has had a peer at the end of a service.
  bool drained_ = false;
};

}  // namespace replicate::impl

// Puts each of the StubClients behind a connection and a UDP socket of its own. The clients' process runs their frame.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <replicate/endpoint.h>

#include "bench/stub_clients.h"
#include "link/link.h"

namespace bench {

class UdpStubClients {
 public:
  UdpStubClients(replicate::Endpoint host, std::uint32_t count, std::vector<Packet> handshake, std::uint64_t seed);

  // Starts up to this many more connections. Throws if a socket cannot be opened.
  void connect(std::uint32_t most);
  // Each stub reads what has arrived, and acknowledges it.
  void frame(replicate::Time now);
  // How many stubs' connections have ended, or never opened.
  std::uint32_t dropped() const { return dropped_; }

 private:
  struct Socket {
    std::unique_ptr<replicate::impl::Link> link;
    replicate::impl::Peer host = 0;  // The host's peer number while the link is open, and otherwise 0.
    replicate::PacketBytes reply = {};
  };

  void receive(Socket& socket, replicate::Peer stub, replicate::Time now);

  replicate::Endpoint host_;
  std::uint32_t count_;
  std::vector<Packet> handshake_;
  StubClients stubs_;
  std::vector<Socket> sockets_;  // By the stub's peer number, less one.
  std::uint32_t dropped_ = 0;
};

}  // namespace bench

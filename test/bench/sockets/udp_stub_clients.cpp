#include "bench/sockets/udp_stub_clients.h"

#include <stdexcept>
#include <utility>

namespace bench {

namespace impl = replicate::impl;

UdpStubClients::UdpStubClients(replicate::Endpoint host, std::uint32_t count, std::vector<Packet> handshake,
                               std::uint64_t seed)
    : host_(std::move(host)), count_(count), handshake_(std::move(handshake)), stubs_(seed) {
  stubs_.join(count, {});
}

void UdpStubClients::connect(std::uint32_t most) {
  for (std::uint32_t i = 0; i < most && sockets_.size() < count_; ++i) {
    const impl::Error error = host_.handle()->endpoint->connect({}, sockets_.emplace_back().link);
    if (error) throw std::runtime_error(error.message);
  }
}

void UdpStubClients::frame(replicate::Time now) {
  stubs_.run();
  for (replicate::TransportEvent event; stubs_.poll(now, event);) sockets_.at(event.peer - 1).reply = event.bytes;
  for (std::size_t i = 0; i < sockets_.size(); ++i) {
    Socket& socket = sockets_[i];
    receive(socket, i + 1, now);
    if (!socket.reply.empty()) socket.link->send(socket.host, impl::Channel::State, std::exchange(socket.reply, {}));
    socket.link->flush(now.count());
  }
}

void UdpStubClients::receive(Socket& socket, replicate::Peer stub, replicate::Time now) {
  for (impl::LinkEvent event; socket.link->poll(now.count(), event);) {
    if (event.kind == impl::LinkEvent::Kind::Opened) {
      socket.host = event.peer;
      for (const Packet& packet : handshake_) socket.link->send(socket.host, impl::Channel::Reliable, packet);
    } else if (event.kind == impl::LinkEvent::Kind::Packet) {
      stubs_.send(stub, static_cast<replicate::Traffic>(event.channel), event.packet);
    } else {
      socket.host = 0;
      ++dropped_;
    }
  }
}

}  // namespace bench

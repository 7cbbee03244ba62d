#include "support/memory_transport.h"

#include <deque>
#include <unordered_map>
#include <vector>

#include <replicate/transport.h>

namespace support {
namespace {

namespace rep = replicate;
using Kind = rep::TransportEvent::Kind;

struct QueuedEvent {
  rep::TransportEvent event;
  std::vector<std::uint8_t> bytes = {};
};

using EventQueue = std::deque<QueuedEvent>;

struct Hub {
  std::function<std::size_t()> max_packet_size;
  EventQueue host;
  std::unordered_map<rep::Peer, EventQueue*> clients;  // Those that neither end has closed.
  rep::Peer last_peer = 0;
};

class End final : public rep::Transport {
 public:
  End(std::shared_ptr<Hub> hub, bool listen) : hub_(std::move(hub)), peer_(listen ? 0 : ++hub_->last_peer) {
    if (listen) return;
    hub_->clients[peer_] = &own_;
    own_.push_back({{Kind::Opened, peer_}});
    hub_->host.push_back({{Kind::Opened, peer_}});
  }
  End(const End&) = delete;
  End& operator=(const End&) = delete;
  // The other end is not told, because that news would get through even while the simulated link above is cut.
  ~End() override { hub_->clients.erase(peer_); }

  bool poll(rep::Time /*now*/, rep::TransportEvent& event) override {
    if (incoming().empty()) return false;
    polled_ = std::move(incoming().front());
    incoming().pop_front();
    event = polled_.event;
    event.bytes = polled_.bytes;
    return true;
  }

  void send(rep::Peer peer, rep::Traffic traffic, rep::PacketBytes bytes) override {
    post({{Kind::Packet, peer, traffic}, {bytes.begin(), bytes.end()}});
  }

  void close(rep::Peer peer, rep::Code code) override {
    post({{.kind = Kind::Closed, .peer = peer, .code = code}});
    hub_->clients.erase(peer);
    std::erase_if(incoming(), [&](const QueuedEvent& queued) { return queued.event.peer == peer; });
  }

  std::size_t max_packet_size(rep::Peer peer) override {
    return hub_->max_packet_size ? hub_->max_packet_size() : Transport::max_packet_size(peer);
  }

 private:
  EventQueue& incoming() { return peer_ == 0 ? hub_->host : own_; }

  void post(QueuedEvent queued) {
    const auto client = hub_->clients.find(queued.event.peer);
    if (client != hub_->clients.end()) (peer_ == 0 ? *client->second : hub_->host).push_back(std::move(queued));
  }

  std::shared_ptr<Hub> hub_;
  rep::Peer peer_;  // This is 0 at the host's end.
  EventQueue own_;
  QueuedEvent polled_;
};

}  // namespace

rep::Endpoint make_memory_transport(std::function<std::size_t()> max_packet_size) {
  const auto hub = std::make_shared<Hub>();
  hub->max_packet_size = std::move(max_packet_size);
  return rep::transport_endpoint("wire", [hub](const auto& options, auto& transport) {
    transport = std::make_unique<End>(hub, options.listen);
    return rep::Error();
  });
}

}  // namespace support

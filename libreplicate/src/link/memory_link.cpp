#include "link/memory_link.h"

#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

#include "link/event_queue.h"

namespace replicate::impl {
namespace {

using Kind = LinkEvent::Kind;

constexpr const char* kName = "local";

std::size_t reliable_size(Channel channel, Bytes packet) { return channel == Channel::Reliable ? packet.size() : 0; }

// What the two ends of one connection share.
struct Pipe {
  EventQueue to_client;
  // The three counts are of reliable bytes, and make up the two ends' backlogs.
  std::size_t unread_by_host = 0;
  std::size_t unread_by_client = 0;
  std::size_t undelivered = 0;  // See Link::set_undelivered.
  bool host_open = true;
  bool client_open = true;

  void close_host_end(Peer peer, rep_code code) {
    host_open = false;
    if (client_open) to_client.push({.kind = Kind::Closed, .peer = peer, .code = code});
  }
};

// What the host's link shares with the endpoint and with every client's link.
struct Hub {
  const SharedWorld* world = nullptr;
  bool listening = true;
  Peer last_peer = 0;
  EventQueue to_host;
  // The connections that are open at the host's end.
  boost::unordered_flat_map<Peer, std::shared_ptr<Pipe>> pipes;

  Pipe* find(Peer peer) const {
    const auto found = pipes.find(peer);
    return found != pipes.end() ? found->second.get() : nullptr;
  }
};

class HostEnd final : public Link {
 public:
  explicit HostEnd(std::shared_ptr<Hub> hub) : hub_(std::move(hub)) {}

  ~HostEnd() override {
    for (const auto& [peer, pipe] : hub_->pipes) pipe->close_host_end(peer, REP_HOST_CLOSED);
    hub_->pipes.clear();
    hub_->world = nullptr;
    hub_->listening = false;
  }

  bool poll(Time /*now*/, LinkEvent& event) override {
    while (hub_->to_host.pop(event)) {
      Pipe* pipe = hub_->find(event.peer);
      if (pipe == nullptr) continue;
      pipe->unread_by_host -= reliable_size(event.channel, event.packet);
      if (event.kind == Kind::Closed) hub_->pipes.erase(event.peer);
      return true;
    }
    return false;
  }

  void send(Peer peer, Channel channel, Bytes packet) override {
    Pipe* pipe = hub_->find(peer);
    if (pipe == nullptr || !pipe->client_open) return;
    pipe->to_client.push({Kind::Packet, peer, channel, packet});
    pipe->unread_by_client += reliable_size(channel, packet);
  }

  void flush(Time /*now*/) override {}

  void close(Peer peer, rep_code code) override {
    if (Pipe* pipe = hub_->find(peer)) pipe->close_host_end(peer, code);
    hub_->pipes.erase(peer);
  }

  bool closing() const override { return false; }

  std::size_t backlog(Peer peer) const override {
    const Pipe* pipe = hub_->find(peer);
    return pipe != nullptr ? pipe->unread_by_client + pipe->undelivered : 0;
  }

  std::string address(Peer /*peer*/) const override { return kName; }
  std::string local_address() const override { return kName; }

 private:
  std::shared_ptr<Hub> hub_;
};

class ClientEnd final : public Link {
 public:
  explicit ClientEnd(std::shared_ptr<Hub> hub) : hub_(std::move(hub)), peer_(++hub_->last_peer) {}
  ~ClientEnd() override { close(peer_, REP_LEFT); }

  bool poll(Time /*now*/, LinkEvent& event) override {
    connect_once();
    if (!pipe_->client_open || !pipe_->to_client.pop(event)) return false;
    pipe_->unread_by_client -= reliable_size(event.channel, event.packet);
    if (event.kind == Kind::Closed) pipe_->client_open = false;
    return true;
  }

  void send(Peer peer, Channel channel, Bytes packet) override {
    if (peer != peer_ || !connected()) return;
    hub_->to_host.push({Kind::Packet, peer_, channel, packet});
    pipe_->unread_by_host += reliable_size(channel, packet);
  }

  void flush(Time /*now*/) override { connect_once(); }

  void close(Peer peer, rep_code code) override {
    if (peer != peer_) return;
    if (connected())
      hub_->to_host.push({.kind = Kind::Closed, .peer = peer_, .code = code, .reason = client_close_reason(code)});
    pipe_->client_open = false;
  }

  bool closing() const override { return false; }
  std::size_t backlog(Peer peer) const override { return peer == peer_ && connected() ? pipe_->unread_by_host : 0; }
  std::string address(Peer /*peer*/) const override { return kName; }
  std::string local_address() const override { return kName; }
  const SharedWorld* shared_world() const override { return hub_->world; }
  void set_undelivered(std::size_t bytes) override { pipe_->undelivered = bytes; }
  void abandon() override { pipe_->client_open = false; }

 private:
  bool connected() const { return started_ && pipe_->client_open && pipe_->host_open; }

  // As with a socket, the host hears nothing until the link is first driven. A simulated link relies on that.
  void connect_once() {
    if (started_ || !pipe_->client_open) return;
    started_ = true;
    if (!hub_->listening) {
      pipe_->close_host_end(peer_, REP_UNREACHABLE);
      return;
    }
    hub_->pipes.emplace(peer_, pipe_);
    hub_->to_host.push({Kind::Opened, peer_});
    pipe_->to_client.push({Kind::Opened, peer_});
  }

  std::shared_ptr<Hub> hub_;
  Peer peer_;
  std::shared_ptr<Pipe> pipe_ = std::make_shared<Pipe>();
  bool started_ = false;
};

class MemoryEndpoint final : public Endpoint {
 public:
  explicit MemoryEndpoint(std::shared_ptr<Hub> hub) : hub_(std::move(hub)) {}

  Error listen(const LinkOptions& /*options*/, std::unique_ptr<Link>& /*link*/) const override {
    return {REP_INVALID, "cannot listen on a host's local endpoint: it is for clients to connect to"};
  }

  Error connect(const LinkOptions& /*options*/, std::unique_ptr<Link>& link) const override {
    link = std::make_unique<ClientEnd>(hub_);
    return {};
  }

  std::string name() const override { return kName; }

 private:
  std::shared_ptr<Hub> hub_;
};

}  // namespace

MemoryListener listen_in_memory(const SharedWorld* world) {
  auto hub = std::make_shared<Hub>();
  hub->world = world;
  return {std::make_unique<HostEnd>(hub), std::make_shared<MemoryEndpoint>(hub)};
}

}  // namespace replicate::impl

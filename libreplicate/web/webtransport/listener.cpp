// The WebTransport listener: one UDP socket, and a connection for each peer.
//
// A run of polls reads the datagrams that wait, then a few of the hellos among them, and then looks at every connection
// once. It returns the events of each datagram before it reads the next.
#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>

#include "context.h"
#include "deadline_clock.h"
#include "handshakes.h"
#include "refusal_log.h"
#include "transports.h"
#include "webtransport/peer_connection.h"
#include "webtransport/quic/hello_queue.h"
#include "webtransport/quic/router.h"
#include "webtransport/quic/settings.h"
#include "webtransport/server_session.h"

namespace replicate::web_impl {
namespace {

// A run of polls reads at most this many datagrams, and this many more for each connection.
constexpr std::size_t kDatagramsPerRun = 1024;
constexpr std::size_t kDatagramsPerConnection = 8;

// While this many handshakes are unfinished or waiting, a newcomer must first prove its address, which costs it a round
// trip. So this is also the most that forged addresses can hold.
constexpr std::size_t kHandshakesBeforeRetry = 8;

class WebTransportListener final : public Transport {
 public:
  WebTransportListener(std::shared_ptr<Context> context, const TransportOptions& options)
      : context_(std::move(context)), options_(options), handshakes_(options), refusals_(options.log) {}

  ~WebTransportListener() override {
    for (auto& [peer, client] : clients_) client->connection.close_now(Code::HostClosed, time_.now());
    socket_.flush();
  }

  Error listen(const Url& url) {
    if (Error error = socket_.listen(url)) return error;
    announcement_ = context_->announce_webtransport(socket_.local_address().port());
    return {};
  }

  bool poll(Time now, TransportEvent& event) override {
    time_.advance(now);
    do {
      while (events_.pop(event)) {
        if (is_for_host(event)) return true;
      }
    } while (step());
    return false;
  }

  void send(Peer peer, Traffic traffic, PacketBytes bytes) override {
    if (Client* client = find(peer)) client->connection.session().send(traffic, bytes);
  }

  void flush(Time now) override {
    time_.advance(now);
    for (auto& [peer, client] : clients_) client->connection.flush(time_.now());
    socket_.flush();
  }

  void close(Peer peer, Code code) override {
    events_.forget(peer);
    Client* client = find(peer);
    if (client == nullptr) return;
    client->closed_by_host = true;
    client->connection.session().close(code);
  }

  bool closing() override {
    return std::ranges::any_of(clients_, [](const auto& entry) {
      return entry.second->closed_by_host && !entry.second->connection.has_ended();
    });
  }

  std::size_t backlog(Peer peer) override {
    Client* client = find(peer);
    return client != nullptr ? client->connection.backlog() : 0;
  }

  // A peer keeps the address from which it connected, since that is the one that the host's limits have counted.
  std::string_view address(Peer peer) override {
    const Client* client = find(peer);
    if (peer != 0 && client == nullptr) return {};
    address_ = peer != 0 ? client->address.text() : listener_url(Scheme::WebTransport, socket_.local_address());
    return address_;
  }

  std::size_t max_packet_size(Peer peer) override {
    Client* client = find(peer);
    return client != nullptr ? client->connection.session().max_packet_size() : Transport::max_packet_size(peer);
  }

  HandshakeCounts handshake_counts() override { return handshakes_.counts(); }

 private:
  struct Client {
    Client(WebTransportListener& listener, Peer peer, const SocketAddress& from)
        : address(from),
          routes(listener.router_, peer),
          connection(http3::Role::Server, std::make_unique<ServerSession>(peer, listener.events_, *listener.context_),
                     listener.socket_, listener.options_.timeout) {}

    SocketAddress address;
    quic::Router::Routes routes;
    PeerConnection connection;
    bool reported = false;  // The host has been told of the peer.
    bool closed_by_host = false;
  };

  enum class Stage : std::uint8_t { Idle, Datagrams, Hellos, Finished };

  Client* find(Peer peer) {
    const auto found = clients_.find(peer);
    return found != clients_.end() ? found->second.get() : nullptr;
  }

  // The host hears only of peers that open. A peer for which there is no room stays among the handshakes while it is
  // told so, and their limits hold for it.
  bool is_for_host(const TransportEvent& event) {
    if (event.kind == TransportEvent::Kind::Packet) return true;
    Client& client = *clients_.at(event.peer);
    if (event.kind == TransportEvent::Kind::Closed) {
      if (!client.reported && !event.reason.empty()) refusals_.refused(time_.now(), client.address, event.reason);
      return client.reported;
    }
    if (clients_.size() - handshakes_.size() >= handshakes_.peer_limit() && !abandon_a_close()) {
      events_.forget(event.peer);
      client.connection.session().close(Code::Full);
      return false;
    }
    handshakes_.remove(event.peer);
    client.reported = true;
    return true;
  }

  // Returns false if no connection is closing. The newest goes, since a flood's are newer than a player's.
  bool abandon_a_close() {
    Peer newest = 0;
    for (const auto& [peer, client] : clients_) {
      const bool closing = client->reported && client->connection.session().state() != Session::State::Open;
      if (closing && !client->connection.has_ended()) newest = std::max(newest, peer);
    }
    if (newest == 0) return false;
    PeerConnection& connection = clients_.at(newest)->connection;
    connection.session().end(Code::Ok, {});
    connection.flush(time_.now());
    return true;
  }

  // Does the next piece of the run's work, or returns false if the run is over. No event is waiting.
  bool step() {
    switch (stage_) {
      case Stage::Idle:
        context_->certificate().refresh(options_.log);
        replies_.begin_run();
        hellos_.begin_run(context_->certificate().signatures_per_run());
        datagrams_left_ = kDatagramsPerRun + kDatagramsPerConnection * clients_.size();
        stage_ = Stage::Datagrams;
        return true;
      case Stage::Datagrams:
        if (const auto datagram = datagrams_left_-- != 0 ? socket_.receive() : std::nullopt) {
          route(*datagram);
        } else {
          stage_ = Stage::Hellos;
        }
        return true;
      case Stage::Hellos:
        if (const auto datagram = hellos_.pop()) {
          route(*datagram);
        } else {
          sweep();
          stage_ = Stage::Finished;
        }
        return true;
      case Stage::Finished:
        break;
    }
    stage_ = Stage::Idle;
    return false;
  }

  // A hello comes here twice: from the socket, and then from the queue.
  void route(const quic::Datagram& datagram) {
    if (datagram.bytes.empty()) return;
    ngtcp2_version_cid ids{};
    const int status =
        ngtcp2_pkt_decode_version_cid(&ids, datagram.bytes.data(), datagram.bytes.size(), quic::kIdLength);
    if (status != 0 && status != NGTCP2_ERR_VERSION_NEGOTIATION) return;
    const bool long_header = (datagram.bytes[0] & 0x80U) != 0;
    if (long_header && ids.version == 0) return;
    if (long_header && ids.version != NGTCP2_PROTO_VER_V1) return replies_.send_version_negotiation(datagram, ids);

    if (Client* client = find(router_.find({ids.dcid, ids.dcidlen}))) {
      if (stage_ != Stage::Datagrams || !client->connection.quic().awaits_hello()) {
        return client->connection.receive(datagram, time_.now());
      }
      // A client may not move during its handshake. If it could, each address that it forged would get a turn.
      if (datagram.path.remote.network() == client->address.network()) hellos_.push(datagram);
      return;
    }
    if (long_header) return read_initial(datagram);
    ngtcp2_cid id{};
    ngtcp2_cid_init(&id, ids.dcid, ids.dcidlen);
    replies_.send_reset(datagram, id);
  }

  void read_initial(const quic::Datagram& datagram) {
    quic::Initial initial;
    if (ngtcp2_accept(&initial.header, datagram.bytes.data(), datagram.bytes.size()) != 0) return;
    if (!replies_.check_token(datagram, initial, time_.now())) return;
    const std::size_t load = handshakes_.size() + (stage_ == Stage::Datagrams ? hellos_.size() : 0);
    if (!initial.id_before_retry && load >= kHandshakesBeforeRetry) {
      return replies_.send_retry(datagram, initial.header, time_.now());
    }
    if (stage_ == Stage::Datagrams) return hellos_.push(datagram);

    const Peer peer = ++last_peer_;
    auto client = std::make_unique<Client>(*this, peer, datagram.path.remote);
    if (const Error error =
            client->connection.quic().accept(*context_, initial, datagram.path, client->routes, time_.now())) {
      return refusals_.refused(time_.now(), client->address, error.message());
    }
    client->routes.add(initial.header.dcid);
    handshakes_.add(peer, client->address, time_.now());
    PeerConnection& connection = clients_.emplace(peer, std::move(client)).first->second->connection;
    connection.receive(datagram, time_.now());
    if (connection.quic().needs_retry()) replies_.send_retry(datagram, initial.header, time_.now());
  }

  // A connection that ends here is removed by the next sweep, when its last event has been returned.
  void sweep() {
    for (auto entry = clients_.begin(); entry != clients_.end();) {
      PeerConnection& connection = entry->second->connection;
      if (connection.has_ended()) {
        handshakes_.remove(entry->first);
        entry = clients_.erase(entry);
      } else {
        connection.flush_if_urgent(time_.now());
        ++entry;
      }
    }
    for (const Peer peer : handshakes_.take_excess(time_.now())) {
      clients_.at(peer)->connection.refuse("the handshake took too long, or had to make room for others", time_.now());
      events_.forget(peer);
      clients_.erase(peer);
    }
    socket_.flush();
  }

  std::shared_ptr<Context> context_;
  TransportOptions options_;
  std::shared_ptr<const void> announcement_;
  quic::UdpSocket socket_;
  quic::StatelessReplies replies_{socket_};
  quic::Router router_{replies_};
  quic::HelloQueue hellos_;
  Handshakes handshakes_;
  RefusalLog refusals_;
  EventQueue events_;
  std::unordered_map<Peer, std::unique_ptr<Client>> clients_;
  Peer last_peer_ = 0;
  DeadlineClock time_;
  Stage stage_ = Stage::Idle;
  std::size_t datagrams_left_ = 0;
  std::string address_;
};

}  // namespace

Error listen_webtransport(const EndpointConfig& config, const TransportOptions& options,
                          std::unique_ptr<Transport>& transport) {
  auto listener = std::make_unique<WebTransportListener>(config.context, options);
  if (Error error = listener->listen(config.url)) return error;
  transport = std::move(listener);
  return {};
}

}  // namespace replicate::web_impl

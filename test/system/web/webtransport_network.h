// A WebTransport listener and its clients on loopback and on virtual time, with a relay that can stand between them.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "support/random.h"
#include "system/web/quic_peer.h"
#include "transports.h"

namespace replicate::web_impl {

// One transport, and all that it has reported.
struct QuicEnd {
  void poll(Time now) {
    for (TransportEvent event; transport && transport->poll(now, event);) {
      if (event.kind == TransportEvent::Kind::Opened) {
        opened.push_back(event.peer);
      } else if (event.kind == TransportEvent::Kind::Closed) {
        closed.emplace_back(event.code, std::string(event.reason));
      } else {
        (event.traffic == Traffic::Reliable ? reliable : unreliable)
            .emplace_back(event.bytes.begin(), event.bytes.end());
      }
    }
  }

  void send(Traffic traffic, const http3::Buffer& packet) { transport->send(opened.at(0), traffic, packet); }

  std::unique_ptr<Transport> transport;
  std::vector<Peer> opened;
  std::vector<Error> closed;
  std::vector<http3::Buffer> reliable;
  std::vector<http3::Buffer> unreliable;
};

inline Url url_of(std::string_view text) {
  Url url;
  EXPECT_FALSE(parse_url(text, url));
  return url;
}

// Passes one client's datagrams to a server and back, late or not at all. It can change its own address, as a NAT does.
class UdpRelay {
 public:
  explicit UdpRelay(std::string_view server_url) {
    const Url server = url_of(server_url);
    server_ = SocketAddress::parse(server.host, server.port).value();
    EXPECT_FALSE(front_.listen(url_of("webtransport://127.0.0.1:0")));
    for (quic::UdpSocket& back : backs_) EXPECT_FALSE(back.connect(server_));
  }

  std::string url() const { return listener_url(Scheme::WebTransport, front_.local_address()); }

  void step(Time now) {
    while (const auto datagram = front_.receive()) {
      client_ = datagram->path.remote;
      hold(now, true, datagram->bytes);
    }
    quic::UdpSocket& back = backs_.at(port);
    while (const auto datagram = back.receive()) hold(now, false, datagram->bytes);
    for (; !held_.empty() && held_.front().due <= now; held_.pop_front()) {
      const Held& held = held_.front();
      quic::UdpSocket& socket = held.to_server ? back : front_;
      std::ranges::copy(held.bytes, socket.buffer().begin());
      socket.send({{}, held.to_server ? server_ : client_}, held.bytes.size());
      socket.flush();
    }
  }

  Time delay = {};  // Each way.
  double loss = 0;
  std::size_t port = 0;  // Which of two ports the server sees.

 private:
  struct Held {
    Time due;
    bool to_server;
    http3::Buffer bytes;
  };

  void hold(Time now, bool to_server, http3::Bytes bytes) {
    if (!random_.chance(loss)) held_.push_back({now + delay, to_server, {bytes.begin(), bytes.end()}});
  }

  quic::UdpSocket front_;
  std::array<quic::UdpSocket, 2> backs_;
  SocketAddress server_;
  SocketAddress client_;
  std::deque<Held> held_;
  support::TestRandom random_{1};
};

class WebTransportNetwork : public ::testing::Test {
 protected:
  static constexpr Time kTick = std::chrono::microseconds(16'667);

  void listen(std::string_view url = "webtransport://127.0.0.1:0", const WebConfig& config = {}) {
    const auto context = std::make_shared<Context>(config);
    ASSERT_FALSE(context->certificate().load({}));
    ASSERT_FALSE(listen_webtransport({url_of(url), context}, options, server.transport));
  }

  std::string server_url() const { return std::string(server.transport->address(0)); }

  QuicEnd& add_client(std::string_view url) {
    QuicEnd& client = clients.emplace_back();
    EXPECT_FALSE(connect_webtransport({url_of(url), std::make_shared<Context>(), true}, options, client.transport));
    return client;
  }

  // Listens, and returns a client whose session is open at both ends.
  QuicEnd& connect_through_relay() {
    listen();
    relay = std::make_unique<UdpRelay>(server_url());
    QuicEnd& client = add_client(relay->url());
    EXPECT_TRUE(run_until([&] { return !server.opened.empty() && !client.opened.empty(); }));
    return client;
  }

  QuicPeer& add_peer() { return peers.emplace_back(server_url()); }

  QuicPeer& open_peer() {
    QuicPeer& peer = add_peer();
    peer.request_session();
    EXPECT_TRUE(run_until([&] { return peer.is_answered(); }));
    return peer;
  }

  void tick(int count = 1) {
    for (int i = 0; i < count; ++i) {
      now += kTick;
      for (QuicPeer& peer : peers) peer.step(now);
      for (QuicEnd& client : clients) step(client);
      step(server);
    }
  }

  bool run_until(const std::function<bool()>& done) {
    for (int i = 0; i < 1200 && !done(); ++i) tick();
    return done();
  }

  Time now = {};
  TransportOptions options{.listen = true, .max_peers = 4, .timeout = std::chrono::seconds(10)};
  QuicEnd server;
  std::deque<QuicEnd> clients;
  std::deque<QuicPeer> peers;
  std::unique_ptr<UdpRelay> relay;

 private:
  void step(QuicEnd& end) {
    if (relay) relay->step(now);
    end.poll(now);
    if (end.transport) end.transport->flush(now);
    if (relay) relay->step(now);
  }
};

}  // namespace replicate::web_impl

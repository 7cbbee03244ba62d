// What the tests of WebSocket are made of: a transport that keeps its events, and a bare TCP socket that says whatever
// a test wants. All run in one thread on loopback, and the transports' time moves only when a test moves it.
#pragma once

#include <array>
#include <cerrno>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include <sys/socket.h>

#include <replicate/transport.h>

#include "context.h"
#include "socket.h"
#include "transports.h"

namespace replicate::web_impl::websocket_test {

using namespace std::chrono_literals;

inline void must(const Error& error) {
  if (error) throw std::runtime_error(error.message());
}

inline PacketBytes bytes_of(const std::string& text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline Url url_of(const std::string& text) {
  Url url;
  must(parse_url(text, url));
  return url;
}

// Repeats the step until it returns true. Only a failing test runs out of patience.
inline void until(const std::function<bool()>& step) {
  const auto deadline = std::chrono::steady_clock::now() + 60s;
  while (!step()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("what the test waits for never came");
    std::this_thread::sleep_for(100us);
  }
}

struct End {
  struct Packet {
    Peer peer;
    Traffic traffic;
    std::string bytes;
  };

  // A client accepts any certificate.
  End(const std::string& url, TransportOptions options, const WebConfig& web = {})
      : config{url_of(url), std::make_shared<Context>(web), true} {
    options.timeout = 10s;
    options.log = {[](void* user, rep_log_level, const char* line) { static_cast<End*>(user)->log += line; }, this};
    if (options.listen && config.url.scheme == Scheme::Wss) must(config.context->certificate().load({}));
    must((options.listen ? listen_websocket : connect_websocket)(config, options, transport));
  }

  // One run of polls, and a flush.
  void tick() {
    for (TransportEvent event; transport->poll(now, event);) {
      if (event.kind == TransportEvent::Kind::Opened) opened.push_back(event.peer);
      if (event.kind == TransportEvent::Kind::Closed) closed.emplace_back(event.code, std::string(event.reason));
      if (event.kind == TransportEvent::Kind::Packet) {
        packets.push_back({event.peer, event.traffic, {event.bytes.begin(), event.bytes.end()}});
      }
    }
    transport->flush(now);
  }

  void tick_until(const std::function<bool()>& done) {
    until([&] {
      tick();
      return done();
    });
  }

  void pass(std::chrono::seconds time) {
    for (const Time end = now + time; now < end; tick()) now += 1s;
  }

  std::string url() const { return std::string(transport->address(0)); }
  std::uint16_t port() const { return url_of(url()).port; }

  EndpointConfig config;
  Time now = 100s;
  std::string log;
  std::vector<Peer> opened;
  std::vector<Packet> packets;
  std::vector<Error> closed;
  std::unique_ptr<Transport> transport;
};

inline constexpr TransportOptions kListen{.listen = true, .max_peers = 64};

// The example of RFC 6455, 1.3. Further fields and the empty line follow it.
inline std::string upgrade_request() {
  return "GET /any/path HTTP/1.1\r\nHost: x\r\nUpgrade: WebSocket\r\nConnection: keep-alive, Upgrade\r\n"
         "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n"
         "Sec-WebSocket-Protocol: chat, replicate\r\n";
}

// A client's WebSocket frame. `first` has the FIN bit, the reserved bits and the opcode.
inline std::string masked(unsigned first, std::string payload) {
  const std::string key = "mask";
  const std::size_t size = payload.size();
  for (std::size_t i = 0; i < size; ++i) payload[i] = static_cast<char>(payload[i] ^ key[i % 4]);
  std::string head{static_cast<char>(first), static_cast<char>(0x80U | (size < 126 ? size : 126))};
  if (size >= 126) head += {static_cast<char>(size >> 8U), static_cast<char>(size)};
  return head + key + payload;
}

// One of Replicate's frames.
inline std::string framed(Traffic traffic, const std::string& packet) {
  const std::size_t header = static_cast<std::size_t>(traffic) << 14U | packet.size();
  return std::string{static_cast<char>(header >> 8U), static_cast<char>(header)} + packet;
}

class RawPeer {
 public:
  explicit RawPeer(Socket socket) : socket_(std::move(socket)) {}

  // Connects from another address of loopback, if one is given. A small receive buffer soon stalls the other side.
  explicit RawPeer(const End& listener, const std::string& from = "127.0.0.1", int receive_buffer = 1 << 16)
      : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const SocketAddress local = SocketAddress::parse(from, 0).value();
    const SocketAddress remote = SocketAddress::parse("127.0.0.1", listener.port()).value();
    if (setsockopt(descriptor(), SOL_SOCKET, SO_RCVBUF, &receive_buffer, sizeof(receive_buffer)) != 0 ||
        bind(descriptor(), local.data(), local.size()) != 0 ||
        connect(descriptor(), remote.data(), remote.size()) != 0) {
      throw std::runtime_error("cannot connect to the test's listener");
    }
  }

  // Returns how many bytes the system took at once.
  std::size_t offer(std::string_view bytes) const {
    const ssize_t size = send(descriptor(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    return size > 0 ? static_cast<std::size_t>(size) : 0;
  }

  void say(End& other, std::string_view bytes) const {
    other.tick_until([&] {
      bytes.remove_prefix(offer(bytes));
      return bytes.empty();
    });
  }

  // Adds what has arrived to `heard`. Returns whether the other side has ended the connection.
  bool ended() {
    std::array<char, 4096> buffer{};
    for (;;) {
      const ssize_t size = recv(descriptor(), buffer.data(), buffer.size(), MSG_DONTWAIT);
      if (size <= 0) return size == 0 || errno != EAGAIN;
      heard.append(buffer.data(), static_cast<std::size_t>(size));
    }
  }

  void await(End& other, const std::string& text) {
    other.tick_until([&] { return ended() || heard.find(text) != std::string::npos; });
    if (heard.find(text) == std::string::npos) throw std::runtime_error("the connection ended after: " + heard);
  }

  const std::string& await_end(End& other) {
    other.tick_until([&] { return ended(); });
    return heard;
  }

  // Returns the listener's number for this peer.
  Peer upgrade(End& listener) {
    say(listener, upgrade_request() + "\r\n");
    await(listener, "\r\n\r\n");
    heard.clear();
    return listener.opened.at(listener.opened.size() - 1);
  }

  int descriptor() const { return socket_.descriptor(); }

  std::string heard;

 private:
  Socket socket_;
};

}  // namespace replicate::web_impl::websocket_test

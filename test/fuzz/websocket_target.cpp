// The `websocket` target: any bytes against one end of a WebSocket connection, which is all that lies between its
// socket and its events. An input is played twice, whole and in pieces, and must have the same events both times.
//
//   input  mode:8 piece:8, then the bytes
#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "context.h"
#include "fuzz/target.h"
#include "websocket/connection.h"

namespace fuzz {
namespace {

namespace web = replicate::web_impl;
using web::websocket::Connection;

// Whom the bytes reach, and when.
enum class WebSocketMode : std::uint8_t {
  NewServer,
  OpenServer,
  NewTlsServer,
  InsideTls,  // A server gets them as the plain text of a real TLS session.
  NewClient,
  OpenClient,
};
constexpr unsigned kWebSocketModes = 6;

const web::EndpointConfig& websocket_config(bool secure) {
  static const auto context = [] {
    auto made = std::make_shared<web::Context>(replicate::WebConfig{.origins = {"https://game.example"}});
    require(!made->certificate().load({}), "no certificate can be made");
    return made;
  }();
  static const web::EndpointConfig plain{{web::Scheme::Ws, "localhost", 80}, context, true};
  static const web::EndpointConfig with_tls{{web::Scheme::Wss, "localhost", 443}, context, true};
  return secure ? with_tls : plain;
}

// A connection whose owner sends each packet back, and keeps a list of the events.
class WebSocketEnd {
 public:
  WebSocketEnd(Connection::Role role, bool secure) : connection_(role, 1, websocket_config(secure), inbox_) {}

  // Returns what the connection sends in answer.
  Buffer receive(Bytes bytes) {
    connection_.receive(bytes, {});
    take_events();
    while (connection_.pack()) require(connection_.has_more_to_send(), "a message was packed and left no output");
    Buffer answer(connection_.output().begin(), connection_.output().end());
    connection_.consume_output(answer.size());
    require(!connection_.has_more_to_send() && connection_.backlog() == 0, "something waits that cannot be sent");
    return answer;
  }

  std::vector<std::string> finish() {
    connection_.cut("the input is over");
    take_events();
    require(closed_ == (opened_ || connection_.role() == Connection::Role::Client), "Closed is missing or needless");
    return events_;
  }

  bool opened() const { return opened_; }

 private:
  void take_events() {
    using Kind = replicate::TransportEvent::Kind;
    for (replicate::TransportEvent event; inbox_.pop(event);) {
      require(!closed_, "an event follows Closed");
      require(event.kind == Kind::Closed || opened_ == (event.kind == Kind::Packet), "Opened is not the first event");
      require(event.bytes.size() <= web::kMaxFrameBody, "a packet is too large");
      require(event.traffic <= replicate::Traffic::Messages, "a packet has no traffic class");
      require(event.reason == web::printable(event.reason, 1000), "a reason is not printable", event.reason);
      opened_ |= event.kind == Kind::Opened;
      closed_ = event.kind == Kind::Closed;
      if (event.kind == Kind::Packet) connection_.send(event.traffic, event.bytes);
      events_.push_back(std::to_string(static_cast<int>(event.code)) + ' ' + std::string(as_text(event.bytes)));
    }
  }

  web::EventQueue inbox_;
  Connection connection_;
  std::vector<std::string> events_;
  bool opened_ = false;
  bool closed_ = false;
};

std::vector<std::string> play_websocket(WebSocketMode mode, Bytes bytes, std::size_t piece) {
  using enum WebSocketMode;
  const bool secure = mode == NewTlsServer || mode == InsideTls;
  WebSocketEnd server(Connection::Role::Server, secure);
  WebSocketEnd client(Connection::Role::Client, false);
  const Buffer request = client.receive({});
  if (mode == OpenServer || mode == OpenClient) {
    client.receive(server.receive(request));
    require(server.opened() && client.opened(), "an honest handshake failed");
  }
  Buffer records;
  web::websocket::TlsLayer tls(records);
  if (mode == InsideTls) {
    require(!tls.start_client(websocket_config(true)), "TLS cannot start");
    require(!tls.receive(server.receive(std::exchange(records, {})), {}) && tls.established(), "honest TLS failed");
    tls.send(bytes);
    bytes = records;
  }
  WebSocketEnd& end = mode == NewClient || mode == OpenClient ? client : server;
  for (std::size_t at = 0; at < bytes.size(); at += piece) {
    end.receive(bytes.subspan(at, std::min(piece, bytes.size() - at)));
  }
  return end.finish();
}

void run_websocket(Bytes input) {
  if (input.size() < 2) return;
  const auto mode = static_cast<WebSocketMode>(input[0] % kWebSocketModes);
  const Bytes bytes = input.subspan(2);
  // A socket is read 16 KiB at a time.
  require(play_websocket(mode, bytes, 16 << 10) == play_websocket(mode, bytes, input[1] + 1U),
          "the events depend on how the bytes were split");
}

std::vector<Buffer> websocket_seeds() {
  using enum WebSocketMode;
  using namespace std::string_literals;
  const auto frames = [](bool masked) {
    const auto frame = [&](char first, const std::string& payload) {
      const std::size_t size = payload.size();
      std::string head{first, static_cast<char>((masked ? 0x80U : 0U) | std::min<std::size_t>(size, 126))};
      if (size >= 126) head += {static_cast<char>(size >> 8U), static_cast<char>(size)};
      return head + std::string(masked ? 4 : 0, 0) + payload;  // A mask of zeros changes nothing.
    };
    const std::string packets = frame('\x82', "\x00\x02hi\x40\x00"s) + frame('\x02', "\x84\xc3") +
                                frame('\x89', "ping") + frame('\x8a', "") +
                                frame('\x80', std::string(web::kMaxFrameBody, 'x'));
    return std::vector{packets + frame('\x82', "\xc0\x02\x00\x0d"s), frame('\x88', "\x03\xe8gone"),
                       frame('\x81', "text")};
  };
  std::vector<Buffer> seeds;
  const auto add = [&](WebSocketMode mode, const std::string& bytes) {
    seeds.push_back(as_buffer(std::string{static_cast<char>(mode), 6} + bytes));
  };
  const std::string fields = " HTTP/1.1\r\nHost: localhost\r\nOrigin: https://game.example\r\n";
  const std::string upgrade = "GET /" + fields +
                              "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                              "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Protocol: a, replicate\r\n";
  for (const WebSocketMode mode : {NewServer, InsideTls}) add(mode, upgrade + "\r\n" + frames(true).front());
  add(NewServer, upgrade + "Expect: 100-continue\r\nContent-Length: 0\r\nCookie: a\r\n b\r\n\r\n");
  add(NewServer, "GET http://localhost/.well-known/replicate?a" + fields + "\r\n");
  add(NewServer, "HEAD /" + fields + "Transfer-Encoding: chunked\r\n\r\n");
  for (const std::string& bytes : frames(true)) add(OpenServer, bytes);
  for (const std::string& bytes : frames(false)) add(OpenClient, bytes);
  add(NewTlsServer, std::string(as_text(WebSocketEnd(Connection::Role::Client, true).receive({}))));
  add(NewClient, "HTTP/1.1 403 Forbidden\r\nContent-Type: text/plain\r\nContent-Length: 3\r\n\r\nno\n");
  add(NewClient, "HTTP/1.1 502 Bad Gateway\r\nTransfer-Encoding: chunked\r\n\r\n2;a=b\r\nno\r\n0\r\nA: b\r\n\r\n");
  add(NewClient, "HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: upgrade\r\nSec-WebSocket-Accept: a\r\n\r\n");
  return seeds;
}

}  // namespace

Target websocket_target() { return {"websocket", run_websocket, websocket_seeds}; }

}  // namespace fuzz

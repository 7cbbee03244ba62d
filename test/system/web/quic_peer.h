// A QUIC client that does only what a test tells it to, so that it can misbehave. It has no thread: call `step` in a
// loop, between the listener's polls.
//
//   junk datagrams        send_raw
//   a stalled handshake   step once, and never again; or keep stepping, and never call request_session
//   junk on streams       write on kControlStream, kRequestStream or kPacketStream
//   not reading           set `reading` to false, so that nothing is acknowledged
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "context.h"
#include "deadline_clock.h"
#include "frames.h"
#include "webtransport/http3/connect_stream.h"
#include "webtransport/http3/control_streams.h"
#include "webtransport/peer_connection.h"

namespace replicate::web_impl {

inline http3::Fields session_request() {
  return {{":method", "CONNECT"},
          {":protocol", "webtransport"},
          {":scheme", "https"},
          {":authority", "localhost"},
          {":path", "/"}};
}

class QuicPeer : http3::StreamReader {
 public:
  static constexpr http3::StreamId kControlStream = 2;
  static constexpr http3::StreamId kRequestStream = 0;
  static constexpr http3::StreamId kPacketStream = 4;

  // `url` has a numeric address, as a listener's own has. Any certificate is accepted.
  explicit QuicPeer(std::string_view url) {
    EndpointConfig config{.url = {}, .context = std::make_shared<Context>(), .pins_server_key = true};
    require(parse_url(url, config.url));
    path_.remote = SocketAddress::parse(config.url.host, config.url.port).value();
    require(socket_.connect(path_.remote));
    path_.local = socket_.local_address();
    require(connection_.connect(config, path_, time_.now()));
  }

  // Reads what has arrived, and sends what it can.
  void step(Time now) {
    time_.advance(now);
    while (const std::optional<quic::Datagram> datagram = socket_.receive()) {
      raw_received.emplace_back(datagram->bytes.begin(), datagram->bytes.end());
      if (raw_received.size() > kRawKept) raw_received.erase(raw_received.begin());
      if (reading) connection_.receive({path_, datagram->bytes}, time_.now());
    }
    connection_.send(time_.now());
    socket_.flush();
  }

  // Writes all that opens a session, without waiting for the handshake or the answer.
  void request_session() {
    write(kControlStream, http3::control_stream_start(http3::Role::Client));
    write(kRequestStream, http3::headers_frame(session_request()));
    write(kPacketStream, http3::Buffer{0x40, 0x41, 0});
  }

  void write(http3::StreamId id, http3::Bytes bytes) { connection_.queue().write(id, bytes); }

  // These two need an open session.
  void send_frame(Traffic traffic, PacketBytes packet) {
    http3::Buffer frame;
    append_frame(frame, traffic, packet);
    write(kPacketStream, frame);
  }
  void send_datagram(std::uint8_t traffic, PacketBytes packet) {
    connection_.queue().write_datagram(http3::Buffer{0, traffic}, packet);
  }

  // Sends at most 1,230 bytes as they are.
  void send_raw(http3::Bytes bytes) {
    std::ranges::copy(bytes, socket_.buffer().begin());
    socket_.send(path_, bytes.size());
    socket_.flush();
  }

  // Whether the listener has answered the request, with any status.
  bool is_answered() const { return received.contains(kRequestStream); }
  bool has_ended() const { return connection_.has_ended(); }
  quic::Connection& connection() { return connection_; }

  bool reading = true;
  std::map<http3::StreamId, http3::Buffer> received;
  std::vector<http3::Buffer> datagrams;
  std::vector<http3::Buffer> raw_received;  // The latest UDP payloads.

 private:
  static constexpr std::size_t kRawKept = 16;

  static void require(const Error& error) {
    if (error) throw std::runtime_error(error.message());
  }

  void on_stream(http3::StreamId id, http3::Bytes bytes, bool /*fin*/) override {
    received[id].insert(received[id].end(), bytes.begin(), bytes.end());
  }
  void on_reset(http3::StreamId /*id*/) override {}
  void on_datagram(http3::Bytes bytes) override { datagrams.emplace_back(bytes.begin(), bytes.end()); }

  DeadlineClock time_;
  quic::Path path_;
  quic::UdpSocket socket_;
  quic::Connection connection_{http3::Role::Client, socket_, *this};
};

}  // namespace replicate::web_impl

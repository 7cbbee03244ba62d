// One end of a WebSocket connection, from its first byte to its last, without the socket. Bytes that arrive pass
// through TLS if there is any, then the WebSocket protocol, and then the frame reader, and become events in an inbox.
// Packets that are sent wait in two queues until `pack` turns them into output. TcpConnection moves the bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <replicate/transport.h>

#include "event_queue.h"
#include "frames.h"
#include "transports.h"
#include "websocket/frame_queue.h"
#include "websocket/protocol.h"
#include "websocket/tls_layer.h"

namespace replicate::web_impl::websocket {

// Receiving is measured in units of work, each of which takes about half a microsecond. A unit is this many bytes, or
// one TLS record, one part of a message or one packet.
inline constexpr std::size_t kBytesPerWork = 64;

class Connection : private Protocol::Handler {
 public:
  enum class Stage {
    Opening,
    Open,
    Closing,   // Packets still wait, and the close frame will follow them. Input is ignored from here on.
    Finished,  // All that will ever be sent is in the output.
  };
  enum class Role { Server, Client };

  // Borrows the config and the inbox. A server's connection that never opens has no events. A client's has Closed.
  Connection(Role role, Peer peer, const EndpointConfig& config, EventQueue& inbox);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  // Returns the work done.
  std::size_t receive(PacketBytes bytes, Time now);
  // Says that no more bytes can pass, and why.
  void cut(const std::string& cause);

  void send(Traffic traffic, PacketBytes packet);
  void close(Code code);

  // Adds one message to the output. Returns false if nothing waits.
  bool pack();
  void drop_unreliable() { unreliable_.clear(); }
  PacketBytes output() const { return output_; }
  void consume_output(std::size_t size);

  Role role() const { return role_; }
  Stage stage() const { return stage_; }
  bool has_opened() const { return has_opened_; }
  bool in_tls_handshake() const { return stage_ == Stage::Opening && secure() && !(tls_ && tls_->established()); }
  bool has_more_to_send() const {
    return !output_.empty() || !reliable_.empty() || !unreliable_.empty() || stage_ == Stage::Closing;
  }
  // The reliable bytes that have not left the output.
  std::size_t backlog() const { return reliable_.size() + reliable_in_output_; }
  // Why a server refused the connection before it opened, if that is worth a line in the log.
  const Error& refusal() const { return refusal_; }

 private:
  void on_open() override;
  void on_part() override { ++work_; }
  void on_message(PacketBytes message) override;
  void on_ping_or_pong() override;
  void on_end(Code code, std::string reason) override;

  bool secure() const { return config_.url.scheme == Scheme::Wss; }
  bool reading() const { return stage_ == Stage::Opening || stage_ == Stage::Open; }
  void check_first_tls_byte(std::uint8_t byte);
  void receive_tls(PacketBytes bytes);
  void end(Code code, std::string reason, bool tell_peer);
  void settle();

  Role role_;
  Peer peer_;
  const EndpointConfig& config_;
  EventQueue& inbox_;
  Stage stage_ = Stage::Opening;
  bool has_opened_ = false;
  Code close_code_ = Code::Ok;
  Error refusal_;

  std::vector<std::uint8_t> output_;
  std::optional<TlsLayer> tls_;
  std::vector<std::uint8_t> unencrypted_;  // What the protocol has written, and TLS has not yet taken.
  std::unique_ptr<Protocol> protocol_;

  FrameReader frames_;
  std::size_t received_ = 0;
  std::size_t work_ = 0;
  Time now_ = {};
  Time pings_paid_at_ = Time::min();  // When the pings and pongs so far will have been within their rate.

  FrameQueue reliable_;
  FrameQueue unreliable_;
  std::vector<std::uint8_t> message_;
  std::size_t reliable_in_output_ = 0;
};

}  // namespace replicate::web_impl::websocket

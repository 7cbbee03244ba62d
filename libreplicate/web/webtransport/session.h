// One peer's WebTransport session, which is all that its HTTP/3 connection carries. It turns the bytes of streams and
// datagrams into a transport's events, and packets into such bytes. It has no socket and no clock. ServerSession and
// ClientSession add the two sides of the opening.
//
// The client sends a CONNECT request. When that is accepted it opens one more bidirectional stream, the packet stream.
//
//   packet stream  0x41:varint session:varint, from the client only; then the frames of frames.h, both ways
//   datagram       session/4:varint class:8 packet        The class is 1 or 2, as rep_traffic.
//
// A session's id is that of its request's stream.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <replicate/transport.h>

#include "event_queue.h"
#include "frames.h"
#include "webtransport/http3/connect_stream.h"
#include "webtransport/http3/control_streams.h"
#include "webtransport/http3/streams.h"

namespace replicate::web_impl {

class Session : public http3::StreamReader {
 public:
  enum class State : std::uint8_t {
    Opening,
    Open,
    Closing,  // Our close frame or refusal has been written, and the peer should get time to read it.
    Ended,    // The connection must send what has been written, once, and then close with `violation`.
  };

  // The session reports Opened if it gets that far, and then Closed unless `close` is called first.
  Session(http3::Role role, Peer peer, EventQueue& events)
      : role_(role), peer_(peer), events_(events), control_(role) {}
  // Call it before anything else. The writer must outlive every later call.
  void start(http3::StreamWriter& writer);

  void on_stream(http3::StreamId id, http3::Bytes bytes, bool fin) final;
  void on_reset(http3::StreamId id) final;
  void on_datagram(http3::Bytes bytes) final;

  void send(Traffic traffic, PacketBytes packet);
  void close(Code code);
  // Ends the session at once. It reports this cause, unless it was closing or had ended.
  void end(Code code, std::string_view reason);

  State state() const { return state_; }
  http3::Violation violation() const { return violation_; }
  std::optional<http3::StreamId> packet_stream() const { return packet_stream_; }
  std::size_t max_packet_size() const;

 protected:
  virtual http3::Violation read_bidirectional(http3::StreamId id, http3::Bytes bytes, bool fin) = 0;
  // Takes the opening as far as what has arrived allows. It is called after each piece of any stream.
  virtual void advance() = 0;

  // The steps of the opening, in their order.
  void set_request_stream(http3::StreamId id, http3::ConnectStream reader);
  void accept() { accepted_ = true; }
  void open(http3::StreamId packet_stream);
  // Reports the cause, and leaves the peer time to read the response that has been written.
  void refuse(Code code, std::string_view reason);

  http3::Violation read_request_stream(http3::Bytes bytes, bool fin) { return request_.receive(bytes, fin); }
  void read_packet_stream(http3::Bytes bytes, bool fin);

  http3::StreamWriter& writer() { return *writer_; }
  const http3::ControlStreams& control() const { return control_; }
  std::optional<http3::StreamId> request_stream() const { return request_stream_; }
  const std::optional<http3::Fields>& peer_fields() const { return request_.fields(); }
  bool is_accepted() const { return accepted_; }

 private:
  http3::Violation read_unidirectional(http3::StreamId id, http3::Bytes bytes, bool fin);
  void fail(http3::Violation violation);
  void end_by_peer(Code code);
  void reject_packet(std::string_view reason);

  http3::Role role_;
  Peer peer_;
  EventQueue& events_;
  http3::StreamWriter* writer_ = nullptr;
  State state_ = State::Opening;
  Code close_code_ = Code::Ok;
  http3::Violation violation_;

  http3::ControlStreams control_;
  std::optional<http3::StreamId> request_stream_;
  http3::ConnectStream request_;
  bool accepted_ = false;
  std::optional<http3::StreamId> packet_stream_;
  FrameReader frames_;
  http3::Buffer scratch_;
};

}  // namespace replicate::web_impl

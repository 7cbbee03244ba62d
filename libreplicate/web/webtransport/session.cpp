#include "webtransport/session.h"

#include <algorithm>
#include <utility>

namespace replicate::web_impl {

using http3::ErrorCode;
using http3::Violation;

// A peer that means to leave gives a code. A browser that freezes a tab ends its session without one, and the tab may
// resume when it wakes.
constexpr Code kUnexplained = Code::Interrupted;

void Session::start(http3::StreamWriter& writer) {
  writer_ = &writer;
  writer.write(http3::control_stream_of(role_), http3::control_stream_start(role_));
}

void Session::on_stream(http3::StreamId id, http3::Bytes bytes, bool fin) {
  if (state_ == State::Ended) return;
  if (id == packet_stream_) return read_packet_stream(bytes, fin);
  const Violation violation =
      http3::is_bidirectional(id) ? read_bidirectional(id, bytes, fin) : read_unidirectional(id, bytes, fin);
  if (violation) return fail(violation);
  if (state_ == State::Opening) advance();
  const std::optional<std::uint32_t> code = request_.close_code();
  if (accepted_ && code) end_by_peer(*code != 0 ? close_code(*code) : kUnexplained);
}

Violation Session::read_unidirectional(http3::StreamId id, http3::Bytes bytes, bool fin) {
  if (const Violation violation = control_.receive(id, bytes)) return violation;
  if (control_.settings() && control_.settings()->datagrams && writer_->max_datagram_size() == 0) {
    return {ErrorCode::Settings, "HTTP/3 offered datagrams, and QUIC did not"};
  }
  return fin ? control_.end(id) : Violation{};
}

void Session::on_reset(http3::StreamId id) {
  if (id == request_stream_ || id == packet_stream_) {
    // The peer may reset the stream of a request that we have refused before it has read our response.
    if (state_ != State::Closing || accepted_) end_by_peer(kUnexplained);
  } else if (const Violation violation = control_.end(id)) {
    fail(violation);
  }
}

// A datagram that overtakes the opening is dropped, as is one for another session.
void Session::on_datagram(http3::Bytes bytes) {
  const std::optional<std::uint64_t> quarter_id = http3::read_varint(bytes);
  if (!quarter_id || *quarter_id > http3::kMaxVarint / 4) {
    return fail({ErrorCode::Datagram, "a datagram did not name a stream"});
  }
  if (state_ != State::Open || static_cast<http3::StreamId>(*quarter_id * 4) != request_stream_) return;
  const bool unreliable = !bytes.empty() && (bytes[0] == REP_TRAFFIC_STATE || bytes[0] == REP_TRAFFIC_MESSAGES);
  if (!unreliable || bytes.size() > 1 + kMaxFrameBody) {
    return reject_packet("a datagram was too large or of an unknown traffic class");
  }
  events_.packet(peer_, static_cast<Traffic>(bytes[0]), bytes.subspan(1));
}

void Session::read_packet_stream(http3::Bytes bytes, bool fin) {
  for (Frame frame = frames_.next(bytes); frame.kind != Frame::Kind::Incomplete; frame = frames_.next(bytes)) {
    if (frame.kind == Frame::Kind::Close) return end_by_peer(frame.code);
    if (frame.kind == Frame::Kind::Malformed) return reject_packet("a frame was too large or malformed");
    if (state_ == State::Open) events_.packet(peer_, frame.traffic, frame.packet);
  }
  if (fin) end_by_peer(kUnexplained);
}

void Session::send(Traffic traffic, PacketBytes packet) {
  if (state_ != State::Open) return;
  scratch_.clear();
  if (traffic != Traffic::Reliable) {
    if (packet.size() <= max_packet_size()) {
      http3::append_varint(scratch_, static_cast<std::uint64_t>(*request_stream_ / 4));
      scratch_.push_back(static_cast<std::uint8_t>(traffic));
      return writer_->write_datagram(scratch_, packet);
    }
    if (writer_->is_stalled(*packet_stream_)) return;
  }
  append_frame(scratch_, traffic, packet);
  writer_->write(*packet_stream_, scratch_);
}

// QUIC's limit on streams keeps a session's id so low that it takes one byte.
std::size_t Session::max_packet_size() const {
  constexpr std::size_t kDatagramHeader = 2;
  return std::clamp(writer_->max_datagram_size(), kDatagramHeader, kDatagramHeader + kMaxFrameBody) - kDatagramHeader;
}

void Session::close(Code code) {
  if (state_ == State::Closing || state_ == State::Ended) return;
  close_code_ = code;
  if (std::exchange(state_, State::Closing) == State::Opening) return end(code, {});
  scratch_.clear();
  append_close_frame(scratch_, code);
  writer_->write(*packet_stream_, scratch_);
  writer_->finish(*packet_stream_);
}

// The capsule repeats the close frame's code, for a peer that the packet stream does not reach in time.
void Session::end(Code code, std::string_view reason) {
  const State before = std::exchange(state_, State::Ended);
  if (before == State::Ended) return;
  if (before != State::Closing) {
    close_code_ = code;
    events_.closed(peer_, code, reason);
  }
  if (!accepted_ || violation_) return;
  writer_->write(*request_stream_, http3::close_session_frame(static_cast<std::uint32_t>(close_code_)));
  writer_->finish(*request_stream_);
}

void Session::set_request_stream(http3::StreamId id, http3::ConnectStream reader) {
  request_stream_ = id;
  request_ = std::move(reader);
}

void Session::open(http3::StreamId packet_stream) {
  packet_stream_ = packet_stream;
  state_ = State::Open;
  events_.opened(peer_);
}

void Session::refuse(Code code, std::string_view reason) {
  events_.closed(peer_, code, reason);
  state_ = State::Closing;
}

void Session::fail(Violation violation) {
  if (state_ == State::Ended) return;
  violation_ = violation;
  end(state_ == State::Opening ? Code::ProtocolMismatch : Code::BadPacket, violation.reason);
}

void Session::end_by_peer(Code code) {
  if (state_ == State::Opening && role_ == http3::Role::Client) {
    return end(Code::Refused, "the server cancelled the request for a session");
  }
  end(code, {});
}

void Session::reject_packet(std::string_view reason) {
  if (state_ != State::Open) return;
  events_.closed(peer_, Code::BadPacket, reason);
  close(Code::BadPacket);
}

}  // namespace replicate::web_impl

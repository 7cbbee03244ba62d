#include "webtransport/server_session.h"

#include <string>
#include <utility>

#include "context.h"

namespace replicate::web_impl {
namespace {

// A client sends little before the server has spoken.
constexpr std::size_t kMaxEarlyBytes = std::size_t{16} * 1024;

http3::Buffer credit_frame(std::uint64_t capsule, std::uint64_t credit) {
  http3::Buffer payload;
  http3::append_varint(payload, credit);
  return http3::capsule_frame(capsule, payload);
}

}  // namespace

http3::Violation ServerSession::read_bidirectional(http3::StreamId id, http3::Bytes bytes, bool fin) {
  if (id == request_stream()) return read_request_stream(bytes, fin);
  if (early_ && id == early_->id) return hold(bytes, fin);
  return read_new_stream(id, bytes, fin);
}

// Only the first request and the first WebTransport stream are taken.
http3::Violation ServerSession::read_new_stream(http3::StreamId id, http3::Bytes bytes, bool fin) {
  NewStream& stream = new_streams_[id];
  if (stream.rejected) return {};
  if (!stream.type) stream.type = stream.varint.read(bytes);
  if (stream.type && stream.type != http3::frame::kWebTransportStream) {
    if (!request_stream()) {
      set_request_stream(id, http3::ConnectStream(*stream.type));
      return read_request_stream(bytes, fin);
    }
    reject(id, http3::ErrorCode::RequestRejected);
    return {};
  }
  const std::optional<std::uint64_t> session = stream.varint.read(bytes);
  if (!session) {
    if (fin) reject(id, http3::ErrorCode::RequestIncomplete);
    return {};
  }
  if (*session % 4 != 0) return {http3::ErrorCode::Id, "a stream named a session that cannot exist"};
  if (early_ || packet_stream()) {
    reject(id, http3::ErrorCode::BufferedStreamRejected);
    return {};
  }
  early_ = EarlyStream{id, static_cast<http3::StreamId>(*session)};
  return hold(bytes, fin);
}

http3::Violation ServerSession::hold(http3::Bytes bytes, bool fin) {
  if (!is_accepted() && early_->bytes.size() + bytes.size() > kMaxEarlyBytes) {
    return {http3::ErrorCode::ExcessiveLoad, "too much was sent before the session was accepted"};
  }
  early_->bytes.insert(early_->bytes.end(), bytes.begin(), bytes.end());
  early_->fin = fin;
  return {};
}

void ServerSession::reject(http3::StreamId id, http3::ErrorCode code) {
  new_streams_[id].rejected = true;
  writer().reset(id, code);
}

void ServerSession::advance() {
  if (!is_accepted() && peer_fields() && control().settings()) answer(*peer_fields(), *control().settings());
  if (!is_accepted() || !early_) return;
  const EarlyStream stream = *std::exchange(early_, std::nullopt);
  if (stream.session != request_stream()) return reject(stream.id, http3::ErrorCode::BufferedStreamRejected);
  open(stream.id);
  read_packet_stream(stream.bytes, stream.fin);
}

void ServerSession::answer(const http3::Fields& request, const http3::Settings& settings) {
  if (http3::find_field(request, ":protocol") != "webtransport") {
    return answer_with_error("501", Code::ProtocolMismatch, "the request was not for a WebTransport session");
  }
  if (http3::find_field(request, ":scheme") != "https" || !settings.datagrams) {
    return answer_with_error("400", Code::ProtocolMismatch, "a WebTransport session needs https and HTTP datagrams");
  }
  if (const std::optional<std::string> reason = context_.refuse_origin(http3::find_field(request, "origin"))) {
    return answer_with_error("403", Code::Refused, *reason);
  }
  const http3::StreamId id = *request_stream();
  writer().write(id, http3::headers_frame({{":status", "200"}, {"sec-webtransport-http3-draft", "draft02"}}));
  // QUIC's own limits are the ones that count, so the session's are set where they are never reached.
  if (settings.session_flow_control) {
    writer().write(id, credit_frame(http3::capsule::kMaxData, http3::kMaxVarint));
    writer().write(id, credit_frame(http3::capsule::kMaxBidirectionalStreams, 16));
  }
  accept();
}

void ServerSession::answer_with_error(const char* status, Code code, std::string_view reason) {
  writer().write(*request_stream(), http3::headers_frame({{":status", status}}));
  writer().finish(*request_stream());
  refuse(code, reason);
}

}  // namespace replicate::web_impl

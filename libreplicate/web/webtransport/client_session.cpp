#include "webtransport/client_session.h"

#include <string>

namespace replicate::web_impl {
namespace {

// A client's first two bidirectional streams.
constexpr http3::StreamId kRequestStream = 0;
constexpr http3::StreamId kPacketStream = 4;

}  // namespace

http3::Violation ClientSession::read_bidirectional(http3::StreamId id, http3::Bytes bytes, bool fin) {
  if (id == request_stream()) return read_request_stream(bytes, fin);
  return {http3::ErrorCode::StreamCreation, "the server opened a bidirectional stream"};
}

void ClientSession::advance() {
  if (peer_fields()) return read_response(http3::response_status(*peer_fields()).value_or(0));
  if (control().goaway() && (!request_stream() || control().goaway() == kRequestStream)) {
    return end(Code::HostClosed, "the server is shutting down");
  }
  if (control().settings() && !request_stream()) request(*control().settings());
}

void ClientSession::request(const http3::Settings& settings) {
  if (!settings.extended_connect || !settings.datagrams || !settings.webtransport) {
    return end(Code::ProtocolMismatch, "the server speaks HTTP/3, but does not offer WebTransport");
  }
  set_request_stream(kRequestStream, {});
  writer().write(kRequestStream, http3::headers_frame({{":method", "CONNECT"},
                                                       {":protocol", "webtransport"},
                                                       {":scheme", "https"},
                                                       {":authority", url_.authority()},
                                                       {":path", url_.path},
                                                       {"sec-webtransport-http3-draft02", "1"}}));
}

void ClientSession::read_response(int status) {
  if (status >= 300) {
    return end(status == 403 ? Code::Refused : Code::ProtocolMismatch,
               "the server refused the WebTransport session with HTTP status " + std::to_string(status));
  }
  accept();
  http3::Buffer start;
  http3::append_varint(start, http3::frame::kWebTransportStream);
  http3::append_varint(start, kRequestStream);
  writer().write(kPacketStream, start);
  open(kPacketStream);
}

}  // namespace replicate::web_impl

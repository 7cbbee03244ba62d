// Reads the stream of a session's CONNECT request, in either direction. It carries a HEADERS frame, and then DATA
// frames whose bytes are capsules (RFC 9297). The session lasts as long as this stream.
#pragma once

#include <cstdint>
#include <optional>

#include "webtransport/http3/fields.h"
#include "webtransport/http3/protocol.h"
#include "webtransport/http3/records.h"

namespace replicate::web_impl::http3 {

Buffer headers_frame(const Fields& fields);
// A DATA frame that holds one capsule.
Buffer capsule_frame(std::uint64_t type, Bytes payload);
Buffer close_session_frame(std::uint32_t code);

class ConnectStream {
 public:
  // For a client, which reads the response.
  ConnectStream() = default;
  // For a server, which has read the first frame's type to learn that the stream is a request.
  explicit ConnectStream(std::uint64_t first_type) : role_(Role::Server), frames_(first_type) {}

  Violation receive(Bytes bytes, bool fin);

  // The request or the final response, once it has arrived. It is well formed.
  const std::optional<Fields>& fields() const { return fields_; }
  // The code with which the peer has closed the session. Finishing the stream without a capsule gives 0.
  std::optional<std::uint32_t> close_code() const { return close_code_; }

 private:
  Violation read_frame(const RecordPiece& piece);
  Violation read_headers(const RecordPiece& piece);
  Violation read_capsules(Bytes bytes);

  Role role_ = Role::Client;
  RecordReader frames_;
  RecordReader capsules_;
  Buffer payload_;
  std::optional<Fields> fields_;
  // The body of a refusal, or of a request for anything but a session, is not made of capsules.
  bool has_capsules_ = false;
  std::optional<std::uint32_t> close_code_;
};

}  // namespace replicate::web_impl::http3

#include "webtransport/http3/connect_stream.h"

#include <array>
#include <utility>

namespace replicate::web_impl::http3 {
namespace {

// A CLOSE_WEBTRANSPORT_SESSION capsule holds a big-endian code, and then a message, which is not used here.
constexpr std::size_t kCloseCodeLength = 4;
constexpr std::size_t kMaxCloseMessage = 1024;

}  // namespace

Buffer headers_frame(const Fields& fields) {
  Buffer out;
  append_record(out, frame::kHeaders, encode_fields(fields));
  return out;
}

Buffer capsule_frame(std::uint64_t type, Bytes payload) {
  Buffer capsule;
  append_record(capsule, type, payload);
  Buffer out;
  append_record(out, frame::kData, capsule);
  return out;
}

Buffer close_session_frame(std::uint32_t code) {
  std::array<std::uint8_t, kCloseCodeLength> payload{};
  for (std::size_t i = 0; i < payload.size(); ++i) payload[i] = static_cast<std::uint8_t>(code >> (24 - 8 * i));
  return capsule_frame(capsule::kCloseSession, payload);
}

Violation ConnectStream::receive(Bytes bytes, bool fin) {
  while (!close_code_) {
    const std::optional<RecordPiece> piece = frames_.read(bytes);
    if (!piece) break;
    if (const Violation violation = read_frame(*piece)) return violation;
  }
  if (!fin || close_code_) return {};
  if (frames_.in_progress()) return {ErrorCode::Frame, "a stream ended inside a frame"};
  if (!fields_) return {ErrorCode::RequestIncomplete, "a stream ended before its header fields"};
  if (capsules_.in_progress()) return {ErrorCode::Message, "a stream ended inside a capsule"};
  close_code_ = 0;
  return {};
}

Violation ConnectStream::read_frame(const RecordPiece& piece) {
  if (piece.type == frame::kHeaders && !fields_) return read_headers(piece);
  if (piece.type == frame::kData && fields_) return has_capsules_ ? read_capsules(piece.bytes) : Violation{};
  const bool is_trailer = piece.type == frame::kHeaders && !has_capsules_;
  if (!frame::is_known(piece.type) || is_trailer) return {};
  if (piece.type == frame::kPushPromise && role_ == Role::Client) return {ErrorCode::Id, "a push was promised"};
  return {ErrorCode::FrameUnexpected, "a frame did not belong on the request's stream"};
}

Violation ConnectStream::read_headers(const RecordPiece& piece) {
  if (piece.length > kMaxFieldSection) return {ErrorCode::ExcessiveLoad, "the header fields were too large"};
  if (!collect(piece, payload_)) return {};
  Fields fields;
  if (const Violation violation = decode_fields(std::exchange(payload_, {}), fields)) return violation;
  if (role_ == Role::Server) {
    if (!is_valid_request(fields)) return {ErrorCode::Message, "the request was malformed"};
    has_capsules_ = find_field(fields, ":protocol") == "webtransport";
  } else {
    const std::optional<int> status = response_status(fields);
    if (!status) return {ErrorCode::Message, "the response was malformed"};
    if (*status < 200) return {};
    has_capsules_ = *status < 300;
  }
  if (has_capsules_ && (find_field(fields, "content-length") || find_field(fields, "content-type"))) {
    return {ErrorCode::Message, "a session's header fields described a body"};
  }
  fields_ = std::move(fields);
  return {};
}

Violation ConnectStream::read_capsules(Bytes bytes) {
  while (const std::optional<RecordPiece> piece = capsules_.read(bytes)) {
    if (piece->type != capsule::kCloseSession) continue;
    if (piece->length < kCloseCodeLength || piece->length > kCloseCodeLength + kMaxCloseMessage) {
      return {ErrorCode::Message, "the capsule that closes the session had the wrong length"};
    }
    if (!collect(*piece, payload_)) continue;
    std::uint32_t code = 0;
    for (const std::uint8_t byte : Bytes(payload_).first(kCloseCodeLength)) code = code << 8 | byte;
    close_code_ = code;
    break;
  }
  return {};
}

}  // namespace replicate::web_impl::http3

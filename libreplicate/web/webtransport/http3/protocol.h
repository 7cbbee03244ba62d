// The numbers that HTTP/3 (RFC 9114), QPACK (RFC 9204), HTTP datagrams (RFC 9297) and WebTransport
// (draft-ietf-webtrans-http3) give to streams, frames, settings, capsules and errors.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace replicate::web_impl::http3 {

using Bytes = std::span<const std::uint8_t>;
using Buffer = std::vector<std::uint8_t>;
using StreamId = std::int64_t;

enum class Role : std::uint8_t { Client, Server };

constexpr bool is_bidirectional(StreamId id) { return (id & 2) == 0; }
constexpr Role opener_of(StreamId id) { return (id & 1) == 0 ? Role::Client : Role::Server; }
// Each side's control stream is the first unidirectional stream that it opens.
constexpr StreamId control_stream_of(Role role) { return role == Role::Client ? 2 : 3; }

namespace stream_type {
constexpr std::uint64_t kControl = 0x00;
constexpr std::uint64_t kPush = 0x01;
constexpr std::uint64_t kQpackEncoder = 0x02;
constexpr std::uint64_t kQpackDecoder = 0x03;
}  // namespace stream_type

namespace frame {
constexpr std::uint64_t kData = 0x00;
constexpr std::uint64_t kHeaders = 0x01;
constexpr std::uint64_t kCancelPush = 0x03;
constexpr std::uint64_t kSettings = 0x04;
constexpr std::uint64_t kPushPromise = 0x05;
constexpr std::uint64_t kGoAway = 0x07;
constexpr std::uint64_t kMaxPushId = 0x0d;
constexpr std::uint64_t kReserved = 0x21;  // It has no meaning, and every receiver skips it.
// It starts a bidirectional WebTransport stream. The session's id follows it, and no length.
constexpr std::uint64_t kWebTransportStream = 0x41;

// Whether HTTP/3 defines the type, or forbids it because HTTP/2 used it. A frame of any other type is skipped.
constexpr bool is_known(std::uint64_t type) {
  return type <= 0x09 || type == kMaxPushId || type == kWebTransportStream;
}
}  // namespace frame

namespace setting {
constexpr std::uint64_t kMaxFieldSectionSize = 0x06;
constexpr std::uint64_t kEnableConnectProtocol = 0x08;
constexpr std::uint64_t kDatagram = 0x33;
constexpr std::uint64_t kEnableWebTransport = 0x2b603742;  // Draft 02, which Chromium and Firefox speak.
constexpr std::uint64_t kMaxSessionsDraft07 = 0xc671706a;  // Safari sends no request without it.
constexpr std::uint64_t kMaxSessionsDraft13 = 0x14e9cd29;
constexpr std::uint64_t kInitialMaxData = 0x2b61;
}  // namespace setting

namespace capsule {
constexpr std::uint64_t kCloseSession = 0x2843;
constexpr std::uint64_t kMaxData = 0x190b4d3d;
constexpr std::uint64_t kMaxBidirectionalStreams = 0x190b4d3f;
}  // namespace capsule

enum class ErrorCode : std::uint64_t {
  Datagram = 0x33,
  None = 0x100,
  Internal = 0x102,
  StreamCreation = 0x103,
  ClosedCriticalStream = 0x104,
  FrameUnexpected = 0x105,
  Frame = 0x106,
  ExcessiveLoad = 0x107,
  Id = 0x108,
  Settings = 0x109,
  MissingSettings = 0x10a,
  RequestRejected = 0x10b,
  RequestIncomplete = 0x10d,
  Message = 0x10e,
  QpackDecompression = 0x200,
  QpackEncoderStream = 0x201,
  QpackDecoderStream = 0x202,
  BufferedStreamRejected = 0x3994bd84,
};

// How the peer broke the protocol. It is false if the peer did not. A connection carries only one session, so an error
// of that session's stream ends the connection too, as section 8 of RFC 9114 allows.
struct [[nodiscard]] Violation {
  ErrorCode code = ErrorCode::None;
  std::string_view reason = {};  // A literal.

  explicit operator bool() const { return code != ErrorCode::None; }
};

}  // namespace replicate::web_impl::http3

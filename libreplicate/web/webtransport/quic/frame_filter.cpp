#include "webtransport/quic/frame_filter.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "webtransport/http3/records.h"

namespace replicate::web_impl::quic {
namespace {

constexpr std::uint8_t kPadding = 0x00;
constexpr std::uint8_t kPing = 0x01;
constexpr std::uint8_t kAck = 0x02;
constexpr std::uint8_t kAckWithEcn = 0x03;
constexpr std::uint8_t kNewConnectionId = 0x18;
constexpr std::uint8_t kUnassigned = 0x20;

// The fields that follow each type of frame (section 19 of RFC 9000, and RFC 9221), with a letter for each:
//
//   v  a varint                                      8  eight bytes
//   l  a varint, and that many bytes                 c  one byte, and that many bytes
//   a  a count of ACK ranges, and those ranges       r  the rest of the packet
std::optional<std::string_view> layout_of(std::uint8_t type) {
  static constexpr std::array<std::string_view, 0x1f> kLayouts = {
      "",      "",   "vva", "vvavvv", "vvv", "vv",  "vl",  "l",    // PADDING to NEW_TOKEN
      "vr",    "vr", "vl",  "vl",     "vvr", "vvr", "vvl", "vvl",  // STREAM
      "v",     "vv", "v",   "v",      "v",   "vv",  "v",   "v",    // MAX_DATA to STREAMS_BLOCKED
      "vvc88", "v",  "8",   "8",      "vvl", "vl",  ""};           // NEW_CONNECTION_ID to HANDSHAKE_DONE
  if (type < kLayouts.size()) return kLayouts[type];
  if (type == 0x30 || type == 0x31) return type == 0x30 ? "r" : "l";  // DATAGRAM
  return std::nullopt;
}

bool skip_bytes(http3::Bytes& input, std::optional<std::uint64_t> count) {
  if (!count || *count > input.size()) return false;
  input = input.subspan(static_cast<std::size_t>(*count));
  return true;
}

// The first range is one varint, and each further one is two.
bool skip_ack_ranges(http3::Bytes& input) {
  const std::optional<std::uint64_t> further = http3::read_varint(input);
  for (std::uint64_t left = 1 + 2 * further.value_or(0); left != 0; --left) {
    if (!http3::read_varint(input)) return false;
  }
  return true;
}

bool skip_field(http3::Bytes& input, char field) {
  switch (field) {
    case 'v':
      return http3::read_varint(input).has_value();
    case 'l':
      return skip_bytes(input, http3::read_varint(input));
    case 'a':
      return skip_ack_ranges(input);
    case '8':
      return skip_bytes(input, 8);
    case 'c':
      return !input.empty() && skip_bytes(input, 1U + input.front());
    default:
      return skip_bytes(input, input.size());
  }
}

}  // namespace

void filter_frames(std::span<std::uint8_t> payload, bool is_newest) {
  while (!payload.empty()) {
    std::uint8_t& type = payload.front();
    http3::Bytes rest = payload.subspan(1);
    const std::optional<std::string_view> layout = layout_of(type);
    if (!layout || !std::ranges::all_of(*layout, [&](char field) { return skip_field(rest, field); })) {
      type = kUnassigned;
      return;
    }
    const bool is_ack = type == kAck || type == kAckWithEcn;
    if (type == kNewConnectionId || (is_ack && !is_newest)) {
      std::ranges::fill(payload.first(payload.size() - rest.size()), kPadding);
      if (!is_ack) type = kPing;
    }
    payload = payload.last(rest.size());
  }
}

}  // namespace replicate::web_impl::quic

#include "webtransport/http3/control_streams.h"

#include <algorithm>

#include "webtransport/http3/fields.h"

namespace replicate::web_impl::http3 {
namespace {

constexpr std::size_t kMaxSettingsLength = 1024;
constexpr std::size_t kMaxVarintLength = 8;

bool is_critical(std::uint64_t type) {
  return type == stream_type::kControl || type == stream_type::kQpackEncoder || type == stream_type::kQpackDecoder;
}

// Without a dynamic table, the one valid instruction sets the table's capacity to 0.
Violation read_qpack_encoder(Bytes bytes) {
  if (std::ranges::all_of(bytes, [](std::uint8_t byte) { return byte == 0x20; })) return {};
  return {ErrorCode::QpackEncoderStream, "QPACK's dynamic table was used, though it has no capacity"};
}

}  // namespace

// Draft 13 and later ones are not offered, because they need QUIC's RESET_STREAM_AT frame, which ngtcp2 lacks.
Buffer control_stream_start(Role role) {
  Buffer settings;
  const auto add = [&](std::uint64_t id, std::uint64_t value) {
    append_varint(settings, id);
    append_varint(settings, value);
  };
  add(setting::kMaxFieldSectionSize, kMaxFieldSection);
  if (role == Role::Server) add(setting::kEnableConnectProtocol, 1);
  add(setting::kDatagram, 1);
  add(setting::kEnableWebTransport, 1);
  add(setting::kMaxSessionsDraft07, 1);
  Buffer start;
  append_varint(start, stream_type::kControl);
  append_record(start, frame::kSettings, settings);
  return start;
}

Violation ControlStreams::receive(StreamId id, Bytes bytes) {
  Stream& stream = streams_[id];
  if (!stream.type) {
    const std::optional<std::uint64_t> type = stream.varint.read(bytes);
    if (!type) return {};
    if (const Violation violation = check_new_stream(*type)) return violation;
    stream.type = type;
  }
  if (stream.type == stream_type::kControl) return read_control(bytes);
  if (stream.type == stream_type::kQpackEncoder) return read_qpack_encoder(bytes);
  if (stream.type == stream_type::kQpackDecoder) return read_qpack_decoder(bytes);
  return {};
}

Violation ControlStreams::end(StreamId id) const {
  const auto found = streams_.find(id);
  const bool critical = found != streams_.end() && found->second.type && is_critical(*found->second.type);
  if (!critical && id != control_stream_of(role_)) return {};
  return {ErrorCode::ClosedCriticalStream, "a control stream was closed"};
}

Violation ControlStreams::check_new_stream(std::uint64_t type) const {
  if (type == stream_type::kPush) {
    return {role_ == Role::Server ? ErrorCode::StreamCreation : ErrorCode::Id, "a push stream was opened"};
  }
  if (is_critical(type) &&
      std::ranges::any_of(streams_, [&](const auto& other) { return other.second.type == type; })) {
    return {ErrorCode::StreamCreation, "a control stream was opened twice"};
  }
  return {};
}

Violation ControlStreams::read_control(Bytes bytes) {
  while (const std::optional<RecordPiece> piece = frames_.read(bytes)) {
    if (const Violation violation = check_frame(*piece)) return violation;
    if (!frame::is_known(piece->type) || !collect(*piece, payload_)) continue;
    const Violation violation =
        piece->type == frame::kSettings ? read_settings(payload_) : read_id(piece->type, payload_);
    if (violation) return violation;
  }
  return {};
}

Violation ControlStreams::check_frame(const RecordPiece& piece) const {
  if (!settings_) {
    if (piece.type != frame::kSettings) return {ErrorCode::MissingSettings, "the first frame was not SETTINGS"};
    if (piece.length > kMaxSettingsLength) return {ErrorCode::ExcessiveLoad, "the SETTINGS frame was too large"};
    return {};
  }
  if (!frame::is_known(piece.type)) return {};
  const bool holds_id = piece.type == frame::kGoAway || piece.type == frame::kCancelPush ||
                        (piece.type == frame::kMaxPushId && role_ == Role::Server);
  if (!holds_id) return {ErrorCode::FrameUnexpected, "a frame did not belong on the control stream"};
  if (piece.length > kMaxVarintLength) return {ErrorCode::Frame, "a control frame was too long"};
  return {};
}

Violation ControlStreams::read_settings(Bytes payload) {
  std::map<std::uint64_t, std::uint64_t> values;
  while (!payload.empty()) {
    const std::optional<std::uint64_t> id = read_varint(payload);
    const std::optional<std::uint64_t> value = read_varint(payload);
    if (!id || !value) return {ErrorCode::Frame, "the SETTINGS frame was cut short"};
    const bool from_http2 = *id == 0 || (*id >= 2 && *id <= 5);
    const bool is_flag =
        *id == setting::kEnableConnectProtocol || *id == setting::kDatagram || *id == setting::kEnableWebTransport;
    if (from_http2 || (is_flag && *value > 1) || !values.emplace(*id, *value).second) {
      return {ErrorCode::Settings, "a setting was forbidden, repeated or out of range"};
    }
  }
  settings_ = Settings{
      .extended_connect = values[setting::kEnableConnectProtocol] != 0,
      .datagrams = values[setting::kDatagram] != 0,
      .webtransport = values[setting::kEnableWebTransport] != 0 || values[setting::kMaxSessionsDraft07] != 0,
      .session_flow_control = values[setting::kMaxSessionsDraft13] != 0 || values[setting::kInitialMaxData] != 0};
  return {};
}

Violation ControlStreams::read_id(std::uint64_t type, Bytes payload) {
  const std::optional<std::uint64_t> id = read_varint(payload);
  if (!id || !payload.empty()) return {ErrorCode::Frame, "a control frame had the wrong length"};
  if (type == frame::kGoAway) {
    const bool names_no_request = role_ == Role::Client && *id % 4 != 0;
    if (names_no_request || *id > goaway_.value_or(*id)) return {ErrorCode::Id, "GOAWAY had a wrong id"};
    goaway_ = id;
  } else if (type == frame::kMaxPushId) {
    if (id < max_push_id_) return {ErrorCode::Id, "MAX_PUSH_ID was lowered"};
    max_push_id_ = id;
  } else {
    return {ErrorCode::Id, "CANCEL_PUSH named a push that was never promised"};
  }
  return {};
}

// Without a dynamic table, the one valid instruction cancels a stream. It is the bits 01 and six bits of the stream's
// id. If those are all ones, the id continues up to the first byte whose top bit is clear.
Violation ControlStreams::read_qpack_decoder(Bytes bytes) {
  for (const std::uint8_t byte : bytes) {
    if (inside_cancellation_) {
      inside_cancellation_ = byte >= 0x80;
    } else if (byte >> 6 == 1) {
      inside_cancellation_ = byte == 0x7f;
    } else {
      return {ErrorCode::QpackDecoderStream, "QPACK acknowledged what was never sent"};
    }
  }
  return {};
}

}  // namespace replicate::web_impl::http3

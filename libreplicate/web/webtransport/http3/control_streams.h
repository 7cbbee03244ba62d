// HTTP/3's unidirectional streams: the start of our own control stream, and the reading of the peer's control and QPACK
// streams. The session hands over all that arrives on such a stream, and then looks at the settings.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "webtransport/http3/protocol.h"
#include "webtransport/http3/records.h"

namespace replicate::web_impl::http3 {

// The stream's type and our SETTINGS frame.
Buffer control_stream_start(Role role);

struct Settings {
  bool extended_connect = false;
  bool datagrams = false;
  bool webtransport = false;
  // Whether the peer knows a draft in which it may send nothing until capsules have given it credit.
  bool session_flow_control = false;
};

class ControlStreams {
 public:
  // `role` is our own.
  explicit ControlStreams(Role role) : role_(role) {}

  // A stream of an unknown type is read and thrown away. So is a unidirectional WebTransport stream.
  Violation receive(StreamId id, Bytes bytes);
  // The peer has finished or reset the stream.
  Violation end(StreamId id) const;

  const std::optional<Settings>& settings() const { return settings_; }
  // The id in the peer's latest GOAWAY. A server will not answer a request on that stream or a later one.
  std::optional<std::uint64_t> goaway() const { return goaway_; }

 private:
  struct Stream {
    VarintReader varint;
    std::optional<std::uint64_t> type;
  };

  Violation check_new_stream(std::uint64_t type) const;
  Violation read_control(Bytes bytes);
  Violation check_frame(const RecordPiece& piece) const;
  Violation read_settings(Bytes payload);
  Violation read_id(std::uint64_t type, Bytes payload);
  Violation read_qpack_decoder(Bytes bytes);

  Role role_;
  std::map<StreamId, Stream> streams_;  // QUIC's limit on the peer's streams bounds it.
  RecordReader frames_;
  Buffer payload_;
  std::optional<Settings> settings_;
  std::optional<std::uint64_t> goaway_;
  std::optional<std::uint64_t> max_push_id_;
  bool inside_cancellation_ = false;
};

}  // namespace replicate::web_impl::http3

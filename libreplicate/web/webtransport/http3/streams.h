// The boundary between a QUIC connection and the session that it carries. The session sees nothing else of the network,
// so tests can drive it without one.
#pragma once

#include <cstddef>

#include "webtransport/http3/protocol.h"

namespace replicate::web_impl::http3 {

// What a session asks of its connection. Each call copies its bytes, which wait until the handshake lets them leave.
class StreamWriter {
 public:
  virtual ~StreamWriter() = default;

  // The first write to one of our own streams opens it, so they must be used in the order of their ids.
  virtual void write(StreamId id, Bytes bytes) = 0;
  virtual void finish(StreamId id) = 0;
  // Ends one of the peer's streams in both directions.
  virtual void reset(StreamId id, ErrorCode code) = 0;
  // Sends `header` and `payload` as one datagram, which is dropped if the next send has no room for it.
  virtual void write_datagram(Bytes header, Bytes payload) = 0;

  // The most bytes that a datagram is sure to hold, or 0 if the peer takes none.
  virtual std::size_t max_datagram_size() const = 0;
  // Whether the last send had to leave bytes of the stream behind.
  virtual bool is_stalled(StreamId id) const = 0;
};

// What a connection tells its session. The bytes last only for the call.
class StreamReader {
 public:
  virtual ~StreamReader() = default;

  virtual void on_stream(StreamId id, Bytes bytes, bool fin) = 0;
  // The peer has reset the stream, or will read no more of it.
  virtual void on_reset(StreamId id) = 0;
  virtual void on_datagram(Bytes bytes) = 0;
};

}  // namespace replicate::web_impl::http3

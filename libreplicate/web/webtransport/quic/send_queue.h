// What a connection has yet to send: the bytes of its streams, and this frame's datagrams. The session fills it, and in
// each flush it packs them into QUIC packets.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "webtransport/http3/streams.h"
#include "webtransport/quic/library.h"
#include "webtransport/quic/stream_buffer.h"
#include "webtransport/quic/udp_socket.h"

namespace replicate::web_impl::quic {

using http3::StreamId;

// The most bytes of one stream that are in flight. It is the window of the ENet link too, and half of the smallest
// congestion window, so that a bulk transfer leaves room for datagrams.
constexpr std::size_t kSendWindow = std::size_t{64} * 1024;

class SendQueue final : public http3::StreamWriter {
 public:
  SendQueue(http3::Role role, http3::StreamReader& reader) : role_(role), reader_(reader) {}
  // Call it before anything else. The connection must outlive every later call.
  void attach(ngtcp2_conn* conn) { conn_ = conn; }

  void write(StreamId id, Bytes bytes) override { streams_[id].buffer.append(bytes); }
  void finish(StreamId id) override { streams_[id].finishing = true; }
  void reset(StreamId id, http3::ErrorCode code) override { resets_.emplace_back(id, code); }
  void write_datagram(Bytes header, Bytes payload) override;
  std::size_t max_datagram_size() const override;
  bool is_stalled(StreamId id) const override;

  // The bytes that have been written to the stream and not acknowledged.
  std::size_t backlog(StreamId id) const;
  bool is_all_acknowledged() const;
  void on_acknowledged(StreamId id, std::uint64_t count) { streams_[id].buffer.acknowledge(count); }

  // A flush calls `begin`, then `next_packet` until that returns 0, and then `end`. `next_packet` returns the packet's
  // size and sets its path, or returns an error of ngtcp2.
  void begin();
  ngtcp2_ssize next_packet(std::span<std::uint8_t> packet, ngtcp2_path& path, ngtcp2_tstamp now);
  void end();

 private:
  struct Stream {
    StreamBuffer buffer;
    bool opened = false;
    bool finishing = false;  // A FIN has yet to be sent.
    bool blocked = false;    // It can send no more in this flush.
    bool stalled = false;

    bool is_ready() const { return !blocked && (buffer.unsent() != 0 ? buffer.in_flight() < kSendWindow : finishing); }
  };

  struct Packet {
    std::span<std::uint8_t> bytes;
    ngtcp2_path* path;
    ngtcp2_tstamp now;
  };

  bool open(StreamId id);
  ngtcp2_ssize add_stream_data(const Packet& packet, StreamId id, Stream& stream);
  ngtcp2_ssize add_datagram(const Packet& packet);

  http3::Role role_;
  http3::StreamReader& reader_;
  ngtcp2_conn* conn_ = nullptr;
  std::map<StreamId, Stream> streams_;
  std::vector<std::pair<StreamId, http3::ErrorCode>> resets_;
  http3::Buffer datagram_bytes_;
  std::vector<std::size_t> datagram_ends_;
  std::size_t datagrams_sent_ = 0;
  std::size_t bytes_since_probe_ = 0;
};

}  // namespace replicate::web_impl::quic

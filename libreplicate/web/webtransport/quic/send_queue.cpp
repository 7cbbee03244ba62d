#include "webtransport/quic/send_queue.h"

#include <algorithm>
#include <array>

namespace replicate::web_impl::quic {
namespace {

// A packet's flags, the longest connection id and packet number, and the authentication tag.
constexpr std::size_t kPacketOverhead = 1 + NGTCP2_MAX_CIDLEN + 4 + 16;
// A DATAGRAM frame's type and length.
constexpr std::size_t kDatagramFrameOverhead = 1 + 2;

// ngtcp2 0.12 sets no probe timer for a packet that holds only datagrams. So if an outage swallowed a whole congestion
// window of them, nothing would ever be sent again. An empty frame on the control stream does have that timer, and one
// is written whenever this many bytes of datagrams have been.
constexpr std::size_t kBytesBetweenProbes = 32 * 1024;
constexpr std::array<std::uint8_t, 2> kProbe = {http3::frame::kReserved, 0};

}  // namespace

void SendQueue::write_datagram(Bytes header, Bytes payload) {
  const std::size_t size = header.size() + payload.size();
  if (size == 0 || size > max_datagram_size()) return;
  datagram_bytes_.insert(datagram_bytes_.end(), header.begin(), header.end());
  datagram_bytes_.insert(datagram_bytes_.end(), payload.begin(), payload.end());
  datagram_ends_.push_back(datagram_bytes_.size());
  bytes_since_probe_ += size + kDatagramFrameOverhead + kPacketOverhead;
}

std::size_t SendQueue::max_datagram_size() const {
  const ngtcp2_transport_params* peer = ngtcp2_conn_get_remote_transport_params(conn_);
  if (peer == nullptr || peer->max_datagram_frame_size <= kDatagramFrameOverhead) return 0;
  const std::uint64_t in_packet =
      std::min<std::uint64_t>(peer->max_udp_payload_size, kMaxSentPayload) - kPacketOverhead;
  return static_cast<std::size_t>(std::min(in_packet, peer->max_datagram_frame_size)) - kDatagramFrameOverhead;
}

bool SendQueue::is_stalled(StreamId id) const {
  const auto found = streams_.find(id);
  return found != streams_.end() && found->second.stalled;
}

std::size_t SendQueue::backlog(StreamId id) const {
  const auto found = streams_.find(id);
  return found != streams_.end() ? found->second.buffer.unsent() + found->second.buffer.in_flight() : 0;
}

bool SendQueue::is_all_acknowledged() const {
  return std::ranges::all_of(streams_, [&](const auto& entry) { return backlog(entry.first) == 0; });
}

// ngtcp2 allows no other call while a packet is half written, so streams are opened and reset here.
void SendQueue::begin() {
  for (const auto& [id, code] : std::exchange(resets_, {}))
    shut_down_stream(conn_, id, static_cast<std::uint64_t>(code));
  const StreamId control = http3::control_stream_of(role_);
  if (bytes_since_probe_ >= kBytesBetweenProbes && streams_.contains(control) && !is_stalled(control)) {
    write(control, kProbe);
    bytes_since_probe_ = 0;
  }
  for (auto& [id, stream] : streams_) {
    if (!stream.opened) stream.opened = http3::opener_of(id) != role_ || open(id);
    stream.blocked = !stream.opened;
  }
}

// It fails for as long as the peer allows no more streams.
bool SendQueue::open(StreamId id) {
  const auto open_next = http3::is_bidirectional(id) ? ngtcp2_conn_open_bidi_stream : ngtcp2_conn_open_uni_stream;
  StreamId opened = 0;
  return open_next(conn_, &opened, nullptr) == 0;
}

// Streams go first, since a datagram may depend on a reliable packet that was sent before it.
ngtcp2_ssize SendQueue::next_packet(std::span<std::uint8_t> packet, ngtcp2_path& path, ngtcp2_tstamp now) {
  ngtcp2_ssize result = NGTCP2_ERR_WRITE_MORE;
  while (result == NGTCP2_ERR_WRITE_MORE) {
    const auto ready = std::ranges::find_if(streams_, [](const auto& entry) { return entry.second.is_ready(); });
    if (ready != streams_.end()) {
      result = add_stream_data({packet, &path, now}, ready->first, ready->second);
    } else if (datagrams_sent_ < datagram_ends_.size()) {
      result = add_datagram({packet, &path, now});
    } else {
      result = ngtcp2_conn_write_pkt(conn_, &path, nullptr, packet.data(), packet.size(), now);
    }
  }
  return result;
}

ngtcp2_ssize SendQueue::add_stream_data(const Packet& packet, StreamId id, Stream& stream) {
  const Bytes bytes = stream.buffer.next();
  const bool fin = stream.finishing && bytes.size() == stream.buffer.unsent();
  const ngtcp2_vec data{unconst(bytes.data()), bytes.size()};
  ngtcp2_ssize taken = -1;
  const ngtcp2_ssize result =
      ngtcp2_conn_writev_stream(conn_, packet.path, nullptr, packet.bytes.data(), packet.bytes.size(), &taken,
                                NGTCP2_WRITE_STREAM_FLAG_MORE | (fin ? NGTCP2_WRITE_STREAM_FLAG_FIN : 0), id, &data,
                                bytes.empty() ? 0 : 1, packet.now);
  if (taken >= 0) {
    stream.buffer.mark_sent(static_cast<std::size_t>(taken));
    if (fin && stream.buffer.unsent() == 0) stream.finishing = false;
  }
  const bool stopped = result == NGTCP2_ERR_STREAM_SHUT_WR || result == NGTCP2_ERR_STREAM_NOT_FOUND;
  // ngtcp2 returns 0 if the connection's flow control blocks the stream. That must not hold the datagrams back.
  if (!stopped && result != NGTCP2_ERR_STREAM_DATA_BLOCKED && result != 0) return result;
  stream.blocked = true;
  if (stopped) reader_.on_reset(id);
  return NGTCP2_ERR_WRITE_MORE;
}

ngtcp2_ssize SendQueue::add_datagram(const Packet& packet) {
  const std::size_t start = datagrams_sent_ != 0 ? datagram_ends_[datagrams_sent_ - 1] : 0;
  const ngtcp2_vec data{&datagram_bytes_[start], datagram_ends_[datagrams_sent_] - start};
  int accepted = 0;
  const ngtcp2_ssize result =
      ngtcp2_conn_writev_datagram(conn_, packet.path, nullptr, packet.bytes.data(), packet.bytes.size(), &accepted,
                                  NGTCP2_WRITE_DATAGRAM_FLAG_MORE, 0, &data, 1, packet.now);
  if (accepted != 0) ++datagrams_sent_;
  return result;
}

void SendQueue::end() {
  for (auto& [id, stream] : streams_) stream.stalled = stream.buffer.unsent() != 0;
  datagram_bytes_.clear();
  datagram_ends_.clear();
  datagrams_sent_ = 0;
}

}  // namespace replicate::web_impl::quic

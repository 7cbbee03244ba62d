// One QUIC connection, on ngtcp2 and GnuTLS. Its owner hands it the datagrams that arrive for it, and has it send at
// least once a frame. It knows nothing of what its streams carry.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "tls/session.h"
#include "webtransport/http3/streams.h"
#include "webtransport/quic/library.h"
#include "webtransport/quic/memory_meter.h"
#include "webtransport/quic/packet_order.h"
#include "webtransport/quic/send_queue.h"
#include "webtransport/quic/udp_socket.h"

namespace replicate::web_impl::quic {

// The most memory that a peer may make ngtcp2 hold for a connection.
constexpr std::size_t kMaxConnectionMemory = std::size_t{1024} * 1024;

// Tells a listener by which connection ids it must find a connection.
class IdRegistry {
 public:
  virtual ~IdRegistry() = default;
  // Also fills in the id's stateless reset token.
  virtual void add_id(const ngtcp2_cid& id, std::uint8_t* reset_token) = 0;
  virtual void remove_id(const ngtcp2_cid& id) = 0;
};

// A client's first packet, which a listener has decided to answer.
struct Initial {
  ngtcp2_pkt_hd header{};
  // If the packet has a valid Retry token: the id to which the client sent its packet before the Retry.
  std::optional<ngtcp2_cid> id_before_retry;
};

class Connection {
 public:
  // The socket and the reader must outlive the connection.
  Connection(http3::Role role, UdpSocket& socket, http3::StreamReader& reader)
      : role_(role), socket_(socket), reader_(reader), queue_(role, reader) {}

  // Call the one that fits the role. After an error, call nothing else. `accept` does not read the packet.
  Error connect(const EndpointConfig& config, const Path& path, Time now);
  Error accept(Context& context, const Initial& initial, const Path& path, IdRegistry& ids, Time now);

  // The times must never decrease. These do nothing once the connection has ended.
  void receive(const Datagram& datagram, Time now);
  // Acts on the timers that have expired, and gives the socket all that may be sent.
  void send(Time now);
  // These tell the peer once, and end the connection.
  void close(http3::Violation violation, Time now);
  void refuse(std::string_view reason, Time now);

  SendQueue& queue() { return queue_; }
  // Whether the next packet may cost a key exchange and a signature.
  bool awaits_hello() const { return !has_keys_; }
  // Whether it has ended because the hello's start was missing, and the client must send all of it again.
  bool needs_retry() const { return needs_retry_; }
  bool has_ended() const { return ended_; }
  // Why the connection ended, unless that was by `close` or `refuse`.
  const Error& failure() const { return failure_; }
  // For tests that misbehave in ways that this class does not offer.
  ngtcp2_conn* handle() const { return conn_.get(); }

 private:
  struct Callbacks;

  Error attach(int status, ngtcp2_conn* conn);
  int read_tls(EncryptionLevel level, std::uint64_t offset, Bytes bytes);
  void fail(int status, Time now);
  Error closed_by_peer() const;
  void send_close(bool from_application, std::uint64_t code, std::string_view reason, Time now);

  http3::Role role_;
  UdpSocket& socket_;
  http3::StreamReader& reader_;
  IdRegistry* ids_ = nullptr;
  SendQueue queue_;
  MemoryMeter memory_;
  PacketOrder order_;
  ngtcp2_crypto_conn_ref reference_{};
  TlsSession tls_;
  std::unique_ptr<ngtcp2_conn, detail::Deleter<ngtcp2_conn_del>> conn_;
  std::size_t tls_bytes_ = 0;
  bool has_keys_ = false;
  bool has_sent_finished_ = false;
  bool needs_retry_ = false;
  bool was_reset_ = false;
  bool ended_ = false;
  Error failure_;
};

}  // namespace replicate::web_impl::quic

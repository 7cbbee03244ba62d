// A listener's answers to packets that belong to no connection. It keeps nothing about their senders, whose addresses
// may be forged. Each answer is smaller than its packet, so a forger gains nothing by aiming it at someone else.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "webtransport/quic/connection.h"
#include "webtransport/quic/library.h"
#include "webtransport/quic/udp_socket.h"

namespace replicate::web_impl::quic {

class StatelessReplies {
 public:
  explicit StatelessReplies(UdpSocket& socket);

  // Only so many are sent between two calls of this.
  void begin_run() { left_ = kRepliesPerRun; }

  void send_version_negotiation(const Datagram& datagram, const ngtcp2_version_cid& ids);
  // Asks the client to send its first packet again, with a token that proves that it can receive at its address.
  void send_retry(const Datagram& datagram, const ngtcp2_pkt_hd& header, Time now);
  // Sets `id_before_retry` if the packet has a valid token. If it has one that is forged or has expired, this tells the
  // client and returns false.
  bool check_token(const Datagram& datagram, Initial& initial, Time now);

  // Tells a peer that we no longer have the connection. It believes the token that it was given with the id.
  void send_reset(const Datagram& datagram, const ngtcp2_cid& id);
  void make_reset_token(const ngtcp2_cid& id, std::uint8_t* token) const;

 private:
  static constexpr std::size_t kRepliesPerRun = 512;

  void send(const Datagram& datagram, ngtcp2_ssize size);

  UdpSocket& socket_;
  std::array<std::uint8_t, 32> secret_{};
  std::size_t left_ = 0;
};

}  // namespace replicate::web_impl::quic

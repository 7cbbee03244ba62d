// A session together with the QUIC connection that carries it. It ends each when the other ends, and times a close. A
// listener has one for each peer, and a client one for each address that it tries.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "webtransport/quic/connection.h"
#include "webtransport/session.h"

namespace replicate::web_impl {

class PeerConnection {
 public:
  // `timeout` is the silence after which the host or client gives a peer up. Start the QUIC connection next.
  PeerConnection(http3::Role role, std::unique_ptr<Session> session, quic::UdpSocket& socket, Time timeout);

  quic::Connection& quic() { return quic_; }
  Session& session() { return *session_; }

  void receive(const quic::Datagram& datagram, Time now);
  void flush(Time now);
  // For the end of a run of polls. An open session is left to the next flush, unless the game has stopped flushing.
  void flush_if_urgent(Time now);

  // Sends what is left and the code, once, without waiting for the peer.
  void close_now(Code code, Time now);
  // Ends a connection whose session has not opened.
  void refuse(std::string_view reason, Time now);

  std::size_t backlog();
  // Whether the connection has nothing more to do, and may be destroyed.
  bool has_ended() const { return quic_.has_ended(); }

 private:
  bool is_close_over(Time now);
  void report_failure();

  http3::Role role_;
  Time timeout_;
  std::unique_ptr<Session> session_;
  quic::Connection quic_;
  Time flushed_at_ = {};
  // While the session is closing: when to stop waiting, and the backlog at the latest flush.
  std::optional<Time> close_deadline_;
  std::size_t close_backlog_ = 0;
};

}  // namespace replicate::web_impl

#include "webtransport/peer_connection.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace replicate::web_impl {
namespace {

constexpr Time kCloseTimeout = std::chrono::seconds(3);
// A browser acknowledges bytes before the page has read them, and discards them if the session then ends. So after the
// last acknowledgement the peer gets this long to close the connection itself, which it does on reading the close
// frame.
constexpr Time kReadingTime = std::chrono::milliseconds(500);
constexpr Time kMaxFlushInterval = std::chrono::milliseconds(200);

}  // namespace

PeerConnection::PeerConnection(http3::Role role, std::unique_ptr<Session> session, quic::UdpSocket& socket,
                               Time timeout)
    : role_(role), timeout_(timeout), session_(std::move(session)), quic_(role, socket, *session_) {
  session_->start(quic_.queue());
}

void PeerConnection::receive(const quic::Datagram& datagram, Time now) {
  quic_.receive(datagram, now);
  report_failure();
}

void PeerConnection::flush(Time now) {
  if (has_ended()) return;
  flushed_at_ = now;
  if (session_->state() == Session::State::Closing && is_close_over(now)) session_->end(Code::Ok, {});
  quic_.send(now);
  if (session_->state() == Session::State::Ended) quic_.close(session_->violation(), now);
  report_failure();
}

void PeerConnection::flush_if_urgent(Time now) {
  if (session_->state() != Session::State::Open || now - flushed_at_ >= kMaxFlushInterval) flush(now);
}

// A client waits for as long as its packets keep being acknowledged, since the player's last commands are among them.
bool PeerConnection::is_close_over(Time now) {
  const bool progress = std::exchange(close_backlog_, backlog()) != backlog();
  if (role_ == http3::Role::Client && progress) {
    close_deadline_ = now + std::clamp(timeout_, kCloseTimeout, Time::max() - now);
  }
  if (!close_deadline_) close_deadline_ = now + kCloseTimeout;
  if (quic_.queue().is_all_acknowledged()) close_deadline_ = std::min(*close_deadline_, now + kReadingTime);
  return now >= *close_deadline_;
}

// If the close frame leaves, the connection is not closed behind it, so that a page can still read it.
void PeerConnection::close_now(Code code, Time now) {
  session_->close(code);
  quic_.send(now);
  const std::optional<http3::StreamId> stream = session_->packet_stream();
  if (session_->state() == Session::State::Closing && stream && !quic_.queue().is_stalled(*stream)) return;
  session_->end(code, {});
  flush(now);
}

void PeerConnection::refuse(std::string_view reason, Time now) {
  session_->close(Code::OverLimit);
  quic_.refuse(reason, now);
}

std::size_t PeerConnection::backlog() {
  const std::optional<http3::StreamId> stream = session_->packet_stream();
  return stream ? quic_.queue().backlog(*stream) : 0;
}

void PeerConnection::report_failure() {
  if (has_ended()) session_->end(quic_.failure().code(), quic_.failure().message());
}

}  // namespace replicate::web_impl

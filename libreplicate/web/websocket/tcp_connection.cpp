#include "websocket/tcp_connection.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstdint>
#include <system_error>
#include <utility>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

namespace replicate::web_impl::websocket {
namespace {

// Linux calls a socket writable while it has less than half of this unsent. That much fits in one segment, so it delays
// nothing, and a few small ticks can share the segment when the congestion window is narrow.
constexpr int kUnsentLimit = 2048;
// Fixed sizes bound what a peer can make the system hold. Linux doubles them for its own records.
constexpr int kSocketBuffer = 192 << 10;
constexpr std::size_t kReadSize = 16 << 10;
constexpr int kMessagesPerWrite = 64;
constexpr Time kLongestClose = std::chrono::seconds(3);

bool set_int(const Socket& socket, int level, int name, int value) {
  return setsockopt(socket.descriptor(), level, name, &value, sizeof(value)) == 0;
}

bool would_block() { return errno == EAGAIN || errno == EINTR; }

}  // namespace

Error tune(const Socket& socket) {
  const bool tuned =
      set_int(socket, IPPROTO_TCP, TCP_NODELAY, 1) && set_int(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, kUnsentLimit) &&
      set_int(socket, SOL_SOCKET, SO_SNDBUF, kSocketBuffer) && set_int(socket, SOL_SOCKET, SO_RCVBUF, kSocketBuffer);
  return tuned ? Error() : Error(Code::System, std::system_category().message(errno));
}

TcpConnection::TcpConnection(Socket socket, Role role, Peer peer, const EndpointConfig& config, EventQueue& inbox)
    : Connection(role, peer, config, inbox), socket_(std::move(socket)) {}

std::size_t TcpConnection::read(std::size_t most_work, Time now) {
  std::array<std::uint8_t, kReadSize> buffer;
  std::size_t work = 0;
  while (work < most_work && !input_ended_) {
    const ssize_t size = recv(descriptor(), buffer.data(), buffer.size(), 0);
    if (size < 0 && would_block()) break;
    if (size <= 0) {
      cut(size == 0 ? "the other side closed it" : std::system_category().message(errno));
      input_ended_ = true;
      break;
    }
    work += receive({buffer.data(), static_cast<std::size_t>(size)}, now);
    // A short read has emptied the socket, which saves a call to learn that.
    if (static_cast<std::size_t>(size) < buffer.size()) break;
  }
  send_output(now);
  return work;
}

void TcpConnection::write(bool writable, Time now) {
  for (int count = 0; writable && send_output(now) && count < kMessagesPerWrite; ++count) {
    if (!pack()) break;
  }
  drop_unreliable();
}

// Returns whether the system has taken all of the output.
bool TcpConnection::send_output(Time now) {
  while (!output().empty() && !output_ended_) {
    const ssize_t size = ::send(descriptor(), output().data(), output().size(), MSG_NOSIGNAL);
    if (size < 0 && would_block()) return false;
    // The cause of a failure is left for `read` to find, since the other side's last frames may still be unread.
    output_ended_ = size < 0;
    if (size <= 0) return false;
    consume_output(static_cast<std::size_t>(size));
    if (closing_since_ && role() == Role::Client) closing_since_ = now;
  }
  // RFC 6455 has the server end the TCP connection first. Either side then reads until the other has ended it too,
  // because closing a socket that has unread bytes resets the connection, and loses what has not been delivered.
  if (stage() == Stage::Finished && role() == Role::Server && !std::exchange(output_ended_, true)) {
    shutdown(descriptor(), SHUT_WR);
  }
  return !output_ended_;
}

void TcpConnection::leave(Code code, Time now) {
  close(code);
  set_int(socket_, IPPROTO_TCP, TCP_NOTSENT_LOWAT, 2 * kSocketBuffer);
  write(true, now);
  read(kWorkPerRun, now);
}

bool TcpConnection::done(Time now, Time patience) {
  if (stage() == Stage::Opening || stage() == Stage::Open) return false;
  if (!closing_since_) closing_since_ = now;
  if (input_ended_ || (role() == Role::Client && !has_opened() && output().empty())) return true;
  return now - *closing_since_ >= (backlog() > 0 ? std::max(patience, kLongestClose) : kLongestClose);
}

void SocketSet::check() {
  if (sockets_.empty() || poll(sockets_.data(), sockets_.size(), 0) >= 0) return;
  // No socket blocks, so it is safe to try them all.
  for (pollfd& socket : sockets_) socket.revents = socket.events;
}

}  // namespace replicate::web_impl::websocket

// Moves bytes between a Connection and its TCP socket, and keeps stale state out of both.
//
// TCP delivers whatever it was given, however late. So a flush gives a socket packets only if the system has sent
// nearly all that came before. Otherwise the unreliable ones are dropped, and the reliable ones wait. After a stall,
// only the rest of one flush is ahead of fresh state, besides what was already on the network.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <poll.h>

#include "socket.h"
#include "websocket/connection.h"

namespace replicate::web_impl::websocket {

// The work that a transport may do on input in one run of polls, and so about 2 MiB. See kBytesPerWork.
inline constexpr std::size_t kWorkPerRun = 32768;

// Sets a socket's options before it connects. Those of a listening socket pass to the sockets that it accepts.
Error tune(const Socket& socket);

class TcpConnection : public Connection {
 public:
  TcpConnection(Socket socket, Role role, Peer peer, const EndpointConfig& config, EventQueue& inbox);

  // Reads until the socket is empty or the work is used up, and sends any answers. Returns the work done.
  std::size_t read(std::size_t most_work, Time now);
  // Sends what the socket takes, and drops the unreliable packets that are left. `writable` is the system's POLLOUT.
  void write(bool writable, Time now);
  // Closes with this code unless a close has begun, and gives the system all that it will take. Only destruction may
  // follow.
  void leave(Code code, Time now);

  // Returns whether the socket can be closed: the other side has closed it, or has let our close take too long. A
  // client waits for `patience` while its reliable packets make no progress.
  bool done(Time now, Time patience = {});

  int descriptor() const { return socket_.descriptor(); }

 private:
  bool send_output(Time now);

  Socket socket_;
  std::optional<Time> closing_since_;
  bool input_ended_ = false;
  bool output_ended_ = false;
};

// Asks about many sockets in one system call.
class SocketSet {
 public:
  void clear() { sockets_.clear(); }
  void add(int descriptor, short events) { sockets_.push_back({descriptor, events, 0}); }
  // Does not wait.
  void check();
  // By the order of adding. A socket with an error counts as ready, so that the next read or write finds the error.
  bool ready(std::size_t index) const { return sockets_[index].revents != 0; }

 private:
  std::vector<pollfd> sockets_;
};

}  // namespace replicate::web_impl::websocket

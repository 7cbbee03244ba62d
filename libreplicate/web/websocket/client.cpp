// The transport of a native client that connects to ws:// or wss://. It looks the host's name up, tries its addresses,
// and runs a connection on the first socket that connects.
#include <cerrno>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <sys/socket.h>

#include "deadline_clock.h"
#include "name_lookup.h"
#include "transports.h"
#include "websocket/tcp_connection.h"

namespace replicate::web_impl {
namespace websocket {
namespace {

constexpr Peer kServer = 1;
// The next address is tried after this long, while the earlier attempts go on (RFC 8305).
constexpr Time kAttemptDelay = std::chrono::milliseconds(250);
// The transport waits this much longer than the client does, so that the client is the first to notice a time-out.
constexpr Time kTimeoutMargin = std::chrono::seconds(1);

// Makes a TCP connection to one of a host's addresses.
class Dialer {
 public:
  explicit Dialer(const Url& url) : url_(url), lookup_(url) {}

  // Gives `socket` a descriptor once an attempt has succeeded. Fails once all have failed.
  Error poll(Time now, Socket& socket) {
    if (lookup_.pending()) return {};
    const NameAnswer& answer = lookup_.answer();
    if (answer.error) return answer.error;
    for (;;) {
      if (take_connected(socket)) return {};
      if (tried_ == answer.addresses.size()) return attempts_.empty() ? failure_ : Error();
      if (!attempts_.empty() && now < next_attempt_at_) return {};
      start(answer.addresses[tried_++]);
      next_attempt_at_ = now + kAttemptDelay;
    }
  }

 private:
  void start(const SocketAddress& address) {
    Socket socket;
    Error error = Socket::open(address.family(), SOCK_STREAM, socket);
    if (!error) error = tune(socket);
    if (error) {
      if (!failure_) failure_ = error;
    } else if (connect(socket.descriptor(), address.data(), address.size()) == 0 || errno == EINPROGRESS) {
      attempts_.push_back(std::move(socket));
    } else {
      note_failure(errno);
    }
  }

  bool take_connected(Socket& connected) {
    SocketSet sockets;
    for (const Socket& attempt : attempts_) sockets.add(attempt.descriptor(), POLLOUT);
    sockets.check();
    for (std::size_t i = 0; i < attempts_.size() && connected.descriptor() < 0; ++i) {
      if (!sockets.ready(i)) continue;
      Socket attempt = std::move(attempts_[i]);
      int error = 0;
      socklen_t size = sizeof(error);
      getsockopt(attempt.descriptor(), SOL_SOCKET, SO_ERROR, &error, &size);
      if (error == 0) {
        connected = std::move(attempt);
      } else {
        note_failure(error);
      }
    }
    std::erase_if(attempts_, [](const Socket& attempt) { return attempt.descriptor() < 0; });
    return connected.descriptor() >= 0;
  }

  // A closed port says more than a family of addresses that this machine cannot reach, so it is the cause to report.
  void note_failure(int error) {
    if (error == ECONNREFUSED) {
      failure_ = {Code::Unreachable, "nothing listens on " + url_.authority() + ": the connection was refused"};
    } else if (!failure_) {
      failure_ = {Code::Unreachable, "cannot reach " + url_.authority() + ": " + std::system_category().message(error)};
    }
  }

  Url url_;
  NameLookup lookup_;
  std::size_t tried_ = 0;
  std::vector<Socket> attempts_;
  Time next_attempt_at_ = {};
  Error failure_;
};

class Client final : public Transport {
 public:
  Client(EndpointConfig config, const TransportOptions& options)
      : config_(std::move(config)), timeout_(options.timeout), dialer_(std::in_place, config_.url) {}

  ~Client() override {
    if (tcp_) tcp_->leave(Code::Left, clock_.now());
  }

  bool poll(Time now, TransportEvent& event) override {
    if (!std::exchange(in_run_, true)) run(now);
    in_run_ = inbox_.pop(event);
    return in_run_;
  }

  void send(Peer peer, Traffic traffic, PacketBytes bytes) override {
    if (tcp_ && peer == kServer) tcp_->send(traffic, bytes);
  }

  void flush(Time now) override {
    clock_.advance(now);
    if (!tcp_ || !tcp_->has_more_to_send()) return;
    sockets_.clear();
    sockets_.add(tcp_->descriptor(), POLLOUT);
    sockets_.check();
    tcp_->write(sockets_.ready(0), clock_.now());
  }

  void close(Peer peer, Code code) override {
    if (peer != kServer) return;
    inbox_.forget(peer);
    dialer_.reset();
    if (tcp_) tcp_->close(code);
  }

  bool closing() override { return tcp_ && tcp_->has_opened() && tcp_->stage() != Connection::Stage::Open; }
  std::size_t backlog(Peer peer) override { return tcp_ && peer == kServer ? tcp_->backlog() : 0; }

 private:
  void run(Time now) {
    clock_.advance(now);
    if (dialer_) dial();
    flush(now);
    if (tcp_) tcp_->read(kWorkPerRun, clock_.now());
    const bool opening = dialer_ || (tcp_ && tcp_->stage() == Connection::Stage::Opening);
    if (opening && clock_.now() - DeadlineClock::kStart - kTimeoutMargin >= timeout_) {
      give_up({Code::Unreachable, "no answer from " + config_.url.authority()});
    }
    if (tcp_ && tcp_->done(clock_.now(), timeout_)) tcp_.reset();
  }

  void dial() {
    Socket socket;
    if (const Error error = dialer_->poll(clock_.now(), socket)) return give_up(error);
    if (socket.descriptor() < 0) return;
    dialer_.reset();
    tcp_.emplace(std::move(socket), Connection::Role::Client, kServer, config_, inbox_);
  }

  void give_up(const Error& error) {
    inbox_.closed(kServer, error.code(), error.message());
    dialer_.reset();
    tcp_.reset();
  }

  EndpointConfig config_;
  Time timeout_;
  DeadlineClock clock_;
  EventQueue inbox_;
  bool in_run_ = false;
  std::optional<Dialer> dialer_;
  std::optional<TcpConnection> tcp_;
  SocketSet sockets_;
};

}  // namespace
}  // namespace websocket

Error connect_websocket(const EndpointConfig& config, const TransportOptions& options,
                        std::unique_ptr<Transport>& transport) {
  if (Error error = websocket::Protocol::prepare()) return error;
  transport = std::make_unique<websocket::Client>(config, options);
  return {};
}

}  // namespace replicate::web_impl

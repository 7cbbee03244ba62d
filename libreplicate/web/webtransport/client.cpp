// The native WebTransport client. It looks the server's name up, and tries each of its addresses a little after the one
// before, as RFC 8305 advises. It keeps the first connection that is answered.
#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "deadline_clock.h"
#include "name_lookup.h"
#include "transports.h"
#include "webtransport/client_session.h"
#include "webtransport/peer_connection.h"

namespace replicate::web_impl {
namespace {

constexpr Peer kServer = 1;
constexpr Time kAttemptDelay = std::chrono::milliseconds(250);
// The client's own time-out has a better message, so it is left to come first.
constexpr Time kTimeoutMargin = std::chrono::seconds(1);
constexpr std::size_t kDatagramsPerClientRun = 4096;

class WebTransportClient final : public Transport {
 public:
  WebTransportClient(const EndpointConfig& config, const TransportOptions& options)
      : config_(config), timeout_(options.timeout), lookup_(config.url) {}

  ~WebTransportClient() override {
    if (!chosen_) return;
    chosen_->connection.close_now(Code::Left, time_.now());
    chosen_->socket.flush();
  }

  bool poll(Time now, TransportEvent& event) override {
    time_.advance(now);
    while (!events_.pop(event)) {
      if (!step()) return false;
    }
    return true;
  }

  void send(Peer /*peer*/, Traffic traffic, PacketBytes bytes) override {
    if (chosen_) chosen_->connection.session().send(traffic, bytes);
  }

  void flush(Time now) override {
    time_.advance(now);
    if (!chosen_) return;
    chosen_->connection.flush(time_.now());
    chosen_->socket.flush();
  }

  void close(Peer /*peer*/, Code code) override {
    events_.forget(kServer);
    closed_ = true;
    attempts_.clear();
    if (chosen_) chosen_->connection.session().close(code);
  }

  bool closing() override { return closed_ && chosen_ && !chosen_->connection.has_ended(); }
  std::size_t backlog(Peer /*peer*/) override { return chosen_ ? chosen_->connection.backlog() : 0; }

  std::string_view address(Peer /*peer*/) override {
    address_ = chosen_ ? chosen_->server.text() : "";
    return address_;
  }

  std::size_t max_packet_size(Peer peer) override {
    return chosen_ ? chosen_->connection.session().max_packet_size() : Transport::max_packet_size(peer);
  }

 private:
  struct Attempt {
    Attempt(WebTransportClient& client, const SocketAddress& to)
        : server(to),
          connection(http3::Role::Client, std::make_unique<ClientSession>(kServer, client.events_, client.config_.url),
                     socket, client.timeout_) {}

    // The socket is connected, so all that it receives is from the server.
    quic::Path path() const { return {socket.local_address(), server}; }

    SocketAddress server;
    quic::UdpSocket socket;
    PeerConnection connection;
  };

  // Does the next piece of a run of polls, or returns false if the run is over.
  bool step() {
    if (std::exchange(run_finished_, false)) return false;
    if (!chosen_ && !closed_) try_addresses();
    const bool received = chosen_ && datagrams_read_++ < kDatagramsPerClientRun && receive(*chosen_);
    if (!received) finish_run();
    return true;
  }

  bool receive(Attempt& attempt) {
    const std::optional<quic::Datagram> datagram = attempt.socket.receive();
    if (datagram) attempt.connection.receive({attempt.path(), datagram->bytes}, time_.now());
    return datagram.has_value();
  }

  void finish_run() {
    datagrams_read_ = 0;
    run_finished_ = true;
    const bool opening = chosen_ ? chosen_->connection.session().state() == Session::State::Opening : !closed_;
    if (opening && time_.now() - DeadlineClock::kStart - kTimeoutMargin >= timeout_) {
      give_up({Code::Unreachable, chosen_ ? "the server did not finish its handshake" : ""});
    }
    if (!chosen_) return;
    // Anyone can forge the news that a port is closed, so an open session ignores it.
    if (chosen_->socket.error() == ECONNREFUSED && chosen_->connection.session().state() != Session::State::Open) {
      chosen_->connection.session().end(Code::Unreachable, socket_failure(*chosen_).message());
    }
    chosen_->connection.flush_if_urgent(time_.now());
    chosen_->socket.flush();
  }

  void try_addresses() {
    if (lookup_.pending()) return;
    const NameAnswer& answer = lookup_.answer();
    if (answer.error) return give_up(answer.error);
    for (std::unique_ptr<Attempt>& attempt : attempts_) {
      if (receive(*attempt)) {
        chosen_ = std::move(attempt);
        return attempts_.clear();
      }
      if (attempt->socket.error() != 0) failure_ = socket_failure(*attempt);
    }
    std::erase_if(attempts_, [](const std::unique_ptr<Attempt>& attempt) { return attempt->socket.error() != 0; });
    while (tried_ < answer.addresses.size() && (attempts_.empty() || time_.now() >= next_attempt_at_)) {
      if (Error error = start_attempt(answer.addresses[tried_++])) failure_ = std::move(error);
    }
    if (attempts_.empty()) return give_up(failure_);
    for (const std::unique_ptr<Attempt>& attempt : attempts_) {
      attempt->connection.quic().send(time_.now());
      attempt->socket.flush();
    }
  }

  Error start_attempt(const SocketAddress& server) {
    auto attempt = std::make_unique<Attempt>(*this, server);
    if (Error error = attempt->socket.connect(server)) return error;
    if (Error error = attempt->connection.quic().connect(config_, attempt->path(), time_.now())) return error;
    attempts_.push_back(std::move(attempt));
    next_attempt_at_ = time_.now() + kAttemptDelay;
    return {};
  }

  static Error socket_failure(const Attempt& attempt) {
    const int error = attempt.socket.error();
    const std::string server = attempt.server.text();
    return {Code::Unreachable, error == ECONNREFUSED
                                   ? "nothing listens for WebTransport on " + server + ": the UDP port is closed"
                                   : "cannot reach " + server + ": " + std::system_category().message(error)};
  }

  void give_up(const Error& why) {
    if (chosen_) return chosen_->connection.session().end(why.code(), why.message());
    events_.closed(kServer, why.code(), why.message());
    closed_ = true;
    attempts_.clear();
  }

  EndpointConfig config_;
  Time timeout_;
  NameLookup lookup_;
  EventQueue events_;
  DeadlineClock time_;

  std::vector<std::unique_ptr<Attempt>> attempts_;
  std::size_t tried_ = 0;
  Time next_attempt_at_ = {};
  Error failure_;  // That of the latest attempt that failed.
  std::unique_ptr<Attempt> chosen_;

  bool closed_ = false;
  std::size_t datagrams_read_ = 0;
  bool run_finished_ = false;
  std::string address_;
};

}  // namespace

Error connect_webtransport(const EndpointConfig& config, const TransportOptions& options,
                           std::unique_ptr<Transport>& transport) {
  transport = std::make_unique<WebTransportClient>(config, options);
  return {};
}

}  // namespace replicate::web_impl

// The transport of a host that listens on ws:// or wss://.
//
// A run of polls accepts new sockets, asks the system once which sockets have input, and reads one of those whenever
// the inbox is empty. A flush asks once which sockets can take output. So a client costs one read and one write in a
// tick in which it sends and is sent something.
#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "common/half_open.h"
#include "context.h"
#include "deadline_clock.h"
#include "handshakes.h"
#include "refusal_log.h"
#include "transports.h"
#include "websocket/tcp_connection.h"

namespace replicate::web_impl {
namespace websocket {
namespace {

constexpr int kAcceptsPerRun = 128;
// One peer's share of kWorkPerRun, which is about 128 KiB.
constexpr std::size_t kWorkPerPeer = 2048;
// The run's work grows by this for each socket, so that a very large host still reads all of its honest clients.
constexpr std::size_t kWorkPerSocket = 16;
// The listener leaves this many file descriptors to the rest of the program, for its saves and its certificate.
constexpr rlim_t kSpareDescriptors = 32;

bool is_spare_descriptor(int descriptor) {
  rlimit limit{};
  return getrlimit(RLIMIT_NOFILE, &limit) == 0 && static_cast<rlim_t>(descriptor) + kSpareDescriptors >= limit.rlim_cur;
}

class Listener final : public Transport {
 public:
  Listener(EndpointConfig config, const TransportOptions& options, Socket socket)
      : config_(std::move(config)),
        log_(options.log),
        socket_(std::move(socket)),
        handshakes_(options),
        refusals_(options.log) {}

  ~Listener() override {
    for (auto& [peer, client] : clients_) {
      if (client.admitted) client.tcp.leave(Code::HostClosed, clock_.now());
    }
  }

  bool poll(Time now, TransportEvent& event) override {
    if (!std::exchange(in_run_, true)) begin_run(now);
    while (!inbox_.pop(event)) {
      if (!read_next()) {
        end_run();
        in_run_ = false;
        return false;
      }
    }
    return true;
  }

  void send(Peer peer, Traffic traffic, PacketBytes bytes) override {
    if (Client* client = find(peer)) client->tcp.send(traffic, bytes);
  }

  void flush(Time now) override {
    clock_.advance(now);
    sockets_.clear();
    writers_.clear();
    for (auto& [peer, client] : clients_) {
      if (!client.tcp.has_more_to_send()) continue;
      sockets_.add(client.tcp.descriptor(), POLLOUT);
      writers_.push_back(&client.tcp);
    }
    sockets_.check();
    for (std::size_t i = 0; i < writers_.size(); ++i) writers_[i]->write(sockets_.ready(i), clock_.now());
  }

  void close(Peer peer, Code code) override {
    inbox_.forget(peer);
    if (Client* client = find(peer)) client->tcp.close(code);
  }

  bool closing() override {
    return std::ranges::any_of(clients_, [](const auto& entry) { return entry.second.closing(); });
  }

  std::size_t backlog(Peer peer) override {
    const Client* client = find(peer);
    return client != nullptr && !client->closing() ? client->tcp.backlog() : 0;
  }

  std::string_view address(Peer peer) override {
    const Client* client = find(peer);
    address_ = client != nullptr ? client->address.text() : "";
    if (peer == 0) address_ = listener_url(config_.url.scheme, socket_.local_address());
    return address_;
  }

  HandshakeCounts handshake_counts() override { return handshakes_.counts(); }

 private:
  // A client counts among the handshakes until it is admitted. So does one that was answered or refused instead, for
  // as long as it keeps its socket open.
  struct Client {
    Client(Socket socket, const SocketAddress& from, Peer peer, const EndpointConfig& config, EventQueue& inbox)
        : tcp(std::move(socket), Connection::Role::Server, peer, config, inbox), address(from) {}

    bool closing() const { return admitted && tcp.stage() != Connection::Stage::Open; }

    TcpConnection tcp;
    SocketAddress address;
    bool admitted = false;
    std::uint64_t last_turn = 0;  // Higher for one that was read more recently.
  };

  Client* find(Peer peer) {
    const auto found = clients_.find(peer);
    return found != clients_.end() ? &found->second : nullptr;
  }

  void begin_run(Time now) {
    flush(now);
    if (config_.url.scheme == Scheme::Wss) config_.context->certificate().refresh(log_);
    for (int count = 0; count < kAcceptsPerRun && accept_one();) ++count;
    list_readers();
    work_left_ = kWorkPerRun + kWorkPerSocket * clients_.size();
  }

  // Returns whether it is worth trying for another.
  bool accept_one() {
    sockaddr_storage storage{};
    socklen_t size = sizeof(storage);
    auto* from = reinterpret_cast<sockaddr*>(&storage);
    Socket socket(accept4(socket_.descriptor(), from, &size, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (socket.descriptor() < 0) {
      if (errno != EMFILE && errno != ENFILE) return errno == ECONNABORTED;
      free_descriptors();
      return false;
    }
    if (is_spare_descriptor(socket.descriptor())) {
      free_descriptors();
      socket = Socket(fcntl(socket.descriptor(), F_DUPFD_CLOEXEC, 0));  // This takes the lowest that is free.
      if (socket.descriptor() < 0 || is_spare_descriptor(socket.descriptor())) return true;
    }
    const SocketAddress address(from, size);
    const Peer peer = ++last_peer_;
    clients_.try_emplace(peer, std::move(socket), address, peer, config_, inbox_).first->second.last_turn = ++turns_;
    handshakes_.add(peer, address, clock_.now());
    return true;
  }

  // Drops a quarter of the handshakes, from the addresses that have the most, and one connection that is closing.
  void free_descriptors() {
    refusals_.warn(clock_.now(), "the WebSocket listener is short of file descriptors; raise `ulimit -n`");
    for (const Peer peer : handshakes_.take_excess(clock_.now(), handshakes_.size() * 3 / 4)) remove(peer);
    abandon_a_close();
  }

  // Returns false if no connection is closing. The newest goes, since a flood's are newer than a player's.
  bool abandon_a_close() {
    const auto found =
        std::find_if(clients_.rbegin(), clients_.rend(), [](auto& entry) { return entry.second.closing(); });
    if (found == clients_.rend()) return false;
    remove(found->first);
    return true;
  }

  // Lists the sockets to read in this run. If the work runs out, those that were left come first in the next run.
  void list_readers() {
    sockets_.clear();
    for (const auto& [peer, client] : clients_) sockets_.add(client.tcp.descriptor(), POLLIN);
    sockets_.check();
    readers_.clear();
    std::vector<common::HalfOpen> tls_steps;
    std::size_t index = 0;
    for (const auto& [peer, client] : clients_) {
      if (!sockets_.ready(index++)) continue;
      if (client.tcp.in_tls_handshake()) {
        tls_steps.push_back({.id = peer, .ip = client.address.network(), .sequence = client.last_turn});
      } else {
        readers_.emplace_back(client.last_turn, peer);
      }
    }
    common::select_next_to_answer(tls_steps, config_.context->certificate().signatures_per_run());
    for (const common::HalfOpen& step : tls_steps) readers_.emplace_back(step.sequence, step.id);
    std::ranges::sort(readers_, std::greater());
  }

  // Returns false if the run has no more to read.
  bool read_next() {
    if (readers_.empty() || work_left_ == 0) return false;
    const Peer peer = readers_.back().second;
    readers_.pop_back();
    Client* client = find(peer);
    if (client == nullptr) return true;
    client->last_turn = ++turns_;
    const bool opening = client->tcp.stage() == Connection::Stage::Opening;
    work_left_ -= std::min(work_left_, client->tcp.read(kWorkPerPeer, clock_.now()));
    if (opening && client->tcp.has_opened()) admit(peer, *client);
    if (opening && client->tcp.refusal())
      refusals_.refused(clock_.now(), client->address, client->tcp.refusal().message());
    return true;
  }

  void admit(Peer peer, Client& client) {
    if (clients_.size() - handshakes_.size() >= handshakes_.peer_limit() && !abandon_a_close()) {
      refusals_.refused(clock_.now(), client.address, "the listener has no room for another connection");
      return close(peer, Code::Full);
    }
    client.admitted = true;
    handshakes_.remove(peer);
  }

  void end_run() {
    for (auto next = clients_.begin(); next != clients_.end();) {
      auto& [peer, client] = *next++;
      if (client.tcp.done(clock_.now())) remove(peer);
    }
    for (const Peer peer : handshakes_.take_excess(clock_.now())) remove(peer);
  }

  void remove(Peer peer) {
    handshakes_.remove(peer);
    clients_.erase(peer);
  }

  EndpointConfig config_;
  Log log_;
  Socket socket_;
  Handshakes handshakes_;
  RefusalLog refusals_;
  DeadlineClock clock_;
  EventQueue inbox_;
  std::map<Peer, Client> clients_;
  Peer last_peer_ = 0;

  bool in_run_ = false;
  std::size_t work_left_ = 0;
  std::uint64_t turns_ = 0;
  std::vector<std::pair<std::uint64_t, Peer>> readers_;  // With their last turns. The next to read is at the back.

  // Scratch space.
  SocketSet sockets_;
  std::vector<TcpConnection*> writers_;
  std::string address_;
};

}  // namespace
}  // namespace websocket

Error listen_websocket(const EndpointConfig& config, const TransportOptions& options,
                       std::unique_ptr<Transport>& transport) {
  Socket socket;
  if (Error error = websocket::Protocol::prepare()) return error;
  if (Error error = Socket::listen(config.url, SOCK_STREAM, socket)) return error;
  if (Error error = websocket::tune(socket)) return error;
  transport = std::make_unique<websocket::Listener>(config, options, std::move(socket));
  return {};
}

}  // namespace replicate::web_impl

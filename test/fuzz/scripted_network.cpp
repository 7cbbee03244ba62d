#include "fuzz/scripted_network.h"

#include <algorithm>
#include <chrono>

namespace fuzz {

class ScriptedNetwork::Transport final : public rep::Transport {
 public:
  explicit Transport(ScriptedNetwork& network) : network_(&network) { network.current_ = this; }
  ~Transport() override {
    if (network_->current_ == this) network_->current_ = nullptr;
  }

  bool poll(rep::Time /*now*/, rep::TransportEvent& event) override {
    if (network_->current_ != this || network_->arrivals_.empty()) return false;
    // Each packet has a heap block of its own, freed at the next poll. So ASan sees a read beyond its end, or after
    // that poll.
    polled_ = std::move(network_->arrivals_.front());
    network_->arrivals_.pop_front();
    const Op& op = polled_.op;
    using Kind = rep::TransportEvent::Kind;
    event = {Kind::Opened, polled_.peer};
    if (op.kind == Op::Kind::Packet) {
      event = {Kind::Packet, polled_.peer, static_cast<rep::Traffic>(op.argument % 3), op.bytes};
    } else if (op.kind == Op::Kind::Close) {
      event = {.kind = Kind::Closed, .peer = polled_.peer, .code = static_cast<rep::Code>(op.argument)};
    }
    return true;
  }

  void send(rep::Peer peer, rep::Traffic traffic, rep::PacketBytes bytes) override {
    require(bytes.size() <= network_->largest_packet, "a packet that is too large was sent");
    network_->emit(peer, Op::Kind::Packet, static_cast<int>(traffic), bytes);
  }

  void close(rep::Peer peer, rep::Code code) override {
    network_->emit(peer, Op::Kind::Close, static_cast<int>(code), {});
    std::ranges::replace(network_->peers_, peer, rep::Peer{0});
    std::erase_if(network_->arrivals_, [&](const Arrival& arrival) { return arrival.peer == peer; });
  }

 private:
  ScriptedNetwork* network_;
  Arrival polled_;
};

rep::Endpoint ScriptedNetwork::endpoint(std::string_view address) {
  return rep::transport_endpoint(address, [this](const auto& options, std::unique_ptr<rep::Transport>& transport) {
    listening_ = options.listen;
    opened_ = false;
    peers_ = {};
    arrivals_.clear();
    transport = std::make_unique<Transport>(*this);
    if (!listening_ && sent != nullptr) sent->push_back({Op::Kind::Open});
    return rep::Error();
  });
}

void ScriptedNetwork::deliver(const Op& op) {
  rep::Peer& peer = peers_[listening_ ? op.peer % kPeers : 0];
  if (op.kind == Op::Kind::Open) {
    if (std::exchange(opened_, true) && !listening_) return;
    peer = ++last_peer_;
  } else if (op.kind == Op::Kind::Close && !listening_ && !std::exchange(opened_, true)) {
    peer = ++last_peer_;
  }
  if (peer == 0) return;
  arrivals_.push_back({peer, op});
  if (op.kind == Op::Kind::Close) peer = 0;
}

rep::Time ScriptedNetwork::advance(const Op& frame) {
  using std::chrono::milliseconds;
  const int amount = frame.argument;
  return now_ += milliseconds(amount == 0 ? 34 : amount < 128 ? amount - 1 : 4 * (amount - 124) * (amount - 124));
}

void ScriptedNetwork::emit(rep::Peer peer, Op::Kind kind, int argument, Bytes bytes) {
  if (sent == nullptr) return;
  for (std::uint8_t index = 0; index < kPeers; ++index) {
    if (peers_[index] != peer) continue;
    sent->push_back({kind, index, static_cast<std::uint8_t>(argument), {bytes.begin(), bytes.end()}});
  }
}

}  // namespace fuzz

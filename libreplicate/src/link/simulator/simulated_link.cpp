#include "link/simulator/simulated_link.h"

#include <algorithm>
#include <utility>

namespace replicate::impl {

using Kind = LinkEvent::Kind;

SimulatedLink::SimulatedLink(std::shared_ptr<SimulatedNetwork> network, std::unique_ptr<Link> inner,
                             const LinkOptions& options)
    : network_(std::move(network)),
      inner_(std::move(inner)),
      max_packet_(options.max_packet()),
      timeout_(options.timeout),
      to_host_(*network_, REP_DIRECTION_TO_HOST),
      to_client_(*network_, REP_DIRECTION_TO_CLIENT) {
  network_->links.push_back(this);
}

SimulatedLink::~SimulatedLink() {
  finish();
  std::erase(network_->links, this);
}

bool SimulatedLink::poll(Time now, LinkEvent& event) {
  if (!in_run_) {
    advance(now);
    take_from_host();
  }
  std::optional<InFlightPacket> packet = next_for_client();
  in_run_ = packet.has_value();
  if (!in_run_) {
    set_undelivered(0);
    return false;
  }
  if (packet->kind == Kind::Opened) state_ = State::Open;
  if (packet->kind == Kind::Closed) state_ = State::Closed;
  polled_ = std::move(*packet);
  event = polled_.event(peer_);
  return true;
}

void SimulatedLink::send(Peer peer, Channel channel, Bytes packet) {
  if (state_ == State::Open && peer == peer_)
    to_host_.send(now_, InFlightPacket::of({Kind::Packet, peer, channel, packet}));
}

void SimulatedLink::flush(Time now) {
  advance(now);
  if (reached_) inner_->flush(now);
}

void SimulatedLink::close(Peer peer, rep_code code) {
  if (state_ != State::Open || peer != peer_) return;
  state_ = State::Closing;
  progress_at_ = awake_;
  to_host_.send(now_, InFlightPacket::of({.kind = Kind::Closed, .code = code}));
}

bool SimulatedLink::closing() const { return state_ == State::Closing || inner_->closing(); }

void SimulatedLink::set_undelivered(std::size_t bytes) { inner_->set_undelivered(bytes + to_client_.reliable_bytes()); }

void SimulatedLink::abandon() {
  state_ = State::Closed;
  inner_->abandon();
}

void SimulatedLink::inject(rep_direction direction, Channel channel, Bytes packet) {
  packet = packet.first(std::min(packet.size(), max_packet_));
  injected_[direction].push_back(InFlightPacket::of({Kind::Packet, peer_, channel, packet}));
}

// Moves time on, and hands the inner link what has arrived at the host's end. It also ends a close that has made no
// progress for too long.
void SimulatedLink::advance(Time now) {
  network_->now = now_ = now;
  awake_ = clock_.advance(now);
  if (state_ == State::Closed) return;
  if (state_ == State::New) {
    state_ = State::Connecting;
    to_host_.send(now, InFlightPacket::of({.kind = Kind::Opened}));
  }
  to_host_.retry(now);
  while (const std::optional<InFlightPacket> packet = to_host_.receive(now)) {
    if (packet->channel == Channel::Reliable) progress_at_ = awake_;
    pass_to_host(*packet);
  }
  for (auto& injected = injected_[REP_DIRECTION_TO_HOST]; state_ == State::Open && !injected.empty();) {
    pass_to_host(injected.front());
    injected.pop_front();
  }
  const Time limit = to_host_.reliable_bytes() != 0 ? timeout_ : kCloseTimeout;
  if (state_ == State::Closing && awake_ - progress_at_ >= limit) finish();
}

void SimulatedLink::pass_to_host(const InFlightPacket& packet) {
  switch (packet.kind) {
    case Kind::Opened:
      reached_ = true;
      break;
    case Kind::Packet:
      inner_->send(peer_, packet.channel, packet.bytes);
      break;
    case Kind::Closed:
      inner_->close(peer_, packet.code);
      state_ = State::Closed;
      break;
  }
}

void SimulatedLink::take_from_host() {
  if (!reached_) return;
  const bool wanted = state_ == State::Connecting || state_ == State::Open;
  if (wanted) to_client_.retry(now_);
  for (LinkEvent event; inner_->poll(now_, event);) {
    peer_ = event.peer;
    if (wanted) to_client_.send(now_, InFlightPacket::of(event));
  }
}

std::optional<InFlightPacket> SimulatedLink::next_for_client() {
  if (state_ != State::Connecting && state_ != State::Open) return std::nullopt;
  while (std::optional<InFlightPacket> packet = to_client_.receive(now_)) {
    // An unreliable packet may have overtaken the news that the connection is open.
    if (state_ == State::Open || packet->kind != Kind::Packet) return packet;
  }
  auto& injected = injected_[REP_DIRECTION_TO_CLIENT];
  if (state_ != State::Open || injected.empty()) return std::nullopt;
  InFlightPacket packet = std::move(injected.front());
  injected.pop_front();
  return packet;
}

// Ends the link. Nothing will move its packets on after this, so the reliable packets for the host are delivered at
// once. If the network loses everything in that direction, the host is told nothing.
void SimulatedLink::finish() {
  if (state_ == State::Closed) return;
  if (network_->conditioners[REP_DIRECTION_TO_HOST].drops_everything()) {
    inner_->abandon();
  } else {
    while (const std::optional<InFlightPacket> packet = to_host_.take_reliable()) pass_to_host(*packet);
  }
  state_ = State::Closed;
}

}  // namespace replicate::impl

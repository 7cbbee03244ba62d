#include "bench/stub_clients.h"

#include <utility>

namespace bench {

using replicate::Traffic;
using Kind = replicate::TransportEvent::Kind;

void StubClients::join(std::uint32_t count, const std::vector<Packet>& handshake) {
  handshake_ = handshake;
  clients_.resize(count);
  replies_.resize(count);
  for (replicate::Peer peer = 1; peer <= count; ++peer) {
    events_.push_back({Kind::Opened, peer});
    for (const Packet& packet : handshake_) events_.push_back({Kind::Packet, peer, Traffic::Reliable, packet});
  }
}

void StubClients::run() {
  events_.clear();
  polled_ = 0;
  echoing_ = std::exchange(to_echo_, {});
  for (const auto& [peer, packet] : echoing_) events_.push_back({Kind::Packet, peer, Traffic::Reliable, packet});
  sending_ = (sending_ + 1) % in_flight_.size();
  for (const Sent& sent : in_flight_[sending_]) {
    if (random_.chance(loss_)) continue;
    Received& client = clients_[sent.client];
    const auto step = static_cast<std::uint16_t>(sent.sequence - client.newest);
    client.applied = (step < 32 ? client.applied << step : 0) | 1U;
    client.newest = sent.sequence;
  }
  in_flight_[sending_].clear();
  for (std::uint32_t client = 0; client < clients_.size(); ++client) {
    if (clients_[client].applied != 0 && !random_.chance(loss_)) reply(client);
  }
}

// A packed reply at wire level 2, from the lowest bit:
//   1 for acknowledgements, sequence:16, 1 for one word, then 1 if the word is all ones or else 00 and the word:32,
//   1 for no resyncs, 1 for no frames.
void StubClients::reply(std::uint32_t client) {
  const Received& received = clients_[client];
  const bool all = received.applied == UINT32_MAX;
  const std::uint64_t rest = all ? 0b111U : (received.applied | std::uint64_t{0b11} << 32U) << 2U;
  replies_[client] = 1U | std::uint64_t{received.newest} << 1U | 1U << 17U | rest << 18U;
  const replicate::PacketBytes bytes(reinterpret_cast<const std::uint8_t*>(&replies_[client]), all ? 3 : 7);
  events_.push_back({Kind::Packet, client + replicate::Peer{1}, Traffic::State, bytes});
}

bool StubClients::poll(replicate::Time /*now*/, replicate::TransportEvent& event) {
  if (polled_ == events_.size()) return false;
  event = events_[polled_++];
  return true;
}

void StubClients::send(replicate::Peer peer, Traffic traffic, replicate::PacketBytes bytes) {
  // An envelope starts with an even byte. Between its Welcome and its Goodbye, a stub gets no envelope but Travel.
  if (traffic == Traffic::Reliable && bytes[0] % 2 == 0 && std::exchange(clients_[peer - 1].welcomed, true))
    to_echo_.emplace_back(peer, Packet(bytes.begin(), bytes.end()));
  if (traffic != Traffic::State) return;
  const auto sequence = static_cast<std::uint16_t>(bytes[0] | bytes[1] << 8U);
  in_flight_[sending_].push_back({static_cast<std::uint32_t>(peer - 1), sequence});
}

}  // namespace bench

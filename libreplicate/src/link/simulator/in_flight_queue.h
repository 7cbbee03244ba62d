// Holds the packets that one simulated connection has on their way in one direction. SimulatedLink puts each packet in
// when it is sent, and takes out those that have arrived whenever it is polled or flushed.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>

#include "link/link.h"
#include "link/simulator/simulated_network.h"

namespace replicate::impl {

// A link event that owns its bytes. It can also be an Opened or a Closed, which travel among the reliable packets.
struct InFlightPacket {
  static InFlightPacket of(const LinkEvent& event) {
    return {
        event.kind, event.channel, {event.packet.begin(), event.packet.end()}, event.code, std::string(event.reason)};
  }
  LinkEvent event(Peer peer) const { return {kind, peer, channel, bytes, code, reason}; }

  LinkEvent::Kind kind = LinkEvent::Kind::Packet;
  Channel channel = Channel::Reliable;
  Buffer bytes;
  rep_code code = REP_OK;
  std::string reason;
};

// An unreliable packet may be lost, duplicated or overtaken. A reliable packet that is lost is sent again after a
// delay, and holds up the reliable packets behind it.
class InFlightQueue {
 public:
  InFlightQueue(SimulatedNetwork& network, rep_direction direction) : network_(network), direction_(direction) {}

  void send(Time now, InFlightPacket packet);
  // Sends again the lost reliable packets whose delay has passed.
  void retry(Time now);
  // Takes the next packet that has arrived by now.
  std::optional<InFlightPacket> receive(Time now);
  // Takes the next reliable packet, whether it has arrived or not.
  std::optional<InFlightPacket> take_reliable();

  std::size_t reliable_bytes() const { return reliable_bytes_; }

 private:
  // The time of arrival, and a serial number. The number breaks ties, so that a perfect link keeps the order of
  // sending.
  using Arrival = std::pair<Time, std::uint64_t>;

  struct Reliable {
    InFlightPacket packet;
    std::optional<Arrival> arrival = {};  // Empty until an attempt succeeds.
    std::uint32_t attempts = 0;
    Time next_attempt = 0;
  };

  Conditioner& conditioner() { return network_.conditioners[direction_]; }
  // Shows the packet to the game's filter, if it has one, which may change, delay, copy or drop it.
  rep_simulated_packet filter(Time now, InFlightPacket& packet, std::uint32_t attempt);
  void send_unreliable(Time now, InFlightPacket packet);
  void attempt(Time now, Reliable& reliable);

  SimulatedNetwork& network_;
  rep_direction direction_;
  std::deque<Reliable> reliable_;
  std::map<Arrival, InFlightPacket> unreliable_;
  std::size_t reliable_bytes_ = 0;
  std::uint64_t sent_ = 0;
};

}  // namespace replicate::impl

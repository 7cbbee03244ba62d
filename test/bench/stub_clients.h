// Most of the benchmark's clients. A stub holds no replicas, so a thousand of them neither crowd the host out of the
// caches nor add to its memory figure. Each joins with the bytes that a real client sent, and then echoes travels and
// acknowledges state packets as docs/protocol.md lays down. To the host, all the stubs together are one transport.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <replicate/transport.h>

#include "bench/scene.h"
#include "support/random.h"

namespace bench {

using Packet = std::vector<std::uint8_t>;

class StubClients final : public replicate::Transport {
 public:
  explicit StubClients(std::uint64_t seed) : random_(~seed) {}

  void join(std::uint32_t count, const std::vector<Packet>& handshake);
  // Sets the share that is lost, of state packets and of acknowledgements alike.
  void set_loss(double loss) { loss_ = loss; }
  // Makes the stubs' acknowledgements. Call it once after each of the host's frames, outside the measured time.
  void run();

  bool poll(replicate::Time now, replicate::TransportEvent& event) override;
  void send(replicate::Peer peer, replicate::Traffic traffic, replicate::PacketBytes bytes) override;
  // Nothing to do: the benchmark learns of a dropped stub from the host's count of connections.
  void close(replicate::Peer /*peer*/, replicate::Code /*code*/) override {}

 private:
  struct Sent {
    std::uint32_t client;
    std::uint16_t sequence;
  };

  struct Received {
    std::uint16_t newest = 0;
    std::uint32_t applied = 0;  // Bit i is for `newest` - i.
    bool welcomed = false;
  };

  void reply(std::uint32_t client);

  support::BenchRandom random_;
  double loss_ = 0;
  std::vector<Packet> handshake_;
  std::vector<std::pair<replicate::Peer, Packet>> to_echo_;
  std::vector<std::pair<replicate::Peer, Packet>> echoing_;  // The bytes of this frame's events.
  std::vector<Received> clients_;
  std::vector<std::uint64_t> replies_;  // By client.
  // The state packets that are yet to be acknowledged, in a ring buffer by the tick of sending.
  std::array<std::vector<Sent>, kRoundTripTicks> in_flight_;
  std::size_t sending_ = 0;
  std::vector<replicate::TransportEvent> events_;
  std::size_t polled_ = 0;
};

}  // namespace bench

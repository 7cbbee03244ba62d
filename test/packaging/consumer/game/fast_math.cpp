// A game that is compiled with -ffast-math. Its client sends a command, whose numbers are swapped for others on the
// way. It prints the bits of what the host's handler got, or that the host dropped the client.
#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <deque>
#include <iostream>
#include <memory>
#include <vector>

#include <replicate/client.h>
#include <replicate/host.h>
#include <replicate/transport.h>

#include "fast_math.net.h"

namespace rep = replicate;
namespace net = fast::net;
using namespace std::chrono_literals;

// The game's own uses of these give the linker copies that were compiled with fast math.
bool is_ordinary(float a, double b) {
  return std::isfinite(a) && std::isfinite(b) && !std::isnan(a) && !std::isnan(b) && !std::isinf(a) && !std::isinf(b);
}

namespace {

// Both numbers come through rounding unchanged, so that they can be found in a packet.
constexpr net::Aim kSent{.exact = 1234.5F, .rounded = 7.25F};
constexpr std::uint32_t kNan = 0x7fc00000;
constexpr std::uint32_t kInfinity = 0x7f800000;

struct Swap {
  float sent = 0;
  std::uint32_t bits = 0;
};

struct Packet {
  rep::Traffic traffic = rep::Traffic::Reliable;
  std::vector<std::uint8_t> bytes;
};
using Queue = std::deque<Packet>;

class SwappingTransport final : public rep::Transport {
 public:
  SwappingTransport(Queue& in, Queue& out, Swap swap) : in_(in), out_(out), swap_(swap) {}

  bool poll(rep::Time /*now*/, rep::TransportEvent& event) override {
    if (!opened_) {
      opened_ = true;
      event = {.kind = rep::TransportEvent::Kind::Opened, .peer = 1};
      return true;
    }
    if (closed_ || in_.empty()) return false;
    held_ = in_.front();
    in_.pop_front();
    event = {.kind = rep::TransportEvent::Kind::Packet, .peer = 1, .traffic = held_.traffic, .bytes = held_.bytes};
    return true;
  }

  void send(rep::Peer /*peer*/, rep::Traffic traffic, rep::PacketBytes bytes) override {
    using Four = std::array<std::uint8_t, 4>;
    out_.push_back({traffic, {bytes.begin(), bytes.end()}});
    const auto found = std::ranges::search(out_.back().bytes, std::bit_cast<Four>(swap_.sent));
    if (!found.empty()) std::ranges::copy(std::bit_cast<Four>(swap_.bits), found.begin());
  }

  void close(rep::Peer /*peer*/, rep::Code /*code*/) override { closed_ = true; }

 private:
  Queue& in_;
  Queue& out_;
  Swap swap_;
  Packet held_;
  bool opened_ = false;
  bool closed_ = false;
};

rep::Endpoint swapping_endpoint(Queue& in, Queue& out, Swap swap) {
  return rep::transport_endpoint(
      "swap", [&in, &out, swap](const rep::TransportOptions& /*options*/, std::unique_ptr<rep::Transport>& transport) {
        transport = std::make_unique<SwappingTransport>(in, out, swap);
        return rep::Error();
      });
}

struct Game {
  static void on(rep::From<net::Aim> aim) {
    std::cout << std::hex << std::bit_cast<std::uint32_t>(aim->exact) << ' '
              << std::bit_cast<std::uint32_t>(aim->rounded) << '\n';
  }
  static void on(const rep::Left& left) {
    std::cout << (left.error.code() == rep::Code::BadPacket ? "dropped\n" : "left\n");
  }
};

void play(const char* name, net::Aim aim, Swap swap = {kSent.exact, std::bit_cast<std::uint32_t>(kSent.exact)}) {
  std::cout << name << ": ";
  Queue up;
  Queue down;
  rep::Host host(net::schema());
  if (const rep::Error error = host.listen(swapping_endpoint(up, down, swap))) std::cout << error.message();
  // At this level a message is a FlatBuffer, whose numbers lie in whole bytes.
  rep::Client client(net::schema(), {.wire_level = 1});
  client.connect(swapping_endpoint(down, up, swap));
  client.send(aim);
  Game game;
  for (rep::Time now = 0s; now < 1s; now += 20ms) {
    host.receive(now);
    for ([[maybe_unused]] const rep::Step step : host.steps()) net::dispatch(host.world(), game);
    host.flush();
    client.receive(now);
    client.flush();
  }
}

}  // namespace

int main() {
  play("honest", kSent);
  // A program that is linked with fast math takes a number as small as the first for 0. The second is next to a tie.
  play("delicate", {.exact = std::bit_cast<float>(std::uint32_t{1}), .rounded = 0.145F});
  play("exact NaN", kSent, {kSent.exact, kNan});
  play("exact infinity", kSent, {kSent.exact, kInfinity});
  play("rounded NaN", kSent, {kSent.rounded, kNan});
}

#include "bench/public/match.h"

#include <stdexcept>

namespace bench::public_scenes {
namespace {

// Frames are short, so that they add next to nothing to the round trip. No frame holds more than one step.
constexpr rep::Time kFrame = std::chrono::milliseconds(1);
constexpr rep::Time kPatience = std::chrono::minutes(1);

// A state packet is taken to fill a datagram: 20 bytes of IPv4, 8 of UDP, 10 of ENet and 19 of encryption. Any other
// packet is taken to share that datagram, and pays only for its ENet command and its encryption.
constexpr std::uint64_t kDatagramHeaders = 57;
constexpr std::uint64_t kSharedHeaders = 27;

// The game while the client joins.
class Lobby : public Game {
 public:
  void host_step(rep::Step /*step*/) override {}
  void client_frame() override {}
};

}  // namespace

Match::Match(const rep::Schema& schema, std::uint32_t tick_rate, const Conditions& conditions)
    : host_(schema, {.tick_rate = tick_rate, .budget = kBudget, .fixed_budget = true}),
      link_({.latency = conditions.round_trip / 2, .loss = conditions.loss}, conditions.seed),
      // At a low tick rate, a few lost packets in a row would pass for a broken link.
      client_(schema, {.connect_timeout = kPatience, .timeout = kPatience, .wire_level = conditions.wire_level}),
      lossless_(conditions.loss == 0),
      totals_{.tick_rate = tick_rate} {
  link_.set_filter([this](const rep::SimulatedPacket& packet) {
    if (measuring_) count(packet);
    return rep::PacketFate{};
  });
  client_.connect(link_.to(host_.local()));
  Lobby lobby;
  play_until(
      lobby, [&] { return client_.ready(); }, "the client could not join");
}

void Match::play(Game& game, int ticks) {
  for (const std::int64_t last = steps_ + ticks; steps_ < last;) {
    play_frame(game);
    if (!client_.ready()) throw std::runtime_error("the client lost its connection");
  }
}

void Match::measure(Game& game, int ticks) {
  measuring_ = true;
  play(game, ticks);
  measuring_ = false;
  totals_.ticks += ticks;
}

void Match::play_until(Game& game, const std::function<bool()>& done, const char* failure) {
  for (const rep::Time deadline = now_ + kPatience; !done(); play_frame(game)) {
    if (now_ >= deadline) throw std::runtime_error(failure);
  }
}

void Match::play_frame(Game& game) {
  now_ += kFrame;
  host_.receive(now_);
  for (const rep::Step step : host_.steps()) {
    game.host_step(step);
    ++steps_;
  }
  host_.flush();

  client_.receive(now_);
  game.client_frame();
  for (const rep::Step step : client_.steps()) {
    if (!step.replay) game.client_step(step);
  }
  client_.flush();
}

void Match::count(const rep::SimulatedPacket& packet) {
  Bytes& bytes = packet.direction == rep::Direction::ToClient ? totals_.to_client : totals_.to_host;
  bytes.payload += packet.bytes.size();
  bytes.headers += packet.traffic == rep::Traffic::State ? kDatagramHeaders : kSharedHeaders;
}

}  // namespace bench::public_scenes

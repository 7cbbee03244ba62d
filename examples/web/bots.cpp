// The bots of Comets. Each is an ordinary client over ENet, which sees and sends only what a person's page does.
#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>

#include <replicate/client.h>
#include <replicate/udp.h>

#include "cli/command_line.h"
#include "rules.h"

namespace comets {
namespace {

namespace cli = rep::cli;
using namespace std::chrono_literals;

struct Character {
  const char* name;
  int greed;         // The length of tail with which it heads for the sun.
  float aggression;  // How much it prefers a rival's stars to free ones.
  float pace;        // How far it pushes the stick. Under 1, a person can outrun it.
};

constexpr std::array<Character, 7> kCharacters{{{"Halley", 12, 0.5F, 0.72F},
                                                {"Encke", 6, 0.2F, 0.7F},
                                                {"Borrelly", 9, 0.9F, 0.66F},
                                                {"Swift", 7, 0.6F, 0.78F},
                                                {"Tuttle", 16, 0.1F, 0.62F},
                                                {"Lovejoy", 10, 0.3F, 0.68F},
                                                {"Biela", 5, 0.9F, 0.64F}}};

class Bot {
 public:
  Bot(const std::string& address, Character character) : character_(character) {
    client_.connect(rep::udp(address), net::Hello{.name = character.name, .bot = true});
  }

  void frame(rep::Time now) {
    client_.receive(now);
    net::dispatch(client_, *this);
    for (auto [id, comet] : client_.shown<net::Comet>()) tow(tails_[id], comet);
    for (const rep::Step step : client_.steps()) {
      for (auto [id, me] : client_.predicted<net::Comet>()) {
        if (!step.replay) client_.set_input(id, decide(id, me, now));
        fly(me, client_.input(id), step.dt);
      }
    }
    client_.flush();
  }

  bool playing() const { return client_.state() != rep::ClientState::Disconnected; }

  void on(rep::Vanished<net::Comet> comet) { tails_.erase(comet.id); }
  static void on(const rep::Disconnected& end) {
    if (end.error.code() != rep::Code::HostClosed) throw std::runtime_error(end.error.message());
  }
  static void on(const net::Caught& /*effect*/) {}
  static void on(const net::Stolen& /*effect*/) {}
  static void on(const net::Scored& /*effect*/) {}
  static void on(const net::Blasted& /*effect*/) {}

 private:
  struct Goal {
    net::Vec2 at;
    float appeal = 0;
    bool urgent = false;
  };

  net::Steer decide(rep::Id<net::Comet> id, const net::Comet& me, rep::Time now) {
    if (me.nova_wait <= 0 && now >= next_nova_ && has_rich_neighbour(id, me)) {
      client_.send(net::Nova{});
      next_nova_ = now + 20s;
    }
    // After each dash it leaves the others in peace for a while.
    if (me.dash_wait > 0) next_hunt_ = now + 4s;
    const Goal goal = choose_goal(id, me, now >= next_hunt_ && me.tail < character_.greed);
    // It aims from where it is about to be, or it would circle its goal.
    const net::Vec2 way = toward(moved(me.at, me.velocity, 0.08F), goal.at);
    return {.stick = moved({}, way, character_.pace / std::max(0.01F, length(way))),
            .dash = goal.urgent && me.dash_wait <= 0 && length(way) > 2 && length(way) < 4};
  }

  bool has_rich_neighbour(rep::Id<net::Comet> id, const net::Comet& me) const {
    int stars = 0;
    for (auto [rival_id, rival] : client_.shown<net::Comet>()) {
      if (rival_id != id && distance(rival.at, me.at) < kNovaRadius - 2) stars += rival.tail;
    }
    return static_cast<float>(stars) * character_.aggression > 7;
  }

  // Leaving a star to whoever is nearer keeps the bots from flying in a pack.
  bool is_contested(rep::Id<net::Comet> id, const net::Comet& me, net::Vec2 star) const {
    float nearest = 2 * kArenaRadius;
    for (auto [rival_id, rival] : client_.shown<net::Comet>()) {
      if (rival_id != id) nearest = std::min(nearest, distance(rival.at, star));
    }
    return nearest < std::max(3.0F, distance(me.at, star));
  }

  // Weighs each star and each tail by its gain and its distance, against going to the sun.
  Goal choose_goal(rep::Id<net::Comet> id, const net::Comet& me, bool hunting) const {
    for (auto [round_id, round] : client_.shown<net::Round>()) {
      if (round.over) return {.at = polar(std::atan2(me.at.y, me.at.x) + 0.5F, 14 * character_.pace)};
      if (round.seconds_left <= 3 && me.tail > 0) return {.at = {}, .urgent = true};
    }
    Goal best{.at = {}, .appeal = me.tail >= character_.greed ? 0.6F : 0};
    const auto consider = [&](net::Vec2 at, float gain, bool urgent) {
      const float appeal = gain / (1 + distance(moved(me.at, me.velocity, 0.15F), at));
      if (appeal > best.appeal) best = {at, appeal, urgent};
    };
    for (auto [star_id, star] : client_.shown<net::Star>())
      consider(star.at, is_contested(id, me, star.at) ? 0.3F : 1, false);
    for (const auto& [rival_id, tail] : tails_) {
      if (!hunting || rival_id == id || tail.size() < 5) continue;
      consider(tail.at(1), 0.4F * character_.aggression * static_cast<float>(tail.size()), true);
    }
    return best;
  }

  Character character_;
  rep::Client client_{net::schema()};
  std::map<rep::Id<net::Comet>, Tail> tails_;
  rep::Time next_nova_{};
  rep::Time next_hunt_{};
};

int play(cli::Arguments arguments) {
  std::string address;
  std::optional<std::uint64_t> count;
  cli::CommandLine line("comets-bots", "Usage: comets-bots ADDR:PORT [--count N]\n\nPlays Comets until it is stopped.");
  line.operand("ADDR:PORT", address);
  line.count({"count", "N", "how many bots play (default: 5)"}, count, 1, kCharacters.size());
  if (!line.parse(arguments)) return cli::kSuccess;

  const cli::StopCondition stop(std::nullopt);
  std::deque<Bot> bots;
  for (std::size_t index = 0; index < count.value_or(5); ++index) bots.emplace_back(address, kCharacters.at(index));
  while (!stop.reached() && std::ranges::any_of(bots, &Bot::playing)) {
    const rep::Time now = cli::now();
    for (Bot& bot : bots) bot.frame(now);
    cli::sleep_until(now + 16ms);
  }
  return cli::kSuccess;
}

}  // namespace
}  // namespace comets

int main(int argc, char** argv) { return replicate::cli::run_program("comets-bots", argc, argv, comets::play); }

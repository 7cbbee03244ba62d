#include "sim/property/one_moment/match.h"

#include <deque>

#include <replicate/host.h>

#include "sim/property/one_moment/director.h"
#include "sim/property/one_moment/player.h"
#include "sim/property/one_moment/referee.h"

namespace one_moment {
namespace {

using namespace std::chrono_literals;

constexpr rep::Time kPlay = 12s;
constexpr rep::Time kCalm = 6s;  // Then nothing changes, and the links are clean.

Setting random_setting(support::TestRandom& random) {
  return {.tick_rate = random.one_of({20U, 30U, 30U, 60U}),
          .send_interval = random.one_of({1U, 1U, 1U, 2U, 3U}),
          .steady_link = random.chance(0.35),
          .tight_budget = random.chance(0.4),
          .rate_limits = random.chance(0.6),
          .groups = random.chance(0.4)};
}

rep::HostConfig random_config(const Setting& setting, support::TestRandom& random) {
  return {.tick_rate = setting.tick_rate,
          .budget = setting.tight_budget ? random.one_of({100U, 200U, 400U}) : 20000,
          .send_rate = setting.tick_rate / setting.send_interval,
          // No rewind is cut short.
          .max_rewind = kPlay + kCalm,
          .fixed_budget = !setting.tight_budget || random.chance(0.5)};
}

class Match {
 public:
  Match(std::uint64_t seed, const MatchOptions& options) : random_(seed) {
    model_.tally = options.tally;
    for (std::size_t i = 0; i < kPlayers; ++i)
      players_.emplace_back(model_, i, host_.local(), random_.bits(), options.wire_level);
  }

  Result play() {
    play_until(kPlay);
    calm_ = true;
    for (Player& player : players_) {
      player.calm_down();
      world_.set_budget(player.connection(), 20000);
    }
    play_until(kPlay + kCalm);
    for (Player& player : players_) player.check_end();
    if (!model_.failures.any()) return {{}, model_.tally};
    const Setting& setting = model_.setting;
    return {fmt::format("{}\nin tick {}, at {} Hz, send interval {}, steady link {}, tight budget {}, rate limits {}",
                        model_.failures.first(), model_.tick, setting.tick_rate, setting.send_interval,
                        setting.steady_link, setting.tight_budget, setting.rate_limits),
            model_.tally};
  }

 private:
  void play_until(rep::Time end) {
    while (model_.now < end && !model_.failures.any()) {
      Player& player = *std::ranges::min_element(players_, {}, &Player::next_frame_at);
      model_.now = std::min(next_tick_at_, player.next_frame_at());
      if (model_.now == next_tick_at_) {
        tick();
      } else {
        player.play_frame();
      }
    }
  }

  void tick() {
    host_.receive(model_.now);
    for ([[maybe_unused]] const rep::Step step : host_.steps()) {
      referee_.handle_messages();
      for (std::size_t i = 0; i < kPlayers; ++i) {
        const rep::Connection connection = players_[i].connection();
        if (connection && !std::exchange(admitted_[i], true)) players_[i].give(director_.admit(i, connection));
      }
      if (!calm_) director_.step();
    }
    host_.flush();
    director_.record();
    next_tick_at_ = host_.next_step_time();
  }

  support::TestRandom random_;
  Model model_{random_setting(random_)};
  rep::Host host_{net::schema(), random_config(model_.setting, random_)};
  rep::World world_ = host_.world();
  Director director_{model_, world_, random_.bits()};
  Referee referee_{model_, world_};
  std::deque<Player> players_;
  std::array<bool, kPlayers> admitted_{};
  rep::Time next_tick_at_ = {};
  bool calm_ = false;
};

}  // namespace

Result play_match(std::uint64_t seed, const MatchOptions& options) { return Match(seed, options).play(); }

}  // namespace one_moment

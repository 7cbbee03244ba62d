#include "sim/property/nested/match.h"

#include "sim/property/nested/game.h"
#include "sim/property/nested/player.h"
#include "sim/property/nested/replays.h"

namespace nested {
namespace {

constexpr std::size_t kPlayers = 4;
constexpr int kMostRestingFrames = 30'000;
// The players are compared with the host this often. No packet is under way for longer.
constexpr int kFramesBetweenChecks = 20;

replicate::HostConfig any_config(Random& random) {
  replicate::HostConfig config;
  config.send_rate = config.tick_rate / random.one_of({1, 1, 1, 2});
  config.budget = random.one_of({100, 400, 1200, 1200, 8000, 30'000});
  config.fixed_budget = random.chance(0.5);
  config.timeout = config.verdict_timeout = std::chrono::seconds(600);
  config.check_edits = random.chance(0.2);
  // Some matches start just before the host's stamps wrap.
  config.first_tick = random.chance(0.7) ? 1 : (replicate::Tick{1} << 31U) - random.below(100);
  return config;
}

// The first two players have the host's schema, and one encoding each. The others have the older versions.
std::vector<Seat> any_seats(std::size_t versions, Random& random) {
  std::vector<Seat> seats(kPlayers);
  for (std::size_t i = 0; i < seats.size(); ++i) {
    seats[i].most = {random.one_of({REP_SEEN_BY_EVERYONE, REP_SEEN_BY_TEAM, REP_SEEN_BY_OWNER, REP_SEEN_BY_OWNER}),
                     i < 2 ? versions - 1 : i % 2 % versions};
    seats[i].tables = i < 2 ? i == 1 : random.chance(0.4);
  }
  return seats;
}

class Match {
 public:
  Match(const Versions& versions, std::uint64_t seed, Tally& tally, rep_type focus)
      : random_(seed),
        config_(any_config(random_)),
        record_{versions, tally, focus, any_seats(versions.size(), random_)},
        host_(versions.back().schema(), config_),
        game_(rep_host_world(host_.handle()), random_.bits(), record_) {
    for (std::size_t seat = 0; seat < kPlayers; ++seat) {
      const std::uint32_t wire_level = random_.one_of({1, 2, 2});
      players_.emplace_back(host_, seat, wire_level, random_.bits(), record_);
    }
  }

  std::string play() {
    for (std::uint32_t left = 60 + random_.below(120); left > 0 && !record_.failures.any(); --left) frame(false);
    rest();
    game_.check_json();
    return first_failure();
  }

  std::string replay(const Version& viewer) {
    for (std::uint32_t left = random_.below(20); left > 0; --left) frame(false);
    Replays replays(host_.world(), config_, record_);
    for (int left = 100; left > 0; --left) frame(false);
    replays.check(viewer, random_);
    return first_failure();
  }

 private:
  std::string first_failure() const {
    if (!record_.failures.any()) return {};
    return fmt::format("{}\nwith a budget of {}, from tick {}", record_.failures.first(), config_.budget,
                       config_.first_tick);
  }

  void frame(bool resting) {
    const int steps = random_.chance(0.03) ? 3 : 1;
    host_.receive(clock_.advance(steps * replicate::Time(std::chrono::seconds(1)) / config_.tick_rate));
    for ([[maybe_unused]] const replicate::Step step : host_.steps()) game_.step(resting);
    host_.flush();
    for (Player& player : players_) player.frame(clock_.now(), resting);
  }

  // The players must agree with the host twice running, so that a late packet cannot undo the agreement unseen.
  void rest() {
    for (int frames = 1, agreements = 0; agreements < 2 && !record_.failures.any(); ++frames) {
      frame(true);
      if (frames % kFramesBetweenChecks != 0) continue;
      std::string lack;
      for (const Player& player : players_) lack = lack.empty() ? player.lack() : lack;
      agreements = lack.empty() ? agreements + 1 : 0;
      if (frames >= kMostRestingFrames && !lack.empty()) record_.failures.add("no convergence: {}", lack);
    }
  }

  Random random_;
  replicate::HostConfig config_;
  replicate::VirtualClock clock_;
  Record record_;
  replicate::Host host_;
  Game game_;
  std::deque<Player> players_;
};

}  // namespace

std::string play_match(const Versions& versions, std::uint64_t seed, Tally& tally, rep_type focus) {
  return Match(versions, seed, tally, focus).play();
}

std::string replay_match(const Versions& versions, const Version& viewer, std::uint64_t seed, Tally& tally) {
  return Match(versions, seed, tally, 0).replay(viewer);
}

}  // namespace nested

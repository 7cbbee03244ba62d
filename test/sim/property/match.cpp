#include "sim/property/match.h"

#include <deque>

#include "sim/property/game.h"
#include "sim/property/player.h"

namespace property {
namespace {

using namespace std::chrono_literals;

// So many frames are enough for the largest world to pass through the smallest budget, of 32 bytes. A match with
// large objects starts with ten times the budget, but its game may still give a client the smallest.
constexpr int most_resting_frames(bool large_objects) { return large_objects ? 60'000 : 6000; }
// Clients must agree with the host for this long. No packet is under way for longer, so a late one cannot undo the
// agreement unseen.
constexpr rep::Time kAgreement = 700ms;

void run_in_turn(void* /*user*/, std::uint32_t count, rep_task task, void* context) {
  for (std::uint32_t worker = 0; worker < count; ++worker) task(context, worker);
}

rep::HostConfig any_config(std::uint64_t seed, Random& random) {
  rep::HostConfig config;
  // These settings change no packet and draw no random number, so a seed plays the same match whatever they are.
  if (seed % 3 == 0) config.executor = {run_in_turn, nullptr, 3};
  config.portable = seed % 5 == 0;
  config.tick_rate = random.one_of({20, 30, 60});
  config.send_rate = config.tick_rate / random.one_of({1, 1, 1, 2, 4});
  config.budget = random.one_of({32, 60, 150, 400, 1200, 1200, 3000, 8000});
  if (has_large_objects(seed)) config.budget = std::min(10 * config.budget, 38'400U);
  config.fixed_budget = has_large_objects(seed) && seed % 2 == 0;
  config.axes = random.one_of({rep::Axes::XYZ, rep::Axes::XY, rep::Axes::XZ});
  config.timeout = 60s;
  // Most matches start just before a counter wraps. Ticks and packet numbers have 16 bits on the wire, and the host's
  // stamps have 31.
  const unsigned wrap = random.one_of({0, 16, 31, 32});
  config.first_tick = wrap == 0 ? 1 : (rep::Tick{1} << wrap) - random.below(200);
  return config;
}

class Match {
 public:
  explicit Match(std::uint64_t seed)
      : most_resting_frames_(most_resting_frames(has_large_objects(seed))),
        random_(seed),
        config_(any_config(seed, random_)),
        host_(test_schema(), config_),
        game_(host_.world(), config_.axes, has_large_objects(seed), random_.bits(), history_, failures_) {
    const std::uint32_t count = 2 + random_.below(3);
    for (std::uint32_t i = 0; i < count; ++i) {
      const bool tables = i == 1 || (i > 1 && random_.chance(0.3));
      players_.emplace_back(host_, tables ? rep::Encoding::Tables : rep::Encoding::Packed, random_.bits(), history_,
                            failures_);
    }
  }

  std::string play() {
    for (std::uint32_t left = 80 + random_.below(160); left > 0 && !failures_.any(); --left) frame(false);
    rest();
    if (host_.stats().dropped != 0) failures_.add("the host dropped a connection");
    if (!failures_.any()) return {};
    return fmt::format("{}\nin tick {}, from {}; {} ticks and {} sends a second, budget {}", failures_.first(),
                       history_.tick, config_.first_tick, config_.tick_rate, config_.send_rate, config_.budget);
  }

  const Coverage& coverage() const { return history_.coverage; }

 private:
  void frame(bool resting) {
    const int steps = random_.chance(0.03) ? 3 : 1;
    host_.receive(clock_.advance(steps * rep::Time(1s) / config_.tick_rate));
    for ([[maybe_unused]] const rep::Step step : host_.steps()) game_.step(resting);
    host_.flush();
    for (Player& player : players_) player.frame(clock_.now(), resting);
  }

  void rest() {
    rep::Time differed_at = clock_.now();
    std::string last;
    for (int frames = 0; !failures_.any() && clock_.now() - differed_at < kAgreement; ++frames) {
      frame(true);
      if (std::string text = difference(); !text.empty()) {
        differed_at = clock_.now();
        last = std::move(text);
      }
      if (frames == most_resting_frames_) failures_.add("no convergence: {}", last);
    }
  }

  std::string difference() const {
    for (const Player& player : players_) {
      if (std::string text = player.difference(); !text.empty()) return text;
    }
    return {};
  }

  int most_resting_frames_;
  Random random_;
  rep::HostConfig config_;
  rep::VirtualClock clock_;
  History history_;
  Failures failures_;
  rep::Host host_;
  Game game_;
  std::deque<Player> players_;
};

}  // namespace

std::string play_match(std::uint64_t seed, Coverage* coverage) {
  Match match(seed);
  std::string broken = match.play();
  if (coverage != nullptr) *coverage = match.coverage();
  return broken;
}

}  // namespace property

// The harness of the tests of prediction, interpolation and congestion: a small game and its players in one process.
// `Match::run` plays the host's ticks and each player's frames in the order of virtual time, each at its own rate.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include <replicate/client.h>
#include <replicate/host.h>
#include <replicate/simulator.h>

#include "prediction.net.h"

namespace prediction {

namespace rep = replicate;
using namespace std::chrono_literals;

inline constexpr int kTickRate = 30;
inline constexpr rep::Time kTick = rep::Time(1s) / kTickRate;
// Everything that moves goes at kSpeed metres a second, which is kStride metres a tick.
inline constexpr float kSpeed = 6;
inline constexpr double kStride = double{kSpeed} / kTickRate;
// A position's step on the wire.
inline constexpr double kPositionStep = 1.0 / 128;

inline constexpr rep::LinkConditions kCleanLink{.latency = 75ms};
inline constexpr rep::LinkConditions kBadLink{.latency = 75ms, .jitter = 30ms, .loss = 0.1};

inline double millis(rep::Time time) { return std::chrono::duration<double, std::milli>(time).count(); }
inline double percent(std::uint64_t part, double whole) { return 100 * static_cast<double>(part) / whole; }

// The mean and the extremes of some samples.
struct Tally {
  double count = 0;
  double sum = 0;
  double least = 1e30;
  double most = -1e30;

  void add(double sample) {
    ++count;
    sum += sample;
    least = std::min(least, sample);
    most = std::max(most, sample);
  }
  double mean() const { return sum / count; }
};

// The movement that host and client share. It has inertia, so one wrong input shows for several steps.
void walk(net::Avatar& avatar, const net::Move& move, float dt);
// An input that differs in every step, with a press in every seventh.
net::Move fidget(std::uint64_t step);

struct PlayerSetup {
  rep::LinkConditions link = kBadLink;
  std::uint64_t seed = 1;
  int frame_rate = 144;
  // How much faster than the host's this player's clock runs: 0.001 is 0.1%.
  double drift = 0;
  rep::Encoding encoding = rep::Encoding::Packed;
};

class Player {
 public:
  Player(const PlayerSetup& setup, const rep::Endpoint& host, rep::Time now);

  rep::Time next_frame() const { return next_frame_; }
  void frame();
  void set_frame_rate(int rate) { setup_.frame_rate = rate; }
  // Puts off the next frame.
  void stall(rep::Time length) { next_frame_ += length; }

  void on(rep::Vanished<net::Rocket> rocket) {
    rockets_vanished.push_back({rocket.id, rocket.cause, rocket.successor});
  }

  struct Ending {
    rep::Id<net::Rocket> id;
    rep::VanishCause cause;
    rep::Id<net::Rocket> successor;
  };

  rep::SimulatedLink link;
  rep::Client client;
  rep::Id<net::Avatar> avatar;
  // Gives the input for each avatar in each new step. Without it, the input is the default.
  std::function<net::Move(rep::Id<net::Avatar>)> pad;
  // `stepped` runs after each of the client's steps, and `draw` at the end of each frame.
  std::function<void(rep::Step)> stepped;
  std::function<void()> draw;
  // How many steps have run, not counting replayed ones, and how many presses were made in them.
  std::uint64_t steps = 0;
  std::uint64_t presses = 0;
  std::vector<Ending> rockets_vanished;

 private:
  void run_step(rep::Step step);

  PlayerSetup setup_;
  rep::Time next_frame_;
};

class Match {
 public:
  explicit Match(const rep::HostConfig& config = {}) : host(net::schema(), config) {}

  // Connects a player, and returns as soon as it has an avatar on the host.
  Player& connect(const PlayerSetup& setup = {});
  // Connects a player, and then plays the few seconds that its clocks need to settle.
  Player& join(const PlayerSetup& setup = {});
  void run(rep::Time length);
  // Puts off the host's next tick.
  void stall(rep::Time length) { next_tick_ += length; }

  rep::Time now() const { return now_; }
  // The host's latest tick, and its present time in ticks, with the fraction.
  double last_tick() const { return static_cast<double>(world.tick()); }
  double ticks() const;
  rep::ConnectionStats stats(const Player& player) const { return *world.stats(player.client.connection()); }

  // Spawns an object whose x is a function of the tick.
  template <class T>
  rep::Id<T> spawn_on(const std::function<double(double)>& path) {
    const auto place = [path](rep::Tick tick) {
      return net::Position{.x = static_cast<float>(path(static_cast<double>(tick)))};
    };
    const rep::Id<T> id = world.spawn(T{.at = place(world.tick())});
    scripts.emplace_back([this, id, place](rep::Step step) { world.edit(id)->at = place(step.tick); });
    return id;
  }

  void on(rep::Joined joined);
  void on(rep::From<net::Shoot> shot) { on_shot(shot); }
  rep::Verdict<> on(rep::From<net::Launch> launch) { return on_launch(launch.sender, launch.ticket); }
  rep::Verdict<> on(rep::From<net::Toss> toss) { return on_launch(toss.sender, toss.ticket); }

  rep::Host host;
  rep::World world = host.world();
  // These run in each of the host's steps, once the avatars have moved.
  std::vector<std::function<void(rep::Step)>> scripts;
  std::function<void(const rep::From<net::Shoot>&)> on_shot;
  std::function<rep::Verdict<>(rep::Connection, rep::Ticket)> on_launch;

 private:
  void tick();

  std::deque<Player> players_;
  rep::Id<net::Avatar> newest_avatar_;
  rep::Time now_ = {};
  rep::Time stepped_at_ = {};
  rep::Time next_tick_ = {};
};

}  // namespace prediction

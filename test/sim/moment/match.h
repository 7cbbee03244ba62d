// The harness of the tests of what a player sees: a client shows what the host had at one moment, and things happen in
// the host's order. A Match plays a host at 30 ticks a second and its players at 120 frames, in virtual time.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <replicate/client.h>
#include <replicate/host.h>
#include <replicate/simulator.h>

#include "moment.net.h"

namespace moment {

namespace rep = replicate;
using namespace net;
using namespace std::chrono_literals;

// Metres a second at full stick.
inline constexpr float kStickSpeed = 6;
inline constexpr rep::LinkConditions kCleanLink{.latency = 50ms};
inline constexpr rep::LinkConditions kLossyLink{.latency = 50ms, .jitter = 20ms, .loss = 0.1};

// The circumstances of a match.
struct Setting {
  const char* name = "";
  rep::LinkConditions link = kCleanLink;
  rep::HostConfig host = {};
  rep::ClientConfig client = {};
  // How many other objects are on the move, and compete for the budget.
  int crowd = 0;

  friend std::ostream& operator<<(std::ostream& out, const Setting& setting) { return out << setting.name; }
};

inline constexpr Setting kClean{.name = "Clean"};
inline constexpr Setting kLossy{.name = "Lossy", .link = kLossyLink};
inline constexpr Setting kTables{.name = "Tables", .link = kLossyLink, .client = {.encoding = rep::Encoding::Tables}};
inline constexpr Setting kLowSendRate{.name = "LowSendRate", .host = {.send_rate = 10}};
inline constexpr Setting kTightBudget{.name = "TightBudget", .host = {.budget = 100}, .crowd = 100};

// A notice that a player's game was given.
struct Notice {
  enum class Kind { Appeared, Vanished, Event };

  Kind kind = Kind::Event;
  rep::AnyId id;
  int value = 0;
  rep::AnyId other = {};  // The parent of a rider that appeared, or the successor of a predicted spawn.
  rep::VanishCause cause = {};
};

class Player {
 public:
  Player(const Setting& setting, std::uint64_t seed);

  int count(Notice::Kind kind, rep::AnyId id = {}) const;
  // Cuts the link, or else restores it.
  void set_cut(bool cut) { link.set(cut ? rep::LinkConditions{.loss = 1} : conditions_); }

  template <class T>
  void on(rep::Appeared<T> object) {
    note({Notice::Kind::Appeared, object.id, value_of(*object)});
  }
  void on(rep::Appeared<Rider> rider) { note({Notice::Kind::Appeared, rider.id, 0, rider->mount}); }
  template <class T>
  void on(rep::Vanished<T> object) {
    note({Notice::Kind::Vanished, object.id, value_of(*object), object.successor, object.cause});
  }
  void on(const News& news) { note({Notice::Kind::Event, news.about, news.value}); }
  void on(rep::Corrected<Car> car) {
    if (corrected) corrected(car);
  }

  std::vector<std::string> log;
  rep::SimulatedLink link;
  rep::Client client;
  // Gives the input of each new step for the player's own car. A walker takes its stick. Without it, none is set.
  std::function<Drive()> pad;
  std::function<void(const Notice&)> heard;
  std::function<void(const rep::Corrected<Car>&)> corrected;
  // These run before and after the movement of each step, new or replayed, and at the end of each frame.
  std::function<void(rep::Step)> before_step;
  std::function<void(rep::Step)> after_step;
  std::function<void()> draw;
  // Whether the game calls `dispatch`. If not, the test takes the notices by itself.
  bool dispatches = true;
  // Whether the game calls `steps`, which it may not in a menu.
  bool steps = true;
  std::vector<Notice> notices;
  int replayed_steps = 0;

 private:
  template <class T>
  static int value_of(const T& object) {
    if constexpr (requires { object.value; }) return object.value;
    return 0;
  }
  void note(const Notice& notice);

  rep::LinkConditions conditions_;
};

class Match {
 public:
  explicit Match(const Setting& setting = kClean);

  // Starts to connect a player, who sees the objects within 1,000 m of the origin.
  Player& connect();
  // Connects a player, and then plays the few seconds that its clocks need to settle.
  Player& join();
  void run(rep::Time length);
  // Plays to the end of the host's next step, in which `action` comes last.
  void in_step(std::function<void()> action);
  // Spawns an object for a player, and plays until its prediction has settled.
  template <class T>
  rep::Id<T> give(Player& player, const T& value) {
    const rep::Id<T> id = world.spawn(value, {.owner = player.client.connection()});
    run(2s);
    return id;
  }
  // Cuts a player's link for so long that it must resume, and runs `meanwhile`. The host needs a grace period.
  void interrupt(Player& player, const std::function<void()>& meanwhile);

  void on(rep::Joined joined) { world.set_viewpoint(joined.connection, {.radius = 1000}); }
  rep::Verdict<> on(rep::From<Fire> fire);
  rep::Verdict<> on(rep::From<Throw> thrown);

  rep::Host host;
  rep::World world = host.world();
  // This runs in each of the host's steps, after the movement.
  std::function<void(rep::Step)> script;
  // A rule that host and clients apply to each car after it has moved. It returns true if the car has jumped.
  std::function<bool(Car&)> portal;
  // A rule that they apply to each pair of a car and a ball that they simulate.
  std::function<void(Car&, Ball&)> collide;
  std::function<void(const rep::From<Fire>&)> on_fire;
  std::function<void(const rep::From<Throw>&)> on_throw;

 private:
  void run_frame();
  void step_host(rep::Step step);
  void step_client(Player& player, rep::Step step);

  Setting setting_;
  std::vector<rep::Id<Bystander>> crowd_;
  std::deque<Player> players_;
  std::function<void()> action_;
  rep::Time now_ = {};
};

// The fixture of the tests that are played in several settings.
class MatchTest : public testing::TestWithParam<Setting>, public Match {
 protected:
  MatchTest() : Match(GetParam()) {}
};

// Follows one coordinate of something on the screen from frame to frame.
struct Track {
  void add(double x);

  int frames = 0;
  double last = 0;
  // The longest moves in one frame.
  double most_forward = 0;
  double most_back = 0;
  // The present and the longest run of frames without a move.
  int still = 0;
  int most_still = 0;
};

// Makes the player add an object's x to the track in each frame that shows the object.
template <class T>
void follow(Player& player, rep::Id<T> id, Track& track) {
  player.draw = [&player, id, &track] {
    if (const T* shown = player.client.shown(id)) track.add(shown->at.x);
  };
}

}  // namespace moment

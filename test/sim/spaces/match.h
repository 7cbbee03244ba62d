// A host and its players on virtual time, in which the tests of spaces play.
#pragma once

#include <deque>
#include <memory>

#include <gmock/gmock.h>
#include <replicate/host.h>

#include "sim/spaces/player.h"

namespace spaces {

using namespace std::chrono_literals;
using namespace net;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr int kSecond = 30;
constexpr float kRadius = 50;
constexpr rep::Space kCave{1};
constexpr rep::Space kCrypt{2};
constexpr rep::LinkConditions kCut{.loss = 1};

class Match {
 public:
  Match() { start({}); }

  // Replaces the host with an empty one, and drops the players.
  void start(rep::HostConfig config);
  // Starts to connect a player, whose hello asks for this space.
  Player& connect(const Wire& wire = {}, const rep::LinkConditions& conditions = {}, rep::Space space = {});
  // Returns once the player is ready, with an empty story. It has a viewpoint of kRadius at the origin.
  Player& join(const Wire& wire = {}, const rep::LinkConditions& conditions = {}, rep::Space space = {});

  // Runs one frame of the host, which calls `step` inside its step, and then one frame of each client.
  void tick(const std::function<void()>& step = {});
  void run(int ticks = 5 * kSecond, const std::function<void()>& step = {});
  // Fails the test if ten seconds are not enough.
  void run_until(const std::function<bool()>& done);

  template <class T>
  rep::Id<T> spawn(rep::Space space, T value = {}, rep::SpawnOptions options = {}) {
    value.where = space.id;
    options.space = space;
    return world.spawn(value, options);
  }
  // Sets an object's `where`.
  void label(rep::AnyId id, rep::Space space);
  // Has a player travel, and labels the objects that this has moved.
  void travel(const Player& player, rep::Space space);

  void on(rep::From<Hello> hello);
  void on(rep::From<Order> order);
  void on(rep::Joined notice);
  void on(rep::Loaded notice) { ++times_loaded[notice.connection]; }

  std::vector<std::string> warnings;
  std::set<rep::AnyId> exempt;  // See Player's constructor.
  std::unique_ptr<rep::Host> host;
  rep::World world{nullptr};
  std::deque<Player> players;
  std::map<rep::Connection, int> times_loaded;
  std::function<void(rep::Connection)> on_joined;
  std::uint64_t link_seed = 0;  // Each new player's link takes the next.

 private:
  rep::VirtualClock clock_;
};

}  // namespace spaces

// The fixture of the scenario tests: a host and its clients on virtual time, used through the public API. A test drives
// them with `tick` and `run`. Every scenario ends by stopping the world, healing the links, and checking that each
// client holds exactly what it may see.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <replicate/host.h>
#include <replicate/value.h>

#include "sim/scenario/peer.h"
#include "sim/scenario/rules.h"

namespace scenario {

using namespace std::chrono_literals;
using namespace net;
using rep::Direction;
using rep::Id;
using rep::Traffic;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Action = std::function<void()>;
using Verdict = rep::Verdict<Refusal>;

// The wire level of the clients whose tests name none: the variable WIRE_LEVEL, or else the highest.
std::uint32_t wire_level();

constexpr int kSecond = 30;
constexpr rep::Time kTick = rep::Time(1s) / kSecond;
// Each client starts with a viewpoint of this radius at the origin.
constexpr float kRadius = 100;
constexpr Vec3 kFarAway{1000, 0, 0};
constexpr rep::LinkConditions kBadLink{.latency = 50ms, .jitter = 60ms, .loss = 0.2, .duplicates = 0.2};

// The host's handlers. They accept everything unless a test says otherwise.
struct Game {
  Verdict on(rep::From<Hello> hello) const { return on_hello ? on_hello(hello) : rep::accept; }
  Verdict on(rep::From<Poke> poke);
  Verdict on(rep::From<Order> order);
  void on(rep::Joined notice) const { on_joined(notice.connection); }
  void on(rep::Loaded notice) { loaded.push_back(notice.connection); }
  void on(const rep::Left& notice);
  void on(const rep::Away& notice) { absences[notice.connection] += "away "; }
  void on(rep::Returned notice) { absences[notice.connection] += "returned "; }

  std::function<Verdict(rep::From<Hello>)> on_hello;
  std::function<Verdict(rep::From<Poke>)> on_poke;
  std::function<Verdict(rep::From<Order>)> on_order;
  std::function<void(rep::Connection)> on_joined;
  std::function<void(rep::Connection)> on_left;
  std::vector<int> pokes;
  std::vector<int> orders;
  std::vector<rep::Connection> loaded;
  std::map<rep::Connection, rep::Error> left;
  std::map<rep::Connection, std::string> absences;
};

class Scenario : public testing::TestWithParam<rep::Encoding> {
 protected:
  Scenario() { start({}); }
  void TearDown() override;

  // Replaces the host with an empty one.
  void start(rep::HostConfig config);
  // Adds a client with the test's encoding, which is yet to connect.
  Peer& add(const rep::LinkConditions& conditions = {}, rep::ClientConfig config = {},
            const rep::Schema& its_schema = schema());
  void connect(Peer& peer, const Hello& hello = {});
  // These add and connect a client, and return once it is ready.
  Peer& join(const rep::LinkConditions& conditions = {});
  // This client does not interpolate, so each notice comes in the tick of its update.
  Peer& join_unsmoothed();
  Peer& join_as(rep::Encoding encoding, const rep::LinkConditions& conditions = {});
  Peer& join_at(std::uint32_t level, const rep::LinkConditions& conditions = {});

  // Runs one frame of the host, which calls `step` inside its step, and then one frame of each client.
  void tick(const Action& step = {});
  void run(int ticks, const Action& step = {});
  // Returns the ticks that it took, and fails the test if `most` are too few.
  int run_until(const std::function<bool()>& done, int most = 10 * kSecond, const Action& step = {});
  // Heals the links, lets the world rest, and checks what each client holds. Every scenario ends with this.
  void settle();
  // Waits for the client to learn that its connection has ended, and checks the cause.
  void expect_ended(Peer& peer, rep::Code code, const std::string& reason);

  // These make a change both on the host and in the Rules that the final check uses. With no peer, it is for all
  // clients.
  void set_shown(rep::AnyId id, bool shown, const Peer* peer = nullptr);
  void show(rep::AnyId id, const Peer* peer = nullptr) { set_shown(id, true, peer); }
  void hide(rep::AnyId id, const Peer* peer = nullptr) { set_shown(id, false, peer); }
  void reset_visibility(rep::AnyId id, const Peer* peer = nullptr);
  void look(rep::Connection who, Vec3 from, float radius = kRadius, std::uint32_t index = 0);
  Id<Player> spawn_avatar(const Peer& owner, Vec3 at = {}, float view_radius = kRadius);

  // Spawns objects along a line, well within kRadius of the origin.
  std::vector<Id<Thing>> spawn_things(int count);
  std::uint64_t bytes_to(const Peer& peer) const {
    return world.stats(peer.id()).value_or(rep::ConnectionStats{}).bytes_out;
  }
  int now() const { return static_cast<int>(host->stats().ticks); }
  // Ticks of the test's clock, which include those that the host has missed.
  int frames() const { return static_cast<int>(clock_.now() / kTick); }

  std::vector<std::string> warnings;
  Game game;
  std::unique_ptr<rep::Host> host;
  rep::World world{nullptr};
  std::deque<Peer> peers;
  // Calls of operator new during the host's frames.
  std::size_t host_allocations = 0;
  // The wire level of the clients that are added without one. A test of what level 1 lacks sets it to 2.
  std::uint32_t usual_level = wire_level();
  // While this is set, ticks leave the host's frame out.
  bool host_stalled = false;

 private:
  std::string difference() const;

  rep::VirtualClock clock_;
  Rules rules_;
};

// Gives bytes that are the same in every run, and have no pattern that an encoding could make use of.
Bytes noise(std::size_t size, std::uint32_t seed = 1);
// 0, 1, ... count - 1.
std::vector<int> first_numbers(int count);
std::vector<int> numbers_of(const std::vector<Heard>& news);
std::string name_of(const testing::TestParamInfo<rep::Encoding>& info);

}  // namespace scenario

#define WITH_EACH_ENCODING(Suite) \
  INSTANTIATE_TEST_SUITE_P(Scenario, Suite, testing::Values(rep::Encoding::Packed, rep::Encoding::Tables), name_of)

// What a driver, a rider and a bystander each see of the rider, as it gets into the driver's car or onto the platform.
#include <algorithm>
#include <cstdio>
#include <optional>
#include <utility>

#include <gtest/gtest.h>

#include "match.h"
#include "pose.h"

namespace arena::test {
namespace {

// A car goes at most 14 m/s, which is 12 cm a frame. A jump from the door to a seat would be a metre or more.
constexpr float kLongestMove = 0.2F;

class Riding : public testing::Test {
 protected:
  Riding() {
    driver.controls = bystander.controls = [] { return Controls(); };
    rider.controls = [this] {
      Controls controls{.drive = {}, .walk = {.door = std::exchange(door, false)}};
      if (!goal) return controls;
      const net::Place at = rider.client().shown(walker)->at;
      const net::Place to = goal();
      controls.walk.east = std::clamp(to.x - at.x, -1.0F, 1.0F);
      controls.walk.north = std::clamp(to.y - at.y, -1.0F, 1.0F);
      return controls;
    };
    match.run(1500ms);
    walker = rider.own<net::Walker>();
    match.after_frame = [this] { watch(); };
    use_door();
  }

  void use_door() {
    door = true;
    match.run(800ms);
  }

  template <class T>
  void walk_to(rep::Id<T> id, net::Place local) {
    goal = [=, this] { return pose_of(*rider.client().shown(id)).to_world(local); };
    for (int i = 0; i < 100 && distance(goal(), rider.client().shown(walker)->at) > 0.5F; ++i) match.run(100ms);
    goal = {};
  }

  // Runs the match, and returns the furthest that any screen has the rider from its place on the host's carrier.
  template <class T>
  float furthest_from_seat(rep::Id<T> carrier, rep::Time length) {
    const net::Walker seated = *world.find(walker);
    EXPECT_EQ(seated.carrier, rep::AnyId(carrier));
    float furthest = 0;
    float travelled = 0;
    for (const rep::Time end = match.now + length; match.now < end;) {
      const net::Place before = world.find(carrier)->at;
      match.run(kFrame);
      travelled += distance(before, world.find(carrier)->at);
      for (Guest& guest : match.guests) {
        const net::Place seat = pose_of(*guest.client().shown(carrier)).to_world(seated.at);
        furthest = std::max(furthest, distance(guest.client().shown(walker)->at, seat));
      }
    }
    EXPECT_GT(travelled, 5);
    std::printf("at most %.4f m from the seat in a ride of %.0f m\n", furthest, travelled);
    return furthest;
  }

  void watch() {
    for (std::size_t i = 0; i < last_drawn.size(); ++i) {
      const net::Place at = match.guests[i].client().shown(walker)->at;
      longest_move = std::max(longest_move, distance(at, last_drawn[i].value_or(at)));
      last_drawn[i] = at;
    }
  }

  void expect_no_jump() const {
    std::printf("at most %.3f m from one frame to the next\n", longest_move);
    EXPECT_LT(longest_move, kLongestMove);
  }

  Match match{11, kUsualCrates};
  rep::World world = match.host.world();
  Guest& driver = match.guests[0];
  Guest& rider = match.guests[1];
  Guest& bystander = match.guests[2];
  rep::Id<net::Walker> walker;
  bool door = false;
  std::function<net::Place()> goal;
  std::array<std::optional<net::Place>, 3> last_drawn;  // On each screen.
  float longest_move = 0;
};

TEST_F(Riding, APassengerStaysInItsSeatAndGetsInAndOutWithoutAJump) {
  const rep::Id<net::Car> car = driver.own<net::Car>();
  walk_to(car, {0, -2});
  use_door();
  driver.controls = [this] { return driver.bot.decide(driver.client()); };
  bystander.controls = [this] { return bystander.bot.decide(bystander.client()); };
  EXPECT_LT(furthest_from_seat(car, 5s), 0.02F);
  EXPECT_EQ(world.find(walker)->at, kSeats[1]);

  driver.controls = [] { return Controls{.drive = {.throttle = 1, .steering = 0.5F}, .walk = {}}; };
  match.run(1s);
  use_door();
  EXPECT_FALSE(world.find(walker)->carrier);
  expect_no_jump();
}

TEST_F(Riding, ARiderStaysInItsPlaceOnThePlatformAndStepsOnAndOffWithoutAJump) {
  rep::Id<net::Platform> platform;
  for (auto [id, each] : world.all<net::Platform>()) platform = id;
  walk_to(platform, {1, 0.5F});
  match.run(800ms);
  EXPECT_LT(furthest_from_seat(platform, 5s), 0.02F);

  walk_to(platform, {0, 4});
  match.run(800ms);
  EXPECT_FALSE(world.find(walker)->carrier);
  expect_no_jump();
}

// The third player's car is the one that stands clear of the platform's tour.
TEST_F(Riding, APassengerIsLeftStandingWhenItsDriverLeaves) {
  const rep::Id<net::Car> car = bystander.own<net::Car>();
  walk_to(car, {0, -2});
  use_door();
  const net::Place seat = pose_of(*world.find(car)).to_world(kSeats[1]);
  bystander.client().disconnect();
  float furthest = 0;
  match.after_frame = [&] {
    for (Guest* guest : {&rider, &driver})
      furthest = std::max(furthest, distance(guest->client().shown(walker)->at, seat));
  };
  match.run(1s);
  EXPECT_LT(furthest, 0.02F);
  EXPECT_FALSE(world.alive(car));
  EXPECT_FALSE(world.find(walker)->carrier);
}

}  // namespace
}  // namespace arena::test

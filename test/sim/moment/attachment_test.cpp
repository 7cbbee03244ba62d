// An `attached` object's fields are relative to its parent. It is drawn, seen and rewound at its place in the world.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "match.h"

namespace moment {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

float distance(Vec2 a, Vec2 b) { return std::hypot(a.x - b.x, a.y - b.y); }

// The place in the world of a point on something that has this pose.
template <class T>
Vec2 point_on(const T& parent, Vec2 point) {
  const float cos = std::cos(parent.heading * kPi / 180);
  const float sin = std::sin(parent.heading * kPi / 180);
  return {parent.at.x + cos * point.x - sin * point.y, parent.at.y + sin * point.x + cos * point.y};
}

testing::Matcher<Vec3> is_at(float x, float y, float z) {
  return testing::FieldsAre(testing::FloatNear(x, 0.01F), testing::FloatNear(y, 0.01F), testing::FloatNear(z, 0.01F));
}

class Attachment : public MatchTest {
 protected:
  // Puts the walker in the car or takes it out, at the same place in the world. The car must not be turned.
  void get_in(rep::Id<Walker> walker, rep::Id<Car> car) {
    in_step([&] { *world.edit(walker) = {car, {world.find(walker)->at.x - world.find(car)->at.x, 0}}; });
  }
  void get_out(rep::Id<Walker> walker, rep::Id<Car> car) {
    in_step([&] { *world.edit(walker) = {{}, {world.find(walker)->at.x + world.find(car)->at.x, 0}}; });
  }

  // Each of these players has the car and the walker on another pair of timelines.
  struct Cast {
    rep::Id<Car> car;
    rep::Id<Walker> walker;
    std::vector<Player*> players;
  };
  Cast join_four(const Car& car, Vec2 seat) {
    Player& driver = join();
    Player& passenger = join();
    Cast cast{.car = give(driver, car), .walker = {}, .players = {&driver, &passenger, &join(), &join()}};
    cast.walker = give(passenger, Walker{cast.car, seat});
    EXPECT_TRUE(cast.players[3]->client.set_predicted(cast.car, true));
    EXPECT_TRUE(cast.players[3]->client.set_predicted(cast.walker, true));
    run(1s);
    return cast;
  }

  // Follows the walker on each screen. The car moves 0.05 m a frame.
  void expect_no_jumps(const Cast& cast, const std::function<void()>& play) {
    std::vector<Track> tracks(cast.players.size());
    for (std::size_t i = 0; i < tracks.size(); ++i) follow(*cast.players[i], cast.walker, tracks[i]);
    run(100ms);
    play();
    for (std::size_t i = 0; i < tracks.size(); ++i) {
      EXPECT_LT(std::max(tracks[i].most_forward, tracks[i].most_back), 0.15) << "on screen " << i;
      cast.players[i]->draw = {};
    }
  }
};

INSTANTIATE_TEST_SUITE_P(Moment, Attachment, testing::Values(kClean, kLossy, kTables, kLowSendRate),
                         testing::PrintToStringParamName());

TEST_P(Attachment, ARotationPassesThroughALinkThatHasNone) {
  const auto ship = world.spawn(Crate{.at = {100, 0}, .heading = 90});
  const auto seat = world.spawn(Walker{ship, {2, 0}});
  const auto item = world.spawn(Crate{.on = seat, .at = {1, 0}});
  Player& player = join();
  EXPECT_LT(distance(player.client.shown(item)->at, {100, 3}), 0.01);
  in_step([&] { world.destroy(seat); });
  EXPECT_LT(distance(world.find(item)->at, {100, 3}), 0.01);
}

TEST_P(Attachment, APassengerIsDrawnInItsSeatOnEveryPairOfTimelines) {
  constexpr Vec2 kSeat{1, 0.5F};
  const Cast cast = join_four({.speed = 12, .spin = 90}, kSeat);
  float phase = 0;
  cast.players[0]->pad = [&] { return Drive{.stick = std::sin(phase += 0.2F)}; };
  std::vector<float> widest(4);
  for (std::size_t i = 0; i < 4; ++i) {
    cast.players[i]->draw = [&, i] {
      const rep::Client& client = cast.players[i]->client;
      widest[i] =
          std::max(widest[i], distance(client.shown(cast.walker)->at, point_on(*client.shown(cast.car), kSeat)));
    };
  }
  run(4s);
  EXPECT_THAT(widest, testing::Each(testing::Lt(0.02)));
  EXPECT_EQ(cast.players[1]->client.latest(cast.walker)->at.x, 1);
  EXPECT_EQ(cast.players[1]->client.predicted(cast.walker)->at.x, 1);
}

TEST_P(Attachment, APlayerWalksOnAMovingPlatformWithoutCorrections) {
  Player& player = join();
  const auto platform = world.spawn(Seldom{});
  script = [&](rep::Step step) { world.edit(platform)->at.y = 9 * std::sin(static_cast<float>(step.tick) / 20); };
  const auto walker = give(player, Walker{.on = platform});
  player.pad = [] { return Drive{.stick = 0.5F}; };
  player.draw = [&] { EXPECT_NEAR(player.client.shown(walker)->at.y, player.client.shown(platform)->at.y, 0.02); };
  run(3s);
  EXPECT_NEAR(player.client.shown(walker)->at.x, 9, 0.2);
  EXPECT_EQ(player.client.stats().corrections, 0U);
}

TEST_P(Attachment, AChainIsComposedThroughEachLink) {
  Player& player = join();
  const auto car = give(player, Car{.speed = 12, .spin = 90});
  const auto trailer = world.spawn(Crate{car, {-3, 0}, 90});
  const auto load = world.spawn(Crate{trailer, {2, 0}, 45});
  run(1s);
  player.draw = [&] {
    const Car& shown = *player.client.shown(car);
    for (auto [id, crate] : player.client.shown<Crate>()) {
      EXPECT_LT(distance(crate.at, point_on(shown, id == load ? Vec2{-3, 2} : Vec2{-3, 0})), 0.02);
      EXPECT_NEAR(std::remainder(crate.heading - shown.heading, 360), id == load ? 135 : 90, 0.1);
    }
  };
  run(4s);
  EXPECT_NE(player.client.shown(load), nullptr);
}

TEST_P(Attachment, GettingOutAndInDoesNotJumpOnAnyScreen) {
  const Cast cast = join_four({.speed = 6}, {1, 0});
  expect_no_jumps(cast, [&] {
    for (int i = 0; i < 3; ++i) {
      get_out(cast.walker, cast.car);
      run(1s);
      for (Player* player : cast.players)
        EXPECT_NEAR(player->client.shown(cast.walker)->at.x, world.find(cast.walker)->at.x, 0.02);
      get_in(cast.walker, cast.car);
      run(1s);
    }
  });
  for (Player* player : cast.players) {
    const float seat = player->client.shown(cast.car)->at.x + world.find(cast.walker)->at.x;
    EXPECT_NEAR(player->client.shown(cast.walker)->at.x, seat, 0.02);
  }
}

TEST_P(Attachment, APlayerWhoPredictsGettingInAndOutIsNotCorrected) {
  Player& player = join();
  const auto car = world.spawn(Car{.speed = 6});
  const auto hopper = give(player, Hopper{.at = {17, 0}});
  const rep::Tick in = world.tick() + 20;
  const auto hop = [&](rep::Step step, Hopper& value) {
    if (step.tick == in) value = {car, {1, 0}};
    if (step.tick == in + 30) value = {{}, {23, 0}};
  };
  script = [&](rep::Step step) { hop(step, *world.edit(hopper)); };
  player.after_step = [&](rep::Step step) {
    for (auto [id, predicted] : player.client.predicted<Hopper>()) hop(step, predicted);
  };
  Track track;
  follow(player, hopper, track);
  run(1300ms);
  EXPECT_NEAR(player.client.shown(hopper)->at.x, player.client.shown(car)->at.x + 1, 0.02);
  run(1s);
  EXPECT_NEAR(track.last, 23, 0.02);
  EXPECT_LT(std::max(track.most_forward, track.most_back), 0.15);
  EXPECT_EQ(player.client.stats().corrections, 0U);
}

TEST_P(Attachment, APredictedTeleportOntoAParentIsNotEasedThoughTheGameLookedEarlierInTheFrame) {
  Player& player = join();
  const auto ball = world.spawn(Ball{.at = {100, 0}});
  const auto hopper = give(player, Hopper{});
  const rep::Tick tick = world.tick() + 20;
  script = [&](rep::Step step) {
    if (step.tick != tick) return;
    world.edit(hopper)->on = ball;
    world.teleport(hopper);
  };
  const auto expect_at_either_end = [&] { EXPECT_THAT(player.client.shown(hopper)->at.x, testing::AnyOf(0, 100)); };
  player.draw = expect_at_either_end;
  player.before_step = [&](rep::Step step) {
    expect_at_either_end();
    if (step.tick != tick) return;
    for (auto [id, predicted] : player.client.predicted<Hopper>()) predicted.on = ball;
    player.client.teleport(hopper);
  };
  run(2s);
  EXPECT_EQ(player.client.shown(hopper)->at.x, 100);
}

TEST_P(Attachment, APredictedSpawnAndItsSuccessorStayOnTheirParent) {
  Player& player = join();
  const auto car = give(player, Car{.speed = 12, .spin = 90});
  on_throw = [&](const rep::From<Throw>& thrown) { world.spawn(thrown, Crate{car, {2, 0}}); };
  player.client.predict_spawn(player.client.send(Throw{}), Crate{car, {2, 0}});
  player.draw = [&] {
    std::vector<float> gaps;
    for (auto [id, crate] : player.client.shown<Crate>())
      gaps.push_back(distance(crate.at, point_on(*player.client.shown(car), {2, 0})));
    EXPECT_THAT(gaps, testing::ElementsAre(testing::Lt(0.02)));
  };
  run(2s);
  EXPECT_EQ(player.count(Notice::Kind::Vanished), 1);
}

TEST_P(Attachment, APassengerOfADestroyedCarKeepsItsPlace) {
  const Cast cast = join_four({.speed = 6, .heading = 90}, {1, 0});
  Vec2 seat;
  expect_no_jumps(cast, [&] {
    in_step([&] {
      seat = point_on(*world.find(cast.car), {1, 0});
      world.destroy(cast.car);
    });
    run(2s);
  });
  EXPECT_FALSE(world.find(cast.walker)->on);
  EXPECT_LT(distance(world.find(cast.walker)->at, seat), 0.01);
  for (Player* player : cast.players) EXPECT_LT(distance(player->client.shown(cast.walker)->at, seat), 0.02);
}

TEST_P(Attachment, ATeleportOfTheParentOrOfTheChildIsNeverDrawnOnTheWay) {
  const Cast cast = join_four({}, {1, 0});
  std::vector<int> frames_on_the_way(4);
  for (std::size_t i = 0; i < 4; ++i) {
    cast.players[i]->draw = [&, i] {
      const float x = cast.players[i]->client.shown(cast.walker)->at.x;
      frames_on_the_way[i] += std::abs(std::remainder(x - 1, 100)) > 0.02;
    };
  }
  const auto teleport = [&](auto id, const auto& value) {
    in_step([&] {
      *world.edit(id) = value;
      world.teleport(id);
    });
    run(1s);
  };
  teleport(cast.car, Car{.at = {100, 0}});
  teleport(cast.walker, Walker{{}, {301, 0}});
  teleport(cast.walker, Walker{cast.car, {1, 0}});
  EXPECT_THAT(frames_on_the_way, testing::Each(0));
  for (Player* player : cast.players) EXPECT_NEAR(player->client.shown(cast.walker)->at.x, 101, 0.02);
}

TEST_P(Attachment, ARewindGivesThePoseThatWasDrawn) {
  const auto car = world.spawn(Car{.speed = 12, .spin = 90});
  const auto trailer = world.spawn(Crate{car, {-3, 0}, 90});
  const auto load = world.spawn(Crate{trailer, {2, 0}, 45});
  script = [&](rep::Step) { world.edit(load)->at.y += 0.02F; };
  Player& player = join();
  int hits = 0;
  on_fire = [&](const rep::From<Fire>& fire) {
    // A rewind of the parent must not change what its child is composed with.
    EXPECT_NEAR(distance(world.rewind(fire, trailer)->at, world.rewind(fire, car)->at), 3, 0.01);
    hits += distance(world.rewind(fire, load)->at, fire->at) < 0.02F;
  };
  for (int i = 0; i < 40; ++i) {
    player.client.send(Fire{player.client.shown(load)->at});
    run(105ms);
  }
  EXPECT_GE(hits, GetParam().link.loss > 0 ? 30 : 38);
}

TEST(AttachedRewind, UsesThePresentOfAParentThatTheSenderPredicts) {
  Match match;
  Player& player = match.join();
  const auto car = match.give(player, Car{.speed = 12});
  const auto crate = match.world.spawn(Crate{car, {2, 0}});
  const auto walker = match.give(player, Walker{crate, {1, 0}});
  std::vector<float> ahead;
  match.on_fire = [&](const rep::From<Fire>& fire) {
    const float car_x = match.world.find(car)->at.x;
    ahead = {match.world.rewind(fire, crate)->at.x - car_x, match.world.rewind(fire, walker)->at.x - car_x};
  };
  player.client.send(Fire{});
  match.run(1s);
  EXPECT_THAT(ahead, testing::ElementsAre(testing::FloatNear(2, 0.01F), testing::FloatNear(3, 0.01F)));
  EXPECT_EQ(match.world.find(walker)->at.x, 1);
}

// A destroyed parent has no history any more. The crate stands where the car left it, and the walker still on the
// crate.
TEST(AttachedRewind, GivesThePlaceWhereADestroyedParentLeftItsLoad) {
  Match match;
  const auto car = match.world.spawn(Car{.at = {100, 0}, .speed = 12});
  const auto crate = match.world.spawn(Crate{car, {2, 0}});
  const auto walker = match.world.spawn(Walker{crate, {1, 0}});
  Player& player = match.join();
  float wreck = 0;
  std::vector<float> ahead;
  match.on_fire = [&](const rep::From<Fire>& fire) {
    ahead = {match.world.rewind(fire, crate)->at.x - wreck, match.world.rewind(fire, walker)->at.x - wreck};
  };
  match.in_step([&] {
    wreck = match.world.find(car)->at.x;
    match.world.destroy(car);
  });
  player.client.send(Fire{});
  match.in_step([&] { match.world.edit(crate)->at.x += 50; });
  match.run(1s);
  EXPECT_THAT(ahead, testing::ElementsAre(testing::FloatNear(2, 0.01F), testing::FloatNear(3, 0.01F)));
}

TEST(AttachedViewpoint, SeesWhatIsNearItsPlaceInTheWorld) {
  Match match;
  Player& player = match.join();
  match.world.clear_viewpoint(player.client.connection());
  const auto car = match.world.spawn(Car{.at = {500, 0}, .heading = 90});
  const auto crane = match.world.spawn(Crate{car, {100, 0}});
  match.world.spawn(Walker{crane, {0, 0}}, {.owner = player.client.connection(), .view_radius = 20});
  const std::array balls{match.world.spawn(Ball{.at = {0, 0}}), match.world.spawn(Ball{.at = {500, 100}}),
                         match.world.spawn(Ball{.at = {800, 100}})};
  const auto held = [&] {
    match.run(1s);
    return std::array{player.client.holds(balls[0]), player.client.holds(balls[1]), player.client.holds(balls[2])};
  };
  EXPECT_THAT(held(), testing::ElementsAre(false, true, false));
  // Only the walker's grandparent is edited.
  match.world.edit(car)->at.x = 800;
  EXPECT_THAT(held(), testing::ElementsAre(false, false, true));
  match.world.destroy(crane);
  match.world.edit(car)->at.x = 500;
  EXPECT_THAT(held(), testing::ElementsAre(false, true, false));
}

TEST(AttachedRelevance, FollowsTheParentAndThenThePlaceInTheWorld) {
  Match match;
  Player& player = match.join();
  const auto ball = match.world.spawn(Ball{.at = {2000, 0}});
  const auto crate = match.world.spawn(Crate{ball, {1, 0}});
  match.run(1s);
  EXPECT_FALSE(player.client.holds(crate));
  match.world.destroy(ball);
  match.run(1s);
  EXPECT_FALSE(player.client.holds(crate));
  match.world.set_viewpoint(player.client.connection(), {.at = {2000, 0, 0}, .radius = 10});
  match.run(1s);
  ASSERT_TRUE(player.client.holds(crate));
  EXPECT_EQ(player.client.shown(crate)->at.x, 2001);
}

TEST(AttachedRelevance, AnObjectThatReturnsWithAnotherParentIsNotEasedFromItsOldPlace) {
  Match match;
  const auto ball = match.world.spawn(Ball{.at = {100, 0}});
  const auto crate = match.world.spawn(Crate{});
  Player& player = match.join();
  player.draw = [&] {
    if (const Crate* shown = player.client.shown(crate)) {
      EXPECT_EQ(shown->at.x, shown->on ? 100 : 0);
    }
  };
  match.in_step([&] { match.world.hide(crate); });
  match.run(200ms);
  match.world.edit(crate)->on = ball;
  match.world.reset_visibility(crate);
  match.run(1s);
  EXPECT_EQ(player.count(Notice::Kind::Appeared, crate), 2);
}

TEST(AttachedChain, KeepsItsPlaceWhenTwoLinksAreDestroyedInOneStep) {
  Match match;
  const auto first = match.world.spawn(Crate{{}, {10, 0}, 90});
  const auto second = match.world.spawn(Crate{first, {1, 0}, 90});
  const auto third = match.world.spawn(Crate{second, {2, 0}, 0});
  const auto fourth = match.world.spawn(Crate{third, {3, 0}, 0});
  Player& player = match.join();
  player.draw = [&] { EXPECT_LT(distance(player.client.shown(fourth)->at, {5, 1}), 0.02); };
  match.in_step([&] {
    match.world.destroy(first);
    match.world.destroy(second);
  });
  match.run(1s);
  EXPECT_LT(distance(match.world.find(third)->at, {8, 1}), 0.01);
  EXPECT_EQ(match.world.find(fourth)->on, rep::AnyId(third));
}

TEST(AttachedLoop, HarmsNothingAndEndsWhenItIsBroken) {
  Match match;
  const auto first = match.world.spawn(Crate{{}, {1, 0}});
  const auto second = match.world.spawn(Crate{first, {2, 0}});
  const auto own_parent = match.world.spawn(Crate{{}, {5, 0}});
  Player& player = match.join();
  player.draw = [&] {
    for (auto [id, crate] : player.client.shown<Crate>()) EXPECT_TRUE(std::isfinite(crate.at.x));
  };
  match.world.edit(first)->on = second;
  match.world.edit(own_parent)->on = own_parent;
  int rewinds = 0;
  match.on_fire = [&](const rep::From<Fire>& fire) { rewinds += match.world.rewind(fire, first) != nullptr; };
  match.run(1s);
  player.client.send(Fire{});
  match.run(1s);
  EXPECT_EQ(rewinds, 1);
  match.world.edit(first)->on = match.world.edit(own_parent)->on = {};
  match.run(1s);
  EXPECT_EQ(player.client.shown(second)->at.x, 3);
  EXPECT_EQ(player.client.shown(own_parent)->at.x, 5);
}

TEST(AttachedRotation, AnAngleTurnsAboutZOrAboutYIfTheAxesAreXZ) {
  for (const rep::Axes axes : {rep::Axes::XYZ, rep::Axes::XZ}) {
    Match match({.host = {.axes = axes}});
    const auto base = match.world.spawn(Turret{{}, {10, 20, 30}, kPi / 2});
    const auto gun = match.world.spawn(Turret{base, {1, 2, 3}, kPi / 4});
    const auto car = match.world.spawn(Car{.heading = 90});
    const auto crate = match.world.spawn(Crate{car, {1, 0}});
    const rep::Client& client = match.join().client;
    EXPECT_THAT(client.shown(gun)->at, axes == rep::Axes::XZ ? is_at(13, 22, 29) : is_at(8, 21, 33));
    EXPECT_NEAR(client.shown(gun)->yaw, 3 * kPi / 4, 0.001);
    // A position of two components always turns from the first towards the second.
    EXPECT_LT(distance(client.shown(crate)->at, {0, 1}), 0.01);
  }
}

TEST(AttachedRotation, AQuaternionIsPreferredToAnAngle) {
  Match match;
  const float root = std::sqrt(0.5F);
  // The first is turned by a right angle about x, and the second about z.
  const auto first = match.world.spawn(Drone{{}, {10, 20, 30}, 45, {root, 0, 0, root}});
  const auto second = match.world.spawn(Drone{first, {1, 2, 3}, 30, {0, 0, root, root}});
  const auto gun = match.world.spawn(Turret{second, {1, 0, 0}});
  const rep::Client& client = match.join().client;
  const Drone& shown = *client.shown(second);
  EXPECT_THAT(shown.at, is_at(11, 17, 32));
  EXPECT_NEAR(std::abs(shown.turn.x - shown.turn.y + shown.turn.z + shown.turn.w), 2, 0.001);
  EXPECT_NEAR(shown.rotor, 30, 0.01);
  EXPECT_THAT(client.shown(gun)->at, is_at(11, 17, 33));
}

}  // namespace
}  // namespace moment

// An interpolated object is drawn only in states that the host had, and a rewind gives the state that was drawn.
#include <algorithm>
#include <cmath>

#include "match.h"

namespace moment {
namespace {

class Motion : public MatchTest {
 protected:
  // A runner respawns 500 m away and counts one more life. So its odd lives are far away, and its even ones near.
  template <class T>
  void expect_whole_respawns() {
    const auto id = world.spawn(T{});
    script = [&](rep::Step) { world.edit(id)->at.x += 0.2F; };
    Player& player = join();
    int wrong_frames = 0;
    player.draw = [&] {
      const T& shown = *player.client.shown(id);
      const float from_spawn = shown.at.x - (shown.value % 2 == 1 ? 500.0F : 0.0F);
      wrong_frames += from_spawn < -0.01F || from_spawn > 100;
    };
    for (int life = 1; life <= 10; ++life) {
      in_step([&] {
        *world.edit(id) = {.at = {life % 2 == 1 ? 500.0F : 0.0F, 0}, .value = life};
        world.teleport(id);
      });
      run(1530ms);
    }
    EXPECT_EQ(wrong_frames, 0);
    EXPECT_EQ(player.client.shown(id)->value, 10);
  }

  // The host gives a rider its mount's position in every tick, and sends the mount more often.
  template <class T>
  void expect_rider_on_mount(std::uint32_t group) {
    const auto mount = world.spawn(T{}, {.group = group});
    const auto rider = world.spawn(Rider{.mount = mount}, {.group = group});
    world.set_priority(mount, 4);
    world.set_priority(rider, 0.25F);
    script = [&](rep::Step) { world.edit(rider)->at.x = world.edit(mount)->at.x += 0.2F; };
    Player& player = join();
    run(3s);
    float widest = 0;
    player.draw = [&] {
      widest = std::max(widest, std::abs(player.client.shown(rider)->at.x - player.client.shown(mount)->at.x));
    };
    run(5s);
    EXPECT_LT(widest, 0.02);
    EXPECT_GT(player.client.shown(rider)->at.x, 60);
  }

  // Runs at 0.2 m a tick from wall to wall, 30 times, and rests at each.
  template <class T>
  void expect_stops_at_walls() {
    const auto id = world.spawn(T{});
    script = [&](rep::Step step) {
      float& x = world.edit(id)->at.x;
      x = std::clamp(x + (step.tick / 91 % 2 == 0 ? 0.2F : -0.2F), 0.0F, 10.0F);
    };
    Player& player = join();
    int overshoots = 0;
    bool in_wall = false;
    float furthest = 0;
    player.draw = [&] {
      const float x = player.client.shown(id)->at.x;
      const bool was_in_wall = std::exchange(in_wall, x < -0.21F || x > 10.21F);
      overshoots += in_wall && !was_in_wall;
      furthest = std::max(furthest, x);
    };
    run(91s);
    // Nothing can tell a client of a stop while every packet is lost.
    EXPECT_LE(overshoots, GetParam().link.loss > 0 ? 1 : 0);
    EXPECT_GE(furthest, 10);
  }

  // Each shot says where its target was drawn. The target turns about every second, and moves 0.2 m a tick.
  template <class T>
  void expect_rewinds_to_the_picture() {
    const auto id = world.spawn(T{});
    script = [&](rep::Step step) { world.edit(id)->at.x += step.tick / 31 % 2 == 0 ? 0.2F : -0.2F; };
    Player& player = join();
    int shots = 0;
    int misses = 0;
    on_fire = [&](const rep::From<Fire>& fire) {
      const T* target = world.rewind(fire, id);
      ++shots;
      misses += target == nullptr || std::abs(target->at.x - fire->at.x) > 0.05F;
    };
    for (int i = 0; i < 200; ++i) {
      player.client.send(Fire{player.client.shown(id)->at});
      run(105ms);
    }
    EXPECT_GT(shots, 150);
    // If an update is lost or crowded out, the target runs past its last one and is drawn where the host never had it.
    EXPECT_LE(misses, GetParam().link.loss > 0 || GetParam().crowd > 0 ? shots / 20 : 0);
  }
};

// The limit on rewinds leaves room for the lag of an object that is sent seldom.
constexpr Setting with_long_rewind(Setting setting) {
  setting.host.max_rewind = 1s;
  return setting;
}

INSTANTIATE_TEST_SUITE_P(Moment, Motion,
                         testing::Values(kClean, with_long_rewind(kLossy), with_long_rewind(kTables), kLowSendRate,
                                         with_long_rewind(kTightBudget)),
                         testing::PrintToStringParamName());

TEST_P(Motion, ARespawnChangesThePlaceAndTheOtherFieldsInOneFrame) { expect_whole_respawns<Runner>(); }
TEST_P(Motion, ARespawnIsWholeForAnObjectThatIsSentSeldom) { expect_whole_respawns<Seldom>(); }

TEST_P(Motion, ARiderIsDrawnOnItsMount) { expect_rider_on_mount<Runner>(0); }
TEST_P(Motion, ARiderIsDrawnOnAMountThatIsSentSeldom) { expect_rider_on_mount<Seldom>(0); }
TEST_P(Motion, ARiderIsDrawnOnAMountInItsGroup) { expect_rider_on_mount<Runner>(1); }

TEST_P(Motion, AStopIsNotDrawnThroughTheWall) { expect_stops_at_walls<Runner>(); }
TEST_P(Motion, AStopIsNotDrawnThroughTheWallForAnObjectThatIsSentSeldom) { expect_stops_at_walls<Seldom>(); }

TEST_P(Motion, ARewindGivesWhatWasDrawn) { expect_rewinds_to_the_picture<Runner>(); }
TEST_P(Motion, ARewindGivesWhatWasDrawnOfAnObjectThatIsSentSeldom) { expect_rewinds_to_the_picture<Seldom>(); }

// A bullet flies 0.2 m a frame from the tick of its spawn.
template <class T>
void expect_steady_flight(const Setting& setting) {
  Match match(setting);
  Player& player = match.join();
  match.script = [&](rep::Step) {
    for (auto [id, bullet] : match.world.edit_all<T>()) bullet.at.x += 0.8F;
  };
  for (int i = 0; i < 6; ++i) {
    rep::Id<T> bullet;
    match.in_step([&] { bullet = match.world.spawn(T{}); });
    Track track;
    follow(player, bullet, track);
    match.run(1500ms);
    player.draw = {};
    EXPECT_LE(track.most_still, 2);
    EXPECT_NEAR(track.most_forward, 0.2, 0.1);
    EXPECT_GT(track.last, 20);
  }
}

TEST(NewBullet, FliesSteadilyAtOnceWithAMaxRate) { expect_steady_flight<Seldom>(kClean); }

TEST(NewBullet, FliesSteadilyAtOnceWithAMaxRateInTables) {
  expect_steady_flight<Seldom>({.client = {.encoding = rep::Encoding::Tables}});
}

TEST(NewBullet, FliesSteadilyAtOnceWithALowSendRate) {
  expect_steady_flight<Runner>(kLowSendRate);
  expect_steady_flight<Seldom>(kLowSendRate);
}

}  // namespace
}  // namespace moment

// What the keys and the time bar of `cubes --play` do.
#include <cstdio>
#include <optional>
#include <random>

#include <gmock/gmock.h>

#include "duel.h"
#include "replay_controls.h"

namespace cubes {
namespace {

using namespace std::chrono_literals;

// The recording is of twelve seconds. Halfway through it Ann builds a cube, and then kills Bob.
class CubesReplay : public testing::Test, public Duel {
 protected:
  CubesReplay() {
    rep::Recorder recorder;
    EXPECT_FALSE(recorder.start(world, {.path = path}));
    run(6);
    EXPECT_EQ(ask(ann, net::PlaceCube{.controller = ann.controller, .offset = {0, 0, 3}}), "Accepted");
    kill(bob.player());
    run(5);
    EXPECT_FALSE(recorder.close());

    rep::Playback playback;
    EXPECT_FALSE(playback.open(path));
    controls.emplace(replay.emplace(std::move(playback)));
    frame({});
  }
  ~CubesReplay() override {
    replay.reset();
    std::remove(path.c_str());
  }

  // Each frame takes a tenth of a second, which is three ticks.
  void frame(const Pad& pad) {
    controls->apply(pad);
    replay->receive(now += 100ms, 0.1F);
    controls->move_camera(pad, 0.1F);
  }
  double ticks_played_by(const Pad& pad) {
    const double before = status().position;
    frame(pad);
    return status().position - before;
  }
  rep::PlaybackStatus status() const { return replay->playback().status(); }

  const std::string path = testing::TempDir() + "cubes_" +
                           testing::UnitTest::GetInstance()->current_test_info()->name() +
                           std::to_string(std::random_device()());
  Guest& bob = play("Bob");
  const Level first_level = game.level();
  std::optional<Replay> replay;
  std::optional<ReplayControls> controls;
  rep::Time now{};
};

TEST_F(CubesReplay, KeysPauseChangeTheSpeedAndJump) {
  EXPECT_NEAR(ticks_played_by({}), 3, 0.01);
  EXPECT_NEAR(ticks_played_by({.speed = 1}), 6, 0.01);
  EXPECT_EQ(ticks_played_by({.pause = true}), 0);
  EXPECT_NEAR(ticks_played_by({.jump_in_time = 1}), 150, 1);
  EXPECT_NEAR(ticks_played_by({.pause = true}), 6, 0.01);
  frame({.pause = true, .restart = true});
  EXPECT_EQ(status().position, status().first_tick);
  EXPECT_EQ(ticks_played_by({.jump_in_time = -1}), 0);
}

TEST_F(CubesReplay, DraggingTheTimeBarBackUndoesWhatWasBuilt) {
  frame({.time_bar = 1});
  EXPECT_EQ(replay->client().tick(), status().last_tick);
  EXPECT_TRUE(replay->client().shown(bob.player())->dead);
  EXPECT_TRUE(replay->level() == game.level());
  ASSERT_FALSE(game.level() == first_level);

  frame({.time_bar = 0.25F});
  EXPECT_NEAR(status().position, std::lerp(status().first_tick, status().last_tick, 0.25), 1);
  EXPECT_FALSE(replay->client().shown(bob.player())->dead);
  EXPECT_TRUE(replay->level() == first_level);
  EXPECT_EQ(ticks_played_by({.time_bar = 0.25F}), 0);
  EXPECT_NEAR(ticks_played_by({}), 3, 0.01);
}

TEST_F(CubesReplay, TheViewGoesThroughEachPlayerAndBackToTheFreeCamera) {
  EXPECT_FALSE(controls->player());
  frame({.next_player = true});
  EXPECT_EQ(controls->player(), ann.player());
  EXPECT_EQ(controls->camera().at[0], spot.x);
  EXPECT_FALSE(replay->client().holds(bob.controller));
  frame({.next_player = true});
  EXPECT_EQ(controls->player(), bob.player());

  frame({.next_player = true});
  EXPECT_FALSE(controls->player());
  EXPECT_EQ(replay->client().stats().objects, world.count());
  const Vec3 before = controls->camera().at;
  frame({.walk = {.forward = 1}});
  EXPECT_GT(distance(controls->camera().at, before), 1);
}

}  // namespace
}  // namespace cubes

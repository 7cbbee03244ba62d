// The kill-cam, from the host's clip to the window's own session and pilot.
#include <gmock/gmock.h>

#include "combat.h"
#include "duel.h"
#include "pilot.h"

namespace cubes {
namespace {

using namespace std::chrono_literals;
using testing::IsEmpty;
using testing::SizeIs;

class CubesKillCam : public testing::Test, public Duel {
 protected:
  std::string ask_for_clip(Guest& guest) {
    return ask(guest, net::AskKillCam{.controller = guest.controller, .victim = guest.player().bits});
  }

  Guest& bob = play("Bob");
};

TEST_F(CubesKillCam, OnlyTheDeadMayAskAndOnlyOnce) {
  EXPECT_EQ(ask_for_clip(bob), "StillAlive");
  kill(bob.player());
  EXPECT_EQ(ask(ann, net::AskKillCam{.controller = bob.controller, .victim = bob.player().bits}), "NotYours");
  EXPECT_EQ(ask(bob, net::AskKillCam{.controller = bob.controller}), "Gone");
  EXPECT_EQ(ask_for_clip(bob), "Accepted");
  EXPECT_EQ(ask_for_clip(bob), "Gone");
  run(1.5F);
  EXPECT_EQ(ask_for_clip(bob), "Gone");
  EXPECT_THAT(bob.kill_cams, SizeIs(1));
  EXPECT_THAT(ann.kill_cams, IsEmpty());
}

TEST_F(CubesKillCam, NothingIsSentUnlessTheVictimAsksInTime) {
  kill(bob.player());
  run(2.5F);
  EXPECT_EQ(ask_for_clip(bob), "Gone");
  run(1);
  EXPECT_THAT(bob.kill_cams, IsEmpty());
}

TEST_F(CubesKillCam, TheClipShowsTheDeathAndNothingOfTheKillersOwn) {
  kill(bob.player(), 3);
  ask_for_clip(bob);
  run_until([&] { return !bob.kill_cams.empty(); });
  const auto& [killer, clip] = bob.kill_cams.front();
  EXPECT_EQ(killer, ann.player());

  rep::Playback playback;
  ASSERT_FALSE(playback.open(clip));
  const rep::PlaybackStatus status = playback.status();
  EXPECT_EQ(status.last_tick - status.first_tick, 90U);
  Replay replay(std::move(playback));
  replay.receive(0s, 0);
  EXPECT_FALSE(replay.client().shown(bob.player())->dead);
  std::size_t explosions = 0;
  for (rep::Time now = 0s; now < 4s; now += 20ms) {
    replay.receive(now, 0.02F);
    explosions = std::max(explosions, replay.explosions().size());
  }
  EXPECT_EQ(explosions, 1U);
  EXPECT_TRUE(replay.client().shown(bob.player())->dead);
  EXPECT_EQ(replay.client().shown(ann.player())->name.str(), "Ann");
  EXPECT_FALSE(replay.client().shown(ann.player())->controller);
  EXPECT_FALSE(replay.client().holds(ann.controller));
  EXPECT_GT(replay.client().stats().objects, 2U);
  EXPECT_LE(replay.client().stats().objects, 2 + KillCamSender::kBystanders);
}

// Bob plays as the window does, over a bad link.
class CubesKillCamInTheWindow : public testing::Test, public Duel {
 protected:
  CubesKillCamInTheWindow() {
    each_tick = [this](rep::Time now) {
      bob.receive(now, kElapsed);
      pilot.drive(bob, std::exchange(pad, {}), kElapsed);
    };
    run_until([&] { return bob.player() != nullptr; });
    victim = bob.player_id();
    kill(victim, 3);
    died_at = world.tick();
    run_until([&] { return bob.kill_cam().killer() != nullptr; });
  }

  float seconds_dead() const { return static_cast<float>(world.tick() - died_at) * kElapsed; }

  static constexpr float kElapsed = 1.0F / Game::config.tick_rate;
  Session bob{host.local(), "Bob", "", {.lag = 100ms, .loss = 0.1}};
  Pilot pilot;
  Pad pad;
  rep::Id<net::Player> victim;
  rep::Tick died_at = 0;
};

TEST_F(CubesKillCamInTheWindow, ThePastIsShownWhileTheLiveWorldGoesOnAndThenThePlayerRespawns) {
  EXPECT_LT(seconds_dead(), kRespawnDelay);
  EXPECT_EQ(bob.kill_cam().killer()->name.str(), "Ann");
  EXPECT_FALSE(bob.kill_cam().replay()->client().shown(victim)->dead);
  EXPECT_TRUE(bob.player()->dead);

  world.edit(ann.player())->health = 7;
  run(2);
  EXPECT_EQ(bob.client().shown(ann.player())->health, 7);
  EXPECT_EQ(bob.kill_cam().killer()->health, 100);
  EXPECT_TRUE(world.alive(victim));

  run(2);
  EXPECT_FALSE(bob.kill_cam().busy());
  EXPECT_FALSE(world.alive(victim));
  EXPECT_FALSE(bob.player()->dead);
}

TEST_F(CubesKillCamInTheWindow, APlayerWhoSkipsItRespawnsAtTheUsualTime) {
  pad.pause = true;
  tick();
  EXPECT_EQ(bob.kill_cam().killer(), nullptr);
  run_until([&] { return !world.alive(victim); });
  EXPECT_LT(seconds_dead(), kRespawnDelay + 0.75F);
}

TEST(CubesKillCamAcrossReleases, APlayerOfAHostWithoutKillCamsJoinsDiesAndRespawns) {
  Duel duel({}, net::schema().accepted().front());
  Session bob(duel.host.local(), "Bob", "", {});
  Pilot pilot;
  duel.each_tick = [&](rep::Time now) {
    bob.receive(now, 1.0F / 30);
    pilot.drive(bob, {}, 1.0F / 30);
    EXPECT_FALSE(bob.kill_cam().busy());
  };
  duel.run_until([&] { return bob.player() != nullptr; });
  const rep::Id<net::Player> victim = bob.player_id();
  duel.kill(victim);
  duel.run(3);
  EXPECT_FALSE(duel.world.alive(victim));
  EXPECT_FALSE(bob.ending());
}

}  // namespace
}  // namespace cubes

// The delayed feed, and the window's spectator.
#include <gmock/gmock.h>

#include "duel.h"
#include "session.h"
#include "spectator.h"
#include "spectator_host.h"

namespace cubes {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

// The delay is longer than the kill-cam alone would have the recorder keep.
class CubesSpectating : public testing::Test, public Duel {
 protected:
  CubesSpectating() : Duel({.keep = 6s}) {
    each_tick = [this](rep::Time now) {
      feed.step();
      window.receive(now, 0);
      camera.update(window.client(), std::exchange(pad, {}), 0);
      window.step({});
    };
  }

  SpectatorHost feed{game.recorder(), 6s};
  Guest& bob = play("Bob");
  Guest& fan = connect(feed.host().local());
  Session window{feed.host().local(), "", "", {}};
  Spectator camera;
  Pad pad;
};

TEST_F(CubesSpectating, ASpectatorSeesTheWholeIslandLateAndNothingPrivate) {
  run(5);
  EXPECT_TRUE(window.spectating());
  EXPECT_FALSE(window.has_level());
  EXPECT_EQ(ask(ann, net::PlaceCube{.controller = ann.controller, .offset = {0, 0, 3}}), "Accepted");
  kill(bob.player());
  run(5.5F);
  EXPECT_FALSE(fan.client.latest(bob.player())->dead);
  EXPECT_THAT(fan.deaths, IsEmpty());

  run(1);
  EXPECT_TRUE(fan.client.latest(bob.player())->dead);
  EXPECT_THAT(fan.deaths, ElementsAre(Pair("Ann", "Bob")));
  EXPECT_EQ(fan.explosions.size(), 1U);
  EXPECT_TRUE(window.level() == game.level());
  EXPECT_EQ(fan.count<net::Thing>(), world.count<net::Thing>());
  EXPECT_EQ(fan.count<net::PlayerController>(), 0U);
  EXPECT_FALSE(fan.client.latest(ann.player())->controller);
}

TEST_F(CubesSpectating, ASpectatorCannotPlay) {
  run(7);
  EXPECT_EQ(ask(fan, net::AddController{}), "TooManyControllers");
  EXPECT_EQ(ask(fan, net::Fire{.controller = ann.controller}), "NotYours");
  EXPECT_EQ(world.connections().size(), 2U);
}

TEST_F(CubesSpectating, TheCameraFollowsAPlayerIntoItsNextLife) {
  const rep::Id<net::Player> first_life = bob.player();
  kill(first_life);
  run(2.5F);
  EXPECT_EQ(ask(bob, net::Respawn{.controller = bob.controller}), "Accepted");
  run(3.5F);
  for (int presses = 0; presses < 2 && camera.player() != first_life; ++presses) {
    pad.next_player = true;
    tick();
  }
  ASSERT_EQ(camera.player(), first_life);
  run(4);
  EXPECT_NE(bob.player(), first_life);
  EXPECT_EQ(camera.player(), bob.player());
  EXPECT_EQ(camera.camera().at[0], world.find(bob.player())->at.x);
  pad.free_camera = true;
  run(0.1F);
  EXPECT_FALSE(camera.player());
}

}  // namespace
}  // namespace cubes

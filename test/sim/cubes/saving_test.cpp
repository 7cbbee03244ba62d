// What a game that is loaded from a save keeps.
#include <gmock/gmock.h>

#include "duel.h"

namespace cubes {
namespace {

// The save is of a match in which Ann has built a cube and killed Bob, while a player without a name looked on.
class CubesSaving : public testing::Test {
 protected:
  static std::vector<std::uint8_t> play_and_save(Duel& duel) {
    duel.play();
    EXPECT_EQ(duel.ask(duel.ann, net::PlaceCube{.controller = duel.ann.controller, .offset = {0, 0, 3}}), "Accepted");
    duel.kill(duel.play("Bob").player());
    return duel.world.save().bytes();
  }

  Duel before{{.seed = 1, .modifications = 5}};
  Match after{{.seed = 2, .modifications = 50}, net::schema(), play_and_save(before)};
};

TEST_F(CubesSaving, TheLevelAndTheThingsAreThoseOfTheSaveAndAreNotMadeAgain) {
  EXPECT_TRUE(after.game.level() == before.game.level());
  EXPECT_EQ(after.world.count<net::GameInfo>(), 1U);
  EXPECT_EQ(after.world.count<net::Modifications>(), 1U);
  EXPECT_EQ(after.world.count<net::Thing>(), before.world.count<net::Thing>());
  const Guest& guest = after.spectate();
  after.run(0.5F);
  EXPECT_TRUE(guest.level == before.game.level());
}

TEST_F(CubesSaving, APlayerWhoComesBackHasItsPlaceAndItsScore) {
  Guest& ann = after.play("Ann");
  after.run(0.5F);
  EXPECT_EQ(ann.count<net::PlayerController>(), 1U);
  EXPECT_EQ(ann.player(), before.ann.player());
  EXPECT_EQ(ann.client.latest(ann.controller)->kills, 1);
  EXPECT_EQ(ann.client.latest(ann.player())->at.x, before.spot.x);
  EXPECT_GT(ann.count<net::Thing>(), 0U);

  // Digging out the saved cube reuses its entry in the list.
  EXPECT_EQ(after.ask(ann, net::RemoveCube{.controller = ann.controller, .offset = {0, 0, 3}}), "Accepted");
  for (auto [id, modifications] : after.world.all<net::Modifications>()) EXPECT_EQ(modifications.entries.size(), 6U);

  Guest& bob = after.play("Bob");
  EXPECT_EQ(bob.client.latest(bob.controller)->deaths, 1);
  after.run(2);
  EXPECT_TRUE(ann.client.holds(bob.player()));
  EXPECT_EQ(after.ask(bob, net::Respawn{.controller = bob.controller}), "Accepted");
}

TEST_F(CubesSaving, ThoseWhoHaveNotComeBackAreNeitherSeenNorHurt) {
  EXPECT_EQ(after.world.count<net::Player>(), 2U);
  Guest& cat = after.play("Cat");
  after.world.edit(cat.player())->at = {before.spot.x + 1, before.spot.y, before.spot.z};
  after.run(0.5F);
  EXPECT_EQ(cat.count<net::Player>(), 1U);
  EXPECT_EQ(cat.client.latest(cat.controller)->kills, 0);
  EXPECT_EQ(after.ask(cat, net::Fire{.controller = cat.controller, .pitch = -1.5F}), "Accepted");
  EXPECT_LT(after.world.find(cat.player())->health, 100);
  EXPECT_EQ(after.world.find(before.ann.player())->health, 100);
}

}  // namespace
}  // namespace cubes

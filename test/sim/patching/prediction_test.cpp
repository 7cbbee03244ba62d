// Inputs, prediction and lag compensation for clients of older schemas.
#include "match.h"

namespace patching {
namespace {

class Prediction : public Match {
 protected:
  // A move is no whole number of the wire's steps, so it is the remainders that keep an owner right.
  Prediction() {
    on_step = [this] {
      for (const auto& [id, hero] : world.edit_all<v3::Hero>()) hero.at.x += 0.11F * world.input(id).speed;
    };
  }
};
INSTANTIATE_TEST_SUITE_P(Patching, Prediction, kEveryWire, wire_name);

TEST_P(Prediction, AnOlderOwnerPredictsWithoutCorrections) {
  Player& old = join(v1::schema());
  const auto hero = world.spawn(v3::Hero{}, {.owner = old.client.connection()});
  run();
  float speed = 0;
  old.on_step = [&] {
    for (const auto& [id, own] : old.client.predicted<v1::Hero>()) own.at.x += 0.11F * old.client.input(id).speed;
  };
  const auto play = [&](int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      old.client.set_input(rep::Id<v1::Hero>{hero.bits}, {.speed = speed, .mood = v1::Mood::Angry});
      run(1);
    }
  };
  play(60);
  // At this speed, most steps change only the remainder.
  speed = 0.25F;
  play(60);
  speed = 1.25F;
  play(90);
  EXPECT_EQ(world.input(hero), (v3::Move{.speed = 1.25F, .mood = v3::Mood::Angry}));
  EXPECT_GT(world.find(hero)->at.x, 10);
  EXPECT_GT(old.client.predicted(rep::Id<v1::Hero>{hero.bits})->at.x, world.find(hero)->at.x);
  EXPECT_EQ(old.client.stats().corrections, 0U);
}

class SharedInputs : public Prediction {};
INSTANTIATE_TEST_SUITE_P(Patching, SharedInputs,
                         testing::Combine(testing::Values(rep::Encoding::Packed, rep::Encoding::Tables),
                                          testing::Values(2U)),
                         wire_name);

TEST_P(SharedInputs, PassBetweenClientsOfDifferentVersions) {
  Player& first = join(v1::schema());
  Player& owner = join(v2::schema());
  Player& third = join(v3::schema());
  const auto hero = world.spawn(v3::Hero{}, {.owner = owner.client.connection()});
  run();
  v1::Move in_first;
  v3::Move in_third;
  first.on_step = [&] { in_first = first.client.input(rep::Id<v1::Hero>{hero.bits}); };
  third.on_step = [&] { in_third = third.client.input(hero); };
  ASSERT_TRUE(first.client.set_predicted(hero, true) && third.client.set_predicted(hero, true));
  for (int tick = 0; tick < 60; ++tick) {
    owner.client.set_input(rep::Id<v2::Hero>{hero.bits}, {.speed = 2, .mood = v2::Mood::Sleepy, .sprint = true});
    run(1);
  }
  EXPECT_EQ(in_first, (v1::Move{.speed = 2, .mood = v1::Mood::Calm}));
  EXPECT_EQ(in_third, (v3::Move{.speed = 2, .mood = v3::Mood::Sleepy, .sprint = true}));
}

TEST_P(Prediction, ARewindGivesWhatAnOlderClientSawAndNothingThatItLacks) {
  Player& old = join(v1::schema());
  const auto hero = world.spawn(v3::Hero{});
  const auto pet = world.spawn(v3::Pet{}, {.owner = old.client.connection()});
  on_step = [&] { world.edit(hero)->at.x += 1; };
  run(60);
  float rewound = -1;
  judge = [&](const rep_world_notice& notice) {
    const rep::Pending<v3::Shoot> shot{{notice.connection}, {notice.ticket}};
    if (const v3::Hero* past = world.rewind(shot, hero)) rewound = past->at.x;
    EXPECT_EQ(world.rewind(shot, pet), nullptr);
  };
  const float seen = old.client.shown(rep::Id<v1::Hero>{hero.bits})->at.x;
  old.client.send(v1::Shoot{});
  run();
  EXPECT_NEAR(rewound, seen, 0.1);
}

}  // namespace
}  // namespace patching

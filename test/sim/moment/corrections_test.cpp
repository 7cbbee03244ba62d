// How a wrong prediction is eased in on the screen, and how the game finds out what was wrong.
#include <cmath>
#include <string>

#include "match.h"

namespace moment {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// The player owns a car that stands at x = 1.
class Corrections : public testing::Test, public Match {
 protected:
  // Moves the car on the host, and plays to the end of the frame in which the player learns of that. Returns the tick.
  rep::Tick push(float distance, int honks = 0) {
    rep::Tick tick = 0;
    const std::uint64_t corrections = player.client.stats().corrections;
    in_step([&] {
      world.edit(car)->at.x += distance;
      world.edit(car)->honks += honks;
      tick = world.tick();
    });
    for (int i = 0; i < 100 && player.client.stats().corrections == corrections; ++i) run(1ms);
    return tick;
  }

  // How far behind its true place the car is drawn.
  float hidden() const { return world.find(car)->at.x - player.client.shown(car)->at.x; }

  Player& player = join();
  rep::Id<Car> car = give(player, Car{.at = {1, 0}});
};

TEST_F(Corrections, AThirdIsLeftAfter100MillisecondsByDefault) {
  push(30);
  EXPECT_NEAR(hidden(), 30, 0.01);
  run(99ms);
  EXPECT_NEAR(hidden(), 30 * std::exp(-1), 0.1);
  run(1s);
  EXPECT_NEAR(hidden(), 0, 0.001);
}

TEST_F(Corrections, AThirdIsLeftAfterTheEaseTime) {
  player.client.set_corrections({.ease_time = 500ms});
  push(3);
  run(499ms);
  EXPECT_NEAR(hidden(), 3 * std::exp(-1), 0.01);
}

TEST_F(Corrections, NothingIsLeftInTheNextFrameWithAnEaseTimeOfZero) {
  player.client.set_corrections({.ease_time = 0ms});
  push(3);
  run(1ms);
  EXPECT_NEAR(hidden(), 0, 0.001);
}

TEST_F(Corrections, OnlyThoseBeyondTheSnapDistanceJump) {
  player.client.set_corrections({.snap_distance = 2});
  push(1.9F);
  EXPECT_NEAR(hidden(), 1.9, 0.01);
  run(2s);
  push(2.1F);
  EXPECT_NEAR(hidden(), 0, 0.001);
}

TEST_F(Corrections, SmallOnesThatAddUpToTheSnapDistanceJump) {
  player.client.set_corrections({.ease_time = 10s, .snap_distance = 2});
  push(1.5F);
  push(1.5F);
  EXPECT_NEAR(hidden(), 0, 0.001);
}

TEST_F(Corrections, ANullConfigRestoresTheDefaults) {
  player.client.set_corrections({.ease_time = 10s, .snap_distance = 1, .log = true});
  rep_client_set_corrections(player.client.handle(), nullptr);
  push(3);
  run(99ms);
  EXPECT_NEAR(hidden(), 3 * std::exp(-1), 0.01);
  EXPECT_THAT(player.log, IsEmpty());
}

TEST_F(Corrections, TheLongestEaseTimeNeverEnds) {
  player.client.set_corrections({.ease_time = rep::Time::max()});
  push(3);
  run(1s);
  EXPECT_NEAR(hidden(), 3, 0.01);
}

TEST(CorrectionsDeathTest, ABadSettingIsFatal) {
  rep::Client client(schema());
  EXPECT_DEATH(client.set_corrections({.ease_time = -1ms}), "ease_time");
  EXPECT_DEATH(client.set_corrections({.snap_distance = -1}), "snap_distance");
  EXPECT_DEATH(client.set_corrections({.snap_distance = std::nanf("")}), "snap_distance");
}

TEST_F(Corrections, TheNoticeGivesTheTickBothStatesAndTheFields) {
  std::vector<rep::Tick> ticks;
  player.corrected = [&](const rep::Corrected<Car>& notice) {
    ticks.push_back(notice.tick);
    EXPECT_EQ(notice.id, car);
    EXPECT_FLOAT_EQ(notice.predicted.at.x, 1);
    EXPECT_FLOAT_EQ(notice->at.x, 3.5F);
    EXPECT_EQ(notice.predicted.honks, 0);
    EXPECT_EQ(notice->honks, 4);
    EXPECT_TRUE(notice.differs(&Car::at) && notice.differs(&Car::honks));
    EXPECT_FALSE(notice.differs(&Car::speed) || notice.differs(&Car::heading) || notice.differs(&Car::fuel));
  };
  const rep::Tick tick = push(2.5F, 4);
  EXPECT_THAT(ticks, ElementsAre(tick));
  run(1s);
  EXPECT_EQ(ticks.size(), 1U);
}

TEST_F(Corrections, AChangeToAFieldThatIsNotPredictedIsNone) {
  const auto ball = world.spawn(Ball{});
  run(1s);
  player.client.set_predicted(ball, true);
  run(1s);
  player.replayed_steps = 0;
  in_step([&] { world.edit(ball)->value = 5; });
  run(1s);
  EXPECT_EQ(player.client.predicted(ball)->value, 5);
  EXPECT_EQ(player.client.stats().corrections, 0U);
  EXPECT_EQ(player.replayed_steps, 0);
}

TEST_F(Corrections, AnothersCarAtRestIsReportedToo) {
  Player& other = join();
  other.client.set_predicted(car, true);
  run(1s);
  std::vector<float> errors;
  other.corrected = [&](const rep::Corrected<Car>& notice) { errors.push_back(notice->at.x - notice.predicted.at.x); };
  push(2);
  run(1s);
  EXPECT_THAT(errors, ElementsAre(2));
}

TEST_F(Corrections, TheLogNamesTheTickTheFieldsAndBothValuesOnlyWhenAsked) {
  push(1);
  EXPECT_THAT(player.log, IsEmpty());
  player.client.set_corrections({.log = true});
  const rep::Tick tick = push(1.5F, 4);
  EXPECT_THAT(player.log,
              ElementsAre("tick " + std::to_string(tick) + " corrects object " + std::to_string(car.bits) +
                          ": Car.at.x was predicted as 2 and is 3.5; Car.honks was predicted as 0 and is 4"));
}

TEST_F(Corrections, TheStatsCountEachFieldOnceForEachCorrection) {
  EXPECT_EQ(player.client.stats().corrected_field_count, 0U);
  push(0, 1);
  push(1, 1);
  in_step([&] { world.edit(car)->at = {7, 7}; });
  run(1s);
  push(1);
  const rep::ClientStats stats = player.client.stats();
  EXPECT_EQ(stats.corrections, 4U);
  const auto is = [](const char* name, std::uint32_t field, std::uint64_t corrections) {
    return testing::FieldsAre(rep::Traits<Car>::type, field, testing::StrEq(name), corrections);
  };
  EXPECT_THAT(std::vector(stats.corrected_fields, stats.corrected_fields + stats.corrected_field_count),
              ElementsAre(is("Car.honks", 4, 2), is("Car.at", 0, 3)));
}

TEST_F(Corrections, TheCApiGivesTheNoticeAndTheCounts) {
  player.dispatches = false;
  const rep::Tick tick = push(2);
  rep_client_notice notice{};
  notice.size = sizeof notice;
  ASSERT_TRUE(rep_client_poll(player.client.handle(), &notice));
  ASSERT_EQ(notice.kind, REP_CLIENT_NOTICE_CORRECTED);
  EXPECT_EQ(notice.type, rep::Traits<Car>::type);
  EXPECT_EQ(notice.id, car.bits);
  EXPECT_EQ(notice.tick, tick);
  EXPECT_EQ(static_cast<const Car*>(notice.before)->at.x, 1);
  EXPECT_EQ(static_cast<const Car*>(notice.value)->at.x, 3);
  EXPECT_EQ(notice.fields[0], 1U);

  rep_client_stats stats{};
  stats.size = sizeof stats;
  rep_client_get_stats(player.client.handle(), &stats);
  ASSERT_EQ(stats.corrected_field_count, 1U);
  EXPECT_STREQ(stats.corrected_fields[0].name, "Car.at");
}

TEST_F(Corrections, TheShorterStatsOfRelease1AreNotOverrun) {
  push(2);
  rep_client_stats stats{};
  stats.size = offsetof(rep_client_stats, corrected_fields);
  rep_client_get_stats(player.client.handle(), &stats);
  EXPECT_EQ(stats.corrections, 1U);
  EXPECT_EQ(stats.corrected_fields, nullptr);
  EXPECT_EQ(stats.corrected_field_count, 0U);
}

}  // namespace
}  // namespace moment

// What a client that plays a recording is shown as time passes, and what it can and cannot do.
#include <filesystem>
#include <fstream>
#include <sstream>

#include <replicate/simulator.h>

#include "sim/recording/village.h"

namespace village {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// A player's walker stands still up to tick 20 of the recording, walks a metre a tick up to 40, is teleported in 50,
// and is destroyed in 60. There is a shout in every tenth tick.
class Walk : public testing::Test {
 protected:
  void SetUp() override {
    village_.record();
    first_ = village_.world.tick();
    village_.frames(70, [&] { step(static_cast<std::uint32_t>(village_.world.tick() - first_)); });
    playback_ = village_.open();
    audience_.client.connect(playback_.endpoint());
  }

  void step(std::uint32_t tick) {
    rep::World world = village_.world;
    if (tick == 1) walker_ = world.spawn(net::Walker{.gold = 7}, {.owner = player_});
    if (tick > 20 && tick <= 40) world.edit(walker_)->at.x += 1;
    if (tick == 50) world.edit(walker_)->at.x = 400;
    if (tick == 50) world.teleport(walker_);
    if (tick == 60) world.edit(walker_)->mood = net::Mood::Cross;
    if (tick == 60) world.destroy(walker_);
    if (tick % 10 == 0) world.send(rep::everyone, net::Shout{.number = tick, .text = "Ho", .about = walker_});
  }

  void seek(rep::Tick tick) {
    playback_.seek(first_ + tick);
    audience_.frame();
  }
  float shown_after(rep::Time elapsed) {
    audience_.frame(elapsed);
    return audience_.client.shown(walker_)->at.x;
  }

  Village village_;
  rep::Connection player_ = village_.join();
  rep::Tick first_ = 0;
  rep::Id<net::Walker> walker_;
  rep::Playback playback_;
  Audience audience_;
};

TEST_F(Walk, IsReadyAfterOneReceive) {
  audience_.frame();
  EXPECT_THAT(audience_.others, ElementsAre(REP_CLIENT_NOTICE_CONNECTED, REP_CLIENT_NOTICE_READY));
  EXPECT_TRUE(audience_.client.ready());
  EXPECT_EQ(audience_.client.progress(), 1);
  EXPECT_EQ(audience_.client.tick_rate(), 30);
  EXPECT_EQ(audience_.client.tick(), first_ + 1);
  EXPECT_EQ(audience_.client.shown(walker_)->gold, 7);
  EXPECT_FALSE(audience_.client.owns(walker_));
  EXPECT_THAT(playback_.players(), ElementsAre(player_));
  EXPECT_EQ(playback_.status().last_tick, first_ + 70);
  EXPECT_STREQ(playback_.status().warning, "");
}

TEST_F(Walk, IsInterpolatedAndNeitherCreepsNorOvershoots) {
  seek(10);
  EXPECT_EQ(shown_after(kTick * 19 / 2), 0);
  EXPECT_NEAR(shown_after(kTick), 0.5, 1e-3);
  EXPECT_NEAR(shown_after(kTick / 4), 0.75, 1e-3);
  EXPECT_NEAR(shown_after(20 * kTick), 20, 1e-3);
  EXPECT_NEAR(shown_after(9 * kTick), 20, 1e-3) << "on the way to a teleport";
  EXPECT_NEAR(shown_after(kTick / 2), 400, 1e-3);
}

TEST_F(Walk, GivesNoMessageThatWasNotReachedAndNoneTwiceForAChangeOfView) {
  seek(29);
  audience_.frame(kTick / 2);
  seek(20);
  playback_.view(player_);
  audience_.frame();
  EXPECT_THAT(audience_.messages, ElementsAre(20));
}

TEST_F(Walk, PausesAndChangesSpeed) {
  seek(25);
  playback_.set_speed(0);
  EXPECT_NEAR(shown_after(1h), 5, 1e-3);
  playback_.set_speed(0.25);
  EXPECT_NEAR(shown_after(kTick), 5.25, 1e-3);
  playback_.set_speed(4);
  EXPECT_NEAR(shown_after(2 * kTick), 13.25, 1e-3);
  EXPECT_DOUBLE_EQ(playback_.status().position, static_cast<double>(first_) + 33.25);
  EXPECT_DOUBLE_EQ(audience_.client.shown_time(), playback_.status().position);
  EXPECT_THAT(audience_.messages, ElementsAre(30));
}

TEST_F(Walk, StaysAtItsEndAndCanSeekBackFromThere) {
  seek(1000);
  audience_.frame(1min);
  EXPECT_EQ(audience_.client.tick(), first_ + 70);
  EXPECT_TRUE(audience_.client.ready());
  seek(30);
  EXPECT_NEAR(audience_.client.shown(walker_)->at.x, 10, 1e-3);
  seek(22);
  EXPECT_NEAR(audience_.client.shown(walker_)->at.x, 2, 1e-3);
  EXPECT_THAT(audience_.vanishings, ElementsAre(REP_VANISH_OUT_OF_VIEW));
  EXPECT_THAT(audience_.messages, ElementsAre(70, 30));
}

TEST_F(Walk, GivesHandlersTheLastValuesOfADestroyedObject) {
  struct Handlers {
    void on(const net::Shout& shout) { heard.push_back("shout " + mood(client->shown(shout.about.as<net::Walker>()))); }
    void on(const net::Bang& /*bang*/) {}
    void on(rep::Vanished<net::Walker> walker) {
      if (walker.cause == rep::VanishCause::Destroyed) heard.push_back("gone " + mood(&*walker));
    }
    static std::string mood(const net::Walker* walker) { return walker->mood == net::Mood::Cross ? "cross" : "calm"; }

    rep::Client* client;
    std::vector<std::string> heard = {};
  } handlers{&audience_.client};
  seek(55);
  audience_.client.receive(1h + 7 * kTick);
  net::dispatch(audience_.client, handlers);
  EXPECT_THAT(handlers.heard, ElementsAre("shout cross", "gone cross"));
}

TEST_F(Walk, AsThePlayerOwnsButDoesNotPredict) {
  playback_.view(player_);
  seek(25);
  rep::Client& client = audience_.client;
  EXPECT_EQ(client.connection(), player_);
  EXPECT_TRUE(client.owns(walker_));
  EXPECT_EQ(client.predicted(walker_), nullptr);
  EXPECT_FALSE(client.set_predicted(walker_, true));
  client.set_input(walker_, {5});
  client.resync(walker_);
  client.send(net::Wave{});
  for (const rep::Step step : client.steps()) ADD_FAILURE() << "a step for tick " << step.tick;
  EXPECT_NEAR(shown_after(kTick / 2), 5.5, 1e-3);
  EXPECT_EQ(client.stats().unknown, 1);
}

TEST_F(Walk, ServesTheClientThatConnectedLast) {
  seek(25);
  Audience second;
  second.client.connect(playback_.endpoint());
  playback_ = {};
  second.frame();
  audience_.frame();
  EXPECT_EQ(audience_.ending, "another client has connected to the playback");
  EXPECT_EQ(second.client.tick(), first_ + 25);
}

TEST_F(Walk, LeavesAClientFitToJoinAHost) {
  seek(25);
  audience_.client.disconnect();
  audience_.frame();
  EXPECT_THAT(audience_.vanishings, ElementsAre(REP_VANISH_DISCONNECTED));
  EXPECT_TRUE(audience_.client.closed());

  audience_.client.connect(village_.host.local());
  rep::Id<net::Walker> own;
  for (int i = 0; i < 10; ++i) {
    village_.frame();
    audience_.frame();
    if (!own && audience_.client.ready()) own = village_.world.spawn(net::Walker{}, {audience_.client.connection()});
  }
  EXPECT_NE(audience_.client.predicted(own), nullptr);
}

TEST_F(Walk, RefusesWhatNeedsPackets) {
  rep::SimulatedLink link({}, 1);
  audience_.client.connect(link.to(playback_.endpoint()));
  for (int i = 0; i < 3; ++i) audience_.frame();
  EXPECT_THAT(audience_.ending, HasSubstr("must connect to its endpoint directly"));
  EXPECT_THAT(village_.host.listen(playback_.endpoint()).message(), HasSubstr("cannot listen on a playback"));

  Audience in_place(net::schema(), {.encoding = rep::Encoding::InPlace});
  in_place.client.connect(playback_.endpoint());
  in_place.frame();
  EXPECT_THAT(in_place.ending, HasSubstr("reading in place needs the local endpoint"));
}

rep::Schema changed_schema(std::initializer_list<std::pair<std::string, std::string>> changes) {
  std::string text = (std::ostringstream() << std::ifstream(RECORDING_SOURCE_DIR "/village.fbs").rdbuf()).str();
  for (const auto& [before, after] : changes) text.replace(text.find(before), before.size(), after);
  rep::Schema schema;
  EXPECT_EQ(schema.parse(text).message(), "");
  return schema;
}

TEST_F(Walk, PlaysInAGameWithANewerSchema) {
  Audience newer(changed_schema({{"Merry }", "Merry, Sleepy }"},
                                 {"table Hat", "table Anvil (object) { at: Point (position); }\ntable Hat"},
                                 {"mood: Mood;", "mood: Mood (deprecated);"},
                                 {"  secret:", "  age: ubyte = 20;\n  secret:"},
                                 {"about: ulong (ref);", "about: ulong (ref);\n  loud: bool;"}}));
  newer.client.connect(playback_.endpoint());
  playback_.seek(first_ + 25);
  newer.frame();
  newer.frame(6 * kTick);
  EXPECT_THAT(newer.picture()[walker_], testing::AllOf(HasSubstr(R"("at":{"x":11)"), HasSubstr(R"("gold":7,"age":20)"),
                                                       testing::Not(HasSubstr("mood"))));
  EXPECT_THAT(newer.messages, ElementsAre(30));
}

TEST_F(Walk, NamesTheFieldThatAnotherSchemaBreaks) {
  Audience other(changed_schema({{"gold: uint", "gold: float"}}));
  other.client.connect(playback_.endpoint());
  other.frame();
  EXPECT_THAT(other.ending,
              testing::AllOf(HasSubstr("a schema that this one cannot accept"), HasSubstr("Walker.gold")));
}

TEST(Playback, FollowsAPlayerWhoTravels) {
  Village village;
  const rep::Connection player = village.join();
  village.record();
  village.world.spawn(net::Sign{.text = "Outside"});
  const rep::AnyId inside = village.world.spawn(net::Sign{.text = "Inside"}, {.space = rep::Space{4}});
  village.frames(5);
  village.world.travel(player, {4});
  village.frames(20);

  rep::Playback playback = village.open();
  playback.view(player);
  Audience audience;
  audience.client.connect(playback.endpoint());
  for (int i = 0; i < 75; ++i) {
    audience.frame(kTick / 3);
    for (const rep::AnyId id : audience.client.shown()) EXPECT_EQ(audience.client.space().id, id == inside ? 4 : 0);
  }
  EXPECT_TRUE(audience.client.holds(inside));
  EXPECT_THAT(audience.others, ElementsAre(REP_CLIENT_NOTICE_CONNECTED, REP_CLIENT_NOTICE_READY,
                                           REP_CLIENT_NOTICE_TRAVELED, REP_CLIENT_NOTICE_READY));
}

}  // namespace
}  // namespace village

// Clips of the recent past, as for a kill-cam: what they show, and what they must not give away.
#include "sim/recording/village.h"

namespace village {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

// The killer has private things of every kind, and sees the victim but not a distant walker.
class KillCam : public testing::Test {
 protected:
  void SetUp() override {
    rep::World world = village_.world;
    village_.record(2s);
    world.set_team(killer_, {1});
    net::Walker armed{.name = "Killer", .plan = "Team plan", .gold = 77};
    armed.items["Sword"].worth = 99;
    avatar_ = world.spawn(armed, {.owner = killer_, .view_radius = 50});
    victim_ = world.spawn(net::Walker{.at = {10, 0}, .name = "Victim"});
    distant_ = world.spawn(net::Walker{.at = {300, 0}, .name = "Distant"});
    diary_ = world.spawn(net::Diary{.text = "Own diary"}, {.owner = killer_});
    bookmark_ = world.spawn(net::Hat{.wearer = diary_});
    village_.frames(60, [&] { world.edit(avatar_)->at.y += 0.5F; });
    village_.frame([&] {
      world.send(killer_, net::Shout{.number = 1, .text = "Whispered"});
      world.send(rep::watchers(diary_), net::Shout{.number = 2, .text = "Scribbled"});
      world.send(rep::watchers(victim_), net::Shout{.number = 3, .text = "Screamed"});
      world.send(rep::nearby, net::Bang{4, {300, 0}});
    });
    village_.frames(2);
  }

  // Plays a clip to its end, and keeps its bytes.
  Picture play(const rep::ClipOptions& options) {
    const std::span<const std::uint8_t> clip = village_.recorder.clip(options);
    bytes_.assign(clip.begin(), clip.end());
    EXPECT_EQ(playback_.open(clip).message(), "");
    audience_.client.connect(playback_.endpoint());
    audience_.frame();
    audience_.frame(1min);
    return audience_.picture();
  }

  Village village_;
  rep::Connection killer_ = village_.join();
  rep::Id<net::Walker> avatar_;
  rep::AnyId victim_;
  rep::AnyId distant_;
  rep::AnyId diary_;
  rep::AnyId bookmark_;
  std::vector<std::uint8_t> bytes_;
  rep::Playback playback_;
  Audience audience_;
};

TEST_F(KillCam, ShowsWhatTheKillerSawAndHoldsNothingPrivate) {
  EXPECT_THAT(play({.player = killer_}), ElementsAre(Key(rep::AnyId(avatar_)), Key(victim_)));
  EXPECT_THAT(audience_.messages, ElementsAre(3));
  EXPECT_TRUE(audience_.client.owns(avatar_));
  const net::Walker& avatar = *audience_.client.shown(avatar_);
  EXPECT_NEAR(avatar.at.y, 30, 1e-3);
  EXPECT_EQ(avatar.gold, 0);
  EXPECT_EQ(avatar.items.find("Sword")->worth, 0);
  for (const char* shown : {"Killer", "Victim", "Sword", "Screamed"}) EXPECT_TRUE(holds_text(bytes_, shown)) << shown;
  for (const char* secret : {"Distant", "Team plan", "Own diary", "Whispered", "Scribbled"})
    EXPECT_FALSE(holds_text(bytes_, secret)) << secret;
}

TEST_F(KillCam, WithPrivateThingsIsWhatTheKillerHad) {
  EXPECT_EQ(play({.player = killer_, .with_private = true}), village_.players[0].picture());
  EXPECT_THAT(audience_.messages, ElementsAre(1, 2, 3));
}

TEST_F(KillCam, OfASpaceLeavesOutWhatWasHiddenWithItsChildren) {
  rep::World world = village_.world;
  world.spawn(net::Hat{.wearer = victim_});
  world.spawn(net::Sign{.text = "Elsewhere"}, {.space = rep::Space{2}});
  village_.frame();
  world.hide(victim_);
  village_.frame();
  EXPECT_THAT(play({}), ElementsAre(Key(rep::AnyId(avatar_)), Key(distant_)));
  EXPECT_THAT(audience_.messages, ElementsAre(3, 4));
  EXPECT_FALSE(holds_text(bytes_, "Elsewhere"));
}

// The game changes the victim as it takes it out of sight, in the first of `steps` ticks that are sent together.
struct Vanishing {
  bool by_distance = false;
  int steps = 1;
  int destroyed_in = 0;  // One of those ticks, counting from 1, or 0 for none.
};

class HiddenChange : public KillCam, public testing::WithParamInterface<Vanishing> {};

TEST_P(HiddenChange, IsInNoPublicClip) {
  rep::World world = village_.world;
  int step = 0;
  const auto act = [&] {
    if (++step == 1) {
      net::Walker& victim = *world.edit(victim_.as<net::Walker>());
      victim.name = "Secret base";
      if (GetParam().by_distance) victim.at = {-400, -400};
      if (!GetParam().by_distance) world.hide(victim_);
    }
    if (step == GetParam().destroyed_in) world.destroy(victim_);
  };
  village_.frame(act, GetParam().steps);
  village_.frames(2);
  EXPECT_THAT(play({.player = killer_}), ElementsAre(Key(rep::AnyId(avatar_))));
  EXPECT_FALSE(holds_text(bytes_, "Secret base"));
  play({});
  EXPECT_EQ(holds_text(bytes_, "Secret base"), GetParam().by_distance);
}

INSTANTIATE_TEST_SUITE_P(Ways, HiddenChange,
                         testing::Values(Vanishing{false, 1, 1}, Vanishing{true, 1, 1}, Vanishing{false, 3, 0},
                                         Vanishing{true, 3, 0}, Vanishing{false, 3, 2}, Vanishing{true, 3, 3}));

TEST_F(KillCam, KeepsTeamFieldsWhenThePlayerAndTheObjectChangeTeamTogether) {
  rep::World world = village_.world;
  world.edit(victim_.as<net::Walker>())->plan = "Flank";
  for (const rep::Team team : {rep::Team{1}, rep::Team{2}}) {
    world.set_team(killer_, team);
    world.set_team(victim_, team);
    village_.frames(2);
  }
  EXPECT_THAT(play({.player = killer_, .with_private = true})[victim_], HasSubstr("Flank"));
}

TEST_F(KillCam, OfAKillerThatNobodyOwnsIsEmpty) {
  EXPECT_TRUE(village_.recorder.clip({.player = village_.world.owner(victim_)}).empty());
}

TEST(Recorder, ForgetsThePastOfAWorldInWhichNothingHappens) {
  Village village;
  village.record(1s);
  village.frames(1000);
  rep::Playback playback;
  ASSERT_EQ(playback.open(village.recorder.clip({})).message(), "");
  EXPECT_GT(playback.status().first_tick, 500);
}

TEST_F(KillCam, HasOnlyWhatTheGameAllows) {
  const auto allow = [&](rep_type type, rep::AnyId id) {
    return id != victim_ && type != rep::Traits<net::Bang>::type;
  };
  EXPECT_THAT(play({.allow = allow}), ElementsAre(Key(rep::AnyId(avatar_)), Key(distant_)));
  EXPECT_THAT(audience_.messages, ElementsAre());
  EXPECT_FALSE(holds_text(bytes_, "Victim"));
}

TEST_F(KillCam, HasTheTicksThatWereAskedFor) {
  play({.first_tick = 20, .last_tick = 30});
  EXPECT_EQ(playback_.status().first_tick, 20);
  EXPECT_EQ(playback_.status().last_tick, 30);
  EXPECT_TRUE(village_.recorder.clip({.first_tick = 5000}).empty());
}

TEST_F(KillCam, HoldsItsSchemaOnlyOnRequest) {
  play({});
  EXPECT_FALSE(playback_.schema());
  rep::Schema other;
  ASSERT_FALSE(other.parse(R"(include "replicate.fbs"; table Ball (object) { size: int; })"));
  Audience stranger(other);
  stranger.client.connect(playback_.endpoint());
  stranger.frame();
  EXPECT_THAT(stranger.ending, HasSubstr("made with another schema"));

  play({.with_schema = true});
  EXPECT_EQ(playback_.schema().fingerprint(), net::schema().fingerprint());
}

TEST_F(KillCam, KeepsTheRecentPastAndForgetsTheRest) {
  rep::World world = village_.world;
  for (int second = 0; second < 20; ++second) {
    village_.frames(30, [&] { world.send(rep::everyone, net::Bang{}); });
    village_.frames(10, [&] { world.destroy(std::exchange(diary_, world.spawn(net::Sign{std::string(2000, 'a')}))); });
    ASSERT_EQ(playback_.open(village_.recorder.clip({})).message(), "");
    EXPECT_LE(playback_.status().first_tick, world.tick() - 60);
  }
  EXPECT_GT(playback_.status().first_tick, world.tick() - 250);
}

}  // namespace
}  // namespace village

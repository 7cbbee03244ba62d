// What a client is told, and in which order, when it travels. Player checks every frame and notice besides.
#include "sim/spaces/match.h"

namespace spaces {
namespace {

constexpr std::uint32_t kAnywhere = rep::all_spaces.id;
constexpr rep::LinkConditions kSlow{.latency = 100ms};

class Travel : public testing::TestWithParam<Wire>, public Match {
 protected:
  // The story as this wire level tells it. Level 1 has no Traveled, and no second Ready.
  static std::vector<std::string> at_its_level(std::vector<std::string> story) {
    if (GetParam().level >= 2) return story;
    std::erase_if(story, [](const std::string& line) { return line.starts_with("traveled") || line == "ready"; });
    return story;
  }
};

TEST_P(Travel, LosesTheOldSpaceAndThenLoadsTheNewOne) {
  spawn<Level>({});
  const auto level = spawn<Level>(kCave);
  const auto clock = spawn<Level>(rep::all_spaces);
  Player& player = join(GetParam(), kSlow);
  tick([&] {
    travel(player, kCave);
    EXPECT_EQ(world.space(player.id()), kCave);
    EXPECT_FALSE(world.stats(player.id())->ready);
  });
  run();
  EXPECT_EQ(player.story, at_its_level({"vanished 0", "traveled 1", "appeared 1", "ready"}));
  EXPECT_THAT(player.shown(), testing::UnorderedElementsAre(level, clock));
  EXPECT_EQ(times_loaded[player.id()], 2);
  EXPECT_TRUE(player.client.ready() && world.stats(player.id())->ready);
}

TEST_P(Travel, TakesOwnedObjectsAndTheirChildrenAlong) {
  Player& player = join(GetParam(), kSlow);
  Player& stayer = join();
  const auto hero = world.spawn(Hero{}, {.owner = player.id(), .view_radius = 10});
  const auto hat = world.spawn(Rider{.parent = hero});
  const auto account = spawn<Thing>(rep::all_spaces, {}, {.owner = player.id()});
  const auto bat = spawn(kCave, Thing{.at = {305, 0}});
  run();
  travel(player, kCave);
  world.edit(hero)->at = {300, 0};
  run();
  EXPECT_THAT(player.shown(), testing::UnorderedElementsAre(hero, hat, account, bat));
  EXPECT_THAT(stayer.shown(), ElementsAre(account));
  EXPECT_EQ(world.space(world.spawn(Thing{}, {.owner = player.id()})), kCave);
}

TEST_P(Travel, ToThePresentSpaceDoesNothing) {
  spawn<Level>(kCave);
  Player& player = join(GetParam(), kSlow, kCave);
  travel(player, kCave);
  run();
  EXPECT_THAT(player.story, IsEmpty());
}

TEST_P(Travel, OnJoiningGivesOneReady) {
  spawn<Level>({});
  spawn<Level>(kCave);
  Player& by_hello = connect(GetParam(), kSlow, kCave);
  run(kSecond * 3 / 2);
  on_joined = [&](rep::Connection connection) { world.travel(connection, kCave); };
  Player& when_joined = connect(GetParam(), kSlow);
  run(kSecond * 3 / 2);
  for (const Player* player : {&by_hello, &when_joined}) {
    std::vector<std::string> story = at_its_level({"traveled 1", "appeared 1"});
    story.emplace_back("ready");
    EXPECT_EQ(player->story, story);
    EXPECT_EQ(times_loaded[player->id()], 1);
  }
}

TEST_P(Travel, KeepsEachEventOnItsSideOfTheCall) {
  start({.send_rate = 10});
  const auto bat = spawn<Thing>(kCave);
  Player& player = join(GetParam(), kSlow);
  tick([&] {
    world.send(rep::everyone, News{.n = 1});
    world.send(rep::everyone.in(kCave), News{.where = 1, .n = 91});
    travel(player, kCave);
    world.send(rep::everyone, News{.n = 92});
    world.send(rep::everyone.in(kCave), Spark{.where = 1, .n = 93});
    world.send(player.id(), News{.where = 1, .n = 2, .about = bat});
    world.send(rep::nearby.in(kCave), News{.where = 1, .n = 3});
  });
  run();
  std::erase(player.story, "ready");
  EXPECT_EQ(player.story, at_its_level({"news 1", "traveled 1", "appeared 1", "news 2", "news 3"}));
}

TEST_P(Travel, AnswersTheCommandThatCausedItAfterArriving) {
  Player& player = join(GetParam(), kSlow);
  player.client.send(Order{.where = kCave.id});
  run();
  std::erase(player.story, "ready");
  EXPECT_EQ(player.story, at_its_level({"traveled 1", "outcome"}));
}

TEST_P(Travel, TwiceEndsInTheSecondSpaceWhateverTheTimeBetween) {
  for (int between = 0; between < 20; ++between) {
    start({});
    spawn<Level>({});
    spawn<Level>(kCave);
    const auto level = spawn<Level>(kCrypt);
    Player& player = join(GetParam(), kSlow);
    travel(player, kCave);
    world.send(rep::everyone.in(kCave), News{.where = 1, .n = 1});
    world.send(player.id(), News{.where = kAnywhere, .n = 2});
    run(between);
    travel(player, kCrypt);
    run(3 * kSecond);
    EXPECT_THAT(player.shown(), ElementsAre(level));
    EXPECT_THAT(player.news, testing::AnyOf(ElementsAre(2), ElementsAre(1, 2)));
    EXPECT_TRUE(player.client.ready());
  }
}

TEST_P(Travel, AKickStillDeliversWhatWasSentToTheConnection) {
  Player& player = join(GetParam(), kSlow);
  tick([&] {
    travel(player, kCave);
    world.send(rep::everyone.in(kCave), News{.where = 1, .n = 1});
    world.send(player.id(), News{.where = kAnywhere, .n = 2});
  });
  world.kick(player.id(), "enough");
  run();
  EXPECT_THAT(player.news, ElementsAre(2));
  EXPECT_EQ(player.ended.code(), rep::Code::Kicked);
}

std::string name_of(const testing::TestParamInfo<Wire>& wire) {
  return std::vector{"Packed", "Tables", "InPlace", "Level1", "OlderSchema"}.at(wire.index);
}

INSTANTIATE_TEST_SUITE_P(EachWire, Travel,
                         testing::Values(Wire{}, Wire{rep::Encoding::Tables}, Wire{rep::Encoding::InPlace},
                                         Wire{.level = 1}, Wire{.old_schema = true}),
                         name_of);

class Traveler : public testing::Test, public Match {
 protected:
  // Has a player travel, and returns the Travel that it echoes.
  std::vector<std::uint8_t> overhear_echo(Player& player) {
    std::vector<std::uint8_t> echo;
    player.link.set_filter([&](const rep::SimulatedPacket& packet) {
      if (packet.direction == rep::Direction::ToHost && packet.traffic == rep::Traffic::Reliable)
        echo.assign(packet.bytes.begin(), packet.bytes.end());
      return rep::PacketFate{};
    });
    travel(player, kCave);
    run();
    player.link.set_filter({});
    return echo;
  }
};

TEST_F(Traveler, IsNotReadyUntilItHoldsItsAvatarAndAllThatIsNearby) {
  start({.budget = 200, .fixed_budget = true});
  for (int i = 0; i < 1000; ++i) spawn<Thing>(kCave, {.at = {static_cast<float>(i % 30), 0}});
  Player& player = join({}, kSlow);
  spawn<Hero>({}, {}, {.owner = player.id()});
  run(kSecond);
  travel(player, kCave);
  run_until([&] { return !player.client.ready(); });
  std::set<float> progress;
  run_until([&] {
    progress.insert(player.client.progress());
    return player.client.ready();
  });
  run(kSecond);
  EXPECT_GT(progress.size(), 3U);
  EXPECT_EQ(player.held_when_ready.size(), 1001U);
}

TEST_F(Traveler, IsNeverReportedAsLoadedOnceItHasSetOffAgain) {
  Player& player = join();
  travel(player, kCave);
  run_until([&] { return world.stats(player.id())->ready; });
  travel(player, kCrypt);
  tick();
  EXPECT_EQ(times_loaded[player.id()], 1);
  run();
  EXPECT_EQ(times_loaded[player.id()], 2);
}

TEST_F(Traveler, ReportsProgressFromZeroUntilItHoldsTheLevel) {
  start({.fixed_budget = true});
  const auto level = spawn<Level>(kCave);
  for (std::uint32_t i = 0; i < 15'000; ++i) world.edit(level)->cells.push_back(i * 2654435761U);
  Player& player = join({}, kSlow);
  travel(player, kCave);
  run_until([&] { return !player.client.ready(); });
  std::vector<float> progress;
  run_until([&] {
    if (progress.empty() || progress.back() != player.client.progress()) progress.push_back(player.client.progress());
    return player.client.ready();
  });
  run(kSecond);
  EXPECT_TRUE(std::ranges::is_sorted(progress));
  EXPECT_GT(progress.size(), 5U);
  EXPECT_EQ(progress.front(), 0);
  EXPECT_EQ(player.client.space(), kCave);
  EXPECT_THAT(player.held_when_ready, ElementsAre(level));
}

TEST_F(Traveler, FindsTheChildrenOfAParentThatStayedInView) {
  const auto moon = spawn<Thing>(rep::all_spaces);
  const auto crater = spawn(kCave, Thing{.at = {400, 0}, .parent = moon});
  Player& player = join();
  travel(player, kCave);
  run();
  EXPECT_THAT(player.shown(), testing::UnorderedElementsAre(moon, crater));
}

TEST_F(Traveler, DropsAnEffectThatComesLateFromTheOldSpace) {
  Player& player = join();
  player.link.set_filter([](const rep::SimulatedPacket& packet) {
    return rep::PacketFate{.delay = packet.traffic == rep::Traffic::Messages ? 1s : 0s};
  });
  tick([&] { world.send(rep::everyone, Spark{.n = 1}); });
  travel(player, kCave);
  run(kSecond / 2);
  world.send(rep::everyone.in(kCave), Spark{.where = 1, .n = 2});
  run();
  EXPECT_THAT(player.sparks, ElementsAre(2));
}

TEST_F(Traveler, LeavesItsPredictedSpawnsBehind) {
  Player& player = join({}, kSlow);
  player.client.predict_spawn(player.client.send(Order{.where = kCave.id}), Thing{});
  run();
  EXPECT_THAT(player.story, ElementsAre("appeared 0", "vanished 0", "traveled 1", "ready", "outcome"));
}

TEST_F(Traveler, ArrivesWheneverItsLinkBreaks) {
  for (int cut_at = 0; cut_at < 20; ++cut_at) {
    start({.timeout = 2s, .grace = 20s});
    spawn<Level>({});
    const auto level = spawn<Level>(kCave);
    Player& player = join({}, kSlow);
    travel(player, kCave);
    world.send(rep::everyone.in(kCave), News{.where = 1, .n = 1});
    run(cut_at);
    player.link.set(kCut);
    run_until([&] { return player.client.interrupted() && world.stats(player.id())->away; });
    player.link.set(kSlow);
    run();
    EXPECT_THAT(player.story,
                testing::UnorderedElementsAre("vanished 0", "traveled 1", "appeared 1", "news 1", "ready"));
    EXPECT_THAT(player.shown(), ElementsAre(level));
  }
}

TEST_F(Traveler, IsDroppedForAnEchoThatWasNotAskedFor) {
  for (const bool is_traveling : {false, true}) {
    Player& player = join({}, kSlow);
    const std::vector<std::uint8_t> echo = overhear_echo(player);
    if (is_traveling) travel(player, kCrypt);
    tick();
    player.link.inject(rep::Direction::ToHost, rep::Traffic::Reliable, echo);
    run();
    EXPECT_THAT(player.ended.message(), testing::HasSubstr("echoed a travel that it was not sent"));
  }
}

TEST_F(Traveler, RefusesATravelAtWireLevel1) {
  const std::vector<std::uint8_t> envelope = overhear_echo(join());
  Player& player = join({.level = 1});
  player.link.inject(rep::Direction::ToClient, rep::Traffic::Reliable, envelope);
  run();
  EXPECT_THAT(player.ended.message(), testing::HasSubstr("travel makes no sense"));
}

TEST_F(Traveler, ThatNeverArrivesCannotMakeTheHostHoldEventsWithoutLimit) {
  start({.limits = {.queued_bytes = 50'000}});
  Player& player = join();
  player.link.set_filter([](const rep::SimulatedPacket& packet) {
    return rep::PacketFate{.drop =
                               packet.direction == rep::Direction::ToHost && packet.traffic == rep::Traffic::Reliable};
  });
  travel(player, kCave);
  run(3 * kSecond, [&] {
    for (int i = 0; i < 10; ++i) world.send(rep::everyone.in(kCave), News{.where = 1});
  });
  EXPECT_THAT(player.news, IsEmpty());
  EXPECT_EQ(player.ended.code(), rep::Code::OverLimit);
}

}  // namespace
}  // namespace spaces

// What a save holds, and when a host can load one.
#include <bit>
#include <numeric>
#include <thread>

#include "sample.h"

namespace saves {
namespace {

TEST(Saves, ALoadedWorldHasAllThatWasSaved) {
  Match match(make_sample());
  expect_sample(match);
}

TEST(Saves, ALoadedWorldSavesToTheSameBytes) {
  const Bytes save = make_sample();
  EXPECT_EQ(Match(save).save(), save);
}

// No call reads a group, but the last test shows that whatever reaches the bytes is loaded again.
TEST(Saves, AnObjectsGroupIsSaved) {
  Match match;
  const rep::AnyId id = match.world.spawn(Rock{});
  const Bytes without = match.save();
  match.world.set_group(id, 4);
  EXPECT_NE(match.save(), without);
  EXPECT_EQ(Match(match.save()).save(), match.save());
}

TEST(Saves, ANewWorldIsNotLoadedAndAnEmptyOneLoads) {
  const Match fresh;
  EXPECT_FALSE(fresh.world.loaded());
  EXPECT_THAT(fresh.world.save_data(), IsEmpty());
  Match loaded(fresh.save(), {.first_tick = 500});
  EXPECT_TRUE(loaded.world.loaded());
  loaded.step();
  EXPECT_EQ(loaded.world.tick(), 1U);
}

TEST(Saves, WhatTheWireCannotCarryKeepsItsBits) {
  constexpr std::uint32_t kNanWithPayload = 0xffc12345;
  Match match;
  const auto id = match.world.spawn(Hero{.at = {std::bit_cast<float>(kNanWithPayload), -0.0F}, .mood = Mood{77}});
  auto** tiles = reinterpret_cast<rep_vector**>(&match.world.edit(id)->tiles);
  rep_vector_resize(tiles, sizeof(std::uint16_t), 9);
  match.world.edit(id)->tiles.set(8, 42);
  match.step();
  Match loaded(match.save());
  loaded.step();
  const Hero& hero = *loaded.world.find(id);
  EXPECT_EQ(std::bit_cast<std::uint32_t>(hero.at.x), kNanWithPayload);
  EXPECT_EQ(std::bit_cast<std::uint32_t>(hero.at.y), 0x80000000U);
  EXPECT_EQ(hero.mood, Mood{77});
  EXPECT_THAT(hero.tiles, ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 42));
}

int saved_chain_length(int length, std::vector<std::string>& warnings) {
  Match match;
  const auto id = match.world.spawn(Hero{});
  Link* last = &match.world.edit(id)->chain.emplace();
  for (int i = 1; i < length; ++i) last = &last->next.emplace();
  const Match loaded(match.save());
  warnings = match.warnings;
  int count = 1;
  for (const Link* link = &*loaded.world.find(id)->chain; link->next; link = &*link->next) ++count;
  return count;
}

TEST(Saves, NestingIsKeptFarBeyondTheWiresLimitAndThenCutWithAWarning) {
  std::vector<std::string> warnings;
  EXPECT_EQ(saved_chain_length(200, warnings), 200);
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_EQ(saved_chain_length(300, warnings), 200);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("Link.next is nested more than 200 deep")));
}

TEST(Saves, DataAndValuesMayBeLargerThanARecord) {
  Match match;
  Bytes data(17 << 20, 7);
  std::iota(data.end() - 200, data.end(), 0);
  const std::string goal = std::string(3 << 20, 'x') + "end";
  match.world.set_save_data(data);
  const auto id = match.world.spawn(Plan{.goal = goal});
  const Match loaded(match.save());
  const auto loaded_data = loaded.world.save_data();
  EXPECT_TRUE(std::equal(data.data(), data.data() + data.size(), loaded_data.data()));
  EXPECT_EQ(loaded_data.size(), data.size());
  EXPECT_TRUE(loaded.world.find(id)->goal == goal);
}

TEST(Saves, ASaveIsWrittenOnAnotherThreadWhileItsWorldChangesAndEnds) {
  auto match = std::make_unique<Match>();
  const auto id = match->world.spawn(sample_hero());
  match->step();
  Bytes bytes;
  std::thread writer([&bytes, save = match->world.save()] { bytes = save.bytes(); });
  match->step([&] { *match->world.edit(id) = {}; });
  match.reset();
  writer.join();
  EXPECT_TRUE(*Match(bytes).world.find(id) == sample_hero());
}

TEST(Saves, AClientOfALoadedWorldSeesItsObjectsAndTheirChanges) {
  Match first({.first_tick = 5'000'000'000});
  const auto id = first.world.spawn(Hero{.health = 40}, {.owner = first.join("ada")});
  first.step();
  Match match(first.save());
  rep::Client& client = match.client(match.join("ada"));
  match.steps(15);
  ASSERT_NE(client.latest(id), nullptr);
  EXPECT_EQ(client.latest(id)->health, 40);
  match.world.edit(id)->health = 41;
  match.steps(15);
  EXPECT_EQ(client.latest(id)->health, 41);
}

TEST(Saves, AChildStaysInAnotherSpaceThanItsParent) {
  Match match;
  const auto hero = match.world.spawn(Hero{}, {.space = rep::Space{1}});
  const auto lamp = match.world.spawn(Lamp{.holder = hero});
  match.step();
  match.world.set_space(lamp, {2});
  Match loaded(match.save());
  loaded.step();
  EXPECT_EQ(loaded.world.space(lamp), rep::Space{2});
}

TEST(Saves, OnlyANewHostLoads) {
  const Bytes save = make_sample();
  const std::vector<std::function<void(Match&)>> uses{
      [](Match& match) { match.step(); }, [](Match& match) { match.world.spawn(Rock{}); },
      [](Match& match) { match.connect(); }, [](Match& match) { EXPECT_FALSE(match.host.load(match.save())); }};
  for (const auto& use : uses) {
    Match match;
    use(match);
    const Bytes before = match.save();
    EXPECT_THAT(match.host.load(save).message(), HasSubstr("only be loaded into a new host"));
    EXPECT_EQ(match.save(), before);
  }
}

}  // namespace
}  // namespace saves

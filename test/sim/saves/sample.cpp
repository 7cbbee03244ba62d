#include "sample.h"

#include <replicate/inspect.h>

namespace saves {
namespace {

constexpr rep::AnyId sample_id(std::uint64_t generation, std::uint64_t index) { return {generation << 32U | index}; }

constexpr rep::Id<Hero> kHero{sample_id(1, 0).bits};
constexpr rep::Id<Lamp> kLamp{sample_id(1, 1).bits};
constexpr rep::Id<Plan> kPlan{sample_id(1, 2).bits};
constexpr rep::Id<Rock> kRock{sample_id(1, 3).bits};
constexpr rep::Id<Rock> kDoomed{sample_id(1, 4).bits};
constexpr rep::Id<Flag> kFlag{sample_id(2, 7).bits};

void expect_sample_rules(Match& match) {
  const rep::World world = match.world;
  const rep::Connection ada = match.join("ada");
  EXPECT_EQ(ada.id, 2U);
  EXPECT_THAT(match.owned(ada), ElementsAre(kLamp, kHero));
  EXPECT_EQ(world.team(ada), rep::Team{3});
  EXPECT_EQ(world.space(ada), rep::Space{9});
  EXPECT_EQ(world.space(kLamp), rep::Space{9});
  EXPECT_EQ(world.space(kFlag), rep::all_spaces);
  EXPECT_EQ(world.team(kFlag), rep::Team{3});
  match.steps(10);
  const rep::Inspector inspector(world);
  const rep::Explanation rock = inspector.explain(ada, kRock).value();
  EXPECT_EQ(rock.why, REP_RELEVANCE_HIDDEN_FROM_TEAM);
  EXPECT_EQ(rock.object_priority, 2);
  EXPECT_EQ(rock.connection_priority, 5);
  EXPECT_EQ(inspector.viewpoints(ada).at(0).radius, 25);
}

}  // namespace

Hero sample_hero() {
  const Padded padded{.flag = true, .wide = 0.1, .marks = {-1, 2, 3}};
  const Spell spell{.name = "frost", .level = 9};
  Hero hero{.at = {1.2345F, -9000}, .health = 250, .mood = Mood::Angry, .luck = 0.3F, .secret = 1e-300};
  hero.padded = padded;
  hero.title = "";
  hero.tiles = {1, 2, 65535};
  hero.marks = {padded, {}};
  hero.tags = {"a", "caf\xC3\xA9"};
  hero.notes = {"", "not UTF-8: \xFF"};
  hero.spell = spell;
  hero.main.level = 2;
  hero.shape = padded;
  hero.shapes = {Shape(spell), Shape(), Shape(Link{.weight = 4}), Shape()};
  hero.shapes.edit(3).emplace<4>("a label");
  hero.items[500].seed = UINT64_MAX;
  hero.items[7].spells = {spell, {}};
  hero.items[7].contents[8].name = "ring";
  hero.chain.emplace().next.emplace().weight = -5;
  hero.blanks = {Nothing{}, Nothing{}};
  hero.rival = {0x500000123};
  return hero;
}

Bytes make_sample() {
  Match match({.first_tick = 1000});
  rep::World world = match.world;
  const rep::Connection ada = match.join("ada");
  world.spawn(sample_hero(), {.view_radius = 25, .group = 6});
  world.spawn(Lamp{.at = {1, 0}, .holder = kHero}, {.owner = ada});
  world.spawn(Plan{.goal = "win"});
  for (int i = 0; i < 5; ++i) world.spawn(Rock{});
  world.set_owner(kHero, ada);
  world.set_team(ada, {3});
  world.travel(ada, {9});
  world.set_space(kRock, {9});
  world.hide(kRock, rep::Team{3});
  world.set_priority(kRock, 2);
  world.set_priority(kRock, ada, 5);
  world.set_save_data(Bytes{1, 0, 255});
  for (const std::uint64_t index : {6, 5, 7}) world.destroy(sample_id(1, index));
  match.steps(2);
  world.spawn(Flag{.score = -1}, {.team = {3}, .space = rep::all_spaces});
  world.destroy(kDoomed);
  return match.save();
}

void expect_sample(Match& match) {
  rep::World world = match.world;
  EXPECT_TRUE(world.loaded());
  EXPECT_EQ(world.tick(), 1001U);
  EXPECT_THAT(world.save_data(), ElementsAre(1, 0, 255));
  ASSERT_THAT(std::vector({world.alive(kHero), world.alive(kLamp), world.alive(kPlan), world.alive(kRock),
                           world.alive(kFlag), world.count() == 5}),
              testing::Each(true));
  EXPECT_TRUE(*world.find(kHero) == sample_hero()) << world.json(kHero);
  EXPECT_TRUE(*world.find(kLamp) == (Lamp{.at = {1, 0}, .holder = kHero}));
  EXPECT_EQ(world.find(kPlan)->goal, "win");
  EXPECT_EQ(world.find(kFlag)->score, -1);
  EXPECT_EQ(world.user(kHero), "ada");
  for (const rep::AnyId next : {sample_id(2, 5), sample_id(2, 6), sample_id(1, 8)})
    EXPECT_EQ(world.spawn(Rock{}).bits, next.bits);
  expect_sample_rules(match);
  EXPECT_EQ(world.spawn(Rock{}).bits, sample_id(2, 4).bits);
}

}  // namespace saves

// Lists, maps and parts: what a change costs, and what the client is told of it.
#include <algorithm>

#include <replicate/thread_pool.h>

#include "match.h"

namespace nested {
namespace {

class Maps : public Match {
 protected:
  // The keys are the even numbers from 0.
  void fill(rep::Map<std::uint32_t, Item>& items, std::uint32_t count = 1000) {
    for (std::uint32_t i = 0; i < count; ++i) items[2 * i].count = static_cast<std::uint16_t>(i);
    run(3s);
  }

  // Gives the bytes that a change takes, in all packets, beyond those of a change to a plain field of 4 bytes.
  std::int64_t cost_of(const std::function<void()>& change) {
    const auto measure = [&](const std::function<void()>& action) {
      const std::uint64_t before = bytes_to(owner);
      action();
      run(2s);
      return static_cast<std::int64_t>(bytes_to(owner) - before);
    };
    const std::int64_t plain = measure([&] { edit().sight = static_cast<float>(world.tick()); }) - 4;
    const std::int64_t cost = measure(change) - plain;
    EXPECT_EQ(owner.client.json(id), as_owner_sees());
    return cost;
  }

  std::string as_owner_sees() const {
    std::string json(world.json(id));
    for (std::size_t at = 0; (at = json.find(R"("seed":0,)", at)) != std::string::npos;) json.erase(at, 9);
    return json;
  }

  // The tables encoding spends some 150 bytes on any patch.
  static std::int64_t most_overhead() { return GetParam().encoding == rep::Encoding::Packed ? 16 : 250; }
};

TEST_P(Maps, OneEntryOfAThousandCostsLittleMoreThanItsValues) {
  fill(edit().items);
  // The median of three leaves out a codebook, which the host may send at any time.
  const auto usual_cost = [&](std::uint32_t first, const std::function<void(std::uint32_t)>& change) {
    std::vector<std::int64_t> costs;
    for (const std::uint32_t key : {first, first + 2, first + 4}) costs.push_back(cost_of([&] { change(key); }));
    std::ranges::sort(costs);
    return costs[1];
  };
  constexpr int kCountBytes = 2;
  constexpr int kEntryBytes = 4 + kCountBytes + 5 + 4;  // The key, the count, the name and the worth.
  for (const std::uint32_t first : {0U, 1000U, 1994U}) {
    const std::vector overheads{usual_cost(first, [&](auto key) { edit().items[key].count = 7777; }) - kCountBytes,
                                usual_cost(first, [&](auto key) { edit().items[key + 1].count = 3; }) - kEntryBytes,
                                usual_cost(first, [&](auto key) { edit().items.erase(key); })};
    RecordProperty("overheads", testing::PrintToString(overheads));
    EXPECT_THAT(overheads, testing::Each(testing::Le(most_overhead()))) << first;
  }
}

TEST_P(Maps, SoDoesOneEntryOfAMapInAMapAndOneElementOfAVectorThere) {
  edit().items[5].bytes.resize(4000, 1);
  fill(edit().items[5].contents);
  EXPECT_LE(cost_of([&] { edit().items[5].contents[600].count = 1; }), 2 + 2 * most_overhead());
  EXPECT_LE(cost_of([&] { edit().items[5].contents.erase(600); }), 2 * most_overhead());
  EXPECT_LE(cost_of([&] { edit().items[5].bytes.set(2000, 9); }), 1 + 2 * most_overhead());
}

TEST_P(Maps, AssigningAWholeMapSendsOnlyWhatDiffers) {
  fill(edit().items);
  auto copy = world.find(id)->items;
  copy[500].name = "sword";
  EXPECT_LE(cost_of([&] { edit().items = copy; }), 5 + most_overhead());
}

TEST_P(Maps, AListSendsOnlyTheFieldThatChanged) {
  for (int i = 0; i < 500; ++i) edit().log.push_back({.spell = "a rather long name for a spell"});
  run(3s);
  EXPECT_LE(cost_of([&] { edit().log.edit(250).level = 9; }), 1 + most_overhead());
  EXPECT_LE(cost_of([&] { edit().log.pop_back(); }), most_overhead());
}

TEST_P(Maps, TheClientIsToldWhichKeysWereAddedChangedOrRemoved) {
  fill(edit().items);
  std::vector<std::string> told;
  other.changed = [&](const rep::Changed<Creature>& creature) {
    for (const auto& item : creature.changes(&Creature::items)) {
      told.push_back((item.added() ? "+" : item.removed() ? "-" : "~") + std::to_string(item.key));
    }
  };
  edit().items.erase(10);
  edit().items[11];
  edit().items[12].enchantments.push_back({.spell = "fire"});
  edit().items[14].count += 0;
  run(1s);
  EXPECT_THAT(told, ElementsAre("-10", "+11", "~12"));
}

TEST_P(Maps, TheClientIsToldWhenAPartComesOrGoes) {
  std::vector<std::string> told;
  other.changed = [&](const rep::Changed<Creature>& creature) {
    told.emplace_back(creature.added(&Creature::burning)     ? "came"
                      : creature.removed(&Creature::burning) ? "went"
                                                             : "changed");
  };
  edit().burning.emplace();
  run(1s);
  edit().burning->heat = 3;
  run(1s);
  edit().burning.reset();
  run(1s);
  EXPECT_THAT(told, ElementsAre("came", "changed", "went"));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_P(Maps, AClientThatMissedMoreChangesThanAreKeptStillCatchesUp) {
  fill(edit().items, 5);
  owner.link.set({.loss = 1});
  std::uint32_t next = 100;
  script = [&] {
    edit().items.erase(next - 2);
    edit().items.erase(4);
    edit().items[next++];
  };
  run(4s);
  script = {};
  owner.link.set({});
  run(3s);
  EXPECT_EQ(owner.client.json(id), as_owner_sees());
}

TEST_P(Maps, AnEntryKeepsTheKeyWithWhichItWasAdded) {
  edit().items[7] = Item{.count = 2};
  edit().stats["str"].name = "dex";
  run(1s);
  EXPECT_EQ(other.client.latest(id)->items.at(7).count, 2);
  EXPECT_EQ(other.client.latest(id)->stats.at("str").name, "str");
}

TEST_P(Maps, EntriesBeyondTheLimitAreSentOnceThereIsRoom) {
  for (const char* name : {"a", "b", "c", "d", "e"}) edit().stats[name];
  run(1s);
  EXPECT_EQ(other.client.latest(id)->stats.size(), 4);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("Creature.stats")));
  edit().stats.erase("b");
  run(1s);
  EXPECT_EQ(other.client.latest(id)->stats, world.find(id)->stats);
}

TEST_P(Maps, RecursionIsCutAtThirtyTwoLevels) {
  Link* last = &edit().chain.emplace();
  for (int i = 0; i < 40; ++i) last = &last->next.emplace();
  run(1s);
  int levels = 0;
  for (const Link* link = &*other.client.latest(id)->chain; link->next; link = &*link->next) {
    ++levels;
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(&link->wide) % 16, 0);
  }
  EXPECT_EQ(levels, 32);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("Link.next")));
}

ON_EACH_WIRE(Maps);

struct LetsAllIn {
  void on(rep::From<Greeting> /*greeting*/) {}
  void on(rep::From<Trade> /*trade*/) {}
};

// The records of the two objects then share the entries for a moment, and counts of sharers are not atomic.
TEST(MapsOnWorkers, MayBeMovedFromOneObjectToAnother) {
  rep::ThreadPool pool(2);
  rep::Host host(schema(), {.budget = 30000, .fixed_budget = true, .executor = pool.executor()});
  rep::Client client(schema());
  client.connect(host.local());
  rep::World world = host.world();
  LetsAllIn handler;
  constexpr std::uint32_t kCreatures = 2048;
  std::vector<rep::Id<Creature>> ids;
  for (std::uint32_t i = 0; i < kCreatures; ++i) ids.push_back(world.spawn(Creature{.items = {{.uid = i}}}));
  for (int tick = 0; tick < 160; ++tick) {
    host.receive(tick * 34ms);
    for ([[maybe_unused]] const rep::Step step : host.steps()) {
      dispatch(world, handler);
      for (const rep::Id<Creature> id : tick < 100 ? ids : decltype(ids)()) world.edit(id);
      for (std::uint32_t i = 0; i < kCreatures / 2 && tick < 100; ++i) {
        std::swap(world.edit(ids[i])->items, world.edit(ids[i + kCreatures / 2])->items);
      }
    }
    host.flush();
    client.receive(tick * 34ms);
    client.flush();
  }
  for (const rep::Id<Creature> id : ids) {
    ASSERT_TRUE(client.latest(id));
    ASSERT_EQ(*client.latest(id), *world.find(id));
  }
}

}  // namespace
}  // namespace nested

// Every kind of field, and values that the schema does not allow.
#include <cmath>
#include <limits>
#include <numbers>

#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

template <class T>
using Limits = std::numeric_limits<T>;

Sampler extreme_sampler(rep::AnyId other) {
  return {.a = Limits<int>::min(),
          .flag = false,
          .i8 = -128,
          .u8 = 255,
          .i16 = -32768,
          .u16 = 65535,
          .u32 = Limits<std::uint32_t>::max(),
          .i64 = Limits<std::int64_t>::min(),
          .u64 = Limits<std::uint64_t>::max(),
          .ranged = -3,
          .colour = Colour::Red,
          .mood = Mood::Happy | Mood::Sleepy,
          .exact = Limits<float>::denorm_min(),
          .precise = Limits<double>::lowest(),
          .stepped = 10,
          .degrees = -90,
          .pose = {.at = {-64, 64, 0}, .stacks = {{{1, 2}, {65535, 99}}}},
          .name = "größer ✓",
          .other = other,
          .bits = {true, false, true},
          .reals = {0, 0.125F, 1},
          .stacks = {{3, 4}, {5, 6}},
          .tags = {"", "seven77"},
          .others = {other, {}}};
}

using Fields = Scenario;
WITH_EACH_ENCODING(Fields);

TEST_P(Fields, EveryKindArrivesInAFullUpdateAndInADelta) {
  Peer& a = join();
  const Sampler extreme = extreme_sampler(world.spawn(Level{}));
  const auto x = world.spawn(extreme);
  const auto y = world.spawn(Sampler{});
  run(5);
  EXPECT_EQ(a[x], extreme);
  EXPECT_EQ(a[y], Sampler{});
  std::swap(*world.edit(x), *world.edit(y));
  run(5);
  EXPECT_EQ(a[x], Sampler{});
  EXPECT_EQ(a[y], extreme);
  EXPECT_EQ(a.client.json(y), world.json(y));
  EXPECT_EQ(a.client.stats().full_updates, 3U);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_P(Fields, RealsArriveWithinHalfAStep) {
  Peer& a = join();
  const auto x = world.spawn(Sampler{});
  constexpr float kTurn = 2 * std::numbers::pi_v<float>;
  for (int i = 0; i < 200; ++i) {
    const float angle = 0.1F * static_cast<float>(i);
    const Quat turn{0.6F * std::sin(angle), 0, 0.8F * std::sin(angle), std::cos(angle)};
    tick([&] { *world.edit(x) = {.stepped = angle - 10, .radians = angle, .degrees = -50 * angle, .turn = turn}; });
    const Sampler& got = a[x];
    ASSERT_NEAR(got.stepped, angle - 10, 0.1251);
    ASSERT_NEAR(std::remainder(got.radians - angle, kTurn), 0, kTurn / 8190);
    ASSERT_NEAR(std::remainder(got.degrees + 50 * angle, 360), 0, 360.0 / 510);
    ASSERT_NEAR(std::abs(got.turn.x * turn.x + got.turn.z * turn.z + got.turn.w * turn.w), 1, 1e-5);
  }
}

TEST_P(Fields, EachOfMoreThanSixtyFourChangesAlone) {
  Peer& a = join_unsmoothed();
  const auto x = world.spawn(Wide{});
  run(3);
  std::vector<std::array<std::uint64_t, 2>> masks;
  a.on_wide_changed = [&](const rep::Changed<Wide>& change) { masks.push_back({change.fields[0], change.fields[1]}); };
  for (std::size_t field = 0; field < 70; ++field) {
    tick([&] { reinterpret_cast<std::uint8_t*>(world.edit(x))[rep::Traits<Wide>::offsets[field]] = 1; });
    ASSERT_EQ(a[x], *world.find(x));
    ASSERT_EQ(masks.size(), field + 1);
    EXPECT_EQ(masks.back()[field / 64], std::uint64_t{1} << field % 64);
    EXPECT_EQ(masks.back()[1 - field / 64], 0U);
  }
}

TEST_P(Fields, AValueOutOfRangeIsClampedWithOneWarning) {
  Peer& a = join();
  const auto x = world.spawn(Sampler{.ranged = 99});
  run(10, [&] { world.edit(x)->stepped -= 100; });
  EXPECT_EQ(a[x].ranged, 4);
  EXPECT_EQ(a[x].stepped, -10);
  EXPECT_THAT(warnings, testing::UnorderedElementsAre(HasSubstr("Sampler.ranged"), HasSubstr("Sampler.stepped")));
  EXPECT_GE(host->stats().corrected_values, 11U);
}

TEST_P(Fields, NaNIsNotSentAndWarnsOnce) {
  Peer& a = join();
  const auto x = world.spawn(Thing{.at = {5, 0, 0}});
  run(3);
  run(10, [&] {
    world.edit(x)->at.x = Limits<float>::quiet_NaN();
    ++world.edit(x)->a;
  });
  EXPECT_EQ(a[x], (Thing{.at = {5, 0, 0}, .a = 10}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("Thing.at.x")));
  world.edit(x)->at.x = 6;
}

TEST_P(Fields, CheckEditsCatchesAWriteThroughAStalePointer) {
  start({.check_edits = true});
  Peer& a = join();
  const auto x = world.spawn(Thing{});
  Thing* stale = world.edit(x);
  run(5, [&] { ++world.edit(x)->a; });
  EXPECT_THAT(warnings, IsEmpty());
  run(5, [&] { ++stale->b; });
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("Thing.b")));
  EXPECT_EQ(a[x].b, 5);
}

TEST_P(Fields, OneEntryOfAThousandCostsLittle) {
  Peer& a = join();
  const auto purse = world.spawn(Purse{}, {.owner = a.id()});
  world.edit(purse)->stacks.resize(1000, {1, 1});
  settle();
  const auto next_packet = [&](const Action& step) {
    const std::uint64_t before = bytes_to(a);
    run_until([&] { return bytes_to(a) != before; }, kSecond, step);
    return bytes_to(a) - before;
  };
  const std::uint64_t heartbeat = next_packet({});
  const std::uint64_t change = next_packet([&] { world.edit(purse)->stacks.set(777, {4321, 98}); });
  EXPECT_EQ(a[purse].stacks[777], (Stack{4321, 98}));
  EXPECT_LT(change - heartbeat, GetParam() == rep::Encoding::Packed ? 16U : 160U);
}

TEST_P(Fields, AVectorIsAlwaysOneThatTheHostHeld) {
  Peer& a = join(kBadLink);
  const auto x = world.spawn(Thing{});
  std::vector<decltype(Thing::list)> history(1);
  a.on_thing_changed = [&](const rep::Changed<Thing>& thing) { EXPECT_THAT(history, testing::Contains(thing->list)); };
  for (const std::uint8_t dice : noise(300)) {
    tick([&] {
      auto& list = world.edit(x)->list;
      if (list.empty() || dice < 130) {
        list.insert(dice % (list.size() + 1), now());
      } else if (dice < 190) {
        list.set(dice % list.size(), now());
      } else if (dice < 250) {
        list.erase(dice % list.size());
      } else {
        list.clear();
      }
      history.push_back(list);
    });
  }
  EXPECT_GT(a.story[x].size(), 50U);
}

TEST_P(Fields, OneHostServesEveryEncodingAtOnce) {
  const auto x = world.spawn(Sampler{});
  Peer& packed = join_as(rep::Encoding::Packed, kBadLink);
  Peer& tables = join_as(rep::Encoding::Tables, kBadLink);
  Peer& in_place = join_as(rep::Encoding::InPlace);
  *world.edit(x) = extreme_sampler(x);
  run(kSecond, [&] { ++world.edit(x)->a; });
  settle();
  EXPECT_EQ(packed.client.json(x), tables.client.json(x));
  EXPECT_EQ(packed[x], in_place[x]);
}

TEST_P(Fields, AClientThatReadsInPlaceSharesTheHostsObjectsAndStillGetsNotices) {
  Peer& a = join_as(rep::Encoding::InPlace);
  const auto x = world.spawn(Thing{.at = {1.2345F, 0, 0}, .a = 1});
  const auto far = world.spawn(Thing{.at = kFarAway});
  const auto avatar = spawn_avatar(a);
  run(3);
  EXPECT_EQ(a.client.latest(x), world.find(x));
  EXPECT_EQ(a.client.latest(far), nullptr);
  std::vector<bool> only_b;
  a.on_thing_changed = [&](const rep::Changed<Thing>& change) {
    only_b.push_back(change.changed(&Thing::b) && !change.changed(&Thing::a));
  };
  a.client.set_input(avatar, Move{.frame = 9});
  world.edit(x)->b = 2;
  run(5);
  EXPECT_THAT(only_b, ElementsAre(true));
  tick([&] { EXPECT_EQ(world.input(avatar).frame, 9); });
  world.destroy(x);
  EXPECT_EQ(a.client.latest(x), nullptr);
  run(3);
  EXPECT_THAT(a.story[x].back(), HasSubstr("destroyed"));

  host.reset();
  EXPECT_EQ(a.client.latest(avatar), nullptr);
  start({});
  expect_ended(a, rep::Code::HostClosed, "closed");
}

}  // namespace
}  // namespace scenario

// What the inspector says of relevance, of sending and of the map.
#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include <replicate/inspect.h>

#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

class Explanations : public Scenario {
 protected:
  rep::Inspector inspector() const { return rep::Inspector(world); }
  rep::Explanation explain(const Peer& peer, rep::AnyId id) const { return inspector().explain(peer.id(), id).value(); }

  void expect_why(const Peer& peer, rep::AnyId id, rep_relevance why, const std::string& sentence) {
    run(5);
    const rep::Explanation found = explain(peer, id);
    EXPECT_EQ(found.why, why);
    EXPECT_EQ(found.sentence, sentence);
    EXPECT_EQ(found.relevant, sentence.starts_with("Relevant")) << sentence;
    EXPECT_EQ(found.in_view, found.relevant) << sentence;
    EXPECT_EQ(found.held, peer.holds(id)) << sentence;
  }

  void set_shown_to(rep::Team team, rep::AnyId id, bool shown) { shown ? world.show(id, team) : world.hide(id, team); }

  // Expects the inspector's explanations to agree with what the client holds. Adds each reason that it meets to `met`.
  void expect_agreement(const Peer& peer, const std::vector<rep::AnyId>& ids, std::set<rep_relevance>& met) const {
    std::set<rep::AnyId> seen;
    for (const rep::AnyId id : ids) {
      const rep::Explanation found = explain(peer, id);
      met.insert(found.why);
      ASSERT_EQ(found.in_view, world.sees(peer.id(), id));
      // An object that returns to the view waits until the client has confirmed its removal.
      ASSERT_TRUE(found.relevant == found.in_view || (found.relevant && found.held)) << found.sentence;
      ASSERT_EQ(found.relevant, found.why < REP_RELEVANCE_OUTSIDE_AUDIENCE);
      if (found.in_view) seen.insert(id);
    }
    std::set<rep::AnyId> listed;
    for (const rep::ViewItem& item : inspector().view(peer.id())) listed.insert({item.id});
    ASSERT_EQ(listed, seen);
  }
};

TEST_P(Explanations, ADistanceIsRoundedButNotAcrossTheRadius) {
  const Peer& a = join_unsmoothed();
  expect_why(a, world.spawn(Thing{.at = {0, 0, 0}}), REP_RELEVANCE_WITHIN_RADIUS,
             "Relevant: it is 0 away, within the radius of 100.");
  expect_why(a, world.spawn(Thing{.at = {43, 43, 0}}), REP_RELEVANCE_WITHIN_RADIUS,
             "Relevant: it is 60.8 away, within the radius of 100.");
  expect_why(a, world.spawn(Thing{.at = {100, 3, 0}}), REP_RELEVANCE_TOO_FAR,
             "Not relevant: it is 100.04 away, beyond the radius of 100.");
  expect_why(a, world.spawn(Thing{.at = {900, 900, 0}}), REP_RELEVANCE_TOO_FAR,
             "Not relevant: it is 1273 away, beyond the radius of 100.");
}

TEST_P(Explanations, DistanceIsGivenWithTheRadius) {
  const Peer& a = join_unsmoothed();
  const auto x = world.spawn(Thing{.at = {0, 102, 0}});
  expect_why(a, x, REP_RELEVANCE_TOO_FAR, "Not relevant: it is 102 away, beyond the radius of 100.");
  world.edit(x)->at = {30, 40, 0};
  expect_why(a, x, REP_RELEVANCE_WITHIN_RADIUS, "Relevant: it is 50 away, within the radius of 100.");
  EXPECT_EQ(explain(a, x).distance, 50);
  EXPECT_EQ(explain(a, x).radius, kRadius);
  world.edit(x)->at = {0, 102, 0};
  expect_why(a, x, REP_RELEVANCE_WITHIN_MARGIN,
             "Relevant: it is 102 away, and stays until at most 1.1 times the radius of 100.");
  expect_why(a, world.spawn(Beacon{.at = kFarAway}), REP_RELEVANCE_TOO_FAR,
             "Not relevant: it is 1000 away, beyond the radius of 500.");
  look(a.id(), {0, 402, 0}, 600, 1);
  expect_why(a, x, REP_RELEVANCE_WITHIN_RADIUS, "Relevant: it is 300 away, within the radius of 600.");
  for (const std::uint32_t index : {0U, 1U}) look(a.id(), {}, 0, index);
  expect_why(a, x, REP_RELEVANCE_NO_VIEWPOINT,
             "Not relevant: it is seen from nearby, and this connection has no viewpoint.");
}

TEST_P(Explanations, EachAudienceHasItsReason) {
  const Peer& a = join_unsmoothed();
  expect_why(a, world.spawn(Door{}), REP_RELEVANCE_EVERYONE, "Relevant: it is of a type that everyone sees.");
  expect_why(a, world.spawn(Purse{}, {.owner = a.id()}), REP_RELEVANCE_OWNER,
             "Relevant: it is owned by this connection.");
  expect_why(a, world.spawn(Purse{}), REP_RELEVANCE_OUTSIDE_AUDIENCE,
             "Not relevant: it is for its owner alone, which this connection is not.");
  expect_why(a, world.spawn(Brain{}, {.owner = a.id()}), REP_RELEVANCE_OUTSIDE_AUDIENCE,
             "Not relevant: it is of a type that never leaves the host.");
  const auto orders = world.spawn(Orders{}, {.team = {2}});
  expect_why(a, orders, REP_RELEVANCE_OUTSIDE_AUDIENCE,
             "Not relevant: it is for its team alone: it is on team 2, and this connection on no team.");
  world.set_team(a.id(), {2});
  expect_why(a, orders, REP_RELEVANCE_TEAM, "Relevant: it is for team 2, which this connection is on.");
}

TEST_P(Explanations, ASettingForOneIsToldFromASettingForAll) {
  const Peer& a = join_unsmoothed();
  const auto x = world.spawn(Thing{.at = kFarAway});
  show(x);
  expect_why(a, x, REP_RELEVANCE_SHOWN_TO_ALL, "Relevant: it is shown to all.");
  hide(x, &a);
  expect_why(a, x, REP_RELEVANCE_HIDDEN, "Not relevant: it is hidden from this connection.");
  hide(x);
  show(x, &a);
  expect_why(a, x, REP_RELEVANCE_SHOWN, "Relevant: it is shown to this connection.");
  reset_visibility(x, &a);
  EXPECT_THAT(explain(a, x).sentence, HasSubstr("It has yet to leave the view."));
  expect_why(a, x, REP_RELEVANCE_HIDDEN_FROM_ALL, "Not relevant: it is hidden from all.");
}

TEST_P(Explanations, AChildNamesTheAncestorThatDecides) {
  const Peer& a = join_unsmoothed();
  const auto x = world.spawn(Thing{.at = kFarAway});
  const auto bag = world.spawn(Item{.holder = x});
  const auto coin = world.spawn(Item{.holder = bag});
  expect_why(a, bag, REP_RELEVANCE_TOO_FAR,
             "Not relevant: it follows its parent, a scenario.Thing that is 1000 away, beyond the radius of 100.");
  show(x);
  expect_why(a, coin, REP_RELEVANCE_SHOWN_TO_ALL,
             "Relevant: it follows its ancestor, a scenario.Thing that is shown to all.");
  EXPECT_EQ(explain(a, coin).decided_by, x.bits);
  world.edit(coin)->holder = {};
  expect_why(a, coin, REP_RELEVANCE_NO_POSITION,
             "Not relevant: it is seen from nearby, and has neither a position nor a parent.");
  EXPECT_EQ(explain(a, coin).decided_by, coin.bits);
}

TEST_P(Explanations, WhatIsNewOrGoneIsSaidToBe) {
  const auto old = world.spawn(Door{});
  tick();
  std::optional<rep::Explanation> on_joining;
  game.on_joined = [&](rep::Connection who) { on_joining = inspector().explain(who, old); };
  game.on_hello = [&](rep::From<Hello> hello) -> Verdict {
    EXPECT_EQ(inspector().explain(hello.sender, old).value().why, REP_RELEVANCE_NOT_JOINED);
    return rep::accept;
  };
  const Peer& a = join();
  EXPECT_EQ(on_joining.value().why, REP_RELEVANCE_NOT_JOINED);
  const auto fresh = world.spawn(Door{});
  EXPECT_EQ(explain(a, fresh).why, REP_RELEVANCE_NOT_COMMITTED);
  world.destroy(old);
  EXPECT_THAT(inspector().objects(), IsEmpty());
  EXPECT_FALSE(inspector().explain(a.id(), old));
  const rep::Connection nobody{99};
  EXPECT_FALSE(inspector().explain(nobody, fresh));
  EXPECT_FALSE(inspector().details(nobody));
  EXPECT_THAT(inspector().view(nobody), IsEmpty());
  EXPECT_THAT(inspector().viewpoints(nobody), IsEmpty());
}

TEST_P(Explanations, TheyAgreeWithTheViewInARandomWorld) {
  start({.budget = 20000, .fixed_budget = true});
  std::mt19937 random(3);
  const auto between = [&](int low, int high) {
    return static_cast<float>(low + static_cast<int>(random() % (high - low)));
  };
  for (int i = 0; i < 3; ++i) join();
  std::vector<rep::AnyId> ids;
  const auto any = [&] { return ids[random() % ids.size()]; };
  for (int i = 0; i < 60; ++i) ids.push_back(world.spawn(Thing{.at = {between(-120, 120), between(-120, 120), 0}}));
  for (int i = 0; i < 20; ++i) ids.push_back(world.spawn(Item{.holder = i != 0 ? any() : rep::AnyId{}}));
  for (std::uint32_t i = 0; i < 6; ++i) {
    ids.insert(ids.end(), {world.spawn(Orders{}, {.team = {i % 3}}), world.spawn(Purse{}), world.spawn(Door{})});
  }
  constexpr rep::Team kRed{1};
  const auto meddle = [&](int i) {
    for (auto [id, thing] : world.edit_all<Thing>()) thing.at.x += between(-3, 4);
    const Peer& peer = peers[random() % peers.size()];
    const std::array<const Peer*, 2> one_or_all{&peer, nullptr};
    set_shown(any(), random() % 2 == 0, one_or_all[random() % 2]);
    reset_visibility(any());
    if (i % 5 == 0) world.set_owner(any(), peer.id());
    if (i % 3 == 0) set_shown_to(kRed, any(), i % 6 == 0);
    if (i % 7 == 0) world.set_team(peer.id(), {static_cast<std::uint32_t>(random() % 3)});
    if (i % 9 == 0) look(peer.id(), {between(-50, 50), 0, 0}, i % 4 == 0 ? 0 : kRadius);
  };
  std::set<rep_relevance> met;
  for (int i = 0; i < 5 * kSecond && !HasFatalFailure(); ++i) {
    tick([&] { meddle(i); });
    for (const Peer& peer : peers) expect_agreement(peer, ids, met);
  }
  EXPECT_EQ(met.size(), 15U) << "all but the two for what is new";
  for (const rep::AnyId id : ids) world.reset_visibility(id, kRed);
}

TEST_P(Explanations, TicksFollowAChangeToTheClient) {
  start({.first_tick = 5'000'000'000});
  Peer& a = join();
  const auto x = world.spawn(Player{});
  tick();
  const rep::Tick spawned = world.tick();
  EXPECT_FALSE(explain(a, x).held);
  EXPECT_EQ(explain(a, x).confirmed, 0U);
  run(10);
  a.drop(Direction::ToHost);
  tick([&] { world.edit(x)->a = 1; });
  const rep::Tick changed = world.tick();
  tick([&] { world.edit(x)->gold = 1; });
  const rep::Explanation found = explain(a, x);
  EXPECT_TRUE(found.held);
  EXPECT_EQ(found.changed, changed) << "the gold is the owner's business";
  EXPECT_EQ(found.sent, changed);
  EXPECT_EQ(found.confirmed, spawned);
  EXPECT_EQ(found.staleness, 0U);
  a.stop_dropping();
  run(5);
  EXPECT_EQ(explain(a, x).confirmed, changed);
}

TEST_P(Explanations, AMaximumRateShowsAsStaleness) {
  const Peer& a = join();
  const auto score = world.spawn(Score{});
  run(kSecond);
  std::vector<std::uint32_t> staleness;
  for (int i = 0; i < 8; ++i) {
    tick([&] { ++world.edit(score)->a; });
    const rep::Explanation found = explain(a, score);
    staleness.push_back(found.staleness);
    EXPECT_EQ(found.rate_limited, found.staleness != 0);
    EXPECT_EQ(inspector().view(a.id()).at(0).staleness, found.staleness);
    EXPECT_EQ(inspector().details(a.id()).value().most_staleness, found.staleness);
  }
  EXPECT_THAT(staleness, ElementsAre(0, 1, 2, 3, 4, 5, 0, 1));
}

TEST_P(Explanations, AContestedBudgetShowsAccumulatedPrioritiesAndTheirFactors) {
  start({.budget = 600, .fixed_budget = true});
  const Peer& a = join();
  spawn_things(400);
  world.spawn(Purse{}, {.owner = a.id()});
  const auto x = world.spawn(Missile{.at = {50, 0, 0}});
  world.set_priority(x, 0.5F);
  world.set_priority(x, a.id(), 0.125F);
  run(3);
  const rep::Explanation found = explain(a, x);
  EXPECT_EQ(found.type_priority, 4);
  EXPECT_EQ(found.object_priority, 0.5F);
  EXPECT_EQ(found.connection_priority, 0.125F);
  EXPECT_FLOAT_EQ(found.closeness, 0.35F);
  EXPECT_EQ(found.sent, 0U);
  EXPECT_EQ(found.staleness, 3U);
  EXPECT_FLOAT_EQ(found.debt, 3 * 4 * 0.5F * 0.125F * 0.35F);
  const rep::ConnectionDetails details = inspector().details(a.id()).value();
  EXPECT_EQ(static_cast<rep::Encoding>(details.encoding), GetParam());
  EXPECT_EQ(details.full_budget, 600U);
  EXPECT_TRUE(details.contested);
  EXPECT_EQ(details.owned, 1U);
  EXPECT_EQ(details.stale, 402 - host->stats().full_updates);
  settle();
  EXPECT_EQ(explain(a, x).debt, 0);
  EXPECT_EQ(inspector().details(a.id()).value().stale, 0U);
}

TEST_P(Explanations, WhatRestedWhenAContestBeganWaitsOnlySinceThen) {
  rep::HostConfig config{.budget = 600, .fixed_budget = true};
  config.grace = 20s;
  start(config);
  Peer& a = join();
  const auto edited = world.spawn(Thing{});
  const auto given = world.spawn(Thing{});
  run(60 * kSecond);
  const int began = now();
  const auto busy = spawn_things(400);
  a.link.set({.loss = 1});
  const auto keep_busy = [&] { std::ranges::for_each(busy, [&](auto id) { ++world.edit(id)->a; }); };
  run_until([&] { return world.stats(a.id())->away; }, 20 * kSecond, keep_busy);
  ASSERT_TRUE(inspector().details(a.id()).value().contested);
  // The host chooses no updates for a client that is away, so it never ranks these two changes. The inspector must
  // still say how stale they are.
  world.edit(edited)->a = 1;
  world.set_owner(given, a.id());
  run(2);
  EXPECT_THAT(explain(a, given).staleness, testing::AllOf(testing::Gt(0), testing::Le(now() - began)));
  const rep::Explanation found = explain(a, edited);
  EXPECT_EQ(found.staleness, 2U);
  EXPECT_FLOAT_EQ(found.debt, static_cast<float>(now() - began) * found.closeness);
  a.link.set({});
  run_until([&] { return !world.stats(a.id())->away; }, 20 * kSecond);
}

TEST_P(Explanations, TheMapHasObjectsViewpointsAndCells) {
  start({.axes = rep::Axes::XZ});
  const Peer& a = join();
  const auto near = world.spawn(Thing{.at = {1, 2, 3}});
  const auto avatar = spawn_avatar(a, {500, 7, 9}, 80);
  const auto door = world.spawn(Door{});
  EXPECT_EQ(inspector().viewpoints(a.id()).size(), 1U);
  tick();
  std::map<rep_id, rep::MapItem> map;
  for (const rep::MapItem& item : inspector().objects()) map[item.id] = item;
  ASSERT_EQ(map.size(), 3U);
  EXPECT_EQ(map[avatar.bits].type, rep::Traits<Player>::type);
  EXPECT_THAT(map[near.bits].at, ElementsAre(1, 0, 3));
  EXPECT_TRUE(std::isnan(map[door.bits].at[0]));
  const auto boxed = inspector().objects(rep::Box{{-1, -INFINITY, 3}, {1, INFINITY, 20}});
  ASSERT_EQ(boxed.size(), 1U);
  EXPECT_EQ(boxed[0].id, near.bits);

  for (std::uint32_t index = 1; index < 5; ++index) look(a.id(), {}, kRadius, index);
  const auto viewpoints = inspector().viewpoints(a.id());
  ASSERT_EQ(viewpoints.size(), 6U);
  EXPECT_EQ(viewpoints[1].follows, avatar.bits);
  EXPECT_THAT(viewpoints[1].at, ElementsAre(500, 0, 9));
  EXPECT_EQ(viewpoints[1].radius, 80);
  EXPECT_EQ(viewpoints[5].index, 4U);
  EXPECT_EQ(inspector().axes(), rep::Axes::XZ);
  EXPECT_FLOAT_EQ(inspector().cell_size(rep::Traits<Thing>::type), 64);
  EXPECT_FLOAT_EQ(inspector().cell_size(rep::Traits<Beacon>::type), 512);
  for (const rep_type type : {rep::Traits<Door>::type, rep::Traits<Spark>::type, rep_type{0}}) {
    EXPECT_EQ(inspector().cell_size(type), 0);
  }
}

TEST_P(Explanations, AListKeepsToItsCapacityAndItemSize) {
  const auto things = spawn_things(3);
  tick();
  std::array<rep_id, 3> older{};
  EXPECT_EQ(
      rep_inspect_objects(world.handle(), nullptr, reinterpret_cast<rep_map_item*>(older.data()), 2, sizeof(rep_id)),
      3U);
  EXPECT_THAT(older, ElementsAre(things[0].bits, things[1].bits, 0));
  struct Newer {
    rep_map_item item = {};
    int added = 1;
  };
  std::array<Newer, 2> newer;
  rep_inspect_objects(world.handle(), nullptr, &newer[0].item, newer.size(), sizeof(Newer));
  EXPECT_EQ(newer[1].item.id, things[1].bits);
  EXPECT_EQ(newer[1].added, 0);
}

WITH_EACH_ENCODING(Explanations);

}  // namespace
}  // namespace scenario

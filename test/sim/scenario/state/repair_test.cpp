// State converges whichever packets are lost, late or repeated.
#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

using Repair = Scenario;
WITH_EACH_ENCODING(Repair);

TEST_P(Repair, TheLastUpdateArrivesThoughEveryPacketAroundItIsLost) {
  Peer& a = join({.latency = 50ms});
  const auto x = world.spawn(Thing{});
  const auto walk = [&] { world.edit(x)->at.x += 1; };
  run(95, walk);
  a.drop(Direction::ToClient);
  run(5, walk);
  run(5);
  EXPECT_LT(a[x].at.x, 96);
  a.stop_dropping();
  run(kSecond / 2);
  EXPECT_FLOAT_EQ(a[x].at.x, 100);
}

TEST_P(Repair, ALaterAcknowledgementDoesNotHideAnEarlierLoss) {
  Peer& a = join();
  const auto x = world.spawn(Sampler{});
  run(5);
  tick([&] { world.edit(x)->u8 = 1; });
  a.drop(Direction::ToClient);
  tick([&] { world.edit(x)->u8 = 2; });
  a.stop_dropping();
  tick([&] { world.edit(x)->a = 1; });
  // At wire level 1 the replica now mixes two ticks. At level 2 it has either of them whole.
  EXPECT_EQ(a[x].u8, wire_level() == 1 || a[x].a == 0 ? 1 : 2);
  run(5);
  EXPECT_EQ(std::pair(a[x].u8, a[x].a), std::pair(std::uint8_t{2}, 1));
}

TEST_P(Repair, DeltasDecodeRightWhenOnlyAnOlderStateWasAcknowledged) {
  Peer& a = join();
  const auto x = world.spawn(Thing{});
  run(5);
  std::set<int> held{0};
  int step = 0;
  const auto change = [&] {
    ++step;
    held.insert(world.edit(x)->a += step * step * (step % 3 == 0 ? -2 : 1));
  };
  a.on_thing_changed = [&](const rep::Changed<Thing>& thing) { EXPECT_TRUE(held.contains(thing->a)) << thing->a; };
  // The host gets an acknowledgement only for 7, and gets it late. Meanwhile the client applies 10 and what follows.
  a.link.set_filter([&](const rep::SimulatedPacket& packet) {
    if (packet.direction == Direction::ToClient) return rep::PacketFate{.drop = step == 8 || step == 9};
    return rep::PacketFate{.drop = step > 7 && step < 30, .delay = step == 7 ? 3 * kTick : 0s};
  });
  run(40, change);
  EXPECT_EQ(a[x].a, world.find(x)->a);

  // 7 and 10 arrive in one frame, and the host hears of neither for a while.
  step = 0;
  a.link.set_filter([&](const rep::SimulatedPacket& packet) {
    if (packet.direction == Direction::ToHost) return rep::PacketFate{.drop = step > 7 && step < 30};
    return rep::PacketFate{.drop = step == 8 || step == 9, .delay = step == 7 ? 3 * kTick : 0s};
  });
  run(40, change);
  EXPECT_EQ(a[x].a, world.find(x)->a);
}

TEST_P(Repair, AChangeAfterAVeryLongRestArrivesAtOnce) {
  Peer& a = join();
  const auto x = world.spawn(Thing{});
  const auto avatar = spawn_avatar(a);
  int frame = 0;
  a.steer = [&] { a.client.set_input(avatar, Move{.frame = ++frame}); };
  for (const int rest : {40'000, 70'000}) {
    run(rest);
    tick([&] {
      world.edit(x)->a = rest;
      EXPECT_NEAR(world.input(avatar).frame, frame, 3);
    });
    EXPECT_EQ(a[x].a, rest);
    EXPECT_EQ(a.client.tick(), world.tick());
  }
}

TEST_P(Repair, ChangesKeepTheirPaceWhileCountersWrap) {
  for (const unsigned bits : {16U, 31U, 32U}) {
    SCOPED_TRACE(bits);
    peers.clear();
    start({.first_tick = (rep::Tick{1} << bits) - 100});
    Peer& a = join_unsmoothed();
    Peer& b = join(kBadLink);
    const auto moving = world.spawn(Thing{});
    const auto resting = world.spawn(Thing{.a = 7, .list = {1, 2}});
    const auto doomed = world.spawn(Thing{});
    for (int i = 1; i <= 200; ++i) {
      tick([&] {
        world.edit(moving)->a = i;
        world.edit(moving)->list.push_back(i);
        if (world.tick() == (rep::Tick{1} << bits) - 1) world.destroy(doomed);
      });
      ASSERT_EQ(a[moving].a, i);
      ASSERT_EQ(a.client.tick(), world.tick());
    }
    EXPECT_GT(b[moving].a, 190);
    tick([&] { world.edit(resting)->a = 8; });
    EXPECT_THAT(a.story[resting], ElementsAre("appeared 7", "changed 7>8"));
    settle();
  }
}

TEST_P(Repair, AnAppendIsNotAppliedBothInTheFullUpdateAndAsADelta) {
  Peer& a = join({.latency = 50ms});
  const auto x = world.spawn(Thing{});
  const auto append = [&] { world.edit(x)->list.push_back(now()); };
  tick(append);
  run(10);
  EXPECT_EQ(a[x].list.size(), 1U);

  Peer& b = add({.latency = 50ms});
  connect(b);
  run_until([&] { return b.holds(x); }, kSecond, append);
  hide(x, &a);
  run(10);
  show(x, &a);
  tick(append);
  run(10);
  EXPECT_EQ(a[x].list, world.find(x)->list);
  EXPECT_EQ(b[x].list, world.find(x)->list);
}

TEST_P(Repair, ADeltaForAMissingObjectBringsARequestForAFullUpdate) {
  Peer& a = join({.latency = 100ms});
  const auto bystander = world.spawn(Thing{});
  run(kSecond);
  const auto x = world.spawn(Thing{.b = 5});
  const auto change = [&] { world.edit(x)->a = world.edit(bystander)->a += 1; };
  a.drop(Direction::ToClient);
  tick(change);
  a.stop_dropping();
  run(5, change);
  EXPECT_FALSE(a.holds(x));
  EXPECT_GT(a[bystander].a, 1);
  EXPECT_EQ(a.client.stats().resyncs, 1U);
  run(10, change);
  EXPECT_EQ(a[x].b, 5);
  EXPECT_EQ(a.client.stats().full_updates, 2U);
}

TEST_P(Repair, AClientMayAskForAFullUpdateAtAnyTime) {
  Peer& a = join({.latency = 50ms});
  const auto x = world.spawn(Thing{.a = 1});
  run(kSecond);
  a.client.resync(x);
  run(kSecond);
  EXPECT_EQ(host->stats().resyncs, 1U);
  EXPECT_EQ(a.client.stats().full_updates, 2U);
  EXPECT_THAT(a.story[x], ElementsAre("appeared 1"));
}

TEST_P(Repair, RequestsForFullUpdatesAreRateLimited) {
  start({.budget = 20'000});
  Peer& a = join();
  const auto things = spawn_things(500);
  settle();
  a.steer = [&] {
    for (const auto id : things) a.client.resync(id);
  };
  run(3 * kSecond);
  EXPECT_GT(host->stats().resyncs, 0U);
  EXPECT_LE(host->stats().resyncs, 1024U);
}

TEST_P(Repair, ARemovalIsRepeatedUntilItArrives) {
  Peer& a = join();
  const auto x = world.spawn(Thing{});
  run(5);
  a.drop(Direction::ToClient);
  world.destroy(x);
  run(3 * kSecond);
  EXPECT_TRUE(a.holds(x));
  a.stop_dropping();
  run(kSecond);
  EXPECT_THAT(a.story[x], ElementsAre("appeared 0", "destroyed 0"));
}

TEST_P(Repair, ALatePacketDoesNotTurnTimeBack) {
  Peer& a = join({.latency = 20ms, .jitter = 200ms, .loss = 0.3, .duplicates = 0.3});
  const auto x = world.spawn(Thing{});
  a.on_thing_changed = [](const rep::Changed<Thing>& thing) { EXPECT_GT(thing->a, thing.before.a); };
  run(20 * kSecond, [&] { ++world.edit(x)->a; });
  EXPECT_GT(a.story[x].size(), 100U);
}

TEST_P(Repair, AStructIsNeverAMixOfTwoTicks) {
  Peer& a = join({.latency = 100ms});
  const auto id = world.spawn(Thing{});
  run(kSecond);
  a.drop(Direction::ToClient);
  tick([&] { world.edit(id)->at.x = 5; });
  a.stop_dropping();
  tick([&] { world.edit(id)->at.y = 7; });
  run_until([&] { return a[id].at.y == 7; });
  EXPECT_EQ(a[id].at.x, 5);
}

}  // namespace
}  // namespace scenario

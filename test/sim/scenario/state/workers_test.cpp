// A host's packets depend neither on its threads nor on the instructions that it uses.
#include <random>

#include <replicate/thread_pool.h>

#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

using Transcript = std::vector<std::vector<Bytes>>;

// Runs the workers one after another, from a random one on. Real threads seldom vary as much.
rep_executor in_any_order(std::mt19937& random, std::uint32_t workers) {
  const auto run = [](void* user, std::uint32_t count, rep_task task, void* context) {
    const auto first = static_cast<std::uint32_t>((*static_cast<std::mt19937*>(user))() % count);
    for (std::uint32_t i = 0; i < count; ++i) task(context, (first + i) % count);
  };
  return {run, &random, workers};
}

class Workers : public Scenario {
 protected:
  // Every packet that each client is sent during some busy seconds. The budgets range from ample to far too small.
  Transcript play(rep::HostConfig config) {
    constexpr int kClients = 12;
    peers.clear();
    config.fixed_budget = true;
    start(config);
    Transcript transcript(kClients);
    std::mt19937 random(7);
    const auto between = [&](float low, float high) {
      return low + (high - low) * static_cast<float>(random() % 1000) / 1000;
    };
    std::vector<Id<Player>> avatars;
    for (int i = 0; i < kClients; ++i) {
      Peer& peer = join({.latency = 20ms * (i % 4), .jitter = 10ms, .loss = 0.1});
      peer.client.set_smoothing({.prediction = false, .interpolation = false});
      peer.link.set_filter([&transcript, i](const rep::SimulatedPacket& packet) {
        if (packet.direction == Direction::ToClient)
          transcript[i].emplace_back(packet.bytes.begin(), packet.bytes.end());
        return rep::PacketFate{};
      });
      look(peer.id(), {}, 0);
      avatars.push_back(spawn_avatar(peer, {between(-200, 200), between(-200, 200), 0}));
      world.set_budget(peer.id(), 300U << (i % 3 * 3));
    }
    std::vector<Id<Thing>> things(2200);
    const auto renew = [&](Id<Thing>& id) {
      world.destroy(id);
      id = world.spawn(Thing{.at = {between(-300, 300), between(-300, 300), 0}});
      if (random() % 20 == 0) world.set_group(id, 1 + static_cast<std::uint32_t>(random() % 30));
    };
    std::ranges::for_each(things, renew);
    run(2 * kSecond, [&] {
      for (const auto id : avatars) world.edit(id)->at.x += between(0, 3);
      for (const auto id : things) world.edit(id)->at.y += between(-1, 2);
      for (int i = 0; i < 5; ++i) renew(things[random() % things.size()]);
      world.edit(things[random() % things.size()])->list.push_back(now());
      if (now() % 3 == 0) world.send(rep::everyone, News{.n = now()});
    });
    for (Peer& peer : peers) peer.link.set_filter({});
    return transcript;
  }

  std::mt19937 order{1};
};

TEST_P(Workers, PacketsAreTheSameForAnyNumberOfThreadsAndWithoutVectorInstructions) {
  const Transcript expected = play({});
  ASSERT_GE(expected.back().size(), 2U * kSecond);
  EXPECT_TRUE(play({.portable = true}) == expected);
  for (const std::uint32_t threads : {2U, 3U}) {
    rep::ThreadPool pool(threads);
    EXPECT_TRUE(play({.executor = pool.executor()}) == expected) << threads << " threads";
    settle();
    peers.clear();
    start({});
  }
}

TEST_P(Workers, PacketsAreTheSameWhicheverWorkerRunsFirst) {
  const Transcript expected = play({});
  for (const std::uint32_t workers : {2U, 4U}) {
    EXPECT_TRUE(play({.executor = in_any_order(order, workers)}) == expected) << workers << " workers";
  }
}

TEST_P(Workers, AGroupGoesInEveryTickWhicheverWorkerSentItLast) {
  start({.executor = in_any_order(order, 2)});
  // The clients all connect in one tick, so that the workers' counters start level and are often equal.
  for (int i = 0; i < 12; ++i) connect(add());
  const auto id = world.spawn(Thing{});
  world.set_group(id, 1);
  run(kSecond);
  const std::uint64_t before = host->stats().delta_updates;
  run(200, [&] { ++world.edit(id)->a; });
  EXPECT_EQ(host->stats().delta_updates - before, 12U * 200);
}

TEST_P(Workers, DoNotAllocateForAnUpdate) {
  start({.budget = 30'000, .executor = in_any_order(order, 3)});
  for (int i = 0; i < 9; ++i) join();
  std::vector<Id<Thing>> things(50);
  for (auto& id : things) id = world.spawn(Thing{});
  const auto stir = [&] {
    for (const auto id : things) ++world.edit(id)->a;
  };
  run(5 * kSecond, stir);
  const std::uint64_t before = host->stats().delta_updates;
  host_allocations = 0;
  run(2 * kSecond, stir);
  EXPECT_GT(host->stats().delta_updates - before, 5000U);
  // A queue may still grow now and then.
  EXPECT_LT(host_allocations, 10U);
}

WITH_EACH_ENCODING(Workers);

}  // namespace
}  // namespace scenario

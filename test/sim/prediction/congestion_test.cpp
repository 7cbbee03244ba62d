// A crowd that needs far more than a client's budget, over links that can and cannot carry that budget.
#include <cmath>
#include <random>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "match.h"

namespace prediction {
namespace {

constexpr std::uint32_t kBudget = rep::HostConfig{}.budget;

rep::LinkConditions narrowed(rep::LinkConditions link) {
  link.bandwidth = 16'000;
  return link;
}

// Walkers from beside the players to 150 m away. They leap about, so that no prediction makes their updates small.
void add_crowd(Match& match, int size) {
  std::vector<rep::Id<net::Walker>> crowd(size);
  for (auto& id : crowd) id = match.world.spawn(net::Walker{});
  match.scripts.emplace_back([&match, crowd, random = std::minstd_rand(1)](rep::Step step) mutable {
    const auto up_to_10_m = [&] { return static_cast<float>(random() % 1000) / 100; };
    for (std::size_t i = 0; i < crowd.size(); ++i) {
      net::Walker& walker = *match.world.edit(crowd[i]);
      walker.at = {up_to_10_m(), 140 * static_cast<float>(i) / static_cast<float>(crowd.size()) + up_to_10_m()};
      walker.stamp = static_cast<std::uint16_t>(step.tick);
    }
  });
}

// How many seconds a player's replicas of the walkers are behind the host.
struct Staleness {
  Tally close;
  Tally distant;
  Tally all;

  void sample(const Match& match, const Player& player) {
    for (auto [id, walker] : player.client.latest<net::Walker>()) {
      const double age = static_cast<double>(match.world.tick() - walker.stamp) / kTickRate;
      all.add(age);
      if (walker.at.y < 30) close.add(age);
      if (walker.at.y > 120) distant.add(age);
    }
  }
};

void record_queue(Player& player, Tally& queue) {
  player.draw = [&player, &queue] { queue.add(millis(player.link.queueing_delay(rep::Direction::ToClient))); };
}

Tally budget_over(Match& match, const Player& player, rep::Time length) {
  Tally budget;
  for (const rep::Time end = match.now() + length; match.now() < end; match.run(kTick)) {
    budget.add(match.stats(player).budget);
  }
  return budget;
}

void crowd_a_slow_client(const char* title, const rep::LinkConditions& link) {
  Match match;
  add_crowd(match, 2000);
  Player& fast = match.join({.link = link, .seed = 2, .frame_rate = 60});
  match.run(7s);
  const auto bytes_to = [&](const Player& player) { return static_cast<double>(match.stats(player).bytes_out); };
  const double fast_start = bytes_to(fast);
  match.run(10s);
  const double fast_alone = bytes_to(fast);

  Player& slow = match.connect({.link = narrowed(link)});
  Tally queue;
  record_queue(slow, queue);
  match.run(15s);
  Staleness staleness;
  for (int second = 15; second < 60; ++second) {
    match.run(1s);
    staleness.sample(match, slow);
    ASSERT_TRUE(slow.client.ready());
    EXPECT_LT(match.stats(slow).queued_bytes, 2000U);
  }
  const double slow_rate = bytes_to(slow) / 60;
  const double fast_share = 100 * ((bytes_to(fast) - fast_alone) / 60) / ((fast_alone - fast_start) / 10);
  fmt::print(
      "{}: queue {:.0f} ms on average, {:.0f} ms at most; {:.0f} B/s; near objects {:.2f} s old, far {:.2f} s, "
      "oldest {:.2f} s; the other client keeps {:.1f}%\n",
      title, queue.mean(), queue.most, slow_rate, staleness.close.mean(), staleness.distant.mean(), staleness.all.most,
      fast_share);
  EXPECT_LT(queue.most, 200);
  EXPECT_GT(slow_rate, 10'000);
  EXPECT_EQ(staleness.all.count, 45 * 2000);
  EXPECT_LT(staleness.close.mean(), staleness.distant.mean() * 0.75);
  EXPECT_LT(staleness.all.most, 15);
  EXPECT_GT(fast_share, 97);

  slow.link.set(link);
  match.run(10s);
  EXPECT_GT(budget_over(match, slow, 5s).mean(), kBudget * 0.95);
}

TEST(Congestion, ACrowdDoesNotOverwhelmASlowClient) { crowd_a_slow_client("16 kB/s, clean link", kCleanLink); }

TEST(Congestion, ACrowdDoesNotOverwhelmASlowClientOnABadLink) { crowd_a_slow_client("16 kB/s, bad link", kBadLink); }

TEST(Congestion, TheQueueStaysShortWhateverTheSeedAndLatency) {
  Tally queue;
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    Match match;
    add_crowd(match, 400);
    rep::LinkConditions link = narrowed(kBadLink);
    if (seed % 4 == 0) link.latency = 10ms;
    record_queue(match.connect({.link = link, .seed = seed, .frame_rate = 60}), queue);
    match.run(1min);
  }
  fmt::print("16 kB/s, twelve runs: queue {:.0f} ms on average, {:.0f} ms at most\n", queue.mean(), queue.most);
  EXPECT_LT(queue.most, 200);
}

TEST(Congestion, TheQueueStaysShortOnALongRoute) {
  Tally queue;
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    Match match;
    add_crowd(match, 400);
    rep::LinkConditions link = narrowed(kBadLink);
    link.latency = 150ms;
    record_queue(match.connect({.link = link, .seed = seed, .frame_rate = 60}), queue);
    match.run(1min);
  }
  fmt::print("16 kB/s at 300 ms: queue {:.0f} ms on average, {:.0f} ms at most\n", queue.mean(), queue.most);
  EXPECT_LT(queue.mean(), 60);
  EXPECT_LT(queue.most, 200);
}

// How long a joiner takes to reach nine tenths of its budget, in round trips as the host measures them.
double round_trips_to_reach(std::uint32_t budget, const PlayerSetup& setup) {
  Match match({.budget = budget});
  add_crowd(match, static_cast<int>(budget));
  const Player& player = match.connect(setup);
  const rep::Time start = match.now();
  while (!player.client.connection()) match.run(kTick);
  while (match.stats(player).budget < 0.9 * budget && match.now() < start + 20s) match.run(kTick);
  return millis(match.now() - start) / millis(2 * setup.link.latency + setup.link.jitter + 2 * kTick);
}

TEST(Congestion, AJoinerOnAFastLinkReachesItsBudgetInAFewRoundTrips) {
  for (const std::uint32_t budget : {kBudget, 8000U, 38'400U}) {
    for (const rep::Time latency : {10ms, 50ms, 150ms}) {
      const double clean = round_trips_to_reach(budget, {.link = {.latency = latency}, .frame_rate = 60});
      Tally rough;
      for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        const rep::LinkConditions link{.latency = latency, .jitter = 10ms, .loss = 0.05};
        rough.add(round_trips_to_reach(budget, {.link = link, .seed = seed, .frame_rate = 60}));
      }
      fmt::print("Budget of {} at {:.0f} ms: reached in {:.1f} round trips, or {:.1f} with jitter and loss\n", budget,
                 millis(2 * latency), clean, rough.mean());
      EXPECT_LT(clean, budget == kBudget ? 5 : 7);
      EXPECT_LT(rough.mean(), 12);
    }
  }
}

TEST(Congestion, AJoinerDoesNotFloodALinkThatIsNarrowerThanALargeBudget) {
  for (const std::uint64_t bandwidth : {16'000, 30'000, 60'000, 150'000, 400'000}) {
    Tally queue;
    Tally used;
    for (std::uint64_t seed = 1; seed <= 6; ++seed) {
      Match match({.budget = 38'400});
      add_crowd(match, 8000);
      rep::LinkConditions link = seed % 2 == 0 ? kBadLink : kCleanLink;
      link.latency = 25ms * seed;
      link.bandwidth = bandwidth;
      Player& player = match.connect({.link = link, .seed = seed, .frame_rate = 60});
      record_queue(player, queue);
      match.run(5s);
      used.add(percent(match.stats(player).bytes_out, 5.0 * static_cast<double>(bandwidth)));
    }
    fmt::print("Joining over {} B/s: queue {:.0f} ms at most; {:.0f}% of the link used in the first 5 s\n", bandwidth,
               queue.most, used.mean());
    EXPECT_LT(queue.most, 250);
    EXPECT_GT(used.mean(), 40);
  }
}

TEST(Congestion, ALinkThatNarrowsInPlayIsSoonDrained) {
  Match match;
  add_crowd(match, 500);
  Player& player = match.join();
  match.run(10s);
  player.link.set(narrowed(kBadLink));
  Tally onset;
  record_queue(player, onset);
  match.run(3s);
  Tally later;
  record_queue(player, later);
  const Tally budget = budget_over(match, player, 30s);
  fmt::print("Link narrowed in play: queue {:.0f} ms at first, then {:.0f} ms at most; budget {:.0f} B a tick\n",
             onset.most, later.most, budget.mean());
  EXPECT_LT(later.most, 200);
  EXPECT_GT(budget.mean(), 330);
}

// Once it overflows, a queue gives a steady delay, as a longer route does.
TEST(Congestion, AFullQueueIsNotTakenForALongerRoute) {
  for (const rep::Time queue : {150ms, 300ms, 1000ms}) {
    for (const std::uint64_t bandwidth : {4000, 5000, 8000}) {
      Match match;
      add_crowd(match, 500);
      Player& player = match.join({.link = kCleanLink});
      match.run(10s);
      player.link.set({.latency = 75ms, .bandwidth = bandwidth, .queue = queue});
      match.run(20s);
      Tally wait;
      record_queue(player, wait);
      const Tally budget = budget_over(match, player, 20s);
      fmt::print("Narrowed to {} B/s with a queue of {:.0f} ms: {:.0f} ms of it in use, budget {:.0f} B a tick\n",
                 bandwidth, millis(queue), wait.mean(), budget.mean());
      EXPECT_LT(wait.mean(), 200);
      EXPECT_LT(budget.mean() * kTickRate, bandwidth);
    }
  }
}

TEST(Congestion, RandomLossAloneDoesNotCollapseTheBudget) {
  for (const double loss : {0.1, 0.25}) {
    Match match;
    add_crowd(match, 500);
    const Player& player = match.join({.link = {.latency = 75ms, .jitter = 30ms, .loss = loss}});
    match.run(7s);
    const Tally budget = budget_over(match, player, 2min);
    fmt::print("{:.0f}% random loss: budget {:.0f} B a tick on average, {:.0f} at least, of {}\n", 100 * loss,
               budget.mean(), budget.least, kBudget);
    EXPECT_GT(budget.mean(), kBudget * 0.9);
    EXPECT_GT(budget.least, kBudget * 0.5);
  }
}

TEST(Congestion, ALongerRouteIsNotTakenForAQueue) {
  Match match;
  add_crowd(match, 500);
  Player& player = match.join({.link = {.latency = 20ms}});
  match.run(5s);
  player.link.set({.latency = 150ms});
  match.run(25s);
  EXPECT_GT(budget_over(match, player, 5s).mean(), kBudget * 0.95);
}

// A slower frame delays every acknowledgement, however little is sent.
TEST(Congestion, AFallingFrameRateDoesNotCollapseTheBudget) {
  for (const int crowd : {40, 500}) {
    Tally budget;
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
      Match match;
      add_crowd(match, crowd);
      Player& player = match.join({.seed = seed});
      match.run(7s);
      const double before = match.stats(player).budget;
      for (const int rate : {20, 12, 30, 15, 10, 25, 12, 60, 15, 12}) {
        player.set_frame_rate(rate);
        budget.add(100 * budget_over(match, player, 4s).mean() / before);
      }
    }
    fmt::print("Frame rate of 10 to 60, {} objects: {:.0f}% of the budget on average, {:.0f}% in the worst 4 s\n",
               crowd, budget.mean(), budget.least);
    EXPECT_GT(budget.mean(), 40);
  }
}

TEST(Congestion, ARouteThatGrowsLongerStepByStepKeepsItsBudget) {
  for (const int crowd : {40, 500}) {
    Match match;
    add_crowd(match, crowd);
    Player& player = match.join({.link = {.latency = 20ms}});
    match.run(7s);
    const double before = match.stats(player).budget;
    Tally budget;
    for (const rep::Time latency : {60ms, 100ms, 140ms, 180ms}) {
      player.link.set({.latency = latency});
      match.run(5s);
      budget.add(100 * budget_over(match, player, 1s).mean() / before);
    }
    fmt::print("Longer routes, {} objects: at least {:.0f}% of the budget 5 s after each\n", crowd, budget.least);
    EXPECT_GT(budget.least, 70);
  }
}

// As on a busy machine or a crowded radio link, where a delay lasts too long to pass for jitter.
TEST(Congestion, AWanderingDelayDoesNotWearTheBudgetDown) {
  Tally budget;
  for (std::uint32_t seed = 1; seed <= 4; ++seed) {
    Match match;
    add_crowd(match, 300);
    Player& player = match.join({.link = kCleanLink, .frame_rate = 60});
    match.run(7s);
    std::mt19937 random(seed);
    for (int spell = 0; spell < 120; ++spell) {
      player.link.set({.latency = 75ms + 1ms * (random() % 60), .jitter = 10ms, .loss = 0.1});
      const Tally during = budget_over(match, player, 200ms + 1ms * (random() % 600));
      if (spell >= 40) budget.add(during.mean());
    }
  }
  fmt::print("Round trip wandering by 120 ms: budget {:.0f} B a tick on average, {:.0f} at least\n", budget.mean(),
             budget.least);
  EXPECT_GT(budget.mean(), kBudget * 0.65);
}

// On a modem, a packet's headers outweigh its payload. So the number of packets must fall too, in both directions.
TEST(Congestion, AModemDrainsWhateverTheTickRateAndEncoding) {
  for (const auto& [rate, encoding] :
       {std::pair(30U, rep::Encoding::Tables), std::pair(60U, rep::Encoding::Packed),
        std::pair(128U, rep::Encoding::Packed), std::pair(240U, rep::Encoding::Packed)}) {
    for (const int crowd : {1, 200}) {
      Match match({.tick_rate = rate});
      add_crowd(match, crowd);
      Player& player = match.join({.link = {.latency = 60ms, .bandwidth = 7000}, .encoding = encoding});
      player.pad = [&](rep::Id<net::Avatar> /*avatar*/) {
        return net::Move{.stick = {player.steps / 20 % 2 == 0 ? 1.0F : -1.0F, 0}};
      };
      match.run(20s);
      Tally down;
      Tally up;
      player.draw = [&] {
        down.add(millis(player.link.queueing_delay(rep::Direction::ToClient)));
        up.add(millis(player.link.queueing_delay(rep::Direction::ToHost)));
      };
      match.run(15s);
      fmt::print("56 kbit/s at {} Hz, {} objects: queue {:.0f} ms down and {:.0f} ms up on average\n", rate, crowd,
                 down.mean(), up.mean());
      EXPECT_TRUE(player.client.ready());
      EXPECT_LT(down.mean(), 100);
      EXPECT_LT(up.mean(), 100);
    }
  }
}

TEST(Congestion, APassingDelayDoesNotSlowRepliesAfterwards) {
  Match match({.tick_rate = 128});
  Player& player = match.join({.link = {.latency = 20ms}});
  const auto replies_in_two_seconds = [&] {
    const std::uint64_t before = player.link.stats(rep::Direction::ToHost).packets;
    match.run(2s);
    return static_cast<double>(player.link.stats(rep::Direction::ToHost).packets - before);
  };
  const double usual = replies_in_two_seconds();
  player.link.set({.latency = 250ms});
  EXPECT_LT(replies_in_two_seconds(), 0.8 * usual);
  player.link.set({.latency = 20ms});
  match.run(1s);
  EXPECT_GT(replies_in_two_seconds(), 0.95 * usual);
}

TEST(Congestion, AFixedBudgetIsSpentWhateverTheQueue) {
  Match match({.fixed_budget = true});
  add_crowd(match, 500);
  const Player& player = match.join({.link = narrowed(kCleanLink)});
  EXPECT_EQ(budget_over(match, player, 2s).least, kBudget);
  EXPECT_GT(millis(player.link.queueing_delay(rep::Direction::ToClient)), 500);
}

}  // namespace
}  // namespace prediction

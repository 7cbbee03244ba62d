// What a client keeps in order to find things quickly must never disagree with its replicas: the versions of long
// vectors, who names whom, and the lists of owned and predicted objects.
#include <algorithm>
#include <functional>
#include <map>
#include <random>
#include <vector>

#include <gtest/gtest.h>
#include <replicate/client.h>
#include <replicate/host.h>
#include <replicate/simulator.h>

#include "replicas.net.h"

namespace replicas {
namespace {

namespace rep = replicate;
using namespace std::chrono_literals;
using Numbers = std::vector<std::uint32_t>;

class Replicas : public testing::TestWithParam<rep::Encoding> {
 public:
  void on(rep::From<net::Order> order) { on_order(order); }
  void on(rep::Changed<net::Shelf> shelf) { on_shelf(shelf); }
  void on(rep::Rebound<net::Shelf> shelf) { rebound.push_back(shelf.target); }
  void on(rep::Appeared<net::Mark> mark) { on_mark(mark.id); }
  void on(rep::Vanished<net::Mark> mark) {
    on_mark(mark.id);
    if (mark.cause == rep::VanishCause::Matched) successors[mark->number] = mark.successor;
  }

 protected:
  Replicas() {
    client.connect(link.to(host.local()));
    run(10);
  }

  void run(int ticks) {
    for (int i = 0; i < ticks; ++i, now += 33333333ns) {
      host.receive(now);
      for ([[maybe_unused]] const rep::Step step : host.steps()) net::dispatch(world, *this);
      host.flush();
      client.receive(now);
      net::dispatch(client, *this);
      for ([[maybe_unused]] const rep::Step step : client.steps()) on_step();
      client.flush();
    }
  }

  template <class Loop>
  static Numbers numbers_in(Loop loop) {
    Numbers numbers;
    for (const auto& item : loop) numbers.push_back(item.value.number);
    return numbers;
  }

  rep::Host host{net::schema(), {.budget = 100000, .fixed_budget = true}};
  rep::World world = host.world();
  rep::SimulatedLink link;
  rep::Client client{net::schema(), {.encoding = GetParam()}};
  rep::Time now{};
  std::function<void(const rep::From<net::Order>&)> on_order = [](const auto&) {};
  std::function<void(const rep::Changed<net::Shelf>&)> on_shelf = [](const auto&) {};
  std::function<void(rep::AnyId)> on_mark = [](rep::AnyId) {};
  std::function<void()> on_step = [] {};
  std::vector<rep::AnyId> rebound;
  std::map<std::uint32_t, rep::Id<net::Mark>> successors;
};

using Items = decltype(net::Shelf::items);

// Changes a vector at random: mostly a little, but now and then not at all, or in many elements. Most elements refer to
// no object.
void change(Items& items, rep::AnyId mark, std::mt19937& random) {
  const auto percentile = random() % 100;
  if (percentile < 3 || items.empty()) {
    items.resize(random() % 3 == 0 ? 1 + random() % 100 : 1 + random() % 6000);
  } else if (percentile < 5) {
    for (int i = 0; i < 500; ++i) items.set(random() % items.size(), i % 100 == 0 ? mark : rep::AnyId());
  } else if (percentile < 20) {
    items.push_back(mark);
  } else if (percentile < 35) {
    items.pop_back();
  } else if (percentile < 60) {
    items.set(random() % items.size(), mark);
  } else if (percentile < 90) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (items[i] == mark) items.set(i, {});
    }
  }
}

TEST_P(Replicas, EveryVersionOfALongVectorIsRightAndSoAreItsRebounds) {
  std::vector<rep::AnyId> marks(8);
  for (rep::AnyId& mark : marks) mark = world.spawn(net::Mark{});
  const auto shelf = world.spawn(net::Shelf{});
  run(10);
  link.set({.latency = 30ms, .jitter = 60ms, .loss = 0.05});

  std::vector<Items> versions(1);
  std::uint32_t shown = 0;
  int changes = 0;
  on_shelf = [&](const rep::Changed<net::Shelf>& now_shown) {
    const Items& before = versions[std::exchange(shown, now_shown->version)];
    EXPECT_TRUE(now_shown.before.items == before) << shown;
    EXPECT_TRUE(now_shown->items == versions[shown]) << shown;
    EXPECT_EQ(now_shown.changed(&net::Shelf::items), before != versions[shown]) << shown;
    ++changes;
  };
  std::vector<rep::AnyId> expected;
  on_mark = [&](rep::AnyId mark) {
    if (std::ranges::count(versions[shown], mark) != 0) expected.push_back(mark);
  };

  std::mt19937 random(1);
  while (versions.size() < 1000 && !HasFailure()) {
    net::Shelf& edited = *world.edit(shelf);
    change(edited.items, marks[random() % marks.size()], random);
    ++edited.version;
    versions.push_back(edited.items);
    const rep::AnyId mark = marks[random() % marks.size()];
    random() % 2 == 0 ? world.hide(mark) : world.reset_visibility(mark);
    run(random() % 20 == 0 ? 10 : 1);
    EXPECT_TRUE(client.latest(shelf)->items == versions[client.latest(shelf)->version]);
  }
  run(60);
  EXPECT_EQ(shown, 999U);
  EXPECT_GT(changes, 300);
  EXPECT_GT(expected.size(), 100U);
  EXPECT_EQ(rebound, expected);
}

TEST_P(Replicas, WritingAPredictedObjectsLongVectorLeavesTheHostsStateAlone) {
  const auto pawn = world.spawn(net::Pawn{}, {.owner = client.connection()});
  world.edit(pawn)->bag.resize(2000);
  run(10);
  std::size_t written = 0;
  on_step = [&] {
    for (auto [id, predicted] : client.predicted<net::Pawn>()) predicted.bag.set(1000 + ++written % 1000, 7);
  };
  for (std::uint32_t i = 0; i < 100; ++i) {
    if (i % 4 != 0) world.edit(pawn)->bag.set(i, i);
    run(1);
    ASSERT_TRUE(client.latest(pawn)->bag == world.find(pawn)->bag) << i;
  }
  EXPECT_GT(written, 50U);
}

TEST_P(Replicas, OwnedAndPredictedLoopsFollowChangesOfOwner) {
  std::vector<rep::Id<net::Pawn>> pawns;
  for (std::uint32_t i = 0; i < 6; ++i) {
    pawns.push_back(world.spawn(net::Pawn{.number = i}, {.owner = i < 4 ? client.connection() : rep::Connection()}));
  }
  world.spawn(net::Mark{.number = 9}, {.owner = client.connection()});
  run(10);
  world.set_owner(pawns[0], {});
  world.destroy(pawns[2]);
  world.set_owner(pawns[5], client.connection());
  run(10);

  Numbers owned = numbers_in(client.owned<net::Pawn>());
  std::ranges::sort(owned);
  EXPECT_EQ(owned, (Numbers{1, 3, 5}));
  EXPECT_EQ(numbers_in(client.owned<net::Mark>()), Numbers{9});
  EXPECT_EQ(numbers_in(client.predicted<net::Pawn>()), (Numbers{1, 3, 5}));
  EXPECT_EQ(client.predicted(pawns[0]), nullptr);
  EXPECT_EQ(client.predicted(pawns[3])->number, 3U);
}

TEST_P(Replicas, PredictedSpawnsAreMatchedByTicketAndTypeOldestFirst) {
  const rep::Ticket ignored = client.send(net::Order{.number = 0});
  const rep::Ticket granted = client.send(net::Order{.number = 1});
  client.predict_spawn(ignored, net::Mark{.number = 1});
  client.predict_spawn(granted, net::Pawn{.number = 2});
  for (const std::uint32_t number : {3U, 4U, 5U}) client.predict_spawn(granted, net::Mark{.number = number});
  EXPECT_EQ(numbers_in(client.predicted<net::Mark>()), (Numbers{1, 3, 4, 5}));

  std::map<std::uint32_t, rep::Id<net::Mark>> spawned;
  on_order = [&](const rep::From<net::Order>& order) {
    if (order->number == 0) return;
    for (const std::uint32_t number : {3U, 4U}) spawned[number] = world.spawn(order, net::Mark{});
  };
  for (int i = 0; i < 30 && successors.size() < 2; ++i) run(1);
  EXPECT_EQ(successors, spawned);
  EXPECT_EQ(numbers_in(client.predicted<net::Mark>()), (Numbers{1, 5}));
  EXPECT_EQ(numbers_in(client.predicted<net::Pawn>()), Numbers{2});
  run(30);
  EXPECT_EQ(numbers_in(client.predicted<net::Mark>()), Numbers{});
}

INSTANTIATE_TEST_SUITE_P(, Replicas, testing::Values(rep::Encoding::Packed, rep::Encoding::Tables),
                         [](const auto& test) { return test.param == rep::Encoding::Packed ? "Packed" : "Tables"; });

}  // namespace
}  // namespace replicas

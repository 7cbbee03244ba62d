// At wire level 2, the packed encoding sends messages as bits, and many in one packet.
#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

class Batches : public Scenario {
 protected:
  struct Carried {
    int packets = 0;
    std::size_t bytes = 0;
  };

  void count_packets(Peer& peer) {
    peer.link.set_filter([this](const rep::SimulatedPacket& packet) {
      Carried& sum = carried_[{packet.direction, packet.traffic}];
      ++sum.packets;
      sum.bytes += packet.bytes.size();
      return rep::PacketFate{};
    });
  }
  Carried carried(Direction direction, Traffic traffic) { return carried_[{direction, traffic}]; }

 private:
  std::map<std::pair<Direction, Traffic>, Carried> carried_;
};

INSTANTIATE_TEST_SUITE_P(Scenario, Batches, testing::Values(rep::Encoding::Packed), name_of);

TEST_P(Batches, ATicksMessagesShareOnePacketOnEachChannel) {
  Peer& a = join_at(2);
  count_packets(a);
  tick([&] {
    for (int n = 0; n < 20; ++n) {
      world.send(rep::everyone, News{.n = n});
      world.send(rep::everyone, Spark{.n = n});
      a.client.send(Order{.n = n});
      a.client.send(Poke{.n = n});
    }
  });
  tick();
  for (const Traffic traffic : {Traffic::Reliable, Traffic::Messages}) {
    EXPECT_EQ(carried(Direction::ToHost, traffic).packets, 1);
    EXPECT_LT(carried(Direction::ToHost, traffic).bytes, 20U * 8);
  }
  EXPECT_EQ(carried(Direction::ToClient, Traffic::Messages).packets, 1);
  // One packet has the events, and one in the next tick has all the outcomes.
  EXPECT_EQ(carried(Direction::ToClient, Traffic::Reliable).packets, 2);
  run(kSecond);
  for (const auto& heard : {numbers_of(a.news), a.sparks, game.orders, game.pokes}) EXPECT_EQ(heard, first_numbers(20));
}

TEST_P(Batches, ARunOfAcceptedOutcomesTakesAFewBytes) {
  Peer& a = join_at(2);
  count_packets(a);
  for (int n = 0; n < 600; ++n) a.client.send(Order{.n = n});
  run(kSecond);
  EXPECT_EQ(a.client.stats().accepted, 600U);
  EXPECT_LT(carried(Direction::ToClient, Traffic::Reliable).bytes, 16U);
}

TEST_P(Batches, AFloodOfTinyEventsIsTakenOverSeveralFramesAndNoneIsLost) {
  Peer& a = join_at(2);
  a.client.set_smoothing({.interpolation = false});
  Bytes batch;
  a.link.set_filter([&](const rep::SimulatedPacket& packet) {
    if (packet.traffic == Traffic::Reliable) batch.assign(packet.bytes.begin(), packet.bytes.end());
    return rep::PacketFate{};
  });
  tick([&] {
    for (int n = 0; n < 50; ++n) world.send(rep::everyone, News{.n = n});
  });
  ASSERT_EQ(std::exchange(a.news, {}).size(), 50U);
  a.link.set_filter({});
  for (int i = 0; i < 12'000; ++i) a.link.inject(Direction::ToClient, Traffic::Reliable, batch);
  tick();
  EXPECT_THAT(a.news.size(), testing::AllOf(testing::Gt(500'000U), testing::Lt(530'000U)));
  tick();
  EXPECT_EQ(a.news.size(), 600'000U);
}

TEST_P(Batches, EachTicketGetsItsOwnOutcomeAmongOthers) {
  Peer& a = join_at(2);
  const auto verdict = [](int n) -> Verdict {
    if (n % 5 < 3) return rep::accept;
    return rep::refuse(n % 2 == 0 ? Refusal::Gone : Refusal::TooSoon);
  };
  game.on_order = [&](rep::From<Order> order) { return verdict(order->n); };
  game.on_poke = [&](rep::From<Poke> poke) { return verdict(poke->n); };
  std::vector<rep::Ticket> tickets;
  tickets.reserve(500);
  for (int n = 0; n < 500; ++n)
    tickets.push_back(n % 7 < 4 ? a.client.send(Order{.n = n}) : a.client.send(Poke{.n = n}));
  run(kSecond);
  for (int n = 0; n < 500; ++n) {
    const Answer refused{rep::OutcomeStatus::Refused, n % 2 == 0 ? Refusal::Gone : Refusal::TooSoon};
    EXPECT_EQ(a.answers.at(tickets[n]), n % 5 < 3 ? Answer{rep::OutcomeStatus::Accepted} : refused) << n;
  }
}

TEST_P(Batches, ARepeatedBatchIsHeardOnce) {
  Peer& a = join_at(2, {.jitter = 100ms, .duplicates = 1});
  for (int n = 0; n < 300; n += 10) {
    tick([&] {
      for (int k = n; k < n + 10; ++k) {
        world.send(rep::everyone, Spark{.n = k});
        a.client.send(Poke{.n = k});
      }
    });
  }
  run(kSecond);
  EXPECT_THAT(a.sparks, testing::UnorderedElementsAreArray(first_numbers(300)));
  EXPECT_THAT(game.pokes, testing::UnorderedElementsAreArray(first_numbers(300)));
}

TEST_P(Batches, OnePacketCannotPassTheRateOfMessages) {
  start({.limits = {.message_rate = 20}});
  Peer& a = join_at(2);
  count_packets(a);
  for (int n = 0; n < 100; ++n) a.client.send(Poke{.n = n});
  expect_ended(a, rep::Code::OverLimit, "more than 20 messages a second");
  EXPECT_EQ(carried(Direction::ToHost, Traffic::Messages).packets, 1);
}

TEST_P(Batches, AFastSenderIsNotDroppedWhenItsCommandsBunchUp) {
  start({.limits = {.message_rate = 10'000}});
  Peer& a = join_at(2, {.latency = 25ms});
  int sent = 0;
  const auto play = [&](int ticks) {
    run(ticks, [&] {
      for (int k = 0; k < 250; ++k) a.client.send(Order{.n = sent++});
    });
  };
  play(kSecond);
  a.link.set({.loss = 1});
  play(kSecond * 3 / 4);
  a.link.set({.latency = 25ms});
  play(kSecond);
  run_until([&] { return std::ssize(game.orders) == sent; });
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_P(Batches, OutcomesOfManyCommandsDoNotHoldUpEventsWhileStateFillsTheBudget) {
  Peer& a = join_at(2, {.latency = 25ms});
  spawn_things(1000);
  run(5 * kSecond, [&] {
    for (const auto [id, thing] : world.edit_all<Thing>()) thing.b = now() * now();
    for (int k = 0; k < 30; ++k) a.client.send(Order{});
  });
  world.send(rep::everyone, News{});
  EXPECT_LT(run_until([&] { return !a.news.empty(); }), 10);
}

TEST_P(Batches, ClientsOfBothLevelsHearTheSameMessage) {
  Peer& old = join_at(1);
  Peer& packed = join_at(2);
  Peer& tables = join_as(rep::Encoding::Tables);
  const Bytes bytes = noise(3000);
  world.send(rep::everyone, News{.n = -7, .bytes = bytes});
  run(kSecond);
  for (const Peer* peer : {&old, &packed, &tables}) {
    ASSERT_THAT(numbers_of(peer->news), ElementsAre(-7));
    EXPECT_EQ(peer->news[0].bytes, bytes);
  }
}

TEST_P(Batches, ASmoothInputTakesAFewBytesAFrame) {
  Peer& a = join_at(2, {.latency = 100ms});
  const auto avatar = spawn_avatar(a);
  int frame = 0;
  const auto stick_in = [](int n) { return std::round(100 * std::sin(static_cast<float>(n) / 20)) / 100; };
  a.steer = [&] {
    ++frame;
    a.client.set_input(avatar, Move{.stick = stick_in(frame), .frame = -frame});
  };
  run(kSecond);
  count_packets(a);
  run(5 * kSecond, [&] { EXPECT_NEAR(world.input(avatar).stick, stick_in(-world.input(avatar).frame), 1e-4); });
  EXPECT_LT(carried(Direction::ToHost, Traffic::State).bytes, 22U * 5 * kSecond);
}

}  // namespace
}  // namespace scenario

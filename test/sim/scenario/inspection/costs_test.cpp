// Where the inspector says that the bytes go.
#include <random>

#include <replicate/inspect.h>
#include <replicate/thread_pool.h>

#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

class Costs : public Scenario {
 protected:
  using Items = std::vector<rep::CostItem>;
  // How many items were sent, and their bits.
  using Cost = std::pair<std::uint64_t, std::uint64_t>;

  rep::Inspector inspector() const { return rep::Inspector(world); }
  void start_metering() const {
    inspector().set_metering(false);
    inspector().set_metering(true);
  }
  static bool packed() { return GetParam() == rep::Encoding::Packed; }
  static Cost once(std::uint64_t packed_bits, std::uint64_t table_bytes) {
    return {1, packed() ? packed_bits : 8 * table_bytes};
  }

  static Cost sum(const Items& items, const std::function<bool(const rep::CostItem&)>& counts) {
    Cost total;
    for (const rep::CostItem& item : items) {
      // A total that had wrapped below zero would still add up, so this checks for one.
      EXPECT_LT(item.bits, 1ULL << 40U);
      if (counts(item)) total = {total.first + item.count, total.second + item.bits};
    }
    return total;
  }
  static std::uint64_t bits(const Items& items, bool inbound) {
    return sum(items, [&](const rep::CostItem& item) { return item.inbound == inbound; }).second;
  }
  Cost of_kind(rep_cost_kind kind, bool inbound = false) const {
    return sum(inspector().costs(), [&](const rep::CostItem& item) {
      return item.kind == kind && item.inbound == inbound && item.field < 0;
    });
  }
  template <class T>
  Cost of(rep_cost_kind kind, const std::string& field = "") const {
    const auto fields = schema().fields(schema().find(rep::Traits<T>::type).value());
    return sum(inspector().costs(), [&](const rep::CostItem& item) {
      return item.kind == kind && item.type == rep::Traits<T>::type &&
             field == (item.field < 0 ? "" : fields.at(item.field).name);
    });
  }

  // A bit of everything, on bad links, with one client leaving and one joining. Returns the host's costs, if any.
  std::vector<std::uint64_t> play(rep::HostConfig config, bool metered = true) {
    peers.clear();
    config.fixed_budget = true;
    start(config);
    inspector().set_metering(metered);
    std::mt19937 random(5);
    for (int i = 0; i < 9; ++i) {
      Peer& peer = join({.latency = 10ms * i, .loss = 0.1});
      peer.steer = [&peer, avatar = spawn_avatar(peer), this] {
        peer.client.set_input(avatar, Move{.frame = now() / 2});
        if (now() % 9 == 0) peer.client.send(Poke{});
        if (now() % 20 == 0) peer.client.send(Order{.bytes = noise(3000)});
      };
    }
    std::vector<Id<Thing>> things = spawn_things(40);
    for (int i = 0; i < 30; ++i) world.set_group(things[i], 1 + i / 25);
    const auto purse = world.spawn(Purse{}, {.owner = peers[1].id()});
    run(kSecond, [&] {
      for (const auto id : things) world.edit(id)->at.y += static_cast<float>(random() % 3);
      Id<Thing>& unlucky = things[random() % things.size()];
      world.destroy(std::exchange(unlucky, world.spawn(Thing{.a = now()})));
      world.edit(purse)->stacks.resize(random() % 1000);
      world.send(rep::everyone, News{.bytes = noise(now() % 10 == 0 ? 2000 : 5)});
      world.send(rep::everyone, Spark{});
    });
    world.kick(peers[0].id(), "enough");
    expect_ended(peers[0], rep::Code::Kicked, "enough");
    for (Peer& peer : peers) peer.steer = {};
    std::vector<std::uint64_t> flat;
    for (const rep::CostItem& item : inspector().costs()) flat.insert(flat.end(), {item.type, item.count, item.bits});
    return flat;
  }
};

TEST_P(Costs, TheyAddUpForTheHostAndForEachConnection) {
  play({});
  const Items all = inspector().costs();
  EXPECT_EQ(bits(all, false), 8 * host->stats().bytes_out);
  EXPECT_EQ(bits(all, true), 8 * host->stats().bytes_in);
  EXPECT_EQ(of_kind(REP_COST_REMOVAL).first, of<Thing>(REP_COST_REMOVAL).first + of<Player>(REP_COST_REMOVAL).first);
  EXPECT_LT(of_kind(REP_COST_OTHER).second, bits(all, false) / 100);
  for (const rep::Connection who : world.connections()) {
    EXPECT_EQ(bits(inspector().costs(who), false), 8 * world.stats(who)->bytes_out);
    EXPECT_EQ(bits(inspector().costs(who), true), 8 * world.stats(who)->bytes_in);
  }
  EXPECT_THAT(inspector().costs(peers[0].id()), IsEmpty());
}

TEST_P(Costs, TheyAreTheSameWithWorkersAndChangeNothingThatIsSent) {
  EXPECT_THAT(play({}, false), IsEmpty());
  const std::uint64_t unmetered = host->stats().bytes_out;
  const auto expected = play({});
  EXPECT_EQ(host->stats().bytes_out, unmetered);
  rep::ThreadPool pool(3);
  EXPECT_EQ(play({.executor = pool.executor()}), expected);
  peers.clear();
  start({});
}

TEST_P(Costs, EachFieldIsChargedItsOwnBits) {
  start({.budget = 5000, .fixed_budget = true});
  join();
  start_metering();
  const auto door = world.spawn(Door{.a = 7, .open = true});
  const auto sampler = world.spawn(Sampler{.name = "hello", .stacks = {{1, 2}, {3, 4}}, .tags = {"ab"}});
  const auto thing = world.spawn(Thing{.at = {1, 2, 0}});
  run(10);
  EXPECT_EQ(of<Door>(REP_COST_FULL, "a"), once(32, 4));
  EXPECT_EQ(of<Door>(REP_COST_FULL, "open"), once(1, 1));
  EXPECT_EQ(of<Thing>(REP_COST_FULL, "at"), once(2 * 19, 12));
  EXPECT_EQ(of<Thing>(REP_COST_FULL, "b"), packed() ? Cost() : Cost(1, 32));
  EXPECT_EQ(of<Sampler>(REP_COST_FULL, "name"), once(4 + 5 * 8, 8 + 6));
  // The bits are for the vector's length, the number of runs, the one run's start and count, and the elements.
  EXPECT_EQ(of<Sampler>(REP_COST_FULL, "stacks"), once(3 + 3 + 1 + 3 + 2 * (16 + 7), 8 + 2 * 4));
  EXPECT_EQ(of<Sampler>(REP_COST_FULL, "tags"), once(3 + 3 + 0 + 1 + 3 + 2 * 8, 8 + 8 + 3));
  // The bits are for the update's opening, the type, the id, the client's access to fields, and one for each variable.
  if (packed()) {
    EXPECT_EQ(of<Door>(REP_COST_FULL), Cost(1, 4 + 4 + 15 + 1 + 2));
  }

  world.edit(door)->a = 8;
  world.edit(sampler)->exact = 1;
  world.edit(sampler)->ranged = 2;
  world.edit(thing)->at.x += 0.05F;
  run(10);
  // At level 1 the bits are for a width, and for enough low bits to cover the step in either direction. At level 2 they
  // are for the residual's width, unless the head gives that, and then for the residual.
  const bool low_bits = wire_level() == 1;
  EXPECT_EQ(of<Door>(REP_COST_DELTA, "a"), once(low_bits ? 4 + 2 : 1, 4));
  EXPECT_EQ(of<Thing>(REP_COST_DELTA, "at"), once(low_bits ? 4 + 4 : 3 + 3, 12));
  EXPECT_EQ(of<Sampler>(REP_COST_DELTA, "exact"), once(low_bits ? 32 : 7 + 30, 4));
  EXPECT_EQ(of<Sampler>(REP_COST_DELTA, "ranged"), once(3, 4));
  EXPECT_EQ(of<Door>(REP_COST_DELTA, "open"), Cost());
  world.destroy(door);
  run(10);
  EXPECT_EQ(of<Door>(REP_COST_REMOVAL).first, 1U);
  if (packed()) {
    EXPECT_EQ(of<Door>(REP_COST_REMOVAL).second, 6U);
  }
  EXPECT_EQ(of_kind(REP_COST_OTHER), Cost());
}

TEST_P(Costs, TheUsualDeltaIsChargedToItsFieldsAndLittleIsLeftToThePacket) {
  join();
  const auto door = world.spawn(Door{});
  const auto swing = [&] { world.edit(door)->open = !world.find(door)->open; };
  // At level 2 the host first has to learn what is usual.
  run(wire_level() == 1 ? 10 : 10 * kSecond, swing);
  start_metering();
  run(20, swing);
  EXPECT_EQ(of<Door>(REP_COST_DELTA, "open"), Cost(20, packed() ? 20 : 160));
  if (packed()) {
    // At level 2 the number and the flag are in different blocks, and each block has a head.
    EXPECT_EQ(of<Door>(REP_COST_DELTA), Cost(20, wire_level() == 1 ? 20 : 40));
  }
  EXPECT_EQ(of_kind(REP_COST_PACKET).first, 20U);
  // The packets' own bits are no more than the scheduler sets aside for them.
  EXPECT_LT(of_kind(REP_COST_PACKET).second, 20U * 8 * (packed() ? 11 : 104));
}

TEST_P(Costs, AnUpdateInPartsIsChargedToItsField) {
  const Peer& a = join();
  start_metering();
  const auto level = world.spawn(Level{});
  world.edit(level)->cells.resize(5000);
  run_until([&] { return a.holds(level); });
  EXPECT_EQ(of<Level>(REP_COST_FULL, "cells"), once(19 + 3 + 13 + 25 + 5000 * 32, 8 + 5000 * 4));

  // A large update that began before the metering did is counted under its type.
  world.edit(level)->cells.resize(10000);
  run(3);
  EXPECT_EQ(inspector().explain(a.id(), level).value().staleness, 3U);
  start_metering();
  run(kSecond);
  EXPECT_GT(of<Level>(REP_COST_DELTA).second, 8U * 15000);
  EXPECT_EQ(of_kind(REP_COST_OTHER), Cost());
}

TEST_P(Costs, MessagesAreChargedWhatTheLinkCarried) {
  Peer& a = join();
  run(kSecond);
  start_metering();
  std::map<std::pair<Direction, Traffic>, std::uint64_t> carried;
  a.link.set_filter([&](const rep::SimulatedPacket& packet) {
    carried[{packet.direction, packet.traffic}] += 8 * packet.bytes.size();
    return rep::PacketFate{};
  });
  tick([&] { world.send(rep::everyone, Spark{}); });
  world.send(rep::everyone, News{.bytes = noise(5000)});
  world.send(rep::everyone, News{});
  a.client.send(Order{.bytes = noise(4000)});
  a.client.send(Poke{});
  run(kSecond);
  a.link.set_filter({});
  const Cost outcomes = of_kind(REP_COST_OUTCOME);
  EXPECT_EQ(outcomes.first, 2U);
  EXPECT_EQ(of<News>(REP_COST_MESSAGE), Cost(2, carried[{Direction::ToClient, Traffic::Reliable}] - outcomes.second));
  EXPECT_EQ(of<Spark>(REP_COST_MESSAGE), Cost(1, carried[{Direction::ToClient, Traffic::Messages}]));
  EXPECT_EQ(of<Order>(REP_COST_MESSAGE), Cost(1, carried[{Direction::ToHost, Traffic::Reliable}]));
  EXPECT_EQ(of<Poke>(REP_COST_MESSAGE), Cost(1, carried[{Direction::ToHost, Traffic::Messages}]));
  for (const bool inbound : {false, true}) EXPECT_EQ(of_kind(REP_COST_OTHER, inbound), Cost());
}

TEST_P(Costs, InputsAreToldFromTheRepliesThatCarryThem) {
  Peer& a = join_at(1);
  a.steer = [&a, avatar = spawn_avatar(a), this] { a.client.set_input(avatar, Move{.frame = now()}); };
  run(kSecond);
  start_metering();
  run(kSecond);
  const auto [count, input_bits] = of<Move>(REP_COST_MESSAGE);
  EXPECT_GE(count, 25U);
  // A packed input is the id and three values. In tables it is a table, with its root offset, its vtable and padding.
  EXPECT_EQ(input_bits, count * once(15 + 8 + 32 + 1, 32).second);
  EXPECT_EQ(of_kind(REP_COST_PACKET, true).first, 30U);
}

TEST_P(Costs, AnInputIsChargedForAllItsFramesInAReplyAtLevel2) {
  Peer& a = join_at(2, {.latency = 100ms});
  a.steer = [&a, avatar = spawn_avatar(a), this] { a.client.set_input(avatar, Move{.frame = now()}); };
  run(kSecond);
  start_metering();
  run(kSecond);
  const auto [count, input_bits] = of<Move>(REP_COST_MESSAGE);
  EXPECT_EQ(of_kind(REP_COST_OTHER, true), Cost());
  if (GetParam() != rep::Encoding::Packed) return;
  EXPECT_EQ(count, 30U);
  // The id, two bits for each value that stays, and `frame`: once whole, and then two bits for each further frame.
  const std::uint64_t first_frame = 15 + 2 + 2 + (1 + 32 + 2 + 6);
  EXPECT_GE(input_bits, count * (first_frame + 2 * std::uint64_t{4}));
  EXPECT_LE(input_bits, count * (first_frame + 2 * std::uint64_t{9}));
}

TEST_P(Costs, ValuesCostNothingInPlace) {
  join_as(rep::Encoding::InPlace);
  start_metering();
  world.spawn(Door{.a = 7});
  run(3);
  EXPECT_EQ(of<Door>(REP_COST_FULL).first, 1U);
  EXPECT_EQ(of<Door>(REP_COST_FULL, "a"), Cost());
}

TEST_P(Costs, TheyCountFromTheSwitch) {
  join();
  spawn_things(5);
  run(5);
  EXPECT_FALSE(inspector().metering());
  const std::uint64_t before = host->stats().bytes_out;
  inspector().set_metering(true);
  run(kSecond);
  inspector().set_metering(true);
  EXPECT_TRUE(inspector().metering());
  EXPECT_EQ(bits(inspector().costs(), false), 8 * (host->stats().bytes_out - before));
  EXPECT_EQ(of<Thing>(REP_COST_FULL), Cost());
  inspector().set_metering(false);
  EXPECT_THAT(inspector().costs(), IsEmpty());
}

WITH_EACH_ENCODING(Costs);

}  // namespace
}  // namespace scenario

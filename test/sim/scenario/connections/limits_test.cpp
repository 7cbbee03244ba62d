// A client that passes a limit is dropped with the reason and counted, and the others play on.
#include <replicate/inspect.h>
#include <replicate/transport.h>

#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

// A transport whose peers have addresses of the test's choosing, and send what the test tells them to.
class ScriptedPeers : public rep::Transport {
 public:
  rep::Peer call(std::string address, const std::vector<Bytes>& packets) {
    addresses_.push_back(std::move(address));
    const rep::Peer peer = addresses_.size();
    events_.push_back({rep::TransportEvent::Kind::Opened, peer});
    say(peer, packets);
    return peer;
  }
  void say(rep::Peer peer, const std::vector<Bytes>& packets) {
    for (const Bytes& packet : packets) {
      events_.push_back({rep::TransportEvent::Kind::Packet, peer, Traffic::Reliable, said_.emplace_back(packet)});
    }
  }

  bool poll(rep::Time /*now*/, rep::TransportEvent& event) override {
    if (events_.empty()) return false;
    event = events_.front();
    events_.pop_front();
    return true;
  }
  void send(rep::Peer /*peer*/, Traffic traffic, rep::PacketBytes bytes) override {
    if (traffic == Traffic::Reliable) reliable_bytes += bytes.size();
  }
  void close(rep::Peer peer, rep::Code code) override { closed[peer] = code; }
  std::string_view address(rep::Peer peer) override {
    return peer != 0 ? addresses_[peer - 1] : std::string_view("here");
  }

  std::map<rep::Peer, rep::Code> closed;
  std::size_t reliable_bytes = 0;

 private:
  std::vector<std::string> addresses_;
  std::deque<Bytes> said_;  // Events only point at their bytes.
  std::deque<rep::TransportEvent> events_;
};

class Limit : public Scenario {
 protected:
  void expect_dropped(Peer& peer, const std::string& reason, std::uint64_t rep::HostStats::*counter) {
    expect_ended(peer, rep::Code::OverLimit, reason);
    EXPECT_EQ(host->stats().*counter, 1U);
    EXPECT_EQ(host->stats().dropped, 1U);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr(reason)));
  }

  // Makes the host listen on a ScriptedPeers. It also records `greeting`, from a real client that then stays connected.
  ScriptedPeers& open_to_scripted_peers() {
    Peer& model = add();
    model.link.set_filter([&](const rep::SimulatedPacket& packet) {
      if (greeting.empty()) greeting.emplace_back(packet.bytes.begin(), packet.bytes.end());
      return rep::PacketFate{};
    });
    connect(model);
    run_until([&] { return model.client.ready(); });
    ScriptedPeers* scripted = nullptr;
    EXPECT_FALSE(host->listen(rep::transport_endpoint("callers", [&](const auto& /*options*/, auto& transport) {
      transport = std::make_unique<ScriptedPeers>();
      scripted = static_cast<ScriptedPeers*>(transport.get());
      return rep::Error();
    })));
    return *scripted;
  }

  std::vector<Bytes> greeting;
};

TEST_P(Limit, MessagesMayComeInABurstButNotAboveTheirRate) {
  start({.limits = {.message_rate = 30}});
  Peer& honest = join();
  Peer& greedy = join();
  for (int i = 0; i < 100; ++i) honest.client.send(Order{});
  run(20 * kSecond, [&] { honest.client.send(Poke{}); });
  EXPECT_EQ(host->stats().dropped, 0U);
  run(5 * kSecond, [&] {
    greedy.client.send(Poke{});
    greedy.client.send(Order{});
  });
  expect_dropped(greedy, "more than 30 messages a second", &rep::HostStats::over_message_rate);
}

TEST_P(Limit, RepeatedPacketsCountTowardsThePacketRate) {
  start({.limits = {.packet_rate = 100}});
  join();
  Peer& noisy = join();
  noisy.link.set_filter([](const rep::SimulatedPacket& packet) {
    return rep::PacketFate{.copies = packet.direction == Direction::ToHost ? 100U : 0U};
  });
  expect_dropped(noisy, "more than 100 packets a second", &rep::HostStats::over_packet_rate);
}

TEST_P(Limit, ResyncsHaveARate) {
  start({.limits = {.resync_rate = 50}});
  Peer& a = join();
  const auto things = spawn_things(20);
  run(kSecond);
  run(2 * kSecond, [&] {
    for (const auto id : things) a.client.resync(id);
  });
  expect_dropped(a, "more than 50 full updates a second", &rep::HostStats::over_resync_rate);
}

TEST_P(Limit, OnlySoManyMessagesMayAwaitTheGame) {
  start({.limits = {.open_messages = 10}});
  game.on_order = [](rep::From<Order>) -> Verdict { return rep::defer; };
  Peer& a = join();
  run(10, [&] { a.client.send(Order{}); });
  run(5);
  EXPECT_EQ(host->stats().dropped, 0U);
  a.client.send(Order{});
  expect_dropped(a, "faster than the game answers", &rep::HostStats::over_open_messages);
}

TEST_P(Limit, AMessageHasASize) {
  start({.max_size = 4000});
  Peer& a = join();
  a.client.send(Order{.bytes = noise(6000)});
  expect_dropped(a, "passes the limit of 4000", &rep::HostStats::over_size);
}

TEST_P(Limit, ASlowReaderMayFallOnlySoFarBehind) {
  start({.budget = 100'000, .limits = {.queued_bytes = 50'000}});
  Peer& quick = join();
  Peer& slow = join();
  run(5 * kSecond);
  world.set_budget(slow.id(), 32);
  run(20 * kSecond, [&] { world.send(rep::everyone, News{.bytes = noise(300)}); });
  expect_dropped(slow, "more than 50000 bytes", &rep::HostStats::over_queued_bytes);
  run(kSecond);
  EXPECT_EQ(quick.news.size(), 20U * kSecond);
}

TEST_P(Limit, SmallMessagesCountForWhatItTakesToKeepThem) {
  start({.limits = {.queued_bytes = 50'000}});
  Peer& slow = join();
  world.set_budget(slow.id(), 32);
  for (int i = 0; i < 300; ++i) world.send(slow.id(), News{});
  expect_dropped(slow, "more than 50000 bytes", &rep::HostStats::over_queued_bytes);
}

// Without this limit, each resume of such a client would make the host copy and encrypt megabytes.
TEST_P(Limit, AClientThatGivesNoReceiptsIsSentOnlySoMuch) {
  start({.budget = 20'000, .fixed_budget = true, .grace = 20s});
  ScriptedPeers& scripted = open_to_scripted_peers();
  Peer& honest = peers.front();
  std::vector<Bytes> orders;
  honest.link.set_filter([&](const rep::SimulatedPacket& packet) {
    const bool is_order = packet.direction == Direction::ToHost && packet.traffic == Traffic::Reliable;
    if (is_order && orders.size() < 8) orders.emplace_back(packet.bytes.begin(), packet.bytes.end());
    return rep::PacketFate{};
  });
  for (int i = 0; i < 8; ++i) honest.client.send(Order{.bytes = noise(1000)});
  const rep::Peer mute = scripted.call("192.0.2.1:1", greeting);
  run(3);
  run(2 * kSecond, [&] { world.send(rep::everyone, News{.bytes = noise(10'000)}); });
  run(kSecond);
  EXPECT_EQ(honest.news.size(), 2U * kSecond);
  const std::size_t sent = scripted.reliable_bytes;
  EXPECT_LT(sent, 160'000U);

  scripted.say(mute, orders);
  run(3);
  EXPECT_EQ(game.orders.size(), 16U);
  EXPECT_EQ(scripted.reliable_bytes, sent);
}

TEST_P(Limit, OneAddressHasOnlySoManyConnections) {
  start({.limits = {.connections_per_address = 2}});
  ScriptedPeers& scripted = open_to_scripted_peers();
  for (const char* address : {"192.0.2.1:1", "192.0.2.1:2", "192.0.2.1:3", "192.0.2.11:1"})
    scripted.call(address, greeting);
  run(3);
  EXPECT_THAT(scripted.closed, ElementsAre(std::pair(rep::Peer{3}, rep::Code::OverLimit)));
  EXPECT_EQ(host->stats().over_connections_per_address, 1U);

  world.kick(world.connections()[1], {});
  run(3);
  scripted.call("192.0.2.1:4", greeting);
  run(3);
  EXPECT_EQ(host->stats().connections, 4U);
}

TEST_P(Limit, AnIpv6NetworkCountsAsOneAddress) {
  start({.limits = {.connections_per_address = 1}});
  ScriptedPeers& scripted = open_to_scripted_peers();
  // Each row is one network, so only the first of its addresses gets in.
  const std::vector<std::vector<std::string>> networks{
      {"[2001:db8::1]:1", "[2001:db8::ffff:0:0:2]:1", "[2001:0DB8:0000:0000:1:2:3:4]:1", "[2001:db8::]:1"},
      {"[2001:db8:0:1::1]:1", "[2001:db8::1:a:b:c:d]:1"},
      {"[2001:db8:1::1]:1"},
      {"[fe80::1%eth0]:1", "[fe80::2%eth0]:1"},
      {"192.0.2.1:1", "[::ffff:192.0.2.1]:2"},
      {"[::ffff:192.0.2.2]:1"},
      {"[::ffff:c000:203]:1"},
      {"[::ffff:c000:204]:1"},
      {"[64:ff9b::c000:205]:1", "[64:ff9b::c000:205]:2"},
      {"[64:ff9b::c000:206]:1"}};
  for (const auto& network : networks) {
    for (const std::string& address : network) {
      const rep::Peer peer = scripted.call(address, greeting);
      run(3);
      EXPECT_EQ(scripted.closed.contains(peer), address != network.front()) << address;
    }
  }
}

TEST_P(Limit, ATransportLearnsTheLimitsOnHandshakesAndAddsItsCounts) {
  struct Counting final : ScriptedPeers {
    rep::HandshakeCounts handshake_counts() override { return {3, 4}; }
  };
  start({.limits = {.handshakes_per_address = 7, .handshake_timeout = 2s}});
  EXPECT_FALSE(host->listen(rep::transport_endpoint("callers", [](const auto& options, auto& transport) {
    EXPECT_EQ(options.handshakes_per_address, 7U);
    EXPECT_EQ(options.handshake_timeout, 2s);
    options.log.write(options.log.user, REP_LOG_WARNING, "from the transport");
    transport = std::make_unique<Counting>();
    return rep::Error();
  })));
  EXPECT_THAT(warnings, ElementsAre("from the transport"));
  EXPECT_EQ(host->stats().over_handshakes_per_address, 3U);
  EXPECT_EQ(host->stats().over_handshake_timeout, 4U);
}

TEST_P(Limit, ThoseWhoStallTheirHandshakesMakeWayAndThenRunOutOfTime) {
  start({.limits = {.handshakes_per_address = 3, .handshake_timeout = 2s}});
  ScriptedPeers& scripted = open_to_scripted_peers();
  for (int port = 1; port <= 5; ++port) scripted.call("192.0.2.1:" + std::to_string(port), {});
  const rep::Peer honest = scripted.call("192.0.2.1:9", greeting);
  run(3);
  EXPECT_THAT(scripted.closed, ElementsAre(testing::Key(1), testing::Key(2), testing::Key(3)));
  EXPECT_EQ(host->stats().over_handshakes_per_address, 3U);
  run(2 * kSecond);
  EXPECT_EQ(host->stats().over_handshake_timeout, 2U);
  EXPECT_EQ(scripted.closed.size(), 5U);
  EXPECT_FALSE(scripted.closed.contains(honest));
}

TEST_P(Limit, OnlyAClientInTheHostsProcessMayReadInPlace) {
  ScriptedPeers& scripted = open_to_scripted_peers();
  // The loop changes each byte in turn. If the greeting names an encoding, one of the changes hits that byte.
  for (std::size_t i = 0; i < greeting[0].size(); ++i) {
    std::vector<Bytes> changed = greeting;
    if (std::exchange(changed[0][i], REP_ENCODING_IN_PLACE) == REP_ENCODING_TABLES)
      scripted.call("192.0.2.1:1", changed);
  }
  run(3);
  EXPECT_FALSE(scripted.closed.empty());
  for (const rep::Connection connection : world.connections()) {
    EXPECT_NE(rep::Inspector(world).details(connection)->encoding, REP_ENCODING_IN_PLACE);
  }
}

TEST_P(Limit, StrangersCannotFillTheLog) {
  ScriptedPeers& scripted = open_to_scripted_peers();
  const std::vector<Bytes> junk{noise(20)};
  for (int i = 0; i < 100; ++i) scripted.call("192.0.2." + std::to_string(i) + ":1", junk);
  run(11 * kSecond);
  EXPECT_EQ(host->stats().bad_packets, 100U);
  EXPECT_EQ(warnings.size(), 5U);
  scripted.call("192.0.2.1:1", junk);
  run(3);
  EXPECT_EQ(warnings.size(), 6U);
}

TEST_P(Limit, ThoseWhoJoinAgainAndAgainCannotFillTheLog) {
  ScriptedPeers& scripted = open_to_scripted_peers();
  const std::vector<Bytes> junk{noise(20)};
  for (int i = 0; i < 110; ++i) {
    const rep::Peer peer = scripted.call("192.0.2.1:1", greeting);
    run(1);
    scripted.say(peer, junk);
    run(1);
  }
  EXPECT_EQ(host->stats().joined, 111U);
  EXPECT_EQ(host->stats().bad_packets, 110U);
  EXPECT_EQ(warnings.size(), 100U);
}

TEST_P(Limit, AClientHoldsOnlySoManyObjects) {
  Peer& a = add({}, {.max_objects = 10});
  connect(a);
  spawn_things(10);
  run(kSecond);
  EXPECT_EQ(a.client.stats().objects, 10U);
  spawn_things(1);
  expect_ended(a, rep::Code::OverLimit, "limit of 10");
}

WITH_EACH_ENCODING(Limit);

}  // namespace
}  // namespace scenario

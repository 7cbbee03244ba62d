// The simulated link: its latency, jitter, loss and duplicates, and that a seed decides them all.
#include <algorithm>

#include <replicate/simulator.h>

#include "link/memory_link.h"
#include "unit/link/side.h"

namespace replicate::test {
namespace {

using namespace std::chrono_literals;

struct Wire {
  explicit Wire(const LinkConditions& conditions = {}, std::uint64_t seed = 1) : link(conditions, seed) {
    impl::MemoryListener listener = impl::listen_in_memory(nullptr);
    host.link = std::move(listener.link);
    client.connect(link.to(Endpoint(new rep_endpoint{listener.endpoint})));
  }

  void frame() {
    client.run(clock.now().count());
    host.run(clock.now().count());
  }

  void run(Time length) {
    frame();
    for (const Time end = clock.now() + length; clock.now() < end; frame()) clock.advance(1ms);
  }

  // Opens over a perfect link, and only then applies the conditions.
  void open(const LinkConditions& conditions) {
    frame();
    host.heard.clear();
    client.heard.clear();
    link.set(conditions);
  }

  // Sends 1000, 1001 and so on to the client, one a millisecond, and returns how they would read on arrival.
  Lines stream(Channel channel, int count) {
    Lines sent;
    for (int i = 1000; i < 1000 + count; ++i) {
      host.send(channel, std::to_string(i));
      sent.push_back((channel == Channel::Reliable ? "R:" : "S:") + std::to_string(i));
      run(1ms);
    }
    run(5s);
    return sent;
  }

  VirtualClock clock;
  SimulatedLink link;
  Side host;
  Side client;
};

TEST(Simulator, APerfectLinkAddsNoDelayAndKeepsTheOrder) {
  Wire wire;
  wire.frame();
  wire.host.send(Channel::State, "a");
  wire.host.send(Channel::Reliable, "b");
  wire.host.send(Channel::Messages, "c");
  wire.client.send(Channel::State, "d");
  wire.frame();
  EXPECT_EQ(wire.client.heard, (Lines{"opened", "S:a", "R:b", "M:c"}));
  EXPECT_EQ(wire.host.heard, (Lines{"opened", "S:d"}));
}

TEST(Simulator, LatencyIsOneWayAndOpeningTakesARoundTrip) {
  Wire wire({.latency = 50ms});
  wire.run(49ms);
  EXPECT_TRUE(wire.host.heard.empty());
  wire.run(50ms);
  EXPECT_EQ(wire.host.heard, Lines{"opened"});
  EXPECT_TRUE(wire.client.heard.empty());
  wire.run(1ms);
  EXPECT_EQ(wire.client.heard, Lines{"opened"});

  wire.client.send(Channel::State, "ping");
  wire.run(49ms);
  EXPECT_EQ(wire.host.heard.size(), 1U);
  wire.run(1ms);
  EXPECT_EQ(wire.host.heard.back(), "S:ping");
}

TEST(Simulator, LosesAndDuplicatesAtTheGivenRates) {
  Wire wire;
  wire.open({.loss = 0.25, .duplicates = 0.5});
  wire.stream(Channel::State, 4000);
  const LinkStats stats = wire.link.stats(Direction::ToClient);
  EXPECT_EQ(stats.packets, 4000U);
  EXPECT_EQ(stats.bytes, 16000U);
  EXPECT_NEAR(static_cast<double>(stats.duplicated), 2000, 150);
  EXPECT_NEAR(static_cast<double>(stats.lost), 1500, 150);
  EXPECT_EQ(stats.delivered, stats.packets + stats.duplicated - stats.lost);
  EXPECT_EQ(wire.client.heard.size(), stats.delivered);
}

TEST(Simulator, JitterReordersUnreliablePackets) {
  Wire wire;
  wire.open({.jitter = 30ms});
  const Lines sent = wire.stream(Channel::State, 200);
  EXPECT_NE(wire.client.heard, sent);
  std::ranges::sort(wire.client.heard);
  EXPECT_EQ(wire.client.heard, sent);
}

TEST(Simulator, ReliablePacketsArriveOnceAndInOrderWhateverTheConditions) {
  Wire wire;
  wire.open({.latency = 20ms, .jitter = 30ms, .loss = 0.5, .duplicates = 0.5, .bandwidth = 20'000, .queue = 50ms});
  const Lines sent = wire.stream(Channel::Reliable, 500);
  EXPECT_EQ(wire.client.heard, sent);
  EXPECT_GT(wire.link.stats(Direction::ToClient).overflowed, 0U);
}

TEST(Simulator, TheSeedAloneDecidesTheRun) {
  const auto heard = [](std::uint64_t seed) {
    Wire wire({}, seed);
    wire.open({.jitter = 5ms, .loss = 0.3, .duplicates = 0.2});
    wire.stream(Channel::State, 8);
    return wire.client.heard;
  };
  // The exact result is pinned, so that a platform or a change that would alter users' seeded tests is noticed.
  EXPECT_EQ(heard(7), (Lines{"S:1000", "S:1000", "S:1001", "S:1002", "S:1004", "S:1003", "S:1005"}));
  EXPECT_NE(heard(8), heard(7));
}

TEST(Simulator, ACutInOneDirectionHoldsReliablePacketsUntilItHeals) {
  Wire wire;
  wire.open({});
  wire.link.set(Direction::ToClient, {.loss = 1});
  wire.host.send(Channel::Reliable, "kept");
  wire.host.send(Channel::State, "lost");
  wire.client.send(Channel::State, "up");
  wire.run(5s);
  EXPECT_EQ(wire.host.heard, Lines{"S:up"});
  EXPECT_TRUE(wire.client.heard.empty());
  EXPECT_EQ(wire.host.link->backlog(wire.host.peer), 4U);

  wire.host.link->close(wire.host.peer, REP_KICKED);
  wire.run(1s);
  wire.link.set({});
  wire.run(20ms);
  EXPECT_EQ(wire.client.heard, (Lines{"R:kept", closed(REP_KICKED)}));
}

TEST(Simulator, NeitherOpeningNorLeavingCrossesACut) {
  Wire wire({.loss = 1});
  wire.run(1s);
  EXPECT_TRUE(wire.host.heard.empty());
  wire.link.set({});
  wire.run(20ms);

  wire.link.set({.loss = 1});
  wire.client.link->close(wire.client.peer, REP_LEFT);
  wire.run(2s);
  EXPECT_TRUE(wire.client.link->closing());
  wire.run(1s);
  EXPECT_FALSE(wire.client.link->closing());
  wire.client.link.reset();
  wire.frame();
  EXPECT_EQ(wire.host.heard, Lines{"opened"});
}

TEST(Simulator, ADestroyedClientsLastWordsArriveAtOnce) {
  Wire wire;
  wire.open({.latency = 1s});
  wire.client.send(Channel::Reliable, "bye");
  wire.client.link->close(wire.client.peer, REP_BAD_PACKET);
  wire.client.link.reset();
  wire.frame();
  EXPECT_EQ(wire.host.heard, (Lines{"R:bye", closed(REP_BAD_PACKET)}));
}

TEST(Simulator, BandwidthPacesPacketsAndAFullQueueDropsTheNewest) {
  Wire wire;
  wire.open({.bandwidth = 10'000, .queue = 250ms});
  // With its headers, each of these packets takes 100 ms to send.
  for (const char mark : {'a', 'b', 'c', 'd', 'e'}) wire.host.send(Channel::State, std::string(962, mark));
  wire.frame();
  EXPECT_EQ(wire.link.queueing_delay(Direction::ToClient), 300ms);
  EXPECT_EQ(wire.link.queueing_delay(Direction::ToHost), 0ms);
  wire.run(299ms);
  EXPECT_EQ(wire.client.heard.size(), 2U);
  wire.run(1s);
  ASSERT_EQ(wire.client.heard.size(), 3U);
  EXPECT_EQ(wire.client.heard.back().back(), 'c');
  EXPECT_EQ(wire.link.stats(Direction::ToClient).overflowed, 2U);
  EXPECT_EQ(wire.link.queueing_delay(Direction::ToClient), 0ms);
}

TEST(Simulator, AFilterDropsDelaysDuplicatesAndReplaces) {
  Wire wire;
  wire.open({});
  wire.link.set_filter([](const SimulatedPacket& packet) -> PacketFate {
    EXPECT_EQ(packet.direction, Direction::ToHost);
    EXPECT_EQ(packet.traffic, Traffic::Messages);
    if (packet.bytes[0] == 'a') return {.delay = 10ms};
    if (packet.bytes[0] == 'b') return {.drop = true};
    if (packet.bytes[0] == 'c') return {.copies = 2};
    return {.bytes = {{'n', 'e', 'w'}}};
  });
  for (const char* text : {"a", "b", "c", "d"}) wire.client.send(Channel::Messages, text);
  wire.link.set_filter({});
  wire.client.send(Channel::Messages, "b");
  wire.run(10ms);
  EXPECT_EQ(wire.host.heard, (Lines{"M:c", "M:c", "M:c", "M:new", "M:b", "M:a"}));
}

TEST(Simulator, AReliablePacketThatTheFilterDropsIsRepeatedAndHoldsUpTheNext) {
  Wire wire;
  wire.open({});
  wire.link.set_filter(
      [](const SimulatedPacket& packet) { return PacketFate{.drop = packet.bytes[0] == 'a' && packet.attempt < 3}; });
  wire.host.send(Channel::Reliable, "a");
  wire.host.send(Channel::Reliable, "b");
  wire.run(39ms);
  EXPECT_TRUE(wire.client.heard.empty());
  wire.run(1ms);
  EXPECT_EQ(wire.client.heard, (Lines{"R:a", "R:b"}));
}

TEST(Simulator, InjectedPacketsWaitForTheOpeningAndIgnoreTheConditions) {
  Wire wire;
  wire.link.inject(Direction::ToClient, Traffic::State, bytes("early"));
  wire.frame();
  wire.link.set({.loss = 1});
  wire.link.inject(Direction::ToHost, Traffic::Reliable, bytes(std::string(2000, 'x')));
  wire.frame();
  EXPECT_EQ(wire.client.heard, (Lines{"opened", "S:early"}));
  EXPECT_EQ(wire.host.heard, (Lines{"opened", "R:" + std::string(kMaxPacketSize, 'x')}));
}

TEST(Simulator, AConnectionOutlivesItsSimulatorButNotTheFilter) {
  Wire wire;
  wire.open({});
  wire.link.set_filter([](const SimulatedPacket& /*packet*/) { return PacketFate{.drop = true}; });
  wire.link = SimulatedLink();
  wire.host.send(Channel::State, "through");
  wire.frame();
  EXPECT_EQ(wire.client.heard, Lines{"S:through"});
}

TEST(SimulatorDeathTest, ALossGivenAsAPercentageIsTheCallersBug) {
  EXPECT_DEATH(SimulatedLink({.loss = 10}), "between 0 and 1");
}

}  // namespace
}  // namespace replicate::test

// How players gather for a lockstep match, before its first turn.
#include <deque>

#include <gtest/gtest.h>
#include <replicate/udp.h>

#include "sim/ring/match.h"

namespace ring_test {
namespace {

// For tests that make and start their rings themselves, without a Match.
struct RingLobby : testing::Test {
  rep::RingConfig in_memory(rep::RingConfig config = {}) {
    config.dial = [this](std::string_view address) { return link.to(endpoints.at(std::string(address))); };
    return config;
  }
  Ring& add(const rep::RingConfig& config = {}) {
    const std::string name = std::to_string(rings.size());
    endpoints.emplace(name, rings.emplace_back(net::schema(), in_memory(config)).local(name));
    return rings.back();
  }
  void play(Time span) {
    for (const Time end = now + span; now < end; now += 10ms) {
      for (Ring& ring : rings) {
        ring.receive(now);
        ring.flush();
      }
    }
  }
  template <class AnyRing>
  static rep::Code ending(AnyRing& ring) {
    const std::optional<rep::RingNotice> notice = ring.poll();
    return notice ? notice->error.code() : rep::Code::Ok;
  }

  rep::SimulatedLink link{{.latency = 10ms}};
  std::map<std::string, rep::Endpoint> endpoints;
  std::deque<Ring> rings;
  Time now = {};
};

TEST_F(RingLobby, HandsOutTheSetup) {
  std::vector<std::uint8_t> settings(REP_MAX_RING_SETTINGS_SIZE);
  for (std::size_t i = 0; i < settings.size(); ++i) settings[i] = static_cast<std::uint8_t>(i % 251);
  add().gather({.tick_rate = 60, .seed = 99, .settings = settings});
  add().join("0");
  play(40s);
  rings[0].start();
  play(1s);
  const rep::RingMatch match = rings[1].match();
  EXPECT_TRUE(match.players == 2 && match.player == 1 && match.setup.tick_rate == 60 && match.setup.seed == 99);
  EXPECT_TRUE(std::ranges::equal(match.setup.settings, settings));
}

TEST_F(RingLobby, RefusesAnotherBuildOrInputOrList) {
  add({.build_id = "new"}).gather();
  add({.build_id = "old"}).join("0");
  add({.build_id = "new"}).meet(1, std::vector<std::string>{"0", "2"});
  rep::Ring<net::Wheel> driver(net::schema(), in_memory());
  driver.local("driver");
  driver.join("0");
  while (now < 1s) {
    driver.receive(now);
    driver.flush();
    play(10ms);
  }
  EXPECT_EQ(ending(rings[1]), rep::Code::BuildMismatch);
  EXPECT_EQ(ending(rings[2]), rep::Code::Invalid);
  EXPECT_EQ(ending(driver), rep::Code::SchemaMismatch);
  EXPECT_EQ(rings[0].match().players, 1U);
}

TEST_F(RingLobby, RefusesANinthAndALatecomer) {
  add().gather();
  for (int guest = 1; guest <= 8; ++guest) add().join("0");
  play(1s);
  EXPECT_EQ(ending(rings[8]), rep::Code::Full);
  add().join("1");
  play(1s);
  EXPECT_EQ(ending(rings[9]), rep::Code::Refused);
  rings[0].start();
  add().join("0");
  play(1s);
  EXPECT_EQ(ending(rings[10]), rep::Code::Refused);
  EXPECT_EQ(rings[7].stats().members, 0xffU);
}

TEST_F(RingLobby, GivesUpOnAListThatNeverFills) {
  for (Player player = 0; player < 2; ++player) {
    add({.join_timeout = 2s}).meet(player, std::vector<std::string>{"0", "1", "2"});
  }
  play(3s);
  for (Ring& ring : rings) EXPECT_EQ(ending(ring), rep::Code::TimedOut);
}

TEST_F(RingLobby, GivesUpOnAGathererThatFallsSilent) {
  add().gather();
  add().join("0");
  play(1s);
  link.set({.loss = 1});
  play(8s);
  EXPECT_EQ(ending(rings[1]), rep::Code::HostClosed);
}

TEST_F(RingLobby, EndsOnASetupOrListThatMakesNoSense) {
  add().gather({.tick_rate = 1001});
  const std::array<std::string, 1> addresses{"1"};
  add().meet(1, addresses);
  play(100ms);
  EXPECT_EQ(ending(rings[0]), rep::Code::Invalid);
  EXPECT_EQ(ending(rings[1]), rep::Code::Invalid);
}

TEST_F(RingLobby, TakesAnAddressThatTheGameCannotDialAsUnreachable) {
  const auto nowhere = [](std::string_view /*address*/) { return rep::Endpoint(nullptr); };
  Ring& ring = rings.emplace_back(net::schema(), rep::RingConfig{.join_timeout = 1s, .dial = nowhere});
  ring.local("here");
  ring.join("there");
  play(2s);
  EXPECT_EQ(ending(ring), rep::Code::Unreachable);
}

TEST_F(RingLobby, DoesNotListenWhereItsKeyWouldGuardNothing) {
  if (!HAS_UDP) GTEST_SKIP() << "This build has no ENet.";
  Ring ring(net::schema(), {.match_key = "sesame"});
  EXPECT_EQ(ring.listen(rep::udp("127.0.0.1:0")).code(), rep::Code::Invalid);
}

TEST_F(RingLobby, AdmitsOnlyThoseWithTheKeyOverUdp) {
  if (!HAS_UDP) GTEST_SKIP() << "This build has no ENet.";
  for (const char* key : {"sesame", "sesame", "sesame", "barley"}) {
    Ring& ring = rings.emplace_back(net::schema(), rep::RingConfig{.match_key = key});
    ASSERT_FALSE(ring.listen("127.0.0.1:0"));
    rings.size() == 1 ? ring.gather() : ring.join(rings[0].address());
  }
  while (now < 20s && (rings[0].match().players < 3 || rings[3].state() != rep::RingState::Ended)) play(10ms);
  EXPECT_EQ(ending(rings[3]), rep::Code::KeyMismatch);
  rings[0].start();
  rings[2].set_input({.stamp = 7});
  while (now < 40s && rings[1].stats().complete < 30) play(10ms);
  int turns = 0;
  for (const rep::Turn<net::Pad> turn : rings[1].turns()) {
    turns += turn.present == 0b111 && turn.inputs[rings[2].match().player].stamp == 7 ? 1 : 0;
  }
  EXPECT_GT(turns, 15);
}

}  // namespace
}  // namespace ring_test

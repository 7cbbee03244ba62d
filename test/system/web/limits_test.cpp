// The limits of docs/security.md hold on every transport of replicate::web, and are counted.
#include "handshakes.h"
#include "system/web/web_game.h"

namespace web_game {
namespace {

class WebLimits : public WebGame {
 protected:
  // Does `offend` in each frame until the host drops the player. A second player must come to no harm.
  void expect_dropped(std::uint64_t rep::HostStats::*counter, const std::function<void(rep::Client&)>& offend) {
    const Player& honest = join();
    Player& offender = join();
    run_until([&] {
      if (!offender.ended) offend(offender.client);
      return static_cast<bool>(offender.ended);
    });
    EXPECT_EQ(offender.ended.code(), rep::Code::OverLimit) << offender.ended.message();
    EXPECT_EQ(host->stats().*counter, 1U);
    EXPECT_TRUE(honest.client.ready());
  }

  // Starts a client, and stops its frames as soon as the host has been sent something.
  void stall_in_the_handshake() {
    Player& player = connect(pinned(address));
    frame();
    player.stalled = true;
    frame();
  }
};

TEST_P(WebLimits, TheSizeOfAMessage) {
  serve({.max_size = 4000});
  const Bytes bytes = random_bytes(6000);
  expect_dropped(&rep::HostStats::over_size, [&](rep::Client& client) { client.send(net::Order{.bytes = bytes}); });
}

TEST_P(WebLimits, TheRateOfMessages) {
  serve({.limits = {.message_rate = 10}});
  expect_dropped(&rep::HostStats::over_message_rate, [](rep::Client& client) { client.send(net::Order{}); });
}

TEST_P(WebLimits, TheRateOfPackets) {
  serve({.limits = {.packet_rate = 60}});
  const Bytes bytes = random_bytes(900);
  expect_dropped(&rep::HostStats::over_packet_rate, [&](rep::Client& client) {
    for (int i = 0; i < 4; ++i) client.send(net::Order{.bytes = bytes});
  });
}

TEST_P(WebLimits, TheRateOfResyncs) {
  serve({.limits = {.resync_rate = 20}});
  std::vector<rep::AnyId> doors(30);
  for (rep::AnyId& door : doors) door = host->world().spawn(net::Door{});
  expect_dropped(&rep::HostStats::over_resync_rate, [&](rep::Client& client) {
    for (const rep::AnyId door : doors) client.resync(door);
  });
}

TEST_P(WebLimits, TheMessagesThatAwaitAnAnswer) {
  serve({.limits = {.open_messages = 10}});
  server.defers = true;
  expect_dropped(&rep::HostStats::over_open_messages, [](rep::Client& client) { client.send(net::Order{}); });
}

TEST_P(WebLimits, TheBytesQueuedForAClientThatDoesNotRead) {
  serve({.budget = 60'000, .limits = {.queued_bytes = 200'000}});
  const Player& quick = join();
  Player& slow = join();
  slow.stalled = true;
  const Bytes bytes = random_bytes(10'000);
  std::size_t sent = 0;
  run_until([&] {
    // The next event waits for the quick player, which so never falls behind.
    if (quick.news.size() == sent) sent += host->world().send(rep::everyone, net::News{.bytes = bytes}) ? 1 : 0;
    return host->stats().over_queued_bytes == 1;
  });
  run_until([&] { return quick.news.size() == sent; });
  EXPECT_EQ(host->stats().connections, 1U);
}

TEST_P(WebLimits, TheConnectionsOfOneAddress) {
  serve({.limits = {.connections_per_address = 2}});
  join();
  join();
  EXPECT_THAT(attempt(pinned(address)).ended.message(), HasSubstr("address"));
  EXPECT_EQ(host->stats().over_connections_per_address, 1U);
}

TEST_P(WebLimits, AFullHostSaysSo) {
  serve({.max_connections = 1});
  join();
  expect_end(connect(pinned(address)), rep::Code::Full, "full");
}

TEST_P(WebLimits, TheTimeForAHandshake) {
  serve({.limits = {.handshake_timeout = 2s}});
  stall_in_the_handshake();
  run_until([&] { return host->stats().over_handshake_timeout == 1; });
  join();
}

TEST_P(WebLimits, TheUnfinishedHandshakesOfOneAddress) {
  serve({.limits = {.handshakes_per_address = 2, .handshake_timeout = 60s}});
  for (int i = 0; i < 5; ++i) stall_in_the_handshake();
  run_until([&] { return host->stats().over_handshakes_per_address == 3; });
  join();
}

INSTANTIATE_TEST_SUITE_P(Web, WebLimits, ::testing::ValuesIn(kRoutes), route_name);

using ::testing::UnorderedElementsAre;

// The peers are numbered from 1.
void add_peers(rep::web_impl::Handshakes& handshakes, const std::vector<std::string>& hosts) {
  rep::Peer peer = 0;
  for (const std::string& host : hosts)
    handshakes.add(++peer, rep::web_impl::SocketAddress::parse(host, 9).value(), 0s);
}

TEST(HandshakeLimits, CountAnIpv6NetworkOf64BitsAsOneAddressAndAMappedAddressAsIpv4) {
  rep::web_impl::Handshakes handshakes({.max_peers = 64, .handshakes_per_address = 1});
  add_peers(handshakes, {"2001:db8::1", "2001:db8::ffff:0:0:2", "2001:db8:0:1::1", "192.0.2.1", "::ffff:192.0.2.1",
                         "::ffff:192.0.2.2"});
  EXPECT_THAT(handshakes.take_excess(1s), UnorderedElementsAre(1, 4));
  EXPECT_THAT(handshakes.take_excess(5s), UnorderedElementsAre(2, 3, 5, 6));
  EXPECT_EQ(handshakes.counts().over_handshakes_per_address, 2U);
  EXPECT_EQ(handshakes.counts().over_handshake_timeout, 4U);
}

TEST(HandshakeLimits, CountATranslatedAddressAsIpv4) {
  rep::web_impl::Handshakes handshakes({.max_peers = 64, .handshakes_per_address = 1});
  add_peers(handshakes, {"64:ff9b::192.0.2.1", "64:ff9b::192.0.2.2", "64:ff9b::192.0.2.2"});
  EXPECT_THAT(handshakes.take_excess(1s), UnorderedElementsAre(2));
}

TEST(HandshakeLimits, MakeRoomAtOnceAtTheCostOfTheAddressThatHasTheMost) {
  rep::web_impl::Handshakes handshakes({.max_peers = 1, .handshakes_per_address = 2});
  add_peers(handshakes, {"192.0.2.1", "192.0.2.2", "192.0.2.2", "192.0.2.2", "192.0.2.2"});
  EXPECT_THAT(handshakes.take_excess(0s), UnorderedElementsAre(2, 3));
}

}  // namespace
}  // namespace web_game

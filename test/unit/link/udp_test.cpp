// The UDP link, with both ends ours, over real loopback sockets.
#include <algorithm>

#include <replicate/simulator.h>

#include "unit/link/loopback.h"

namespace replicate::test {
namespace {

struct Udp : Loopback {
  void SetUp() override {
    others.emplace_back([this] { client.run(now); });
    join(endpoint());
  }

  void join(const Endpoint& where) {
    host.heard.clear();
    client = {};
    client.connect(where);
    ASSERT_TRUE(hears(client, "opened"));
    ASSERT_TRUE(hears(host, "opened"));
    host.heard.clear();
    client.heard.clear();
  }

  Side client;
};

TEST_F(Udp, CarriesEveryChannelBothWays) {
  const std::string largest(impl::kMaxPacket, 'x');
  for (const Side* side : {&host, &client}) {
    side->send(Channel::Messages, largest);
    side->send(Channel::Reliable, "");
    side->send(Channel::State, "state");
  }
  ASSERT_TRUE(until([&] { return host.heard.size() == 3 && client.heard.size() == 3; }));
  for (Side* side : {&host, &client}) {
    std::ranges::sort(side->heard);
    EXPECT_EQ(side->heard, (Lines{"M:" + largest, "R:", "S:state"}));
  }
  EXPECT_EQ(client.link->address(client.peer), host.link->local_address());
  EXPECT_TRUE(host.link->address(host.peer).starts_with("127.0.0.1:"));
}

TEST_F(Udp, CloseDeliversALongReliableQueueAndThenTheCode) {
  Lines expected;
  for (int i = 0; i < 3000; ++i) {
    const std::string text = std::to_string(1000 + i) + std::string(296, '.');
    host.send(Channel::Reliable, text);
    expected.push_back("R:" + text);
  }
  expected.push_back(closed(REP_KICKED));
  host.link->close(host.peer, REP_KICKED);
  client.send(Channel::Reliable, "too late");
  EXPECT_TRUE(host.link->closing());
  ASSERT_TRUE(until([&] { return !host.link->closing() && client.heard.size() == expected.size(); }));
  EXPECT_TRUE(client.heard == expected);
  EXPECT_TRUE(host.heard.empty());
}

TEST_F(Udp, CloseGivesUpOnAPeerThatDoesNotAnswer) {
  host.send(Channel::Reliable, "anyone?");
  host.link->close(host.peer, REP_KICKED);
  host.run_to(impl::kCloseTimeout - 1);
  EXPECT_TRUE(host.link->closing());
  host.run(impl::kCloseTimeout);
  EXPECT_FALSE(host.link->closing());
}

TEST_F(Udp, CloseWithdrawsEventsThatWereAlreadyReceived) {
  client.send(Channel::State, "one");
  client.send(Channel::State, "two");
  client.link->flush(now);
  impl::LinkEvent event;
  others.clear();
  for (int i = 0; i < 1'000'000 && !host.link->poll(now, event);) ++i;
  ASSERT_EQ(event.kind, impl::LinkEvent::Kind::Packet);
  host.link->close(host.peer, REP_BAD_PACKET);
  EXPECT_FALSE(host.link->poll(now, event));
}

TEST_F(Udp, BacklogCountsReliableBytesUntilTheyAreAcknowledged) {
  for (int i = 0; i < 2000; ++i) host.send(Channel::Reliable, std::string(500, 'x'));
  host.send(Channel::State, "not counted");
  host.run(now);
  EXPECT_EQ(host.link->backlog(host.peer), 2000 * (500 + kEncryptionOverhead));
  EXPECT_TRUE(until([&] { return host.link->backlog(host.peer) == 0; }));
}

TEST_F(Udp, DestroyingEitherSideTellsTheOther) {
  client.link.reset();
  EXPECT_TRUE(hears(host, closed(REP_LEFT)));
  join(endpoint());
  host.link.reset();
  EXPECT_TRUE(hears(client, closed(REP_HOST_CLOSED)));
}

TEST_F(Udp, TheCodeOfACloseSurvivesDestroyingTheLinkAtOnce) {
  client.send(Channel::Reliable, "unacknowledged");
  client.link->close(client.peer, REP_INTERRUPTED);
  client.link.reset();
  EXPECT_TRUE(hears(host, closed(REP_INTERRUPTED)));
  join(endpoint());
  host.link->close(host.peer, REP_INTERRUPTED);
  host.link.reset();
  EXPECT_TRUE(hears(client, closed(REP_INTERRUPTED)));
}

TEST_F(Udp, APeerThatHasGoneDoesNotNameTheNextInItsSlot) {
  const impl::Peer gone = host.peer;
  client.link.reset();
  ASSERT_TRUE(hears(host, closed(REP_LEFT)));
  join(endpoint());
  host.link->send(gone, Channel::Reliable, bytes("stale"));
  host.link->close(gone, REP_KICKED);
  host.send(Channel::Reliable, "fresh");
  ASSERT_TRUE(hears(client, "R:fresh"));
  EXPECT_EQ(client.heard.size(), 1U);
}

TEST_F(Udp, SilenceEndsAConnectionOnlyAfterTheTimeOut) {
  client.link->abandon();
  host.run(now);
  host.run_to(options.timeout);
  EXPECT_TRUE(host.heard.empty());
  host.run_to(options.timeout + 2 * kSecond);
  EXPECT_EQ(host.heard, Lines{closed(REP_TIMED_OUT)});
}

TEST_F(Udp, AHostThatNeverAnswersIsUnreachable) {
  Side caller;
  caller.connect(endpoint());
  caller.run(100 * kSecond);
  caller.run_to(100 * kSecond + options.timeout);
  EXPECT_TRUE(caller.heard.empty());
  caller.run_to(102 * kSecond + options.timeout);
  EXPECT_EQ(caller.heard, Lines{closed(REP_UNREACHABLE)});
}

TEST_F(Udp, AFullHostStillHearsCallersSoThatItCanRefuseThem) {
  std::vector<Side> callers(options.max_peers + 10);
  for (Side& caller : callers) {
    caller.connect(endpoint());
    others.emplace_back([&] { caller.run(now); });
  }
  ASSERT_TRUE(until([&] { return host.heard.size() == callers.size(); }));
  host.link->close(host.peer, REP_FULL);
  EXPECT_TRUE(until([&] {
    return std::ranges::any_of(callers, [](const Side& caller) { return caller.heard.back() == closed(REP_FULL); });
  }));
}

TEST_F(Udp, WorksBehindASimulatedLink) {
  SimulatedLink link({.latency = std::chrono::milliseconds(2), .loss = 0.3});
  others.emplace_back([this] { now += kMillisecond; });
  client.link.reset();
  ASSERT_TRUE(hears(host, closed(REP_LEFT)));
  join(link.to(endpoint()));
  client.send(Channel::Reliable, "bye");
  client.link->close(client.peer, REP_BAD_PACKET);
  ASSERT_TRUE(until([&] { return !client.link->closing(); }));
  ASSERT_TRUE(hears(host, closed(REP_BAD_PACKET)));
  EXPECT_EQ(host.heard.front(), "R:bye");
}

TEST_F(Loopback, ACrowdThatCallsAtOnceAllGetsIn) {
  options.max_peers = 600;
  host.listen(udp("127.0.0.1:0"), options);
  std::vector<Side> callers(options.max_peers);
  for (Side& caller : callers) {
    caller.connect(endpoint());
    others.emplace_back([&] { caller.run(now); });
  }
  EXPECT_TRUE(until([&] { return host.heard.size() == callers.size(); }));
  EXPECT_EQ(host.counts().over_half_open, 0U);
}

TEST_F(Loopback, ACallerGetsInWhileItsAddressStallsMoreHandshakesThanThereAreSlots) {
  options.half_open_per_address = 8;
  host.listen(udp("127.0.0.1:0"), options);
  // Each of these peers finishes ENet's handshake and then answers nothing, not even the close.
  for (int i = 0; i < 400; ++i) {
    Side staller;
    staller.connect(udp(host.link->local_address(), {.plain = true}));
    for (int round = 0; round < 10'000 && staller.heard.empty(); ++round) {
      host.run(now);
      staller.run(now);
    }
    ASSERT_EQ(staller.heard, Lines{"opened"});
    staller.link->abandon();
  }
  Side honest;
  honest.connect(endpoint());
  others.emplace_back([&] { honest.run(now); });
  EXPECT_TRUE(hears(host, "opened"));
  EXPECT_GT(host.counts().over_half_open, 350U);
}

TEST_F(Loopback, ABusyPortIsNamed) {
  std::unique_ptr<impl::Link> second;
  const impl::Error error = endpoint().handle()->endpoint->listen({}, second);
  EXPECT_EQ(error.code, REP_SYSTEM);
  EXPECT_EQ(error.message, "cannot listen on \"" + host.link->local_address() + "\": the port is already in use");
}

TEST_F(Loopback, MoreClientsThanOnePortHoldsGetsAWarning) {
  options.max_peers = 1'000'000;
  host.listen(udp("127.0.0.1:0"), options);
  ASSERT_FALSE(warnings.empty());
  EXPECT_NE(warnings.front().find("listen on more ports for the rest"), std::string::npos);
}

TEST(UdpAddress, AListenReportsANameThatIsNotKnown) {
  // The empty label fails in the resolver, before it would ask a name server.
  std::unique_ptr<impl::Link> link;
  const impl::Error error = udp("no..such.invalid:7777").handle()->endpoint->listen({}, link);
  EXPECT_NE(error.message.find("no IPv4 address is known"), std::string::npos) << error.message;
}

TEST(UdpAddress, EachMistakeGetsItsOwnExplanation) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "expected HOST:PORT"},
      {"127.0.0.1", "expected HOST:PORT"},
      {":7777", "expected HOST:PORT"},
      {"127.0.0.1:", "port must be a number"},
      {"127.0.0.1:65536", "port must be a number"},
      {"127.0.0.1:77x", "port must be a number"},
      {"127.0.0.1:0", "only for listening"},
      {"127.1:7777", "not an IPv4 address"},
      {"0.0.0.0:7777", "not the address of one machine"},
      {"[::1]:7777", "IPv6 is not supported by ENet; use WebTransport or WebSocket"},
      {"ws://127.0.0.1:7777", "for a URL, use web()"},
      {"::1", "IPv6 is not supported"},
  };
  for (const auto& [address, cause] : cases) {
    std::unique_ptr<impl::Link> link;
    const impl::Error error = udp(address).handle()->endpoint->connect({}, link);
    EXPECT_TRUE(error.message.starts_with("cannot connect to \"" + address + "\": ")) << error.message;
    EXPECT_NE(error.message.find(cause), std::string::npos) << error.message;
  }
}

}  // namespace
}  // namespace replicate::test

// WebTransport over real sockets: addresses, loss, outages and closing.
#include "system/web/webtransport_network.h"

namespace replicate::web_impl {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using namespace std::chrono_literals;

http3::Buffer numbered_packet(std::size_t number, std::size_t size) {
  http3::Buffer packet(size, static_cast<std::uint8_t>(number));
  packet.at(0) = static_cast<std::uint8_t>(number >> 8U);
  return packet;
}

TEST_F(WebTransportNetwork, AWildcardListenerAnswersFromTheAddressThatWasAsked) {
  for (const char* wildcard : {"webtransport://0.0.0.0:0", "webtransport://[::]:0"}) {
    server = {};
    listen(wildcard);
    // The client's socket is connected, so it would not see an answer from 127.0.0.1.
    add_client("webtransport://127.0.0.2:" + std::to_string(url_of(server_url()).port));
    ASSERT_TRUE(run_until([&] { return !server.opened.empty(); })) << wildcard;
    EXPECT_THAT(std::string(server.transport->address(server.opened[0])), ::testing::StartsWith("127.0.0."));
  }
}

TEST_F(WebTransportNetwork, RandomLossHoldsNoDatagramBack) {
  QuicEnd& client = connect_through_relay();
  relay->delay = 50ms;
  relay->loss = 0.05;
  const std::size_t size = server.transport->max_packet_size(server.opened[0]);
  EXPECT_EQ(size, 1184U);
  for (int i = 0; i < 600; ++i) {
    for (int packet = 0; packet < 6; ++packet) server.send(Traffic::State, http3::Buffer(size));
    client.send(Traffic::State, http3::Buffer(40));
    tick();
  }
  tick(4);
  // 95% of 3,600 is 3,420, with a standard deviation of 13. Any more would mean that some had been sent again.
  EXPECT_NEAR(static_cast<double>(client.unreliable.size()), 3420, 100);
}

TEST_F(WebTransportNetwork, DatagramsFlowAgainAfterAnOutageAndStaleOnesNeverArrive) {
  QuicEnd& client = connect_through_relay();
  tick(10);
  relay->loss = 1;
  for (int i = 0; i < 120; ++i) {
    for (int packet = 0; packet < 4; ++packet) server.send(Traffic::State, http3::Buffer(1100, 1));
    tick();
  }
  relay->loss = 0;
  ASSERT_TRUE(run_until([&] {
    server.send(Traffic::State, {2});
    return !client.unreliable.empty();
  }));
  tick(10);
  EXPECT_THAT(client.unreliable, ::testing::Each(http3::Buffer{2}));
}

TEST_F(WebTransportNetwork, ABulkTransferLeavesRoomForDatagrams) {
  QuicEnd& client = connect_through_relay();
  relay->delay = 50ms;
  for (std::size_t i = 0; i < 1000; ++i) server.send(Traffic::Reliable, numbered_packet(i, kMaxFrameBody));
  for (int i = 0; i < 60; ++i) {
    server.send(Traffic::State, http3::Buffer(1100));
    tick();
  }
  EXPECT_GT(server.transport->backlog(server.opened[0]), 0U);
  tick(5);
  EXPECT_THAT(client.unreliable, SizeIs(60));
}

TEST_F(WebTransportNetwork, ACloseDeliversTheReliablePacketsFirstThroughLoss) {
  QuicEnd& client = connect_through_relay();
  relay->delay = 20ms;
  relay->loss = 0.05;
  std::vector<http3::Buffer> sent;
  for (std::size_t i = 0; i < 150; ++i) server.send(Traffic::Reliable, sent.emplace_back(numbered_packet(i, 1000 + i)));
  server.transport->close(server.opened[0], Code::Kicked);
  EXPECT_TRUE(server.transport->closing());
  ASSERT_TRUE(run_until([&] { return !client.closed.empty() && !server.transport->closing(); }));
  EXPECT_EQ(client.closed[0].code(), Code::Kicked);
  EXPECT_TRUE(client.reliable == sent);
  EXPECT_THAT(server.closed, IsEmpty());
}

TEST_F(WebTransportNetwork, AClientThatNeverTimesOutStillDeliversBeforeItCloses) {
  options.timeout = Time::max();
  QuicEnd& client = connect_through_relay();
  for (std::size_t i = 0; i < 300; ++i) client.send(Traffic::Reliable, numbered_packet(i, 1000));
  client.transport->close(client.opened[0], Code::Left);
  ASSERT_TRUE(run_until([&] { return !server.closed.empty(); }));
  EXPECT_EQ(server.reliable.size(), 300U);
}

TEST_F(WebTransportNetwork, ACloseGivesUpOnAPeerThatDoesNotRead) {
  listen();
  open_peer().reading = false;
  server.send(Traffic::Reliable, http3::Buffer(100));
  server.transport->close(server.opened[0], Code::Kicked);
  tick(120);
  EXPECT_TRUE(server.transport->closing());
  tick(70);
  EXPECT_FALSE(server.transport->closing());
}

TEST_F(WebTransportNetwork, ADestroyedTransportTellsItsPeer) {
  QuicEnd& client = connect_through_relay();
  server.send(Traffic::Reliable, {7});
  server.transport.reset();
  ASSERT_TRUE(run_until([&] { return !client.closed.empty(); }));
  EXPECT_EQ(client.closed[0].code(), Code::HostClosed);
  EXPECT_THAT(client.reliable, SizeIs(1));
}

TEST_F(WebTransportNetwork, ASessionSurvivesWhenItsAddressChangesAndChangesBack) {
  QuicEnd& client = connect_through_relay();
  tick(10);
  relay->delay = 30ms;
  std::size_t sent = 0;
  // A change is undone at each step of the server's validation of the new address.
  for (const int ticks : {3, 60, 4, 60, 5, 60, 6, 60, 7, 60, 8, 60, 9, 60, 60, 60}) {
    relay->port = 1 - relay->port;
    for (int i = 0; i < ticks; ++i, ++sent) {
      client.send(Traffic::Reliable, {1});
      server.send(Traffic::Reliable, {2});
      tick();
    }
  }
  EXPECT_TRUE(run_until([&] { return client.reliable.size() == sent && server.reliable.size() == sent; }));
  EXPECT_THAT(server.opened, SizeIs(1));
  EXPECT_THAT(server.closed, IsEmpty());
}

TEST_F(WebTransportNetwork, AClientLearnsThatTheListenerHasForgottenIt) {
  QuicEnd& client = connect_through_relay();
  relay->loss = 1;
  server.transport->close(server.opened[0], Code::Kicked);
  ASSERT_TRUE(run_until([&] { return !server.transport->closing(); }));
  tick(2);
  relay->loss = 0;
  client.send(Traffic::State, http3::Buffer(40));
  ASSERT_TRUE(run_until([&] { return !client.closed.empty(); }));
  EXPECT_EQ(client.closed[0].code(), Code::Interrupted);
}

TEST_F(WebTransportNetwork, AGamesClockMayGoBack) {
  QuicEnd& client = connect_through_relay();
  now -= 1h;
  client.send(Traffic::Reliable, {1});
  EXPECT_TRUE(run_until([&] { return !server.reliable.empty(); }));
}

TEST_F(WebTransportNetwork, AHandshakeOutlastsABreakpointInTheGame) {
  listen();
  QuicEnd& client = add_client(server_url());
  tick();
  now += 1min;
  ASSERT_TRUE(run_until([&] { return !client.closed.empty() || !server.opened.empty(); }));
  EXPECT_TRUE(client.closed.empty());
}

TEST_F(WebTransportNetwork, AClientNamesAClosedPortAndGivesUpOnASilentOne) {
  listen();
  const std::string url = server_url();
  // The relay's port stays open, and nothing steps it.
  const UdpRelay silent(url);
  QuicEnd& unanswered = add_client(silent.url());
  // A connected socket holds its port, and takes nothing from others.
  quic::UdpSocket holder;
  ASSERT_FALSE(holder.connect(SocketAddress::parse("127.0.0.1", url_of(url).port).value()));
  QuicEnd& refused = add_client(listener_url(Scheme::WebTransport, holder.local_address()));
  ASSERT_TRUE(run_until([&] { return !unanswered.closed.empty() && !refused.closed.empty(); }));
  EXPECT_GE(now, options.timeout);
  EXPECT_EQ(unanswered.closed[0].code(), Code::Unreachable);
  EXPECT_EQ(refused.closed[0].code(), Code::Unreachable);
  EXPECT_THAT(refused.closed[0].message(), HasSubstr("port is closed"));
}

}  // namespace
}  // namespace replicate::web_impl

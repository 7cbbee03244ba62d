// Our UDP link against a plain ENet peer, which may be set up in ways that our own never is.
#include <algorithm>
#include <array>
#include <optional>

#include <enet/enet.h>

#include "unit/link/loopback.h"

namespace replicate::test {
namespace {

struct PlainOptions {
  std::size_t channels = 3;
  enet_uint32 mtu = 1400;
  enet_uint32 incoming_bandwidth = 0;
};

class PlainPeer {
 public:
  PlainPeer(const ENetAddress& address, const PlainOptions& options) {
    enet_initialize();
    host = enet_host_create(nullptr, 1, options.channels, options.incoming_bandwidth, 0);
    host->mtu = host->peers[0].mtu = options.mtu;
    peer = enet_host_connect(host, &address, options.channels, 0);
  }
  PlainPeer(const PlainPeer&) = delete;
  ~PlainPeer() {
    enet_host_destroy(host);
    enet_deinitialize();
  }

  void run() {
    for (ENetEvent event; enet_host_service(host, &event, 0) > 0;) {
      if (event.type == ENET_EVENT_TYPE_DISCONNECT) code = event.data;
      if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
      packets.emplace_back(event.channelID, event.packet->flags);
      enet_packet_destroy(event.packet);
    }
  }

  void send(enet_uint8 channel, std::string_view text, enet_uint32 flags = ENET_PACKET_FLAG_UNSEQUENCED) const {
    ASSERT_EQ(enet_peer_send(peer, channel, enet_packet_create(text.data(), text.size(), flags)), 0);
    enet_host_flush(host);
  }

  void send_datagram(std::string payload) const {
    ENetBuffer buffer{};
    buffer.data = payload.data();
    buffer.dataLength = payload.size();
    enet_socket_send(host->socket, &peer->address, &buffer, 1);
  }

  ENetHost* host;
  ENetPeer* peer;
  std::optional<enet_uint32> code;
  std::vector<std::pair<int, enet_uint32>> packets;  // Channel and flags.
};

struct PlainEnet : Loopback {
  PlainEnet() : Loopback({.plain = true}) {}

  PlainPeer& create(const PlainOptions& given = {}) {
    const std::string text = host.link->local_address();
    ENetAddress address{0, static_cast<enet_uint16>(std::stoi(text.substr(text.find(':') + 1)))};
    enet_address_set_host_ip(&address, "127.0.0.1");
    return *peers.emplace_back(std::make_unique<PlainPeer>(address, given));
  }

  PlainPeer& call(const PlainOptions& given = {}) {
    PlainPeer& plain = create(given);
    others.emplace_back([&plain] { plain.run(); });
    return plain;
  }

  // Returns once the handshake and the commands that follow it are done.
  PlainPeer& join(const PlainOptions& given = {}) {
    host.heard.clear();
    PlainPeer& plain = call(given);
    EXPECT_TRUE(hears(host, "opened"));
    EXPECT_TRUE(until([&] { return plain.peer->packetThrottleDeceleration == 0; }));
    host.heard.clear();
    return plain;
  }

  std::vector<std::unique_ptr<PlainPeer>> peers;
};

TEST_F(PlainEnet, TheLargestPacketsKeepTheirChannelAndDeliveryAtTheSmallestMtu) {
  PlainPeer& plain = join({.mtu = 1228});
  const std::string largest(impl::kMaxPacket, 'x');
  for (const Channel channel : {Channel::Reliable, Channel::State, Channel::Messages}) host.send(channel, largest);
  ASSERT_TRUE(until([&] { return plain.packets.size() == 3; }));
  std::ranges::sort(plain.packets);
  const decltype(plain.packets) expected{
      {0, ENET_PACKET_FLAG_RELIABLE}, {1, ENET_PACKET_FLAG_UNSEQUENCED}, {2, ENET_PACKET_FLAG_UNSEQUENCED}};
  EXPECT_EQ(plain.packets, expected);
}

TEST_F(PlainEnet, ASmallMtuOrTooFewChannelsIsRefusedWithACodeAndAWarning) {
  const PlainPeer& small = call({.mtu = 1227});
  const PlainPeer& narrow = call({.channels = 2});
  ASSERT_TRUE(until([&] { return small.code && narrow.code; }));
  EXPECT_EQ(small.code, REP_PROTOCOL_MISMATCH);
  EXPECT_EQ(narrow.code, REP_PROTOCOL_MISMATCH);
  EXPECT_TRUE(host.heard.empty());
  EXPECT_EQ(warnings.size(), 2U);
}

TEST_F(PlainEnet, PacketsThatComeInOneBatchWithItsDisconnectAreDelivered) {
  PlainPeer& plain = join();
  plain.send(0, "last", ENET_PACKET_FLAG_RELIABLE);
  plain.send(2, "words");
  enet_peer_disconnect_now(plain.peer, REP_LEFT);
  ASSERT_TRUE(hears(host, closed(REP_LEFT)));
  EXPECT_EQ(host.heard, (Lines{"R:last", "M:words", closed(REP_LEFT)}));
}

TEST_F(PlainEnet, ItGetsOurLastPacketsBeforeOurDisconnect) {
  const PlainPeer& plain = join();
  host.send(Channel::Reliable, "last");
  host.send(Channel::Messages, "words");
  host.link.reset();
  ASSERT_TRUE(until([&] { return plain.code.has_value(); }));
  EXPECT_EQ(plain.packets.size(), 2U);
}

TEST_F(PlainEnet, ALargeMtuIsLowered) {
  PlainPeer& plain = join({.mtu = 4096});
  const enet_uint32 before = plain.host->totalReceivedPackets;
  for (int i = 0; i < 30; ++i) host.send(Channel::State, std::string(650, 'x'));
  ASSERT_TRUE(until([&] { return plain.packets.size() == 30; }));
  EXPECT_GE(plain.host->totalReceivedPackets - before, 30U);
}

TEST_F(PlainEnet, APeerCannotThrottleUs) {
  PlainPeer& plain = join({.incoming_bandwidth = 100});
  enet_peer_throttle_configure(plain.peer, 5000, 0, 32);
  for (std::size_t round = 1; round <= 6; ++round) {
    // A late acknowledgement makes the round trip seem to rise. The rounds outlast ENet's bandwidth interval.
    host.send(Channel::Reliable, "slow");
    host.run(now);
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    ASSERT_TRUE(until([&] { return host.link->backlog(host.peer) == 0; }));
    for (int i = 0; i < 31; ++i) host.send(Channel::State, std::string(100, 'x'));
    ASSERT_TRUE(until([&] { return plain.packets.size() == round * 32; }));
  }
}

TEST_F(PlainEnet, AJoinSendsNoBandwidthCommandToTheOthers) {
  PlainPeer& plain = join();
  // A bandwidth command from our link would overwrite this value.
  plain.peer->incomingBandwidth = 0;
  plain.peer->outgoingBandwidth = 12345;
  join();
  const enet_uint32 start = enet_time_get();
  ASSERT_TRUE(until([&] { return enet_time_get() - start > ENET_HOST_BANDWIDTH_THROTTLE_INTERVAL + 100; }));
  EXPECT_EQ(plain.peer->outgoingBandwidth, 12345U);
}

TEST_F(PlainEnet, OneRunReadsPastHugeAndEmptyDatagramsAndTheBatchLimit) {
  const PlainPeer& plain = join();
  for (int i = 0; i < 300; ++i) {
    if (i < 5) plain.send_datagram(std::string(5000, 'x'));
    if (i < 5) plain.send_datagram("");
    plain.send(1, "state");
  }
  for (impl::LinkEvent event; host.link->poll(now, event);) host.heard.emplace_back();
  EXPECT_EQ(host.heard.size(), 300U);
}

TEST_F(PlainEnet, AnOversizePacketDropsItsSenderWithAReason) {
  const PlainPeer& plain = join();
  plain.send(0, std::string(impl::kMaxPacket + 1, 'x'), ENET_PACKET_FLAG_RELIABLE);
  plain.send(0, "after", ENET_PACKET_FLAG_RELIABLE);
  ASSERT_TRUE(until([&] { return plain.code.has_value(); }));
  EXPECT_EQ(plain.code, REP_BAD_PACKET);
  EXPECT_EQ(host.heard, Lines{closed(REP_BAD_PACKET)});
}

TEST_F(PlainEnet, AHugePacketIsNeverAssembled) {
  const PlainPeer& plain = join();
  plain.send(0, std::string(20'000, 'x'), ENET_PACKET_FLAG_RELIABLE);
  plain.send(1, "after");
  ASSERT_TRUE(hears(host, "S:after"));
  EXPECT_EQ(host.heard.size(), 1U);
}

TEST_F(PlainEnet, APeerWhosePacketsPileUpBehindAMissingOneIsDropped) {
  const PlainPeer& plain = join();
  ++plain.peer->channels[0].outgoingReliableSequenceNumber;
  for (int i = 0; i < 600; ++i) plain.send(0, std::string(1000, 'x'), ENET_PACKET_FLAG_RELIABLE);
  EXPECT_TRUE(hears(host, closed(REP_OVER_LIMIT)));
}

TEST_F(PlainEnet, EmptyPacketsPileUpNoHigherThanOthers) {
  const PlainPeer& plain = join();
  ++plain.peer->channels[0].outgoingReliableSequenceNumber;
  for (int i = 0; i < 2100; ++i) enet_peer_send(plain.peer, 0, enet_packet_create("", 0, ENET_PACKET_FLAG_RELIABLE));
  EXPECT_TRUE(hears(host, closed(REP_OVER_LIMIT)));
}

TEST_F(PlainEnet, AWaryLinkHoldsLessForAPeerUntilItIsTrusted) {
  options.limit_until_trusted = true;
  host.listen(udp("127.0.0.1:0", {.plain = true}), options);
  const auto pile_up = [](const PlainPeer& plain) {
    ++plain.peer->channels[0].outgoingReliableSequenceNumber;
    for (int i = 0; i < 110; ++i) plain.send(0, std::string(1000, 'x'), ENET_PACKET_FLAG_RELIABLE);
  };
  const PlainPeer& trusted = join();
  host.link->trust(host.peer);
  pile_up(trusted);
  ASSERT_TRUE(
      until([&] { return trusted.peer->outgoingDataTotal > 110'000 && trusted.peer->reliableDataInTransit == 0; }));
  EXPECT_TRUE(host.heard.empty());

  // The next peer gets the ENet slot that this one frees.
  enet_peer_disconnect(trusted.peer, 0);
  ASSERT_TRUE(hears(host, closed(REP_LEFT)));
  pile_up(join());
  EXPECT_TRUE(hears(host, closed(REP_OVER_LIMIT)));
}

TEST_F(PlainEnet, WeRunOnlyABoundedWayAheadOfALostReliablePacket) {
  PlainPeer& plain = join();
  static constexpr std::string_view kLost = "this one keeps getting lost";
  plain.host->intercept = [](ENetHost* receiver, ENetEvent* /*event*/) {
    const std::string_view datagram(reinterpret_cast<char*>(receiver->receivedData), receiver->receivedDataLength);
    return datagram.find(kLost) != std::string_view::npos ? 1 : 0;
  };
  host.send(Channel::Reliable, kLost);
  for (int i = 0; i < 1000; ++i) host.send(Channel::Reliable, std::string(1000, 'x'));
  int frames = 0;
  ASSERT_TRUE(until([&] { return plain.peer->totalWaitingData > 200'000 && ++frames >= 50; }));
  EXPECT_LT(plain.peer->totalWaitingData, 300'000U);
  plain.host->intercept = nullptr;
  EXPECT_TRUE(until([&] { return plain.packets.size() == 1001; }));
}

TEST_F(PlainEnet, StalledHandshakesGiveUpTheirSlotsOldestFirst) {
  options.half_open_per_address = 10;
  options.handshake_timeout = 3 * kSecond;
  host.listen(udp("127.0.0.1:0", {.plain = true}), options);
  constexpr std::uint64_t kStalled = 500;  // More than there are slots.
  for (std::uint64_t i = 0; i < kStalled; ++i) {
    enet_host_flush(create().host);
    if (i % 100 == 0) host.run(now);
  }
  call();
  EXPECT_TRUE(hears(host, "opened"));
  host.run(kSecond);
  EXPECT_EQ(host.counts().over_half_open, kStalled - 10);
  EXPECT_EQ(host.counts().over_handshake_time, 0U);
  host.run_to(3 * kSecond);
  EXPECT_EQ(host.counts().over_handshake_time, 10U);
}

TEST_F(PlainEnet, ADisconnectWithoutAUsableCodeReadsAsLeaving) {
  for (const enet_uint32 data : {0U, 0xffffffffU}) {
    enet_peer_disconnect(join().peer, data);
    EXPECT_TRUE(hears(host, closed(REP_LEFT)));
  }
}

}  // namespace
}  // namespace replicate::test

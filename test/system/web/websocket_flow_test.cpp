// How packets flow over a WebSocket when the other side is slow, and how a connection ends. These count bytes and
// ticks.
#include <algorithm>
#include <csignal>

#include <gmock/gmock.h>
#include <sys/ioctl.h>

#include "system/web/websocket_peers.h"

namespace replicate::web_impl::websocket_test {
namespace {

std::string numbered(std::size_t number, std::size_t size = 1000) {
  std::string packet = '<' + std::to_string(number) + '>';
  packet.resize(size, '.');
  return packet;
}

struct Pair {
  explicit Pair(const std::string& url) : listener(url, kListen), client(listener.url(), {}) {
    run_until([&] { return !client.opened.empty(); });
  }

  void run_until(const std::function<bool()>& done) {
    client.tick_until([&] {
      listener.tick();
      return done();
    });
  }

  End listener;
  End client;
};

TEST(WebSocket, ClosingDeliversTheReliablePacketsFirst) {
  constexpr std::size_t kCount = 2000;  // More than the system's buffers hold.
  for (const std::string url : {"ws://127.0.0.1:0", "wss://127.0.0.1:0"}) {
    for (const bool listener_closes : {true, false}) {
      Pair pair(url);
      End& closer = listener_closes ? pair.listener : pair.client;
      End& other = listener_closes ? pair.client : pair.listener;
      for (std::size_t i = 0; i < kCount; ++i) {
        closer.transport->send(closer.opened[0], Traffic::Reliable, bytes_of(numbered(i, 1219)));
      }
      closer.transport->close(closer.opened[0], Code::Kicked);
      EXPECT_TRUE(closer.transport->closing());
      pair.run_until([&] {
        // Bytes that the closer left unread would make the system reset the connection.
        other.transport->send(other.opened[0], Traffic::State, bytes_of("late"));
        return !closer.transport->closing() && !other.closed.empty();
      });
      EXPECT_EQ(other.closed[0].code(), Code::Kicked) << other.closed[0].message();
      ASSERT_EQ(other.packets.size(), kCount);
      for (std::size_t i = 0; i < kCount; ++i) ASSERT_EQ(other.packets[i].bytes, numbered(i, 1219));
      EXPECT_TRUE(closer.packets.empty() && closer.closed.empty());
    }
  }
}

TEST(WebSocket, ADestroyedTransportSendsItsLastPacketsAndSaysWhy) {
  Pair pair("wss://127.0.0.1:0");
  pair.listener.transport->send(pair.listener.opened[0], Traffic::Reliable, bytes_of("bye"));
  pair.listener.transport.reset();
  pair.client.tick_until([&] { return !pair.client.closed.empty(); });
  EXPECT_EQ(pair.client.packets.at(0).bytes, "bye");
  EXPECT_EQ(pair.client.closed[0].code(), Code::HostClosed);
}

TEST(WebSocket, AStallLeavesAlmostNoStaleStateAheadOfFreshState) {
  End listener("ws://127.0.0.1:0", kListen);
  RawPeer reader(listener, "127.0.0.1", 4096);
  const Peer peer = reader.upgrade(listener);
  constexpr std::size_t kTicks = 1000;
  for (std::size_t tick = 0; tick < kTicks; ++tick) {
    listener.transport->send(peer, Traffic::State, bytes_of(numbered(tick)));
    if (tick % 100 == 0) listener.transport->send(peer, Traffic::Reliable, bytes_of("event " + numbered(tick, 6)));
    listener.tick();
  }
  int arrived = 0;
  ASSERT_EQ(ioctl(reader.descriptor(), FIONREAD, &arrived), 0);

  listener.tick_until([&] {
    listener.transport->send(peer, Traffic::State, bytes_of("fresh"));
    return reader.ended() || reader.heard.find("fresh") != std::string::npos;
  });
  // Of a megabyte of state, this much was still with the sender or on its way. The reader's window is at most 8 KiB.
  EXPECT_LT(reader.heard.find("fresh") - static_cast<std::size_t>(arrived), 12 << 10);
  for (std::size_t tick = 0; tick < kTicks; tick += 100) reader.await(listener, "event " + numbered(tick, 6));
}

TEST(WebSocket, ASlowReaderHasABacklogAndHoldsNobodyUp) {
  Pair pair("ws://127.0.0.1:0");
  End& listener = pair.listener;
  RawPeer deaf(listener, "127.0.0.1", 4096);
  const Peer slow = deaf.upgrade(listener);
  constexpr std::size_t kTicks = 300;
  for (std::size_t tick = 0; tick < kTicks; ++tick) {
    for (const Peer peer : listener.opened) listener.transport->send(peer, Traffic::Reliable, bytes_of(numbered(tick)));
    pair.run_until([&] { return pair.client.packets.size() > tick; });
  }
  EXPECT_EQ(listener.transport->backlog(listener.opened[0]), 0);
  EXPECT_GT(listener.transport->backlog(slow), (kTicks - 20) * 1000);

  listener.transport->close(slow, Code::OverLimit);
  listener.tick();
  listener.pass(2s);
  EXPECT_TRUE(listener.transport->closing());
  listener.pass(1s);
  EXPECT_FALSE(listener.transport->closing());
}

TEST(WebSocket, StateIsNotHeldBehindALargeTransfer) {
  Pair pair("ws://127.0.0.1:0");
  Transport& listener = *pair.listener.transport;
  const Peer peer = pair.listener.opened[0];
  for (std::size_t i = 0; i < 1000; ++i) listener.send(peer, Traffic::Reliable, bytes_of(numbered(i)));
  listener.send(peer, Traffic::State, bytes_of("state"));
  pair.run_until([&] { return pair.client.packets.size() > 20; });
  const auto& packets = pair.client.packets;
  EXPECT_LT(std::ranges::find(packets, "state", &End::Packet::bytes) - packets.begin(), 20);
}

TEST(WebSocket, WritingToAPeerThatHasGoneRaisesNoSignal) {
  const auto usual = std::signal(SIGPIPE, SIG_DFL);
  End listener("ws://127.0.0.1:0", kListen);
  const Peer peer = RawPeer(listener).upgrade(listener);
  for (int i = 0; i < 10; ++i) {
    listener.transport->send(peer, Traffic::Reliable, bytes_of("anyone there?"));
    listener.transport->flush(listener.now);
  }
  listener.tick_until([&] { return !listener.closed.empty(); });
  EXPECT_EQ(listener.closed[0].code(), Code::Interrupted);
  std::signal(SIGPIPE, usual);
}

}  // namespace
}  // namespace replicate::web_impl::websocket_test

// What strangers can make the WebSocket listener hold and do: sockets, file descriptors, and work in one run of polls.
#include <algorithm>
#include <deque>
#include <set>

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

#include "system/web/rsa_certificate.h"
#include "system/web/websocket_peers.h"
#include "websocket/connection.h"

namespace replicate::web_impl::websocket_test {
namespace {

std::deque<RawPeer> crowd_of(const End& listener, int count, const std::string& from = "127.0.0.1") {
  std::deque<RawPeer> crowd;
  for (int i = 0; i < count; ++i) crowd.emplace_back(listener, from);
  return crowd;
}

std::ptrdiff_t count_ended(std::deque<RawPeer>& crowd) {
  return std::ranges::count_if(crowd, [](RawPeer& peer) { return peer.ended(); });
}

TEST(WebSocket, AHandshakeThatTricklesRunsOutOfTime) {
  End listener("ws://127.0.0.1:0", {.listen = true, .handshake_timeout = 4s});
  RawPeer slow(listener);
  RawPeer quick(listener);
  quick.upgrade(listener);
  listener.now += 60s;  // The host's own stall counts as one second.
  for (const std::string piece : {"G", "E", "T"}) {
    slow.say(listener, piece);
    EXPECT_EQ(listener.transport->handshake_counts().over_handshake_timeout, 0);
    listener.pass(1s);
  }
  EXPECT_EQ(listener.transport->handshake_counts().over_handshake_timeout, 1);
  EXPECT_EQ(slow.await_end(listener), "");
  EXPECT_FALSE(quick.ended());
}

TEST(WebSocket, OneAddressCannotKeepOthersFromTheirHandshakes) {
  End listener("ws://127.0.0.1:0", {.listen = true, .max_peers = 4, .handshakes_per_address = 3});
  RawPeer honest(listener, "127.0.0.2");
  std::deque<RawPeer> crowd = crowd_of(listener, 20);
  listener.tick_until([&] { return count_ended(crowd) == 14; });  // Seven fit, of which one is the honest peer.
  listener.pass(1s);
  listener.tick_until([&] { return count_ended(crowd) == 17; });
  EXPECT_EQ(listener.transport->handshake_counts().over_handshakes_per_address, 17);
  EXPECT_THAT(std::string(listener.transport->address(honest.upgrade(listener))), testing::StartsWith("127.0.0.2:"));
}

TEST(WebSocket, HasRoomForOnlySoManyConnections) {
  End listener("ws://127.0.0.1:0", {.listen = true, .max_peers = 2, .handshakes_per_address = 2});
  constexpr std::size_t kRoom = 36;
  std::deque<RawPeer> crowd;
  for (std::size_t i = 0; i <= kRoom; ++i) crowd.emplace_back(listener).say(listener, upgrade_request() + "\r\n");
  EXPECT_THAT(crowd.back().await_end(listener),
              testing::HasSubstr(std::string{'\xc0', 2, 0, static_cast<char>(Code::Full)}));
  EXPECT_EQ(listener.opened.size(), kRoom);

  // One that the host has dropped cannot keep its place by leaving its socket open.
  listener.transport->close(listener.opened[0], Code::Kicked);
  RawPeer(listener).upgrade(listener);
  EXPECT_EQ(listener.opened.size(), kRoom + 1);
}

// Lets this process open only so many more file descriptors, for as long as it lives.
class DescriptorLimit {
 public:
  explicit DescriptorLimit(rlim_t more) {
    getrlimit(RLIMIT_NOFILE, &usual_);
    const Socket lowest_free(socket(AF_INET, SOCK_STREAM, 0));
    const rlimit lower{static_cast<rlim_t>(lowest_free.descriptor()) + more, usual_.rlim_max};
    setrlimit(RLIMIT_NOFILE, &lower);
  }
  ~DescriptorLimit() { setrlimit(RLIMIT_NOFILE, &usual_); }

 private:
  rlimit usual_{};
};

TEST(WebSocket, StrangersCannotUseUpTheFileDescriptors) {
  End listener("ws://127.0.0.1:0", kListen);
  const std::deque<RawPeer> crowd = crowd_of(listener, 100);
  RawPeer honest(listener, "127.0.0.2");
  {
    const DescriptorLimit none(0);
    listener.tick();
    EXPECT_THAT(listener.log, testing::HasSubstr("short of file descriptors"));
  }
  const DescriptorLimit few(48);
  honest.upgrade(listener);
  std::vector<Socket> for_the_game(32);
  for (Socket& socket : for_the_game) must(Socket::open(AF_INET, SOCK_STREAM, socket));
}

// Waits until the listener's system has all that the peer has sent.
void await_delivery(const RawPeer& peer) {
  until([&] {
    int unacknowledged = 0;
    return ioctl(peer.descriptor(), TIOCOUTQ, &unacknowledged) == 0 && unacknowledged == 0;
  });
}

TEST(WebSocket, ARunOfPollsIsBoundedAndFloodersTakeTurns) {
  End listener("ws://127.0.0.1:0", kListen);
  std::deque<RawPeer> flooders = crowd_of(listener, 10);
  for (RawPeer& flooder : flooders) flooder.upgrade(listener);
  const std::string message = masked(0x82, std::string(16000, 0));  // 8,000 empty packets.
  const std::string flood = message + message + message;
  for (const RawPeer& flooder : flooders) {
    ASSERT_EQ(flooder.offer(flood), flood.size());
    await_delivery(flooder);
  }
  std::set<Peer> served;
  for (int run = 0; run < 3; ++run) {
    listener.tick();
    EXPECT_LE(listener.packets.size(), 5 * 8000);
    for (const End::Packet& packet : std::exchange(listener.packets, {})) served.insert(packet.peer);
  }
  EXPECT_EQ(served.size(), flooders.size());
}

TEST(WebSocket, EachFragmentOfAMessageCountsAsWork) {
  const EndpointConfig config{url_of("ws://127.0.0.1:1"), std::make_shared<Context>()};
  EventQueue inbox;
  websocket::Connection server(websocket::Connection::Role::Server, 1, config, inbox);
  server.receive(bytes_of(upgrade_request() + "\r\n" + masked(0x02, "x")), {});
  std::string fragments;
  for (int i = 0; i < 1000; ++i) fragments += masked(0x00, "x");
  EXPECT_GE(server.receive(bytes_of(fragments), {}), 1000);
}

// Returns the first byte of the listener's answer to a TLS 1.3 hello that offers only this group.
int answer_to_group(End& listener, const std::string& group) {
  RawPeer peer(listener);
  TlsSession tls;
  must(tls.start_client(listener.config, GNUTLS_NONBLOCK));
  const std::string priorities = "NORMAL:-VERS-ALL:+VERS-TLS1.3:-GROUP-ALL:+GROUP-" + group;
  EXPECT_EQ(gnutls_priority_set_direct(tls.get(), priorities.c_str(), nullptr), 0);
  gnutls_transport_set_int(tls.get(), peer.descriptor());
  fcntl(peer.descriptor(), F_SETFL, O_NONBLOCK);
  EXPECT_EQ(gnutls_handshake(tls.get()), GNUTLS_E_AGAIN);
  listener.tick_until([&] { return peer.ended() || !peer.heard.empty(); });
  return peer.heard.at(0);
}

TEST(WebSocket, AStrangerCannotChooseACostlyKeyExchange) {
  constexpr int kAlert = 21;
  constexpr int kHandshake = 22;
  End listener("wss://127.0.0.1:0", kListen);
  EXPECT_EQ(answer_to_group(listener, "SECP256R1"), kHandshake);
  EXPECT_EQ(answer_to_group(listener, "SECP521R1"), kAlert);
}

void expect_hellos_in_a_run(const WebConfig& web, std::ptrdiff_t most) {
  End listener("wss://127.0.0.1:0", kListen, web);
  EventQueue inbox;
  const websocket::Connection client(websocket::Connection::Role::Client, 1, listener.config, inbox);
  const std::string hello(client.output().begin(), client.output().end());
  std::deque<RawPeer> crowd = crowd_of(listener, 50);
  crowd.emplace_back(listener, "127.0.0.2");
  for (const RawPeer& peer : crowd) {
    ASSERT_EQ(peer.offer(hello), hello.size());
    await_delivery(peer);
  }
  const auto answered = [&] {
    return std::ranges::count_if(crowd, [](RawPeer& peer) { return !peer.ended() && !peer.heard.empty(); });
  };
  listener.tick();
  until([&] { return answered() >= most; });
  EXPECT_EQ(answered(), most);
  EXPECT_NE(crowd.back().heard, "");
  listener.tick_until([&] { return answered() == 51; });
}

TEST(WebSocket, ARunOfPollsAnswersOnlySomeTlsHandshakesAndEachAddressHasItsTurn) {
  expect_hellos_in_a_run({}, 32);
  expect_hellos_in_a_run({.certificate_file = RsaCertificate().path}, 8);
}

}  // namespace
}  // namespace replicate::web_impl::websocket_test

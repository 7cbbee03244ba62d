// The link over a transport that a game supplies.
#include <deque>

#include <replicate/transport.h>

#include "unit/link/side.h"

namespace replicate::test {
namespace {

using Kind = TransportEvent::Kind;

struct Script {
  std::deque<TransportEvent> events;
  Lines calls;
};

class ScriptedTransport : public Transport {
 public:
  explicit ScriptedTransport(Script& script) : script_(script) {}
  ~ScriptedTransport() override { script_.calls.emplace_back("destroy"); }

  bool poll(Time /*now*/, TransportEvent& event) override {
    if (script_.events.empty()) return false;
    event = script_.events.front();
    script_.events.pop_front();
    return true;
  }
  void send(Peer peer, Traffic traffic, PacketBytes bytes) override {
    script_.calls.push_back((traffic == Traffic::State ? "state " : "other ") + std::to_string(peer) + " " +
                            std::string(bytes.begin(), bytes.end()));
  }
  void flush(Time now) override { script_.calls.push_back("flush " + std::to_string(now.count())); }
  void close(Peer /*peer*/, Code code) override { script_.calls.push_back(closed(static_cast<rep_code>(code))); }
  std::size_t backlog(Peer peer) override { return peer * 10; }
  std::string_view address(Peer peer) override { return peer == 7 ? "friend" : ""; }

 private:
  Script& script_;
};

struct CustomTransport : testing::Test {
  CustomTransport() {
    host.listen(transport_endpoint("lobby",
                                   [this](const TransportOptions& given, std::unique_ptr<Transport>& transport) {
                                     options = given;
                                     transport = std::make_unique<ScriptedTransport>(script);
                                     return Error();
                                   }),
                {.max_peers = 12});
    script.events.push_back({Kind::Opened, 7});
  }

  Script script;
  TransportOptions options;
  Side host;
};

TEST_F(CustomTransport, GetsEveryCallOfItsHost) {
  EXPECT_TRUE(options.listen);
  EXPECT_EQ(options.max_peers, 12U);
  host.run(5);
  host.send(Channel::State, "hello");
  EXPECT_EQ(host.link->backlog(7), 70U);
  EXPECT_EQ(host.link->address(7), "friend");
  EXPECT_EQ(host.link->local_address(), "lobby");
  host.link->close(7, REP_KICKED);
  host.link.reset();
  EXPECT_EQ(script.calls, (Lines{"flush 5", "state 7 hello", closed(REP_KICKED), "destroy"}));
}

TEST_F(CustomTransport, ItsEventsArriveWithPacketsAligned) {
  alignas(8) const char text[] = "-odd";
  script.events.push_back({Kind::Packet, 7, Traffic::Messages, bytes(text).subspan(1)});
  script.events.push_back({.kind = Kind::Closed, .peer = 7, .code = Code::TimedOut, .reason = "relay lost"});
  host.run(0);
  EXPECT_EQ(host.heard, (Lines{"opened", "M:odd", closed(REP_TIMED_OUT)}));
  EXPECT_EQ(host.reason, "relay lost");
}

TEST_F(CustomTransport, AnOversizePacketOrUnknownClassDropsItsSender) {
  const std::string oversize(kMaxPacketSize + 1, 'x');
  script.events.push_back({Kind::Packet, 7, Traffic::State, bytes(oversize)});
  script.events.push_back({Kind::Packet, 8, static_cast<Traffic>(3), bytes("x")});
  host.run(0);
  EXPECT_EQ(host.heard, (Lines{"opened", closed(REP_BAD_PACKET), closed(REP_BAD_PACKET)}));
  EXPECT_EQ(script.calls, (Lines{closed(REP_BAD_PACKET), closed(REP_BAD_PACKET), "flush 0"}));
}

TEST(CustomEndpoint, AFailureToOpenKeepsItsCodeAndCause) {
  const Endpoint endpoint =
      transport_endpoint("lobby", [](const TransportOptions& /*options*/, std::unique_ptr<Transport>& /*transport*/) {
        return Error(Code::System, "not signed in");
      });
  std::unique_ptr<impl::Link> link;
  const impl::Error error = endpoint.handle()->endpoint->connect({}, link);
  EXPECT_EQ(error.code, REP_SYSTEM);
  EXPECT_EQ(error.message, "cannot connect to lobby: not signed in");
}

}  // namespace
}  // namespace replicate::test

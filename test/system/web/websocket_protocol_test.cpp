// What the WebSocket listener and client say to peers that keep or break the rules of HTTP and of RFC 6455.
#include <gmock/gmock.h>

#include "system/web/websocket_peers.h"

namespace replicate::web_impl::websocket_test {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;
using namespace std::string_literals;

std::string answer_of(End& listener, const std::string& request) {
  RawPeer peer(listener);
  peer.say(listener, request);
  return peer.await_end(listener);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST(WebSocket, UpgradesWithoutCompressionFromPiecesOfOneByte) {
  End listener("ws://127.0.0.1:0", kListen);
  RawPeer peer(listener);
  const std::string message = framed(Traffic::State, "first") + framed(Traffic::Reliable, "");
  // The message comes before the answer, in two fragments with a ping between them.
  const std::string all = upgrade_request() + "Sec-WebSocket-Extensions: permessage-deflate\r\n\r\n" +
                          masked(0x02, message.substr(0, 3)) + masked(0x89, "hi") + masked(0x80, message.substr(3));
  for (const char byte : all) peer.say(listener, {&byte, 1});
  peer.await(listener, "\r\n\r\n\x8a\x02hi");
  EXPECT_THAT(peer.heard, AllOf(StartsWith("HTTP/1.1 101 "), HasSubstr("s3pPLMBiTxaQ9kYGzzhZRbK+xOo="),
                                HasSubstr("Sec-WebSocket-Protocol: replicate\r\n"), Not(HasSubstr("Extensions"))));
  listener.tick_until([&] { return listener.packets.size() == 2; });
  EXPECT_EQ(listener.packets[0].bytes, "first");
  EXPECT_EQ(listener.packets[0].traffic, Traffic::State);
  EXPECT_EQ(listener.packets[1].bytes, "");
}

TEST(WebSocket, DescribesTheServerToAnyPage) {
  End listener("ws://127.0.0.1:0", kListen);
  const auto offer = listener.config.context->announce_webtransport(7778);
  for (const std::string target :
       {"/.well-known/replicate", "/.well-known/replicate?1", "http://x/.well-known/replicate"}) {
    EXPECT_THAT(answer_of(listener, "\r\nGET " + target + " HTTP/1.1\r\nHost: x\r\nOrigin: null\r\n\r\n"),
                AllOf(StartsWith("HTTP/1.1 200 "), HasSubstr("Access-Control-Allow-Origin: *\r\n"),
                      HasSubstr("application/json"), HasSubstr("\"port\":7778")));
  }
  EXPECT_THAT(answer_of(listener, "HEAD /.well-known/replicate HTTP/1.0\r\n\r\n"),
              AllOf(StartsWith("HTTP/1.1 200 "), EndsWith("\r\n\r\n")));
  EXPECT_EQ(listener.log, "");
}

TEST(WebSocket, SaysWhyARequestIsNotUpgraded) {
  End listener("ws://127.0.0.1:0", kListen, {.origins = {"https://game.example"}});
  const std::string good = upgrade_request();
  const std::vector<std::array<std::string, 3>> cases = {
      {"GET / HTTP/1.1\r\nHost: x\r\n", "426", "game server"},
      {"POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n", "405", "Allow: GET"},
      {"GET / HTTP/1.1\r\n", "400", "one Host"},
      {"GET / HTTP/1.1\nHost: x\n\n", "400", "CR LF"},
      {"PRI * HTTP/2.0\r\n", "400", "malformed"},
      {"\x16\x03\x01", "400", "without TLS"},
      {good + "Host: y\r\n", "400", "one Host"},
      {good + "Name : value\r\n", "400", "malformed"},
      {good + "Content-Length: 5\r\n", "400", "no body"},
      {good + "Transfer-Encoding: chunked\r\n", "400", "no body"},
      {good + "Cookie: " + std::string(17000, 'c') + "\r\n", "431", "16 KiB"},
      {good + "Origin: https://game.example\r\nOrigin: https://other.example\r\n", "400", "more than one Origin"},
      {good + "Origin: https://other.example\r\n", "403", "origin https://other.example"},
      {"GET /.well-known/replicate HTTP/1.1\r\nHost: x\r\nOrigin: null\r\n", "403", "origin null"},
      {replaced(good, "chat, replicate", "Replicate"), "400", "subprotocol"},
      {replaced(good, "Version: 13", "Version: 8"), "426", "Sec-WebSocket-Version: 13"},
      {replaced(good, "dGhlIHNh", ""), "400", "Sec-WebSocket-Key"},
      {replaced(good, "HTTP/1.1", "HTTP/1.0"), "426", "game server"},
  };
  for (const auto& [request, status, cause] : cases) {
    EXPECT_THAT(answer_of(listener, request + "\r\n"), AllOf(StartsWith("HTTP/1.1 " + status), HasSubstr(cause),
                                                             HasSubstr("Access-Control-Allow-Origin: *\r\n")))
        << request.substr(0, 300);
  }
  EXPECT_TRUE(listener.opened.empty() && listener.closed.empty());
  EXPECT_THAT(listener.log, HasSubstr("refused 127.0.0.1:"));

  RawPeer allowed(listener);
  allowed.say(listener, good + "Origin: https://game.example\r\nCookie: " + std::string(15000, 'c') + "\r\n\r\n");
  allowed.await(listener, "HTTP/1.1 101 ");
}

TEST(WebSocket, DropsAPeerThatBreaksTheRules) {
  struct Case {
    std::string bytes;
    Code code;
    unsigned status;  // In the WebSocket's own Close frame.
  };
  const std::string packet = framed(Traffic::State, "x");
  std::string pings;
  std::string pongs;
  for (int i = 0; i < 101; ++i) {
    pings += masked(0x89, "");
    pongs += masked(0x8a, "");
  }
  const std::vector<Case> cases = {
      {"\x82\x03" + packet, Code::BadPacket, 1002},   // It is not masked.
      {masked(0xc2, packet), Code::BadPacket, 1002},  // It is compressed.
      {masked(0x83, packet), Code::BadPacket, 1002},  // The opcode is reserved.
      {masked(0x80, packet), Code::BadPacket, 1002},  // It continues nothing.
      {masked(0x89, std::string(126, 'p')), Code::BadPacket, 1002},
      {masked(0x81, "text"), Code::BadPacket, 1003},
      {masked(0x82, std::string(16385, 0)).substr(0, 8), Code::BadPacket, 1009},
      {masked(0x02, std::string(16384, 0)) + masked(0x80, "x"), Code::BadPacket, 1009},
      {"\x82\xff\xff\xff\xff\xff\xff\xff\xff\xffmask", Code::BadPacket, 1009},
      {masked(0x82, ""), Code::BadPacket, 1008},
      {masked(0x82, packet.substr(0, 2)), Code::BadPacket, 1008},
      {masked(0x82, framed(Traffic::Reliable, std::string(1220, 'x'))), Code::BadPacket, 1008},
      {pings, Code::OverLimit, 1008},
      {pongs, Code::OverLimit, 1008},
      {masked(0x88, "\x03\xe9"), Code::Interrupted, 1001},  // As a proxy that restarts does. The client may resume.
      {masked(0x82, "\xc0\x02\x00\x0d"s), Code::Left, 1000},
  };
  End listener("ws://127.0.0.1:0", kListen);
  for (const Case& each : cases) {
    SCOPED_TRACE(&each - cases.data());
    listener.closed.clear();
    RawPeer peer(listener);
    peer.upgrade(listener);
    peer.say(listener, each.bytes + masked(0x82, packet));
    const std::string close{'\x88', 2, static_cast<char>(each.status >> 8U), static_cast<char>(each.status)};
    EXPECT_THAT(peer.await_end(listener), EndsWith(close));
    ASSERT_EQ(listener.closed.size(), 1);
    EXPECT_EQ(listener.closed[0].code(), each.code) << listener.closed[0].message();
    EXPECT_TRUE(listener.packets.empty());
  }
}

TEST(WebSocket, TakesTheLargestMessageAndAnswersPingsWithinTheirRate) {
  End listener("ws://127.0.0.1:0", kListen);
  RawPeer peer(listener);
  peer.upgrade(listener);
  peer.say(listener, masked(0x82, std::string(16384, 0)));
  listener.tick_until([&] { return listener.packets.size() == 8192; });
  for (int ping = 0; ping < 200; ++ping) {
    listener.now += 100ms;
    peer.heard.clear();
    peer.say(listener, masked(0x89, "p"));
    peer.await(listener, "\x8a\x01p");
  }
  EXPECT_TRUE(listener.closed.empty());
}

Error failure_against(End& listener, const std::string& scheme) {
  End client(scheme + "://127.0.0.1:" + std::to_string(listener.port()), {});
  client.tick_until([&] {
    listener.tick();
    return !client.closed.empty();
  });
  return client.closed.front();
}

TEST(WebSocket, ExplainsAConfusionOfWsAndWss) {
  End plain("ws://127.0.0.1:0", kListen);
  End secure("wss://127.0.0.1:0", kListen);
  EXPECT_EQ(failure_against(plain, "wss").message(), "the server does not speak TLS; use ws://");
  EXPECT_EQ(failure_against(secure, "ws").message(),
            "the server answered 400 Bad Request: this port speaks TLS; use wss:// or https://");
  EXPECT_THAT(plain.log, HasSubstr("without TLS"));
  EXPECT_THAT(secure.log, HasSubstr("speaks TLS"));
}

TEST(WebSocket, ClientSaysWhatIsWrongWithAServer) {
  struct Case {
    std::string answer;
    Code code;
    std::string cause;
  };
  const std::vector<Case> cases = {
      {"HTTP/1.1 403 Forbidden\r\nContent-Type: text/plain\r\nContent-Length: 6\r\n\r\nno\x1b[m\n", Code::Refused,
       "403 Forbidden: no?[m"},
      {"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n", Code::Unreachable, "502 Bad Gateway"},
      {"HTTP/1.1 101 OK\r\nConnection: upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: x\r\n\r\n",
       Code::ProtocolMismatch, "Sec-WebSocket-Accept"},
      {"HTTP/1.1 200 OK\r\n\r\n" + std::string(17000, 'x'), Code::ProtocolMismatch, "no WebSocket server"},
      {"SSH-2.0-server\r\n", Code::ProtocolMismatch, "no WebSocket server"},
      {"", Code::Unreachable, "no answer from 127.0.0.1:"},
  };
  Socket server;
  must(Socket::listen(url_of("ws://127.0.0.1:0"), SOCK_STREAM, server));
  for (const Case& each : cases) {
    End client("ws://" + server.local_address().text() + "/room?7", {});
    Socket accepted;
    client.tick_until([&] {
      accepted = Socket(accept(server.descriptor(), nullptr, nullptr));
      return accepted.descriptor() >= 0;
    });
    RawPeer peer(std::move(accepted));
    peer.await(client, "\r\n\r\n");
    EXPECT_THAT(peer.heard, StartsWith("GET /room?7 HTTP/1.1\r\nHost: 127.0.0.1:"));
    peer.say(client, each.answer);
    if (each.answer.empty()) client.pass(11s);
    peer.await_end(client);
    ASSERT_EQ(client.closed.size(), 1);
    EXPECT_EQ(client.closed[0].code(), each.code);
    EXPECT_THAT(client.closed[0].message(), HasSubstr(each.cause));
  }
}

}  // namespace
}  // namespace replicate::web_impl::websocket_test

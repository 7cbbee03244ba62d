// The texts that a game gives to replicate::web: addresses, origins and hashes.
#include "context.h"
#include "system/web/web_game.h"

namespace web_game {
namespace {

using Urls = WebGame;

TEST_F(Urls, AreReadAsABrowserReadsThem) {
  for (const auto& [text, expected] : std::vector<std::pair<std::string, std::string>>{
           {"WSS://Game.Example", "game.example:443/"},
           {"ws://game.example?room=A#top", "game.example:80/?room=A"},
           {"webtransport://[2001:DB8::1]:7778/a/B", "[2001:db8::1]:7778/a/B"}}) {
    rep::web_impl::Url url;
    EXPECT_FALSE(parse_url(text, url)) << text;
    EXPECT_EQ(url.authority() + url.path, expected);
  }
}

TEST_F(Urls, ThatMakeNoSenseAreRefusedByListenAndConnect) {
  start();
  for (const auto& [url, reason] :
       std::vector<std::pair<std::string, std::string>>{{"", "expected webtransport://"},
                                                        {"127.0.0.1:0", "expected webtransport://"},
                                                        {"ftp://127.0.0.1:0", "expected webtransport://"},
                                                        {"http://127.0.0.1:0", "only a page"},
                                                        {"ws://::1:0", "goes in brackets"},
                                                        {"ws://[::1:0", "closing bracket"},
                                                        {"ws://[::1]0", "port must be"},
                                                        {"ws://[1:2]:0", "not an IPv6 address"},
                                                        {"ws://[127.0.0.1]:0", "not an IPv6 address"},
                                                        {"ws://127.1:0", "not an IPv4 address"},
                                                        {"ws://:0", "host must be"},
                                                        {"ws://ada@localhost:0", "host must be"},
                                                        {"ws://localhost:0x", "port must be"},
                                                        {"ws://localhost:65536", "port must be"},
                                                        {"ws://localhost:0/a\r\nHeader: b", "path must"}}) {
    const rep::Error error = host->listen(rep::web(url));
    EXPECT_EQ(error.code(), rep::Code::Invalid) << url;
    EXPECT_THAT(error.message(), HasSubstr(reason));
    expect_end(connect(rep::web(url)), rep::Code::Invalid, reason);
  }
  expect_end(connect(rep::web("ws://[::]:0")), rep::Code::Invalid, "one machine");
  expect_end(connect(rep::web("ws://localhost:0")), rep::Code::Invalid, "port 0");
}

TEST_F(Urls, AMistakeInTheContextIsReportedByListen) {
  start();
  for (const auto& [config, reason] : std::vector<std::pair<rep::WebConfig, std::string>>{
           {{.origins = {"game.example"}}, "not an origin"},
           {{.origins = {"https://*.game.example"}}, "not an origin"},
           {{.origins = {"https://game.example/play"}}, "not an origin"},
           {{.certificate_hashes = {"abc"}}, "64 hexadecimal digits"},
           {{.certificate_key_file = "key.pem"}, "without the certificate"}}) {
    const rep::Error error = host->listen(rep::web("ws://127.0.0.1:0", {}, rep::WebContext(config)));
    EXPECT_EQ(error.code(), rep::Code::Invalid);
    EXPECT_THAT(error.message(), HasSubstr(reason));
  }
}

// Chromium sends "null" with such a page's fetch and WebSocket, and "file://" with its WebTransport.
TEST(Origins, APageFromAFileHasTheOriginNull) {
  EXPECT_EQ(rep::web_impl::Context({.origins = {"null"}}).refuse_origin("file://"), std::nullopt);
  EXPECT_NE(rep::web_impl::Context({.origins = {"https://game.example"}}).refuse_origin("file://"), std::nullopt);
}

TEST(Origins, MatchWholeAndInTheFormThatBrowsersSend) {
  const rep::web_impl::Context context(
      {.origins = {" HTTPS://Game.Example:443/\r", "http://[::1]:8080", "capacitor://localhost"}});
  for (const char* origin : {"https://game.example", "http://[::1]:8080", "capacitor://localhost"}) {
    EXPECT_EQ(context.refuse_origin(origin), std::nullopt) << origin;
  }
  for (const char* origin : {"http://game.example", "https://game.example:444", "https://game.example.other.example",
                             "https://a.game.example", "http://[::1]", "null", ""}) {
    EXPECT_NE(context.refuse_origin(origin), std::nullopt) << origin;
  }
  EXPECT_EQ(context.refuse_origin(std::nullopt), std::nullopt);
  EXPECT_THAT(context.refuse_origin("a\r\n\x1b\xff").value(), ::testing::EndsWith("origin a????"));
  EXPECT_EQ(rep::web_impl::Context().refuse_origin("null"), std::nullopt);
}

TEST(Discovery, OffersWebTransportOnlyWhileItsListenerIsOpen) {
  rep::web_impl::Context context;
  ASSERT_FALSE(context.certificate().load({}));
  const auto hashes = context.certificate().hashes();
  auto announcement = context.announce_webtransport(7778);
  EXPECT_EQ(context.discovery_document(), R"({"webtransport":{"port":7778,"certificateHashes":[")" +
                                              rep::web_impl::to_hex(hashes.at(0)) + R"(",")" +
                                              rep::web_impl::to_hex(hashes.at(1)) + R"("]}})");
  announcement.reset();
  EXPECT_EQ(context.discovery_document(), "{}");
}

}  // namespace
}  // namespace web_game

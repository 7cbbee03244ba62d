// What a game can rely on over every transport of replicate::web, by IPv4 and IPv6.
#include <algorithm>

#include <replicate/inspect.h>
#include <replicate/simulator.h>
#include <replicate/udp.h>

#include "socket.h"
#include "system/web/web_game.h"

namespace web_game {
namespace {

// Holds a port that refuses every packet, so that no other program can take it.
struct ClosedPort {
  explicit ClosedPort(const std::string& text) {
    rep::web_impl::Url url;
    EXPECT_FALSE(parse_url(text, url));
    const bool udp = url.scheme == rep::web_impl::Scheme::WebTransport;
    const auto wanted = rep::web_impl::SocketAddress::parse(url.host, 0).value();
    EXPECT_FALSE(rep::web_impl::Socket::open(wanted.family(), udp ? SOCK_DGRAM : SOCK_STREAM, socket));
    EXPECT_EQ(bind(socket.descriptor(), wanted.data(), wanted.size()), 0);
    const auto bound = socket.local_address();
    port = std::to_string(bound.port());
    // A UDP socket that is connected to itself takes nothing from others. The TCP socket does not listen.
    EXPECT_TRUE(!udp || connect(socket.descriptor(), bound.data(), bound.size()) == 0);
  }

  rep::web_impl::Socket socket;
  std::string port;
};

class Playing : public WebGame {
 protected:
  void spawn_doors(int count) {
    for (int i = 0; i < count; ++i) doors.push_back(host->world().spawn(net::Door{.a = i}));
  }

  void change_doors() {
    for (const auto id : doors) host->world().edit(id)->a += 1'000'003;
  }

  void expect_convergence() {
    const auto has_the_hosts_state = [&](const Player& player) {
      return std::ranges::all_of(doors, [&](auto id) {
        return player.client.holds(id) && player.client.latest(id)->a == host->world().find(id)->a;
      });
    };
    run_until([&] { return std::ranges::all_of(players, has_the_hosts_state); });
  }

  std::vector<rep::Id<net::Door>> doors;
};

TEST_P(Playing, AClientEndsWithTheHostsState) {
  serve({.budget = 4000});
  EXPECT_EQ(address, GetParam().url(port_of(address)));
  spawn_doors(600);
  Player& player = join(pinned(address + "/any/path?with=query"));
  for (int i = 0; i < 30; ++i, frame()) change_doors();
  expect_convergence();
  const auto stats = host->world().stats(player.client.connection());
  EXPECT_THAT(std::string(stats.value().address), ::testing::StartsWith(std::string(GetParam().host) + ":"));
}

TEST_P(Playing, MessagesOfAnySizeArriveWholeAndInOrder) {
  serve({.budget = 60'000});
  Player& player = join();
  std::vector<Bytes> sent;
  for (const std::size_t size : {0U, 1150U, 1190U, 1201U, 300'000U, 5U}) {
    const Bytes& bytes = sent.emplace_back(random_bytes(size));
    player.client.send(net::Order{.bytes = bytes});
    host->world().send(rep::everyone, net::News{.bytes = bytes});
  }
  run_until([&] { return server.orders.size() == sent.size() && player.news.size() == sent.size(); });
  EXPECT_TRUE(server.orders == sent);
  EXPECT_TRUE(player.news == sent);
}

TEST_P(Playing, RequestsAndEffectsAroundTheSizeOfADatagramArrive) {
  serve({.budget = 60'000});
  Player& player = join();
  const auto outcomes = [&] { return player.client.stats().accepted + player.client.stats().refused; };
  std::uint64_t count = 0;
  for (std::size_t size = 1000; size <= 1250; size += 10) {
    const Bytes bytes = random_bytes(size);
    player.client.send(net::Poke{.bytes = bytes});
    host->world().send(rep::everyone, net::Spark{.bytes = bytes});
    ++count;
    run_until([&] { return outcomes() == count && player.sparks == count; });
  }
  // The client itself refuses the requests that do not fit a packet.
  EXPECT_GT(player.client.stats().accepted, 5U);
  EXPECT_EQ(host->stats().refused, 0U);
}

TEST_P(Playing, EachSideLearnsWhyTheOtherLeft) {
  serve();
  Player& leaver = join();
  Player& kicked = join();
  Player& last = join();
  leaver.client.send(net::Order{});
  leaver.client.disconnect();
  run_until([&] { return !server.left.empty() && leaver.client.closed(); });
  EXPECT_THAT(server.left, ::testing::ElementsAre(rep::Code::Left));
  EXPECT_EQ(server.orders.size(), 1U);
  host->world().kick(kicked.client.connection(), "no running");
  expect_end(kicked, rep::Code::Kicked, "no running");
  host->close("time is up");
  expect_end(last, rep::Code::HostClosed, "time is up");
  run_until([&] { return host->closed(); });
}

TEST_P(Playing, AClientResumesAfterACutAndLosesNoCommand) {
  serve({.grace = 60s});
  spawn_doors(20);
  rep::SimulatedLink link({}, 1);
  Player& player = join(link.to(pinned(address)));
  link.set({.loss = 1});
  player.client.send(net::Order{});
  change_doors();
  run_until([&] { return player.client.interrupted(); });
  link.set({});
  run_until([&] { return player.client.stats().accepted == 1 || player.ended; });
  ASSERT_EQ(player.ended.message(), "");
  expect_convergence();
  EXPECT_EQ(host->stats().resumed, 1U);
  EXPECT_EQ(server.orders.size(), 1U);
}

TEST_P(Playing, AServerWithAnotherKeyThanThePinIsRefused) {
  serve();
  const rep::Encryption wrong{.server_key = rep::public_key(rep::generate_key())};
  expect_end(connect(rep::web(address, wrong)), rep::Code::KeyMismatch, "key");
  EXPECT_EQ(host->stats().joined, 0U);
}

TEST_P(Playing, ATokenIsAskedForAndWorksOnce) {
  serve();
  const rep::TokenKeys keys = rep::make_token_keys();
  ASSERT_FALSE(host->require_tokens({.public_key = keys.public_key}));
  std::string token;
  ASSERT_FALSE(rep::mint_token(keys.secret_key, {.user = "ada"}, token));
  expect_end(connect(pinned(address)), rep::Code::BadToken, "token");
  EXPECT_TRUE(attempt(pinned(address), token).client.ready());
  expect_end(connect(pinned(address), token), rep::Code::BadToken, "used");
}

TEST_P(Playing, AClosedPortIsReportedWithoutWaitingForTheTimeOut) {
  const ClosedPort closed(GetParam().url("0"));
  expect_end(connect(pinned(GetParam().url(closed.port))), rep::Code::Unreachable, "");
}

TEST_P(Playing, ABusyPortCannotBeListenedOn) {
  serve();
  const rep::Error error = rep::Host(net::schema()).listen(rep::web(address));
  EXPECT_EQ(error.code(), rep::Code::System);
  EXPECT_THAT(error.message(), ::testing::AllOf(HasSubstr(address), HasSubstr("in use")));
}

INSTANTIATE_TEST_SUITE_P(Web, Playing, ::testing::ValuesIn(kRoutes), route_name);

using OneWorld = Playing;

TEST_F(OneWorld, HoldsTheClientsOfEveryTransport) {
  start();
  spawn_doors(50);
  ASSERT_FALSE(host->listen(rep::udp("127.0.0.1:0")));
  join(rep::udp(host->address()));
  for (const Route& route : kRoutes) join(pinned(listen(route.url("0"))));
  change_doors();
  expect_convergence();
  EXPECT_EQ(host->stats().connections, 7U);
}

TEST_F(OneWorld, TheNameLocalhostReachesAServerThatHasOnlyIpv6) {
  start();
  for (const std::string scheme : {"webtransport", "wss", "ws"}) {
    // Another program may have the same port of IPv6.
    std::optional<ClosedPort> ipv4;
    for (int tries = 0; !ipv4 || host->listen(rep::web(scheme + "://[::1]:" + ipv4->port, {.key = key})); ++tries) {
      ASSERT_LT(tries, 20);
      ipv4.emplace(scheme + "://127.0.0.1:0");
    }
    join(pinned(scheme + "://localhost:" + ipv4->port));
  }
}

using Trusting = WebGame;

TEST_P(Trusting, ACertificateIsAcceptedByItsHashAndByNoOther) {
  serve();
  const std::vector<std::string> hashes = context.certificate_hashes();
  ASSERT_EQ(hashes.size(), 2U);
  join(rep::web(address, {}, rep::WebContext({.certificate_hashes = {hashes[1], hashes[0]}})));
  // A pin does not excuse a hash that is wrong.
  const rep::WebContext wrong({.certificate_hashes = {hashes[1]}});
  expect_end(connect(rep::web(address, {.server_key = rep::public_key(key)}, wrong)), rep::Code::KeyMismatch,
             hashes[0]);
}

TEST_P(Trusting, ASelfSignedCertificateIsRefusedWithoutItsHashOrAPin) {
  serve();
  expect_end(connect(rep::web(address)), rep::Code::KeyMismatch, "not signed by a trusted authority");
}

TEST_P(Trusting, TlsAloneMayEncrypt) {
  start();
  ASSERT_FALSE(host->listen(rep::web(GetParam().url("0"), {.plain = true}, context)));
  const rep::WebContext trusting({.certificate_hashes = context.certificate_hashes()});
  join(rep::web(host->address(), {.plain = true}, trusting));
  expect_end(connect(rep::web(host->address(), {}, trusting)), rep::Code::EncryptionMismatch, "");
}

TEST_P(Trusting, ANativeClientIsLetInWhateverOriginsAreAllowed) {
  context = rep::WebContext({.origins = {"https://game.example"}});
  serve();
  join();
}

INSTANTIATE_TEST_SUITE_P(Web, Trusting, ::testing::ValuesIn(kTlsRoutes), route_name);

}  // namespace
}  // namespace web_game

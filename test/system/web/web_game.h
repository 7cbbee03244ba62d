// A host and its clients on real loopback sockets, for the tests that hold on every transport. They share one thread
// and a virtual clock, so a slow machine cannot make anything time out.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include <gmock/gmock.h>
#include <replicate/client.h>
#include <replicate/dispatch.h>
#include <replicate/host.h>
#include <replicate/web.h>
#include <web_game.net.h>

namespace web_game {

namespace rep = replicate;
using namespace std::chrono_literals;
using Bytes = std::vector<std::uint8_t>;
using ::testing::HasSubstr;

struct Route {
  const char* name;
  const char* scheme;
  const char* host;

  std::string url(const std::string& port) const { return std::string(scheme) + "://" + host + ":" + port; }
};

inline const std::vector<Route> kRoutes = {{"WebTransport4", "webtransport", "127.0.0.1"},
                                           {"WebTransport6", "webtransport", "[::1]"},
                                           {"Wss4", "wss", "127.0.0.1"},
                                           {"Wss6", "wss", "[::1]"},
                                           {"Ws4", "ws", "127.0.0.1"},
                                           {"Ws6", "ws", "[::1]"}};
inline const std::vector<Route> kTlsRoutes(kRoutes.begin(), kRoutes.begin() + 4);

inline std::string route_name(const ::testing::TestParamInfo<Route>& info) { return info.param.name; }
inline std::string port_of(std::string_view address) { return std::string(address.substr(address.rfind(':') + 1)); }

struct Player {
  void on(const rep::Disconnected& notice) { ended = notice.error; }
  void on(const net::News& event) { news.emplace_back(event.bytes.begin(), event.bytes.end()); }
  void on(const net::Spark& /*effect*/) { ++sparks; }

  rep::Client client{net::schema(), {.connect_timeout = 60s, .timeout = 60s}};
  rep::Error ended;
  std::vector<Bytes> news;
  std::uint64_t sparks = 0;
  bool stalled = false;  // A stalled player gets no frames.
};

struct Server {
  static rep::VerdictFor<net::Poke> on(const rep::From<net::Poke>& /*request*/) { return rep::accept; }
  rep::VerdictFor<net::Order> on(const rep::From<net::Order>& order) {
    orders.emplace_back(order->bytes.begin(), order->bytes.end());
    if (defers) return rep::defer;
    return rep::accept;
  }
  void on(const rep::Left& notice) { left.push_back(notice.error.code()); }

  std::vector<Bytes> orders;
  std::vector<rep::Code> left;
  bool defers = false;
};

class WebGame : public ::testing::TestWithParam<Route> {
 protected:
  void start(rep::HostConfig config = {}) {
    config.timeout = 60s;
    config.log = {[](void* lines, rep_log_level, const char* line) { *static_cast<std::string*>(lines) += line; },
                  &log};
    host.emplace(net::schema(), config);
  }

  // Returns the address as it was bound.
  std::string listen(const std::string& url) {
    EXPECT_EQ(host->listen(rep::web(url, {.key = key}, context)).message(), "");
    return std::string(host->address());
  }

  // Starts a host on the test's route.
  void serve(const rep::HostConfig& config = {}) {
    start(config);
    address = listen(GetParam().url("0"));
  }

  rep::Endpoint pinned(const std::string& url) const { return rep::web(url, {.server_key = rep::public_key(key)}); }

  Player& connect(const rep::Endpoint& endpoint, const std::string& token = "") {
    Player& player = players.emplace_back();
    player.client.set_token(token);
    player.client.connect(endpoint);
    return player;
  }

  // Runs until the player is in the game or has been turned away.
  Player& attempt(const rep::Endpoint& endpoint, const std::string& token = "") {
    Player& player = connect(endpoint, token);
    run_until([&] { return player.client.ready() || player.ended; });
    return player;
  }

  Player& join(const rep::Endpoint& endpoint) {
    Player& player = attempt(endpoint);
    EXPECT_EQ(player.ended.message(), "");
    return player;
  }
  Player& join() { return join(pinned(address)); }

  void expect_end(const Player& player, rep::Code code, const std::string& reason) {
    run_until([&] { return static_cast<bool>(player.ended); });
    EXPECT_EQ(player.ended.code(), code) << player.ended.message();
    EXPECT_THAT(player.ended.message(), HasSubstr(reason));
  }

  void frame() {
    now += 10ms;
    if (host) {
      host->receive(now);
      for ([[maybe_unused]] const rep::Step step : host->steps()) net::dispatch(host->world(), server);
      host->flush();
    }
    for (Player& player : players) {
      if (player.stalled) continue;
      player.client.receive(now);
      net::dispatch(player.client, player);
      player.client.flush();
    }
  }

  // The frames slow down to real time if they go on for long, in case the system's own timers are being waited for.
  void run_until(const std::function<bool()>& done) {
    for (int frames = 0; !HasFatalFailure() && !done(); ++frames) {
      ASSERT_LT(frames, 2000) << "the log has: " << log;
      frame();
      if (frames > 50) std::this_thread::sleep_for(frames > 400 ? 10ms : 1ms);
    }
  }

  rep::Time now = 1s;
  rep::SecretKey key = rep::generate_key();
  rep::WebContext context;
  std::string log;
  std::string address;
  Server server;
  std::optional<rep::Host> host;
  std::deque<Player> players;
};

// Bytes that no encoding can shorten.
inline Bytes random_bytes(std::size_t count) {
  Bytes bytes(count);
  std::uint32_t state = 1;
  for (std::uint8_t& byte : bytes) {
    state = state * 1664525 + 1013904223;
    byte = static_cast<std::uint8_t>(state >> 24U);
  }
  return bytes;
}

}  // namespace web_game

// A typical game client, whose symbols test_linking.py reads. It joins a Cubes server, asks for a player, steers it and
// fires once. Usage: static_client ADDRESS SERVER_KEY|plain TOKEN
#include <chrono>
#include <cstdio>
#include <span>
#include <string_view>
#include <thread>

#include <replicate/client.h>
#include <replicate/token.h>
#include <replicate/udp.h>
#include <replicate/value.h>

#include "cubes.net.h"

namespace rep = replicate;
namespace net = cubes::net;
using namespace std::chrono_literals;

namespace {

struct Game {
  rep::Client& client;
  bool fired = false;
  bool answered = false;
  bool disconnected = false;

  void on(rep::Ready /*ready*/) { client.send(net::AddController{}); }
  void on(const rep::Outcome<net::Fire>& /*outcome*/) { answered = true; }
  static void on(const net::Died& /*event*/) {}
  static void on(const net::KillCam& /*event*/) {}
  static void on(const net::Explosion& /*effect*/) {}
  void on(const rep::Disconnected& notice) {
    std::fprintf(stderr, "%s\n", notice.error.message().c_str());
    disconnected = true;
  }

  void frame(rep::Time now) {
    client.receive(now);
    net::dispatch(client, *this);
    for ([[maybe_unused]] const rep::Step step : client.steps()) {
      for (auto [id, player] : client.predicted<net::Player>()) {
        client.set_input(id, rep::rounded(net::Move{.jump = true}));
        if (!fired) client.send(net::Fire{});
        fired = true;
      }
    }
    client.flush();
  }
};

}  // namespace

int main(int argc, char** argv) {
  const std::span<char*> arguments(argv, argc);
  if (arguments.size() != 4) return 2;
  rep::Encryption encryption{.plain = std::string_view(arguments[2]) == "plain"};
  if (!encryption.plain && rep::parse_key(arguments[2], encryption.server_key.emplace())) return 2;

  rep::Client client(net::schema());
  for (const std::string& token : rep::split_tokens(arguments[3])) client.set_token(token);
  client.connect(rep::udp(arguments[1], encryption), net::Hello{});
  Game game{client};
  for (int frame = 0; frame < 6000 && !game.answered && !game.disconnected; ++frame) {
    game.frame(std::chrono::steady_clock::now().time_since_epoch());
    std::this_thread::sleep_for(10ms);
  }
  return game.answered ? 0 : 1;
}

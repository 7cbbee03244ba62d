// game ADDRESS [CERTIFICATE_HASH]
//
// A C++ game for the web. It joins Cubes, asks for a player, waits for that to appear, and leaves. After its first
// frame it runs only when the network wakes it, as in a hidden tab. It prints what happens.
#include <chrono>
#include <cstdio>

#include <emscripten.h>
#include <replicate/browser.h>
#include <replicate/client.h>

#include "cubes.net.h"

namespace {

namespace rep = replicate;
namespace net = cubes::net;

struct Game {
  rep::WebContext context;
  rep::Client client{net::schema(), {.connect_timeout = std::chrono::seconds(60), .log = rep::log_to_stderr}};

  void frame() {
    client.receive(std::chrono::steady_clock::now().time_since_epoch());
    net::dispatch(client, *this);
    client.flush();
    if (!client.closed()) return;
    rep::set_wake(context, nullptr);
    std::puts("closed");
    delete this;
  }

  void on(rep::Ready /*ready*/) {
    std::printf("joined over %s\n", rep::url(context).c_str());
    client.send(net::AddController{});
  }
  void on(rep::Appeared<net::Player> player) {
    if (!client.owns(player.id)) return;
    std::printf("%s has health %d\n", player->name.c_str(), player->health);
    client.disconnect();
  }
  static void on(const net::Died& /*death*/) {}
  static void on(const net::Explosion& /*explosion*/) {}
  static void on(const rep::Disconnected& end) {
    std::printf("left with code %d: %s\n", static_cast<int>(end.error.code()), end.error.message().c_str());
  }
};

}  // namespace

int main(int count, char** words) {
  auto* game = new Game{rep::WebContext({.certificate_hashes = {words + 2, words + count}})};
  rep::set_wake(
      game->context, [](void* user) { static_cast<Game*>(user)->frame(); }, game);
  game->client.connect(rep::web(words[1], {}, game->context), net::Hello{.name = "Ada"});
  game->frame();
}

// Plays Survival in one process, on virtual time. One player has today's schema, and the other still has the first. The
// one goes down into a dungeon, the host is saved and ends, and a new host carries on from the save.
#include <chrono>
#include <cstdint>
#include <iostream>
#include <vector>

#include <replicate/host.h>

#include "game.h"
#include "player.h"
#include "released.net.h"

using namespace std::chrono_literals;
using namespace survival;

namespace {

// Only today's schema has chests.
struct UpdatedPlayer : Player<net::Survivor, net::Use> {
  UpdatedPlayer() : Player(net::schema(), "updated") {}

  using Player::on;
  void on(rep::Appeared<net::Chest> chest) const { say() << "sees a chest with " << int{chest->torches} << " left\n"; }
};

// One run of a host, with its players.
struct Session {
  explicit Session(rep::Host made) : host(std::move(made)), game(host.world()) {
    updated.client.connect(host.local(), net::Login{.name = "Ada"});
  }

  void play(rep::Time length) {
    for (const rep::Time end = now + length; now < end; now += 20ms) {
      host.receive(now);
      for (const rep::Step step : host.steps()) game.step(step);
      host.flush();

      updated.client.receive(now);
      net::dispatch(updated.client, updated);
      updated.client.flush();

      old.client.receive(now);
      released::dispatch(old.client, old);
      old.client.flush();
    }
  }

  rep::Host host;
  Game game;
  UpdatedPlayer updated;
  Player<released::Survivor, released::Use> old{released::schema(), "old"};
  rep::Time now = 0s;
};

std::vector<std::uint8_t> play_and_save() {
  Session session(rep::Host(net::schema(), Game::config));
  session.old.client.connect(session.host.local());
  session.play(10s);
  session.updated.client.send(net::Go{.dungeon = 2});
  session.play(1s);
  session.game.before_save();
  return session.host.world().save().bytes();
}

}  // namespace

int main() {
  const std::vector<std::uint8_t> save = play_and_save();
  std::cout << "host: starts again from its save\n";

  rep::Host host(net::schema(), Game::config);
  if (const rep::Error error = host.load(save)) {
    std::cerr << error.message() << '\n';
    return 1;
  }
  Session session(std::move(host));
  session.play(3s);
  for (const std::uint8_t dungeon : {std::uint8_t{1}, std::uint8_t{0}}) {
    session.updated.client.send(net::Go{.dungeon = dungeon});
    session.play(1s);
  }
  return session.updated.client.ready() ? 0 : 1;
}

// A host and three players of Arena on virtual time, at 120 frames a second. Each player's link has 60 ms of latency,
// 10 ms of jitter and 5% loss each way.
#pragma once

#include <deque>
#include <functional>

#include <replicate/host.h>
#include <replicate/simulator.h>

#include "bot.h"
#include "game.h"

namespace arena::test {

using namespace std::chrono_literals;

constexpr rep::Time kFrame = 8'333'333ns;

struct Guest {
  Guest(rep::Host& host, unsigned seed)
      : link({.latency = 60ms, .jitter = 10ms, .loss = 0.05}, seed), player(link.to(host.local())), bot(seed) {}

  rep::Client& client() { return player.client(); }
  template <class T>
  rep::Id<T> own() {
    for (auto [id, object] : client().owned<T>()) return id;
    return {};
  }

  rep::SimulatedLink link;
  Player player;
  Bot bot;
  std::function<Controls()> controls = [this] { return bot.decide(client()); };
};

struct Match {
  // The players take `seed` and the two numbers after it.
  Match(unsigned seed, std::size_t crates) : game(host.world(), crates) {
    for (unsigned i = 0; i < 3; ++i) guests.emplace_back(host, seed + i);
  }

  void run(rep::Time length) {
    for (const rep::Time end = now + length; now < end; now += kFrame) {
      host.receive(now);
      for (const rep::Step step : host.steps()) {
        game.step(step);
        after_step();
      }
      host.flush();
      for (Guest& guest : guests) guest.player.frame(now, guest.controls);
      after_frame();
    }
  }

  rep::Host host{net::schema(), Game::config};
  Game game;
  std::deque<Guest> guests;
  rep::Time now{};
  std::function<void()> after_step = [] {};
  std::function<void()> after_frame = [] {};
};

}  // namespace arena::test

// The harness of the Cubes tests: the game and its clients in one process, on virtual time. Each `Match::tick` runs a
// frame of the host, and then one of each client.
#pragma once

#include <chrono>
#include <cmath>
#include <deque>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <replicate/client.h>
#include <replicate/host.h>
#include <replicate/virtual_clock.h>

#include "game.h"
#include "terrain.h"

namespace cubes {

// A client that builds its own level, as one with a window would, and remembers what it was told.
struct Guest {
  rep::Client client{net::schema()};
  Level level;
  // The outcome of each request and command: "Accepted", a refusal's name, or "Unanswered".
  std::map<rep::Ticket, std::string> outcomes;
  std::vector<net::Explosion> explosions;
  // The names of the killer and the victim of each death.
  std::vector<std::pair<std::string, std::string>> deaths;
  // The first controller, once it has arrived.
  rep::Id<net::PlayerController> controller;

  rep::Id<net::Player> player() const { return client.latest(controller)->player; }

  template <class T>
  std::size_t count() const {
    std::size_t total = 0;
    for ([[maybe_unused]] auto item : client.latest<T>()) ++total;
    return total;
  }

  void on(rep::Ready /*ready*/) {
    for (auto [id, info] : client.latest<net::GameInfo>()) level = generate_level(info.seed);
    for (auto [id, modifications] : client.latest<net::Modifications>()) level.apply(modifications);
  }
  void on(rep::Changed<net::Modifications> modifications) { level.apply(*modifications); }
  void on(rep::Appeared<net::PlayerController> appeared) {
    if (!controller) controller = appeared.id;
  }
  void on(const net::Explosion& explosion) { explosions.push_back(explosion); }
  void on(const net::Died& died) { deaths.emplace_back(died.killer_name.str(), died.victim_name.str()); }
  template <rep::OfKind<rep::Kind::Request, rep::Kind::Command> T>
  void on(rep::Outcome<T> outcome) {
    outcomes[outcome.ticket] = outcome.refusal      ? std::string(net::name(*outcome.refusal))
                               : outcome.accepted() ? "Accepted"
                                                    : "Unanswered";
  }
};

class Match {
 public:
  explicit Match(const Options& options = {}) : game(host.world(), options) {}

  void tick() {
    host.receive(clock_.advance(kTick));
    for (const rep::Step step : host.steps()) game.step(step);
    host.flush();
    for (Guest& guest : guests) {
      guest.client.receive(clock_.now());
      net::dispatch(guest.client, guest);
      for ([[maybe_unused]] const rep::Step step : guest.client.steps()) continue;
      guest.client.flush();
    }
  }

  void run(float seconds) {
    for (auto left = std::lround(seconds * Game::config.tick_rate); left > 0; --left) tick();
  }

  // Ticks until `done` holds. Throws, and so fails the test, if that takes over two virtual minutes.
  template <class Condition>
  void run_until(Condition done) {
    for (int ticks = 0; !done(); ++ticks) {
      if (ticks == 3600) throw std::runtime_error("the match never reached the awaited state");
      tick();
    }
  }

  Guest& connect(const rep::Endpoint& endpoint, const char* name = "") {
    Guest& guest = guests.emplace_back();
    guest.client.connect(endpoint, net::Hello{.name = name});
    return guest;
  }

  Guest& spectate(const char* name = "") {
    Guest& guest = connect(host.local(), name);
    run_until([&] { return guest.client.ready(); });
    return guest;
  }

  Guest& play(const char* name = "") {
    Guest& guest = spectate(name);
    guest.client.send(net::AddController{});
    run_until([&] { return guest.controller && guest.client.holds(guest.player()); });
    return guest;
  }

  // Sends a request or command, and waits for its outcome.
  template <class T>
  std::string ask(Guest& guest, const T& message) {
    const rep::Ticket ticket = guest.client.send(message);
    run_until([&] { return guest.outcomes.contains(ticket); });
    return guest.outcomes[ticket];
  }

  rep::Host host{net::schema(), Game::config};
  rep::World world = host.world();
  Game game;
  std::deque<Guest> guests;

 private:
  static constexpr rep::Time kTick = rep::Time(std::chrono::seconds(1)) / Game::config.tick_rate;

  rep::VirtualClock clock_;
};

}  // namespace cubes

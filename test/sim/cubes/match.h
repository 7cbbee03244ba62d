// The harness of the Cubes tests: the game and its clients in one process, on virtual time. Each `Match::tick` runs a
// frame of the host, and then one of each client.
#pragma once

#include <chrono>
#include <cmath>
#include <deque>
#include <functional>
#include <map>
#include <span>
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

// The first of six cells of air in a row along x, on level sand.
inline Coord find_beach(const Level& level) {
  for (int y = 10; y < Level::kWidth; ++y) {
    int row = 0;
    for (int x = 10; x < Level::kWidth; ++x) {
      const int z = kSeaLevel + 1;
      row = level.surface(x, y) == z && level.at({x, y, z - 1}) == net::Material::Sand ? row + 1 : 0;
      if (row == 6) return {x - 5, y, z};
    }
  }
  throw std::runtime_error("the level has no beach");
}

inline net::Position middle_of_floor(const Coord& cell) {
  const Box box = Box::around(cell);
  return {box.centre()[0], box.centre()[1], box.low[2]};
}

// A client that builds its own level, as one with a window would, and remembers what it was told.
struct Guest {
  explicit Guest(const rep::Schema& schema) : client(schema) {}

  rep::Client client;
  Level level;
  // The outcome of each request and command: "Accepted", a refusal's name, or "Unanswered".
  std::map<rep::Ticket, std::string> outcomes;
  std::vector<net::Explosion> explosions;
  // The killer and the clip of each kill-cam.
  std::vector<std::pair<rep::Id<net::Player>, std::vector<std::uint8_t>>> kill_cams;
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
  void on(const net::KillCam& kill_cam) {
    kill_cams.push_back({{kill_cam.killer}, {kill_cam.clip.begin(), kill_cam.clip.end()}});
  }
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
  // The host and its guests have `schema`. If a save is given, the world is loaded from it.
  explicit Match(const Options& options = {}, const rep::Schema& schema = net::schema(),
                 std::span<const std::uint8_t> save = {})
      : host(schema, Game::config), game(load(save), options), schema_(schema) {}

  void tick() {
    host.receive(clock_.advance(kTick));
    for (const rep::Step step : host.steps()) game.step(step);
    host.flush();
    if (each_tick) each_tick(clock_.now());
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
    Guest& guest = guests.emplace_back(schema_);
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

  rep::Host host;
  rep::World world = host.world();
  Game game;
  std::deque<Guest> guests;
  // Runs the frames of whatever else a test has, after the host's.
  std::function<void(rep::Time)> each_tick;

 private:
  rep::World load(std::span<const std::uint8_t> save) {
    if (const rep::Error error = save.empty() ? rep::Error() : host.load(save))
      throw std::runtime_error(error.message());
    return world;
  }

  static constexpr rep::Time kTick = rep::Time(std::chrono::seconds(1)) / Game::config.tick_rate;

  rep::Schema schema_;
  rep::VirtualClock clock_;
};

}  // namespace cubes

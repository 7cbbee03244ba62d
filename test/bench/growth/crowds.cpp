// Rows for what a crowd leaves behind: the time of a tick and the memory held, a minute after it has gone.
#include "bench/growth/match.h"

namespace bench::growth {
namespace {

using enum Axis;
using enum Sides;

constexpr int kMinute = 1800;

// Two clients watch 300 objects. `visit` brings a crowd and takes it away, and a minute later the 300 move.
Run play_after(const std::function<bool(Match&)>& visit) {
  Match m;
  m.join_watchers(2);
  const Things residents = m.spawn_near(300);
  m.settle();
  const bool visited = visit(m);
  m.run(kMinute);
  m.measure_steady([&] { m.move(residents); });
  return m.finish(visited && m.player().changes() > 100 * kSteadyTicks && m.player().objects() <= 310);
}

bool destroy_when_seen(Match& m, const Things& crowd) {
  m.settle();
  const bool seen = m.player().objects() >= 300 + std::ssize(crowd);
  for (const auto id : crowd) m.world.destroy(id);
  return seen;
}

Run objects(int n) {
  return play_after([&](Match& m) { return destroy_when_seen(m, m.spawn_near(n)); });
}

// The clients have been sent few of the crowd when it goes, and the budget does not cover the 300 either.
Run objects_over_budget(int n) {
  return play_after([&](Match& m) {
    for (int i = 0; i < 2; ++i) m.world.set_budget(m.connection(i), 400);
    const Things crowd = m.spawn_near(n);
    m.run(3);
    const bool seen = static_cast<int>(m.world.stats(m.connection())->relevant) > 300;
    for (const auto id : crowd) m.world.destroy(id);
    return seen;
  });
}

// The survivor is the last to be spawned and seen, so whatever numbers it has are the highest.
Run objects_but_one(int n) {
  return play_after([&](Match& m) {
    const Things crowd = m.spawn_near(n);
    m.settle();
    m.spawn_near(1);
    return destroy_when_seen(m, crowd);
  });
}

Run scattered_objects(int n) {
  return play_after([&](Match& m) {
    const Things crowd = m.spawn_far(n, {.owner = m.connection(), .team = {1}, .group = 1});
    for (const auto id : crowd) {
      m.world.show(id, m.connection(1));
      m.world.show(id, rep::Team{2});
    }
    return destroy_when_seen(m, crowd);
  });
}

Run viewpoints(int n) {
  return play_after(
      [&](Match& m) { return destroy_when_seen(m, m.spawn_far(n, {.owner = m.connection(), .view_radius = 20})); });
}

Run other_types(int n) {
  return play_after([&](Match& m) {
    std::vector<rep::AnyId> crowd;
    for (int i = 0; i < n; ++i) {
      const rep::AnyId hero = m.world.spawn(net::Hero{}, {.owner = m.connection()});
      crowd.insert(crowd.end(), {hero, m.world.spawn(net::Part{.of = hero}), m.world.spawn(net::Pointer{.to = hero}),
                                 m.world.spawn(net::Target{})});
    }
    m.settle();
    const bool seen = m.player().objects() == 300 + 4 * n;
    for (const rep::AnyId id : crowd) m.world.destroy(id);
    return seen;
  });
}

// The crowd stays in the world, so only the time is judged.
Run hidden_objects(int n) {
  return play_after([&](Match& m) {
    const Things crowd = m.spawn_far(n);
    for (const auto id : crowd) m.world.show(id);
    m.settle();
    const bool seen = m.player().objects() == 300 + n;
    for (const auto id : crowd) m.world.reset_visibility(id);
    return seen;
  });
}

Run clients(int n) {
  return play_after([&](Match& m) {
    m.join_watchers(n);
    m.settle();
    const bool seen = m.replicas() == 300 * (n + 2);
    while (m.players.size() > 2) m.players.pop_back();
    return seen;
  });
}

Run messages(int n) {
  return play_after([&](Match& m) {
    rep::Client& client = m.player().client;
    for (int i = 0; i < n; ++i) {
      m.world.send(m.connection(), net::Note{});
      client.predict_spawn(client.send(net::Order{}), net::Thing{});
    }
    for (int i = 0; i < kMinute && (m.messages() < n || m.player().accepted() < n); ++i) m.run(1);
    return m.messages() == n && m.player().accepted() == n;
  });
}

Run elements(int n) {
  return play_after([&](Match& m) {
    const auto id = m.world.spawn(net::Log{});
    m.world.edit(id)->items.resize(static_cast<std::size_t>(n), 1);
    for (int i = 0; i < kMinute && !m.player().client.holds(id); ++i) m.run(1);
    m.world.edit(id)->items.resize(1);
    return m.player().client.holds(id);
  });
}

constexpr bool kMemory = true;

constexpr Row kRows[] = {
    {"gone/objects", "300 objects move, after N in view have gone", BesideJob, Both, 5000, objects, kMemory},
    {"gone/objects/over-budget", "The same under a tight budget", BesideJob, Both, 15000, objects_over_budget, kMemory},
    {"gone/objects/but-one", "The same, but the newest stays", BesideJob, Both, 5000, objects_but_one, kMemory},
    {"gone/objects/scattered", "The same after N that were far apart, owned, grouped and shown", BesideJob, Both, 2000,
     scattered_objects, kMemory},
    {"gone/objects/related", "The same after N each of predicted, child, referring and rewindable objects", BesideJob,
     Both, 500, other_types, kMemory},
    {"gone/objects/hidden", "The same after N have left the views", BesideJob, Both, 5000, hidden_objects},
    {"gone/viewpoints", "The same after N viewpoints", BesideJob, Host, 500, viewpoints, kMemory},
    {"gone/clients", "The same after N clients", BesideJob, Host, 30, clients, kMemory},
    {"gone/messages", "The same after N events, commands and predicted spawns", BesideJob, Both, 2000, messages,
     kMemory},
    {"gone/elements", "The same after a vector of N has shrunk", BesideJob, Both, 50000, elements, kMemory},
};

}  // namespace

std::span<const Row> crowd_rows() { return kRows; }

}  // namespace bench::growth

// Rows for the life of objects, and for the calls that find and visit them.
#include "bench/growth/match.h"

namespace bench::growth {
namespace {

using enum Axis;
using enum Sides;

Run spawn(int n) {
  Match m;
  m.join_watchers(2);
  m.measure(kDelivery, [&] { m.spawn_near(n); });
  return m.finish(m.replicas() == 2 * n);
}

Run destroy(int n) {
  Match m;
  m.join_watchers(2);
  const Things things = m.spawn_near(n);
  m.settle();
  m.measure(kDelivery, [&] {
    for (const auto id : things) m.world.destroy(id);
  });
  return m.finish(m.player().heard[REP_CLIENT_NOTICE_VANISHED] == n);
}

template <rep::Encoding encoding>
Run edit(int n) {
  Match m;
  m.join_watchers(1, {.encoding = encoding});
  const Things things = m.spawn_near(n);
  m.settle();
  int drawn = 0;
  m.frame = [&](Player& player) { drawn = count_of(player.client.shown<net::Thing>()); };
  m.measure_steady([&] { m.move(things); });
  return m.finish(drawn == n && m.player().changes() > n * kSteadyTicks);
}

Run edit_under_loss(int n) {
  Match m;
  m.join(1, rep::LinkConditions{.latency = std::chrono::milliseconds(50), .loss = 0.2});
  m.look_at_origin(m.connection());
  const Things things = m.spawn_near(n);
  m.settle();
  m.measure_steady([&] { m.move(things); });
  return m.finish(m.replicas() == n && m.host().stats().lost_packets > 0);
}

Run edit_over_budget(int n) {
  Match m;
  m.join_watchers(1);
  const Things things = m.spawn_near(n);
  m.settle();
  m.world.set_budget(m.connection(), 200);
  m.measure_steady([&] { m.move(things); });
  return m.finish(m.player().changes() > kSteadyTicks);
}

Run teleport(int n) {
  Match m;
  m.join_watchers(1);
  m.spawn_near(n);
  m.settle();
  m.measure_steady([&] {
    for (auto [id, thing] : m.world.edit_all<net::Thing>()) {
      thing.at = m.near();
      m.world.teleport(id);
    }
  });
  return m.finish(m.player().changes() > n * kSteadyTicks);
}

Run resync(int n) {
  Match m;
  m.join_watchers(1);
  const Things things = m.spawn_near(n);
  m.settle();
  // One acknowledgement carries at most 32 requests for a resync, so the client asks for the same number again in every
  // frame.
  m.frame = [&](Player& player) {
    for (const auto id : things) player.client.resync(id);
  };
  m.measure_steady({});
  return m.finish(static_cast<int>(m.player().client.stats().full_updates) > n + kSteadyTicks);
}

// In each tick 50 objects move, 10 are spawned and 10 are destroyed, all in the first client's view.
Run play_small_game(Match& m) {
  const Things movers = m.spawn_near(50);
  Things passing;
  m.settle();
  const int before = m.player().objects();
  m.measure_steady([&] {
    m.move(movers);
    for (const auto id : passing) m.world.destroy(id);
    passing = m.spawn_near(10);
  });
  m.settle();
  return m.finish(m.player().objects() == before + 10 && m.player().changes() > 50 * kSteadyTicks);
}

Run beside_far_objects(int n) {
  Match m;
  m.join_watchers(1);
  m.spawn_far(n);
  return play_small_game(m);
}

Run beside_resting_objects(int n) {
  Match m;
  m.join_watchers(1);
  m.spawn_near(n);
  return play_small_game(m);
}

Run beside_owned_objects(int n) {
  Match m;
  m.join(1);
  m.spawn_far(n, {.owner = m.connection()});
  Things passing = m.spawn_near(10, {.owner = m.connection()});
  m.settle();
  m.measure_steady([&] {
    for (const auto id : passing) m.world.destroy(id);
    passing = m.spawn_near(10, {.owner = m.connection()});
  });
  m.settle();
  return m.finish(m.replicas() == n + 10);
}

Run beside_clients(int n) {
  Match m;
  m.join_watchers(1);
  m.join(n);
  for (int i = 1; i <= n; ++i) m.world.set_viewpoint(m.connection(i), {{static_cast<float>(50 * i), -5000, 0}, 100});
  Things passing;
  m.measure_steady([&] {
    for (const auto id : passing) m.world.destroy(id);
    passing = m.spawn_near(1000);
  });
  m.settle();
  return m.finish(m.replicas() == 1000);
}

Run for_clients(int n) {
  Match m;
  m.join_watchers(n);
  Things things;
  m.measure(4, [&] { things = m.spawn_near(50); });
  m.measure(4, [&] { m.move(things); });
  m.measure(8, [&] {
    for (const auto id : things) m.world.destroy(id);
  });
  return m.finish(m.player(n - 1).heard[REP_CLIENT_NOTICE_VANISHED] == 50);
}

Run look_up(int n) {
  Match m;
  m.join(1);
  const rep::Connection owner = m.connection();
  m.look_at_origin(owner);
  m.spawn_near(n);
  const Things things = m.spawn_near(100, {.owner = owner, .team = {7}});
  m.settle();
  int found = 0;
  m.frame = [&](Player& player) {
    const rep::Client& client = player.client;
    for (const auto id : things) {
      found += client.latest(id) != nullptr && client.shown(id) != nullptr && client.holds(id) && client.owns(id) &&
               !client.json(id).empty() && player.objects() == n + 100;
    }
  };
  m.measure_steady([&] {
    const rep::World& world = m.world;
    for (const auto id : things) {
      found += world.find(id) != nullptr && world.alive(id) && world.owner(id) == owner && world.team(id).id == 7 &&
               world.sees(owner, id) && !world.json(id).empty() && world.count<net::Thing>() == world.count() &&
               world.tick() != 0;
    }
  });
  return m.finish(found == 2 * 100 * kJobTicks);
}

Run loop(int n) {
  Match m;
  m.join(1);
  m.spawn_near(n, {.owner = m.connection()});
  m.settle();
  int visited = 0;
  m.frame = [&](Player& player) {
    visited += count_of(player.client.latest()) + count_of(player.client.shown()) + count_of(player.client.owned());
  };
  m.measure_steady([&] {
    visited += count_of(m.world.all()) + count_of(m.world.all<net::Thing>()) + count_of(m.world.owned(m.connection()));
  });
  return m.finish(visited == 6 * n * kJobTicks);
}

// Ten times in each tick, each side loops over 10 scores and over the 10 things that the client owns.
Run play_short_loops(Match& m, bool owned_things) {
  for (int i = 0; i < 10; ++i) m.world.spawn(net::Score{}, {.owner = m.connection()});
  if (owned_things) m.spawn_near(10, {.owner = m.connection()});
  m.settle();
  int visited = 0;
  m.frame = [&](Player& player) {
    const rep::Client& client = player.client;
    for (int i = 0; i < 10; ++i) {
      visited += count_of(client.latest<net::Score>()) + count_of(client.shown<net::Score>()) +
                 (owned_things ? count_of(client.owned<net::Thing>()) : count_of(client.owned<net::Score>()));
    }
  };
  m.measure_steady([&] {
    const rep::Connection owner = m.connection();
    for (int i = 0; i < 10; ++i) {
      visited +=
          count_of(m.world.all<net::Score>()) + count_of(m.world.edit_all<net::Score>()) +
          (owned_things ? count_of(m.world.owned<net::Thing>(owner)) : count_of(m.world.owned<net::Score>(owner)));
    }
  });
  return m.finish(visited == 600 * kJobTicks);
}

Run loop_beside_unowned(int n) {
  Match m;
  m.join_watchers(1);
  m.spawn_near(n);
  return play_short_loops(m, true);
}

Run loop_beside_owned(int n) {
  Match m;
  m.join(1);
  m.spawn_near(n, {.owner = m.connection()});
  return play_short_loops(m, false);
}

Run set_owner(int n) {
  Match m;
  m.join(2);
  const Things things = m.spawn_far(n, {.owner = m.connection(0)});
  m.settle();
  m.measure(kDelivery, [&] {
    for (const auto id : things) m.world.set_owner(id, m.connection(1));
  });
  return m.finish(m.player(0).objects() == 0 && m.player(1).objects() == n);
}

Run set_priority(int n) {
  Match m;
  m.join_watchers(2);
  const Things things = m.spawn_near(n);
  m.settle();
  m.measure_steady([&] {
    const auto priority = static_cast<float>(1 + m.world.tick() % 2);
    for (const auto id : things) {
      m.world.set_priority(id, priority);
      m.world.set_priority(id, m.connection(), priority);
    }
  });
  return m.finish(m.replicas() == 2 * n);
}

constexpr Row kRows[] = {
    {"spawn", "`spawn` N objects in view", InJob, Both, 1000, spawn},
    {"destroy", "`destroy` N objects in view", InJob, Both, 1000, destroy},
    {"edit", "`edit` N objects, and draw them with `shown`", InJob, Both, 300, edit<rep::Encoding::Packed>},
    {"edit/tables", "The same in the tables encoding", InJob, Both, 30, edit<rep::Encoding::Tables>},
    {"edit/in-place", "The same for a client that reads in place", InJob, Both, 300, edit<rep::Encoding::InPlace>},
    {"edit/loss", "`edit` N objects at 20% loss", InJob, Both, 300, edit_under_loss},
    {"edit/over-budget", "`edit` N objects, of which few fit the budget", InJob, Host, 1000, edit_over_budget},
    {"teleport", "`edit_all` and `teleport` N objects", InJob, Both, 200, teleport},
    {"resync", "`resync` N objects in every frame", InJob, Client, 400, resync},
    {"objects/far", "Move, spawn and destroy a few, with N out of view", BesideJob, Both, 10000, beside_far_objects},
    {"objects/resting", "The same with N at rest in view", BesideJob, Both, 5000, beside_resting_objects},
    {"objects/owned", "Spawn and destroy a few for an owner of N", BesideJob, Both, 5000, beside_owned_objects},
    {"objects/other-clients", "Spawn and destroy 1,000 that N clients do not see", BesideJob, Host, 20, beside_clients},
    {"objects/clients", "Spawn, move and destroy 50 that N clients see", InJob, Host, 30, for_clients},
    {"look-up",
     "`find`, `alive`, `count`, `owner`, `team`, `sees`, `json`, `tick`, `latest`, `shown`, `holds`, `owns` and "
     "`stats` "
     "among N objects",
     BesideJob, Both, 3000, look_up},
    {"loop", "`all`, `owned`, `latest` and `shown` over N objects", InJob, Both, 500, loop},
    {"loop/unowned", "Short loops beside N objects that nobody owns", BesideJob, Both, 2000, loop_beside_unowned},
    {"loop/owned", "Short loops beside N owned objects of another type", BesideJob, Both, 2000, loop_beside_owned},
    {"set-owner", "`set_owner` of N objects", InJob, Both, 1000, set_owner},
    {"set-priority", "`set_priority` of N objects, for all and for one", InJob, Host, 500, set_priority},
};

}  // namespace

std::span<const Row> object_rows() { return kRows; }

}  // namespace bench::growth

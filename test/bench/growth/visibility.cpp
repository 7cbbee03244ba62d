// Rows for showing, hiding and teams.
#include "bench/growth/match.h"

namespace bench::growth {
namespace {

using enum Axis;
using enum Sides;

enum class Whom { Connection, Team, All };

rep::Team team_of(int client) { return {static_cast<std::uint32_t>(client + 1)}; }

// Each client is the one member of its team.
void join_teams(Match& m, int count) {
  m.join(count);
  for (int i = 0; i < count; ++i) m.world.set_team(m.connection(i), team_of(i));
}

void set_shown(Match& m, rep::AnyId id, Whom whom, int client, bool shown) {
  if (whom == Whom::Connection) {
    shown ? m.world.show(id, m.connection(client)) : m.world.reset_visibility(id, m.connection(client));
  } else if (whom == Whom::Team) {
    shown ? m.world.show(id, team_of(client)) : m.world.reset_visibility(id, team_of(client));
  } else {
    shown ? m.world.show(id) : m.world.reset_visibility(id);
  }
}

template <Whom whom>
Run show(int n) {
  Match m;
  join_teams(m, 1);
  const Things things = m.spawn_far(n);
  m.settle();
  for (const bool shown : {true, false}) {
    m.measure(kDelivery, [&] {
      for (const auto id : things) set_shown(m, id, whom, 0, shown);
    });
  }
  return m.finish(m.player().heard[REP_CLIENT_NOTICE_VANISHED] == n);
}

Run hide(int n) {
  Match m;
  join_teams(m, 1);
  m.look_at_origin(m.connection());
  const Things things = m.spawn_near(n);
  m.settle();
  m.measure(kDelivery, [&] {
    for (std::size_t i = 0; i < things.size(); ++i) {
      if (i % 3 == 0) m.world.hide(things[i]);
      if (i % 3 == 1) m.world.hide(things[i], team_of(0));
      if (i % 3 == 2) m.world.hide(things[i], m.connection());
    }
  });
  return m.finish(m.player().heard[REP_CLIENT_NOTICE_VANISHED] == n);
}

// Each client sees a window of 40 objects, which slides by 10 in each tick.
template <Whom whom>
Run fog(int n) {
  Match m;
  join_teams(m, n);
  const Things things = m.spawn_far(1000);
  int start = 0;
  m.measure_steady([&] {
    for (int client = 0; client < n; ++client) {
      const auto at = [&](int place) { return things[static_cast<std::size_t>(37 * client + place) % things.size()]; };
      for (int place = start; place < start + 10; ++place) {
        set_shown(m, at(place), whom, client, false);
        set_shown(m, at(place + 40), whom, client, true);
      }
    }
    start += 10;
  });
  m.settle();
  return m.finish(m.replicas() == 40 * n);
}

// In each tick 500 objects are spawned for the first client alone, and the last 500 are destroyed.
Run play_private_objects(int n, rep::AnyId (*spawn)(Match&)) {
  Match m;
  join_teams(m, n);
  std::vector<rep::AnyId> ids(500);
  m.measure_steady([&] {
    for (rep::AnyId& id : ids) {
      m.world.destroy(id);
      id = spawn(m);
    }
  });
  m.settle();
  return m.finish(m.replicas() == 500);
}

template <Whom whom>
Run show_beside_clients(int n) {
  return play_private_objects(n, [](Match& m) -> rep::AnyId {
    const auto id = m.world.spawn(net::Thing{});
    set_shown(m, id, whom, 0, true);
    return id;
  });
}

Run team_audience(int n) {
  return play_private_objects(n,
                              [](Match& m) -> rep::AnyId { return m.world.spawn(net::Plan{}, {.team = team_of(0)}); });
}

Run owner_audience(int n) {
  return play_private_objects(
      n, [](Match& m) -> rep::AnyId { return m.world.spawn(net::Purse{}, {.owner = m.connection()}); });
}

Run hide_beside_clients(int n) {
  Match m;
  m.join(n);
  m.look_at_origin(m.connection());
  const Things things = m.spawn_near(2000);
  m.settle();
  m.measure(4, [&] {
    for (const auto id : things) m.world.hide(id);
  });
  const bool hidden = m.replicas() == 0;
  m.measure(4, [&] {
    for (const auto id : things) m.world.reset_visibility(id);
  });
  return m.finish(hidden && m.replicas() == 2000);
}

Run show_to_teams(int n) {
  Match m;
  join_teams(m, 1);
  const Things things = m.spawn_far(4);
  m.settle();
  m.measure(4, [&] {
    for (const auto id : things) {
      for (int team = n - 1; team >= 0; --team) m.world.show(id, team_of(team));
    }
  });
  const bool shown = m.replicas() == 4;
  m.measure(4, [&] {
    for (const auto id : things) m.world.destroy(id);
  });
  return m.finish(shown && m.replicas() == 0);
}

Run show_to_members(int n) {
  Match m;
  m.join(n);
  const Things things = m.spawn_far(50);
  m.measure(4, [&] {
    for (int i = 0; i < n; ++i) m.world.set_team(m.connection(i), team_of(0));
    for (const auto id : things) m.world.show(id, team_of(0));
  });
  return m.finish(m.replicas() == 50 * n);
}

Run set_object_team(int n) {
  Match m;
  join_teams(m, 2);
  for (int i = 0; i < n; ++i) m.world.spawn(net::Plan{}, {.team = team_of(0)});
  m.settle();
  m.measure(kDelivery, [&] {
    for (const rep::AnyId id : m.world.all()) m.world.set_team(id, team_of(1));
  });
  return m.finish(m.player(0).objects() == 0 && m.player(1).objects() == n);
}

Run set_object_team_beside_clients(int n) {
  Match m;
  join_teams(m, n);
  for (int i = 0; i < 2000; ++i) m.world.spawn(net::Plan{}, {.team = team_of(0)});
  m.settle();
  m.measure(4, [&] {
    for (const rep::AnyId id : m.world.all()) m.world.set_team(id, team_of(1));
  });
  return m.finish(m.player(0).objects() == 0 && m.player(1).objects() == 2000);
}

// Gives a team objects of both kinds: those of its audience, and those that are shown to it.
void spawn_for_team(Match& m, rep::Team team, int pairs) {
  for (const auto id : m.spawn_far(pairs)) {
    m.world.show(id, team);
    m.world.spawn(net::Plan{}, {.team = team});
  }
}

Run play_change_of_team(int pairs, int other_pairs) {
  Match m;
  join_teams(m, 1);
  spawn_for_team(m, team_of(0), pairs);
  spawn_for_team(m, team_of(1), pairs);
  spawn_for_team(m, team_of(2), other_pairs);
  m.settle();
  m.measure(kDelivery, [&] { m.world.set_team(m.connection(), team_of(1)); });
  return m.finish(m.replicas() == 2 * pairs && m.player().heard[REP_CLIENT_NOTICE_VANISHED] == 2 * pairs);
}

Run change_team(int n) { return play_change_of_team(n, 0); }
Run change_team_beside_others(int n) { return play_change_of_team(50, n); }

constexpr Row kRows[] = {
    {"show/connection", "`show` N objects to a connection, then `reset_visibility`", InJob, Both, 1000,
     show<Whom::Connection>},
    {"show/team", "The same for a team", InJob, Host, 1000, show<Whom::Team>},
    {"show/all", "The same for all", InJob, Host, 1000, show<Whom::All>},
    {"hide", "`hide` N objects from a connection, a team or all", InJob, Both, 1500, hide},
    {"fog/connections", "N connections are each shown a sliding window", InJob, Host, 15, fog<Whom::Connection>},
    {"fog/teams", "N teams are each shown a sliding window", InJob, Host, 15, fog<Whom::Team>},
    {"show/connection/other-clients", "Spawn, show and destroy 500 for one of N clients", BesideJob, Host, 20,
     show_beside_clients<Whom::Connection>},
    {"show/team/other-teams", "The same for one of N teams", BesideJob, Host, 20, show_beside_clients<Whom::Team>},
    {"audience/team/other-teams", "The same by the audience `team`", BesideJob, Host, 20, team_audience},
    {"audience/owner/other-clients", "The same by the audience `owner`", BesideJob, Host, 20, owner_audience},
    {"hide/other-clients", "Hide and reset for all 2,000 that one of N clients sees", BesideJob, Host, 20,
     hide_beside_clients},
    {"show/teams", "Show 4 objects to N teams, and destroy them", InJob, Host, 1000, show_to_teams},
    {"show/members", "Show 50 objects to a team of N", InJob, Host, 30, show_to_members},
    {"set-team/objects", "`set_team` of N objects", InJob, Both, 1000, set_object_team},
    {"set-team/other-teams", "`set_team` of 2,000 objects, between two of N teams", BesideJob, Host, 20,
     set_object_team_beside_clients},
    {"set-team/connection", "`set_team` of a connection, between teams that see 2 N objects", InJob, Host, 500,
     change_team},
    {"set-team/other-objects", "The same for 100, while a third team sees 2 N", BesideJob, Host, 2000,
     change_team_beside_others},
};

}  // namespace

std::span<const Row> visibility_rows() { return kRows; }

}  // namespace bench::growth

// Rows for the Inspector.
#include <algorithm>

#include <replicate/inspect.h>

#include "bench/growth/match.h"

namespace bench::growth {
namespace {

using enum Axis;
using enum Sides;

// Calls `look` in some ticks. The job counts as done if it always returns true.
Run play_looks(Match& m, const std::function<bool(rep::Inspector)>& look) {
  m.settle();
  int content = 0;
  m.measure_steady([&] { content += look(rep::Inspector(m.world)); });
  return m.finish(content == kJobTicks);
}

bool all_relevant(Match& m, rep::Inspector inspector, const std::vector<rep::AnyId>& ids) {
  return std::ranges::all_of(ids, [&](rep::AnyId id) { return inspector.explain(m.connection(), id)->relevant; });
}

Run explain(int n) {
  Match m;
  m.join_watchers(1);
  m.spawn_near(n);
  const Things things = m.spawn_near(20);
  const std::vector<rep::AnyId> ids(things.begin(), things.end());
  return play_looks(m, [&](rep::Inspector inspector) {
    return all_relevant(m, inspector, ids) && inspector.axes() == rep::Axes::XYZ && !inspector.metering() &&
           inspector.cell_size(rep::Traits<net::Thing>::type) > 0 && inspector.details(m.connection())->stale == 0;
  });
}

Run explain_chain(int n) {
  Match m;
  m.join_watchers(1);
  rep::AnyId last = m.world.spawn(net::Thing{});
  for (int i = 0; i < n; ++i) last = m.world.spawn(net::Part{.of = last});
  const std::vector<rep::AnyId> ids(50, last);
  return play_looks(m, [&](rep::Inspector inspector) { return all_relevant(m, inspector, ids); });
}

Run list_viewpoints(int n) {
  Match m;
  m.join_watchers(1);
  m.spawn_far(n, {.owner = m.connection(), .view_radius = 5});
  const std::vector<rep::AnyId> ids(10, m.world.spawn(net::Thing{}));
  return play_looks(m, [&](rep::Inspector inspector) {
    return std::ssize(inspector.viewpoints(m.connection())) == n + 1 && all_relevant(m, inspector, ids);
  });
}

Run list_objects(int n) {
  Match m;
  m.join_watchers(1);
  m.spawn_near(n);
  return play_looks(m, [&](rep::Inspector inspector) {
    return std::ssize(inspector.objects()) == n && std::ssize(inspector.view(m.connection())) == n;
  });
}

Run play_beside_far_objects(int n, bool (*look)(rep::Inspector, rep::Connection)) {
  Match m;
  m.join_watchers(1);
  m.spawn_near(200);
  m.spawn_far(n);
  return play_looks(m, [&](rep::Inspector inspector) { return look(inspector, m.connection()); });
}

Run list_box(int n) {
  return play_beside_far_objects(n, [](rep::Inspector inspector, rep::Connection /*connection*/) {
    return inspector.objects(rep::Box{{-60, -60, -60}, {60, 60, 60}}).size() == 200;
  });
}

Run list_view(int n) {
  return play_beside_far_objects(n, [](rep::Inspector inspector, rep::Connection connection) {
    return inspector.view(connection).size() == 200 && inspector.viewpoints(connection).size() == 1;
  });
}

Run play_metered(int clients, int objects) {
  Match m;
  m.join_watchers(clients);
  const Things things = m.spawn_near(objects);
  rep::Inspector(m.world).set_metering(true);
  m.settle();
  int listed = 0;
  m.measure_steady([&] {
    const rep::Inspector inspector(m.world);
    m.move(things);
    listed = inspector.costs().empty() ? 0 : 1;
    for (int i = 0; i < clients; ++i) {
      listed += !inspector.costs(m.connection(i)).empty() && inspector.details(m.connection(i));
    }
  });
  return m.finish(listed == clients + 1);
}

Run meter_clients(int n) { return play_metered(n, 10); }
Run meter_objects(int n) { return play_metered(1, n); }

constexpr Row kRows[] = {
    {"inspect/explain", "`explain`, `details`, `axes`, `cell_size` and `metering`, with N at rest in view", BesideJob,
     Host, 2000, explain},
    {"inspect/chain", "`explain` the end of a chain of N", InJob, Host, 100, explain_chain},
    {"inspect/viewpoints", "`viewpoints` and `explain` for a connection with N", InJob, Host, 300, list_viewpoints},
    {"inspect/objects", "`objects` and `view` list N", InJob, Host, 1000, list_objects},
    {"inspect/box", "`objects` lists the 200 in a box, with N outside", BesideJob, Host, 10000, list_box},
    {"inspect/view", "`view` lists 200, with N out of view", BesideJob, Host, 10000, list_view},
    {"inspect/costs/clients", "`set_metering`, and `costs` and `details` of N clients", InJob, Host, 20, meter_clients},
    {"inspect/costs/objects", "The same for one client, with N objects moving", InJob, Host, 300, meter_objects},
};

}  // namespace

std::span<const Row> inspection_rows() { return kRows; }

}  // namespace bench::growth

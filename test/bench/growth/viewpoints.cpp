// Rows for relevance by distance: viewpoints, their radii and their motion.
#include <cmath>

#include "bench/growth/match.h"

namespace bench::growth {
namespace {

using enum Axis;
using enum Sides;

// Gives a random place in an area that grows with `count`, so that the density is the same at any size.
net::Point spread(Match& m, int count, float spacing) {
  const float scale = spacing * std::sqrt(static_cast<float>(count)) / 100;
  const net::Point place = m.near();
  return {place.x * scale, place.y * scale};
}

Run reveal(int n) {
  Match m;
  m.join(1);
  m.spawn_near(n);
  m.settle();
  m.measure(kDelivery, [&] { m.look_at_origin(m.connection()); });
  m.measure(kDelivery, [&] { m.world.clear_viewpoint(m.connection()); });
  return m.finish(m.player().heard[REP_CLIENT_NOTICE_VANISHED] == n);
}

Run reveal_over_budget(int n) {
  Match m;
  m.join(1);
  m.world.set_budget(m.connection(), 1200);
  m.spawn_near(n);
  m.settle();
  m.measure(256, [&] { m.look_at_origin(m.connection()); });
  return m.finish(m.replicas() == n);
}

// The first client's viewpoint changes in every fourth tick, in a world of n objects of which it sees few.
Run play_changing_view(int n, int other_clients, const std::function<void(Match&, bool)>& change) {
  Match m;
  m.join_watchers(1 + other_clients);
  m.spawn_near(200);
  m.spawn_far(n);
  m.settle();
  int tick = 0;
  m.measure_steady([&] {
    if (++tick % 4 == 0) change(m, tick % 8 == 0);
  });
  return m.finish(m.player().heard[REP_CLIENT_NOTICE_VANISHED] > 200);
}

template <int other_clients>
Run zoom(int n) {
  return play_changing_view(n, other_clients, [](Match& m, bool wide) {
    m.world.set_viewpoint(m.connection(), {{0, 0, 0}, wide ? 100.0F : 10.0F});
  });
}

Run zoom_object(int n) {
  rep::Id<net::Thing> eye;
  return play_changing_view(n, 0, [&](Match& m, bool wide) {
    m.world.clear_viewpoint(m.connection());
    if (!eye) eye = m.world.spawn(net::Thing{}, {.owner = m.connection()});
    m.world.set_view_radius(eye, wide ? 1000.0F : 10.0F);
  });
}

Run jump(int n) {
  return play_changing_view(n, 0, [](Match& m, bool home) {
    m.world.set_viewpoint(m.connection(), {{home ? 0.0F : -5000.0F, 0, 0}, 100});
  });
}

Run first_viewpoint(int n) {
  Match m;
  m.join(1);
  m.spawn_near(200);
  m.spawn_far(n);
  m.settle();
  m.measure(kDelivery, [&] { m.look_at_origin(m.connection()); });
  return m.finish(m.replicas() == 200);
}

Run zoom_beside_clients(int n) {
  Match m;
  m.join_watchers(1);
  m.join(n);
  for (int i = 1; i <= n; ++i) m.world.set_viewpoint(m.connection(i), {{3000, 2100, 0}, 100});
  m.spawn_near(2000);
  m.spawn_far(10000);
  m.settle();
  for (const float radius : {10.0F, 100.0F}) {
    m.measure(4, [&] { m.world.set_viewpoint(m.connection(), {{0, 0, 0}, radius}); });
  }
  return m.finish(m.player().objects() == 2000 && m.player().heard[REP_CLIENT_NOTICE_VANISHED] > 1000);
}

Run walk(int n) {
  Match m;
  m.join(1);
  m.spawn_far(n);
  float x = 2000;
  m.measure_steady([&] { m.world.set_viewpoint(m.connection(), {{x += 10, 2100, 0}, 100}); });
  return m.finish(m.player().heard[REP_CLIENT_NOTICE_VANISHED] > 0);
}

// Each client owns `units` viewpoints. Unit i has the radius `radius(i)`.
Things spawn_units(Match& m, int units, float spacing, float (*radius)(int)) {
  const int count = units * static_cast<int>(m.players.size());
  Things things;
  for (int i = 0; i < count; ++i) {
    things.push_back(m.world.spawn(net::Thing{.at = spread(m, count, spacing)},
                                   {.owner = m.connection(i / units), .view_radius = radius(i)}));
  }
  return things;
}

float one_radius(int /*unit*/) { return 20; }
float own_radius(int unit) { return 15 + std::fmod(static_cast<float>(unit) * 0.618F, 10.0F); }

Run play_moving_units(int clients, int units, float spacing, float (*radius)(int)) {
  Match m;
  m.join(clients);
  const Things things = spawn_units(m, units, spacing, radius);
  m.measure_steady([&] { m.move(things); });
  return m.finish(m.replicas() >= clients * units && m.player().changes() > 0);
}

Run units(int n) { return play_moving_units(4, n, 20, one_radius); }
Run units_with_own_radii(int n) { return play_moving_units(4, n, 20, own_radius); }

Run units_over_budget(int n) {
  Match m;
  m.join(4);
  const Things things = spawn_units(m, n, 20, one_radius);
  m.settle();
  for (int i = 0; i < 4; ++i) m.world.set_budget(m.connection(i), 200);
  m.measure_steady([&] { m.move(things); });
  return m.finish(m.replicas() >= 4 * n && m.player().changes() > 0);
}

Run avatars(int n) { return play_moving_units(n, 1, 10, one_radius); }

// However many units there are, they stand within 30 m of each other, so each has nearly all the others in range.
Run army(int pairs) {
  const float units = std::sqrt(static_cast<float>(pairs));
  return play_moving_units(2, static_cast<int>(units), 20 / std::sqrt(units), one_radius);
}

Run overlapping_viewpoints(int n) {
  Match m;
  m.join(1);
  const Things movers = m.spawn_near(100);
  m.measure_steady([&] {
    m.move(movers);
    for (int i = 0; i < n; ++i) {
      const float x = static_cast<float>(i % 10) + static_cast<float>(m.world.tick()) / 10;
      m.world.set_viewpoint(m.connection(), {{x, 0, 0}, 100}, static_cast<std::uint32_t>(i));
    }
  });
  return m.finish(m.replicas() == 100);
}

Run spawn_viewpoints(int n) {
  Match m;
  m.join(1);
  Things things;
  m.measure(kDelivery, [&] { things = spawn_units(m, n, 20, one_radius); });
  m.measure(kDelivery, [&] {
    for (const auto id : things) m.world.set_view_radius(id, 25);
  });
  m.measure(kDelivery, [&] {
    for (const auto id : things) m.world.destroy(id);
  });
  return m.finish(m.player().heard[REP_CLIENT_NOTICE_VANISHED] == n);
}

Run place_viewpoints(int n) {
  Match m;
  m.join(1);
  const Things things = m.spawn_far(n);
  m.settle();
  for (const float radius : {5.0F, 0.0F}) {
    m.measure(kDelivery, [&] {
      for (std::uint32_t i = 0; i < things.size(); ++i) {
        const net::Point at = m.world.find(things[i])->at;
        m.world.set_viewpoint(m.connection(), {{at.x, at.y, 0}, radius}, i);
      }
    });
  }
  return m.finish(m.player().heard[REP_CLIENT_NOTICE_VANISHED] == n);
}

Run beside_resting_viewpoints(int n) {
  Match m;
  m.join(1);
  m.spawn_far(n, {.owner = m.connection(), .view_radius = 20});
  m.settle();
  Things movers = m.spawn_near(20, {.owner = m.connection(), .view_radius = 20});
  for (const auto id : m.spawn_near(200)) movers.push_back(id);
  m.measure_steady([&] { m.move(movers); });
  return m.finish(m.replicas() > n + 20);
}

Run unseen_movers(int n) {
  Match m;
  m.join_watchers(4);
  const Things things = m.spawn_far(n);
  m.measure_steady([&] { m.move(things); });
  return m.finish(m.replicas() == 0 && m.world.count() == things.size());
}

Run crowded_cell(int n) {
  Match m;
  m.join(1);
  m.world.set_viewpoint(m.connection(), {{1000, 0, 0}, 100});
  Things things;
  for (int i = 0; i < n; ++i) things.push_back(m.world.spawn(net::Thing{}));
  m.settle();
  for (const float x : {1000.0F, 0.0F}) {
    m.measure(kDelivery, [&] {
      for (const auto id : things) m.world.edit(id)->at.x = x;
    });
  }
  return m.finish(m.player().heard[REP_CLIENT_NOTICE_VANISHED] == n);
}

constexpr Row kRows[] = {
    {"reveal", "`set_viewpoint` reveals N objects, and `clear_viewpoint` hides them", InJob, Both, 1000, reveal},
    {"reveal/over-budget", "N objects are revealed, and all sent at the default budget", InJob, Host, 2000,
     reveal_over_budget},
    {"reveal/far", "The first viewpoint reveals 200, with N out of view", BesideJob, Host, 10000, first_viewpoint},
    {"reveal/heap", "N objects on one spot jump into view and out", InJob, Host, 1000, crowded_cell},
    {"zoom", "One of 4 clients changes its radius, with N out of view", BesideJob, Host, 10000, zoom<3>},
    {"zoom/alone", "The same for the only client", BesideJob, Host, 10000, zoom<0>},
    {"zoom/object", "The same by `set_view_radius`, a hundredfold", BesideJob, Host, 10000, zoom_object},
    {"zoom/other-clients", "One client changes its radius, while N look elsewhere", BesideJob, Host, 10,
     zoom_beside_clients},
    {"viewpoint/jump", "A viewpoint jumps, with N out of view", BesideJob, Host, 10000, jump},
    {"viewpoint/walk", "A viewpoint crosses a world of N objects", BesideJob, Host, 10000, walk},
    {"viewpoints/units", "4 clients each move N viewpoints, at one density", InJob, Host, 100, units},
    {"viewpoints/units/over-budget", "The same under a tight budget", InJob, Host, 100, units_over_budget},
    {"viewpoints/radii", "4 clients each move N viewpoints, which all differ in radius", InJob, Host, 100,
     units_with_own_radii},
    {"viewpoints/army", "2 clients each move √N viewpoints that are all in range of each other", InJob, Host, 10000,
     army},
    {"viewpoints/overlap", "N viewpoints move, which all see the same 100 movers", InJob, Host, 100,
     overlapping_viewpoints},
    {"viewpoints/clients", "N clients each move one viewpoint, at one density", InJob, Host, 30, avatars},
    {"viewpoints/spawn", "Spawn, `set_view_radius` and destroy N viewpoints", InJob, Host, 400, spawn_viewpoints},
    {"viewpoints/place", "Set and clear N viewpoints of one connection", InJob, Host, 400, place_viewpoints},
    {"viewpoints/resting", "20 viewpoints and 200 objects move, while N rest", BesideJob, Host, 300,
     beside_resting_viewpoints},
    {"movers/unseen", "N objects move out of every view", InJob, Host, 1000, unseen_movers},
};

}  // namespace

std::span<const Row> viewpoint_rows() { return kRows; }

}  // namespace bench::growth

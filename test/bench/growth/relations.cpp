// Rows for what ties objects together: parents, groups and references.
#include <algorithm>

#include "bench/growth/match.h"

namespace bench::growth {
namespace {

using enum Axis;
using enum Sides;

using Parts = std::vector<rep::Id<net::Part>>;

enum class Shape { Chain, Star };

// In a chain each part's parent is the one before it, and in a star the root is every part's parent.
Parts attach(Match& m, rep::AnyId root, int count, Shape shape) {
  Parts parts;
  for (int i = 0; i < count; ++i) {
    parts.push_back(m.world.spawn(net::Part{.of = shape == Shape::Chain && i > 0 ? rep::AnyId(parts.back()) : root}));
  }
  return parts;
}

template <Shape shape>
Run spawn_parts(int n) {
  Match m;
  m.join_watchers(2);
  m.join(2);
  m.measure(kDelivery, [&] { attach(m, m.world.spawn(net::Thing{}), n, shape); });
  return m.finish(m.replicas() == 2 * (n + 1));
}

template <Shape shape>
Run reveal_parts(int n) {
  Match m;
  m.join(2);
  attach(m, m.world.spawn(net::Thing{}), n, shape);
  m.settle();
  m.measure(kDelivery, [&] { m.look_at_origin(m.connection()); });
  m.measure(kDelivery, [&] { m.world.clear_viewpoint(m.connection()); });
  return m.finish(m.player().heard[REP_CLIENT_NOTICE_VANISHED] == n + 1);
}

template <Shape shape, bool root_first>
Run destroy_parts(int n) {
  Match m;
  m.join_watchers(2);
  const auto root = m.world.spawn(net::Thing{});
  Parts parts = attach(m, root, n, shape);
  if (!root_first) std::ranges::reverse(parts);
  m.settle();
  m.measure(kDelivery, [&] {
    if (root_first) m.world.destroy(root);
    for (const auto id : parts) m.world.destroy(id);
    m.world.destroy(root);
  });
  return m.finish(m.player().heard[REP_CLIENT_NOTICE_VANISHED] == n + 1);
}

Run reverse_chain(int n) {
  Match m;
  m.join_watchers(2);
  const auto root = m.world.spawn(net::Thing{});
  const Parts parts = attach(m, root, n, Shape::Chain);
  m.settle();
  m.measure(kDelivery, [&] {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      m.world.edit(parts[i])->of = i + 1 < parts.size() ? rep::AnyId(parts[i + 1]) : rep::AnyId(root);
    }
  });
  return m.finish(m.replicas() == 2 * (n + 1) && m.player().changes() == n);
}

Run touch_chain(int n) {
  Match m;
  m.join_watchers(2);
  const Parts parts = attach(m, m.world.spawn(net::Thing{}), n, Shape::Chain);
  m.settle();
  m.measure(kDelivery, [&] {
    for (const auto id : parts) {
      m.world.set_priority(id, 2);
      m.world.set_team(id, rep::Team{1});
      ++m.world.edit(id)->health;
    }
  });
  return m.finish(m.player().changes() == n);
}

// The root moves, and the last part gets 10 new children in each tick in place of the last 10.
template <Shape shape>
Run beside_parts(int n) {
  Match m;
  m.join_watchers(2);
  const Things root = m.spawn_near(1);
  const Parts parts = attach(m, root[0], n, shape);
  m.settle();
  Parts passing;
  m.measure_steady([&] {
    m.move(root);
    for (const auto id : passing) m.world.destroy(id);
    passing = attach(m, shape == Shape::Chain ? rep::AnyId(parts.back()) : rep::AnyId(root[0]), 10, Shape::Star);
  });
  m.settle();
  return m.finish(m.replicas() == 2 * (n + 11));
}

Run group_life(int n) {
  Match m;
  m.join_watchers(2);
  Things things;
  m.measure(kDelivery, [&] { things = m.spawn_near(n, {.group = 1}); });
  m.measure(kDelivery, [&] {
    for (const auto id : things) m.world.set_group(id, 2);
  });
  m.measure(kDelivery, [&] {
    for (const auto id : things) m.world.destroy(id);
  });
  return m.finish(m.player().heard[REP_CLIENT_NOTICE_VANISHED] == n);
}

// The first `moving` objects move. All are in groups of `size`.
Run play_groups(int objects, int size, int moving) {
  Match m;
  m.join_watchers(2);
  Things things = m.spawn_near(objects);
  for (int i = 0; i < objects; ++i) m.world.set_group(things[i], static_cast<std::uint32_t>(1 + i / size));
  things.resize(static_cast<std::size_t>(moving));
  m.settle();
  m.measure_steady([&] { m.move(things); });
  return m.finish(m.replicas() == 2 * objects && m.player().changes() > moving * 4);
}

Run group_moves(int n) { return play_groups(n, n, n); }
Run groups_move(int n) { return play_groups(4 * n, 4, 4 * n); }
Run group_rests(int n) { return play_groups(n + 20, n + 20, 20); }
Run groups_rest(int n) { return play_groups(4 * n + 20, 4, 20); }

std::vector<rep::Id<net::Pointer>> point_at(Match& m, rep::AnyId target, int count) {
  std::vector<rep::Id<net::Pointer>> pointers(static_cast<std::size_t>(count));
  for (auto& id : pointers) id = m.world.spawn(net::Pointer{.to = target});
  return pointers;
}

Run rebound(int n) {
  Match m;
  m.join(1);
  const auto target = m.world.spawn(net::Thing{});
  std::vector<rep::Id<net::Pointer>> pointers;
  m.measure(kDelivery, [&] { pointers = point_at(m, target, n); });
  m.measure(kDelivery, [&] { m.world.show(target); });
  m.measure(kDelivery, [&] { m.world.hide(target); });
  m.measure(kDelivery, [&] {
    for (const auto id : pointers) m.world.destroy(id);
  });
  return m.finish(m.player().heard[REP_CLIENT_NOTICE_REBOUND] == 2 * n && m.replicas() == 0);
}

Run retarget(int n) {
  Match m;
  m.join_watchers(1);
  const Things targets = m.spawn_near(2);
  point_at(m, targets[0], n);
  const auto pointers = point_at(m, targets[0], 20);
  m.settle();
  m.measure_steady([&] {
    m.move(targets);
    for (const auto id : pointers) m.world.edit(id)->to = targets[m.world.tick() % 2];
  });
  return m.finish(m.player().changes() > 20 * kSteadyTicks);
}

rep::Id<net::Index> spawn_index(Match& m, const Things& things) {
  const auto index = m.world.spawn(net::Index{});
  for (const auto id : things) m.world.edit(index)->items.push_back(id);
  return index;
}

Run index_rebounds(int n) {
  Match m;
  m.join(1);
  const Things things = m.spawn_near(n);
  m.measure(kDelivery, [&] { spawn_index(m, things); });
  m.measure(kDelivery, [&] { m.look_at_origin(m.connection()); });
  return m.finish(m.player().heard[REP_CLIENT_NOTICE_REBOUND] == n);
}

Run index_changes(int n) {
  Match m;
  m.join(1);
  const Things things = m.spawn_far(n);
  const auto index = spawn_index(m, things);
  m.run(60);
  std::size_t turn = 0;
  m.measure_steady([&] { m.world.edit(index)->items.set(things.size() - 1, things[++turn % 2]); });
  return m.finish(m.player().changes() > kSteadyTicks);
}

constexpr Row kRows[] = {
    {"chain/spawn", "Spawn a chain of N parents", InJob, Both, 500, spawn_parts<Shape::Chain>},
    {"chain/reveal", "Reveal and hide a chain of N", InJob, Both, 1000, reveal_parts<Shape::Chain>},
    {"chain/destroy", "Destroy a chain of N from its root", InJob, Host, 1000, destroy_parts<Shape::Chain, true>},
    {"chain/destroy-from-end", "The same from its end", InJob, Host, 1000, destroy_parts<Shape::Chain, false>},
    {"chain/reverse", "Give each link of N another parent", InJob, Both, 500, reverse_chain},
    {"chain/touch", "Edit each link of N, and set its team and priority", InJob, Host, 1000, touch_chain},
    {"chain/resting", "Move the root of a chain of N, and spawn at its end", BesideJob, Both, 500,
     beside_parts<Shape::Chain>},
    {"children/spawn", "Spawn N children of one parent", InJob, Both, 500, spawn_parts<Shape::Star>},
    {"children/reveal", "Reveal and hide a parent of N", InJob, Host, 1000, reveal_parts<Shape::Star>},
    {"children/destroy", "Destroy a parent and its N children", InJob, Host, 1000, destroy_parts<Shape::Star, true>},
    {"children/resting", "Move a parent of N, and spawn a few more", BesideJob, Both, 2000, beside_parts<Shape::Star>},
    {"group/life", "Spawn, `set_group` and destroy a group of N", InJob, Both, 1000, group_life},
    {"group/move", "Move a group of N", InJob, Both, 200, group_moves},
    {"group/resting", "Move 20 members of a group, while N rest", BesideJob, Both, 1000, group_rests},
    {"groups/move", "Move N groups of 4", InJob, Both, 50, groups_move},
    {"groups/resting", "Move 5 groups, while N rest", BesideJob, Both, 500, groups_rest},
    {"references/rebound", "N references to one object, which appears and vanishes", InJob, Both, 1500, rebound},
    {"references/resting", "Change 20 references to an object that N more name", BesideJob, Both, 2000, retarget},
    {"references/vector", "A vector of N references, whose targets appear", InJob, Both, 1000, index_rebounds},
    {"references/vector/one", "Change one of a vector's N references", BesideJob, Both, 5000, index_changes},
};

}  // namespace

std::span<const Row> relation_rows() { return kRows; }

}  // namespace bench::growth

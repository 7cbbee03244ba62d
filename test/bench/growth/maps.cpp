// Rows for maps. A list is stored in the same way.
#include "bench/growth/match.h"

namespace bench::growth {
namespace {

using enum Axis;
using enum Sides;

using Slots = decltype(net::Chest::slots);

void add_slots(Slots& slots, int count) {
  for (std::uint32_t i = 0; i < static_cast<std::uint32_t>(count); ++i) slots[2 * i].count = i;
}

bool chest_arrived(Match& m, rep::Id<net::Chest> id) {
  const net::Chest* replica = m.players.back().client.latest(id);
  return replica != nullptr && *replica == *m.world.find(id);
}

bool deliver_chest(Match& m, rep::Id<net::Chest> id) {
  for (int i = 0; i < 100 && !chest_arrived(m, id); ++i) m.run(kDelivery);
  m.run(kDelivery);
  return chest_arrived(m, id);
}

Run fill_map(int n) {
  Match m;
  m.join(1);
  const auto id = m.world.spawn(net::Chest{});
  m.measure(2 * kDelivery, [&] { add_slots(m.world.edit(id)->slots, n); });
  return m.finish(chest_arrived(m, id));
}

template <rep::Encoding encoding>
Run change_entries(int n) {
  Match m;
  m.join(1, {}, {.encoding = encoding});
  const auto id = m.world.spawn(net::Chest{});
  add_slots(m.world.edit(id)->slots, n);
  deliver_chest(m, id);
  const auto key_at = [&](rep::Tick tick) {
    return static_cast<std::uint32_t>(tick * 7919 % static_cast<rep::Tick>(n));
  };
  m.measure_steady([&] {
    Slots& slots = m.world.edit(id)->slots;
    ++slots[2 * key_at(m.world.tick())].count;
    slots[2 * key_at(m.world.tick() + 9) + 1].maker = id;
    slots.erase(2 * key_at(m.world.tick() + 8) + 1);
  });
  return m.finish(deliver_chest(m, id) && m.player().changes() == kJobTicks);
}

constexpr Row kMapRows[] = {
    {"map/fill", "Add N entries to a map", InJob, Both, 2000, fill_map},
    {"map/one", "Change, add and erase one entry of N", BesideJob, Both, 1000, change_entries<rep::Encoding::Packed>},
    {"map/one/tables", "The same in the tables encoding", BesideJob, Both, 1000, change_entries<rep::Encoding::Tables>},
};

}  // namespace

std::span<const Row> map_rows() { return kMapRows; }

}  // namespace bench::growth

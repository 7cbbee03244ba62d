// Rows for vector fields, and for values apart from a host or client.
#include <string>

#include <replicate/value.h>

#include "bench/growth/match.h"

namespace bench::growth {
namespace {

using enum Axis;
using enum Sides;

using Items = decltype(net::Log::items);

rep::Id<net::Log> spawn_log(Match& m, int length) {
  const auto id = m.world.spawn(net::Log{});
  m.world.edit(id)->items.resize(static_cast<std::size_t>(length), 1);
  return id;
}

bool arrived(Match& m, rep::Id<net::Log> id) {
  const net::Log* replica = m.players.back().client.latest(id);
  return replica != nullptr && *replica == *m.world.find(id);
}

// Plays until the object has arrived. The host counts no update during the many ticks that a large one takes.
bool deliver(Match& m, rep::Id<net::Log> id) {
  for (int i = 0; i < 100 && !arrived(m, id); ++i) m.run(kDelivery);
  m.run(kDelivery);
  return arrived(m, id);
}

template <rep::Encoding encoding>
Run fill(int n) {
  Match m;
  m.join(1, {}, {.encoding = encoding});
  const auto id = spawn_log(m, 0);
  m.measure(2 * kDelivery, [&] {
    Items& items = m.world.edit(id)->items;
    for (int i = 0; i < n; ++i) items.push_back(static_cast<std::uint32_t>(i));
  });
  return m.finish(arrived(m, id));
}

Run play_rewrite(int n, void (*rewrite)(Items&)) {
  Match m;
  m.join(1);
  const auto id = spawn_log(m, n);
  for (int i = 0; i < n; ++i) m.world.edit(id)->items.set(static_cast<std::size_t>(i), static_cast<std::uint32_t>(i));
  deliver(m, id);
  m.measure(kDelivery, [&] { rewrite(m.world.edit(id)->items); });
  return m.finish(arrived(m, id) && m.player().changes() == 1);
}

Run scatter(int n) {
  return play_rewrite(n, [](Items& items) {
    for (std::size_t i = items.size(); i >= 2; i -= 2) ++items.edit(i - 1);
  });
}

Run shift(int n) {
  return play_rewrite(n, [](Items& items) {
    items.insert(0, 7);
    items.insert(0, 7);
    items.erase(0);
  });
}

Run replace(int n) {
  return play_rewrite(n, [](Items& items) {
    Items copy = items;
    while (copy.size() > items.size() / 2) copy.pop_back();
    items.clear();
    items.resize(copy.size(), 7);
    copy = items;
    items.assign(copy);
  });
}

Run play_small_change(int n, rep::Encoding encoding, void (*change)(net::Log&, std::uint32_t tick)) {
  Match m;
  m.join(1, {}, {.encoding = encoding});
  const auto id = spawn_log(m, n);
  deliver(m, id);
  m.measure_steady([&] { change(*m.world.edit(id), static_cast<std::uint32_t>(m.world.tick())); });
  return m.finish(deliver(m, id) && m.player().changes() == kJobTicks);
}

template <rep::Encoding encoding>
Run set_one(int n) {
  return play_small_change(n, encoding, [](net::Log& log, std::uint32_t tick) {
    ++log.items.edit(log.items.size() - 1 - std::size_t{tick} * 7919 % log.items.size());
  });
}

Run push_and_pop(int n) {
  return play_small_change(n, rep::Encoding::Packed, [](net::Log& log, std::uint32_t tick) {
    if (tick % 2 == 0) {
      log.items.push_back(tick);
    } else {
      log.items.pop_back();
    }
  });
}

Run other_field(int n) {
  return play_small_change(n, rep::Encoding::Packed, [](net::Log& log, std::uint32_t tick) { log.version = tick; });
}

Run for_clients(int n) {
  Match m;
  m.join(n);
  rep::Id<net::Log> id;
  m.measure(8, [&] { id = spawn_log(m, 2000); });
  return m.finish(arrived(m, id));
}

Run json(int n) {
  Match m;
  m.join(1);
  const auto id = spawn_log(m, n);
  deliver(m, id);
  std::string on_client;
  std::string on_host;
  m.frame = [&](Player& player) { on_client = player.client.json(id); };
  m.measure(1, [&] { on_host = m.world.json(id); });
  return m.finish(on_host == on_client && std::ssize(on_host) > n);
}

Run value(int n) {
  Match m;
  net::Log log;
  log.items.resize(static_cast<std::size_t>(n), 7);
  bool same = false;
  m.measure(1, [&] {
    rep::Value parsed(net::schema(), rep::Traits<net::Log>::type);
    same = !parsed.parse(rep::to_json(rep::rounded(log))) && *static_cast<const net::Log*>(parsed.data()) == log;
  });
  return m.finish(same);
}

// Appends the elements one at a time, as a binding for another language would, and reads them back.
template <class Table>
Run path(int n) {
  Match m;
  std::int64_t sum = 0;
  m.measure(1, [&] {
    rep_value* owner = rep_value_create(net::schema().handle(), rep::Traits<Table>::type);
    void* data = rep_value_data(owner);
    rep_path* items = nullptr;
    if (rep::Error(rep_path_create(net::schema().handle(), rep::Traits<Table>::type, {"items[]", 7}, &items))) return;
    for (std::size_t i = 0; i < static_cast<std::size_t>(n); ++i) {
      if (rep::Error(rep_path_set_length(items, data, rep_path_get_length(items, data) + 1, owner)) ||
          rep::Error(rep_path_set_integer(items, data, i, 1, owner)) ||
          rep::Error(rep_path_set_number(items, data, i, rep_path_get_number(items, data, i) + 1, owner))) {
        break;
      }
      sum += rep_path_get_integer(items, data, i);
    }
    rep_path_destroy(items);
    rep_value_destroy(owner);
  });
  return m.finish(sum == 2 * n);
}

constexpr Row kRows[] = {
    {"vector/fill", "`push_back` N elements", InJob, Both, 15000, fill<rep::Encoding::Packed>},
    {"vector/fill/tables", "The same in the tables encoding", InJob, Both, 15000, fill<rep::Encoding::Tables>},
    {"vector/scatter", "`edit` every second element of N", InJob, Both, 10000, scatter},
    {"vector/shift", "`insert` and `erase` before N elements", InJob, Both, 8000, shift},
    {"vector/replace", "Copy, `pop_back`, `clear`, `resize` and `assign` N elements", InJob, Both, 16000, replace},
    {"vector/one", "Change one element of N", BesideJob, Both, 50000, set_one<rep::Encoding::Packed>},
    {"vector/one/tables", "The same in the tables encoding", BesideJob, Both, 50000, set_one<rep::Encoding::Tables>},
    {"vector/push", "`push_back` or `pop_back` one element after N", BesideJob, Both, 50000, push_and_pop},
    {"vector/other-field", "Change a field beside N elements", BesideJob, Both, 50000, other_field},
    {"vector/clients", "N clients get a vector of 2,000", InJob, Host, 20, for_clients},
    {"vector/json", "`json` of an object with N elements", InJob, Both, 5000, json},
    {"value/json", "`rounded`, `to_json` and `Value::parse` of N elements", InJob, Host, 5000, value},
    {"value/path/object", "The `rep_path` calls on each of an object's N elements", InJob, Host, 5000, path<net::Log>},
    {"value/path/message", "The same in a message", InJob, Host, 5000, path<net::Upload>},
};

}  // namespace

std::span<const Row> vector_rows() { return kRows; }

}  // namespace bench::growth

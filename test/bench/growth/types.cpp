// Rows for large schemas: many types, many distinct radii and wide objects.
#include <stdexcept>
#include <string>

#include <fmt/core.h>

#include "bench/growth/match.h"

namespace bench::growth {
namespace {

using enum Axis;
using enum Sides;

struct Shape {
  int types = 1;
  int fields = 1;
  bool own_radii = false;
  rep::Encoding encoding = rep::Encoding::Packed;
  int used_types = 0;  // How many have objects. 0 is all.
};

// Each type starts with its position.
rep::Schema make_schema(const Shape& shape) {
  std::string text =
      R"(include "replicate.fbs"; struct Point (range: "-9000..9000", step: "0.01") { x: float; y: float; })";
  for (int type = 0; type < shape.types; ++type) {
    const double radius = shape.own_radii ? 80 + 40.0 * type / shape.types : 100;
    text += fmt::format(R"(table T{} (object, radius: "{}") {{ at: Point (position);)", type, radius);
    for (int field = 0; field < shape.fields; ++field) text += fmt::format(" f{}: ubyte;", field);
    text += "}\n";
  }
  rep::Schema schema;
  if (const rep::Error error = schema.parse(text)) throw std::runtime_error(error.message());
  return schema;
}

net::Point& place_of(Match& m, rep_id id) { return *static_cast<net::Point*>(rep_world_edit(m.world.handle(), id, 0)); }

// Four clients walk through 4,000 objects, of which one in ten moves.
Run play_world(const Shape& shape) {
  const rep::Schema schema = make_schema(shape);
  const std::vector<rep::TypeInfo> types = schema.types();
  Match m(generous_config(), schema);
  m.join(4, {}, {.encoding = shape.encoding});
  std::vector<rep_id> ids(4000);
  const std::size_t used = shape.used_types != 0 ? static_cast<std::size_t>(shape.used_types) : types.size();
  for (std::size_t i = 0; i < ids.size(); ++i) {
    ids[i] = rep_world_spawn(m.world.handle(), types[types.size() - 1 - i % used].type, nullptr, nullptr);
    const net::Point place = m.near();
    place_of(m, ids[i]) = {8 * place.x, 8 * place.y};
  }
  float x = 0;
  m.measure_steady([&] {
    for (std::size_t i = 0; i < ids.size() / 10; ++i) place_of(m, ids[i]).x += 0.15F;
    x += 1;
    for (int i = 0; i < 4; ++i)
      m.world.set_viewpoint(m.connection(i), {{x, static_cast<float>(100 * i - 150), 0}, 100});
  });
  return m.finish(m.replicas() > 400 && m.player().changes() > kSteadyTicks);
}

Run many_types(int n) { return play_world({.types = n}); }
Run many_radii(int n) { return play_world({.types = n, .own_radii = true}); }
Run unused_types(int n) { return play_world({.types = n, .own_radii = true, .used_types = 1}); }
Run many_tables(int n) { return play_world({.types = n, .encoding = rep::Encoding::Tables, .used_types = 1}); }

Run loop_while_spawning(int n) {
  const rep::Schema schema = make_schema({.types = n});
  Match m(generous_config(), schema);
  for (const rep::TypeInfo& type : schema.types()) {
    for (int i = 0; i < 10; ++i) rep_world_spawn(m.world.handle(), type.type, nullptr, nullptr);
  }
  m.run(2);
  m.measure(1, [&] {
    for (const rep::AnyId id : m.world.all()) {
      rep_world_spawn(m.world.handle(), rep_world_type_of(m.world.handle(), id.bits), nullptr, nullptr);
    }
  });
  return m.finish(static_cast<int>(m.world.count()) == 20 * n);
}

// Every field of 4 objects changes in every tick.
template <rep::Encoding encoding>
Run wide_objects(int n) {
  const rep::Schema schema = make_schema({.fields = n});
  const rep::TypeInfo type = schema.types().front();
  const std::vector<rep::VariableInfo> variables = rep::variables(type.layout);
  Match m(generous_config(), schema);
  m.join_watchers(1, {.encoding = encoding});
  std::array<rep_id, 4> ids{};
  for (rep_id& id : ids) id = rep_world_spawn(m.world.handle(), type.type, nullptr, nullptr);
  m.measure_steady([&] {
    for (const rep_id id : ids) {
      auto* bytes = static_cast<std::uint8_t*>(rep_world_edit(m.world.handle(), id, 0));
      for (const rep::VariableInfo& variable : std::span(variables).subspan(2)) ++bytes[variable.offset];
    }
  });
  std::size_t text = 0;
  m.frame = [&](Player& player) { text = player.client.json({ids[0]}).size(); };
  m.measure(1, [&] { m.world.json({ids[0]}); });
  return m.finish(m.player().changes() > kSteadyTicks && static_cast<int>(text) > n);
}

constexpr Row kRows[] = {
    {"types", "The same world in N types", BesideJob, Both, 30, many_types},
    {"types/radii", "The same world in N types, each with its own radius", BesideJob, Host, 30, many_radii},
    {"types/unused", "The same world in one type of N", BesideJob, Both, 100, unused_types},
    {"types/unused/tables", "The same in the tables encoding", BesideJob, Both, 100, many_tables},
    {"types/loop", "Spawn in a loop over 10 objects of each of N types", InJob, Host, 100, loop_while_spawning},
    {"fields", "Change all N fields of an object, and take its `json`", InJob, Both, 200,
     wide_objects<rep::Encoding::Packed>},
    {"fields/tables", "The same in the tables encoding", InJob, Both, 200, wide_objects<rep::Encoding::Tables>},
};

}  // namespace

std::span<const Row> type_rows() { return kRows; }

}  // namespace bench::growth

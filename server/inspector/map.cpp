// Answers /api/map with the positions of the objects in a box of one space. The tick thread copies every position in
// the box. The HTTP thread then leaves out those of other spaces, thins the rest to about kMostPoints, and packs them
// in binary.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <memory>
#include <unordered_map>
#include <vector>

#include <replicate/inspect.h>

#include <boost/json/serialize.hpp>

#include "cli/process.h"
#include "server/inspector/json.h"
#include "server/inspector/replies.h"

namespace replicate::server::inspector {
namespace {

constexpr std::size_t kMostPoints = 20'000;
// Two values of staleness are not ages. They mean that the object is not in the client's view, or that it is in view
// and the client does not hold it yet.
constexpr std::uint16_t kUnseen = 0xffff;
constexpr std::uint16_t kNotHeld = 0xfffe;

// The objects of one type.
struct MapLayer {
  rep_type type = 0;
  float cell = 0;  // The size of the cells in the type's spatial grid.
  std::size_t count = 0;
  double share = 1;  // The share of the type's objects that are sent.
};

struct Snapshot {
  Tick tick = 0;
  Space space;
  std::size_t up = 1;            // The axis that points up the screen.
  rep_id keep = 0;               // An object that thinning must not leave out.
  std::vector<MapLayer> layers;  // One for each type of the schema, in its order.
  std::vector<MapItem> objects;
  std::vector<ViewItem> view;
  std::vector<ViewpointItem> viewpoints;
  Time cost{};
};

std::size_t upward_axis(const Query& query) {
  const std::string_view plane = query.text("plane").value_or("xy");
  if (plane != "xy" && plane != "xz") throw RequestError(kBadRequest, "plane must be xy or xz");
  return plane == "xy" ? 1 : 2;
}

Space space_of(const Query& query) {
  const std::uint64_t space = query.number("space").value_or(0);
  if (space >= all_spaces.id) throw RequestError(kBadRequest, "space must be below 4294967295");
  return {static_cast<rep_space>(space)};
}

// Returns the box that the query asks for, or an endless one. Even that leaves out the objects that have no position.
Box box_of(const Query& query, std::size_t up) {
  constexpr float kFar = std::numeric_limits<float>::infinity();
  const auto [left, bottom, right, top] = query.box().value_or(std::array{-kFar, -kFar, kFar, kFar});
  Box box{{left, -kFar, -kFar}, {right, kFar, kFar}};
  box.low[up] = bottom;
  box.high[up] = top;
  return box;
}

// Each type gets an equal part of the points, and leaves what it does not need to the others. So a few players do not
// vanish among many trees.
void divide_points(std::vector<MapLayer>& layers) {
  std::vector<MapLayer*> rarest_first;
  rarest_first.reserve(layers.size());
  for (MapLayer& layer : layers) rarest_first.push_back(&layer);
  std::ranges::sort(rarest_first, {}, &MapLayer::count);
  std::size_t points = kMostPoints;
  std::size_t waiting = layers.size();
  for (MapLayer* layer : rarest_first) {
    const std::size_t part = std::min(layer->count, points / waiting--);
    if (part < layer->count) layer->share = static_cast<double>(part) / static_cast<double>(layer->count);
    points -= part;
  }
}

// Maps an id to a number from 0 to below 1. An object is sent if that is below its type's share. The number is the same
// in every reply, so a thinned map does not flicker.
double thinning_hash(rep_id id) {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  const std::uint64_t mixed = id * kGoldenRatio;
  return static_cast<double>(((mixed ^ (mixed >> 32U)) * kGoldenRatio) >> 32U) * 0x1p-32;
}

template <class Number>
void put(std::string& bytes, Number value) {
  for (std::size_t i = 0; i < sizeof(value); ++i) bytes += static_cast<char>(value >> (8 * i));
}

json::object head_of(const Snapshot& map, std::size_t points) {
  const auto viewpoint = [&](const ViewpointItem& item) {
    return json::object{
        {"x", json_real(item.at[0])}, {"y", json_real(item.at[map.up])}, {"radius", json_real(item.radius)}};
  };
  return {{"tick", map.tick},
          {"total", map.objects.size()},
          {"points", points},
          {"cost_ms", json_real(cli::in_ms(map.cost))},
          {"cells", json_array(map.layers, [](const MapLayer& layer) { return json_real(layer.cell); })},
          {"viewpoints", json_array(map.viewpoints, viewpoint)}};
}

// The reply has these parts, all little-endian:
//   the length of the head, as a u32
//   the head, which is JSON, padded with spaces to end at a multiple of 8
//   five columns: ids (u64), x (f32), y (f32), type indices (u16) and staleness (u16)
http::Response pack(Snapshot& map) {
  std::erase_if(map.objects,
                [&](const MapItem& item) { return item.space != map.space.id && item.space != all_spaces.id; });
  std::unordered_map<rep_type, std::uint16_t> indices;
  for (std::size_t i = 0; i < map.layers.size(); ++i) indices[map.layers[i].type] = static_cast<std::uint16_t>(i);
  for (const MapItem& item : map.objects) ++map.layers[indices[item.type]].count;
  divide_points(map.layers);
  std::unordered_map<rep_id, std::uint16_t> seen;
  for (const ViewItem& item : map.view) {
    seen[item.id] =
        item.held ? static_cast<std::uint16_t>(std::min<std::uint32_t>(item.staleness, kNotHeld - 1)) : kNotHeld;
  }

  std::array<std::string, 5> columns;
  std::size_t points = 0;
  for (const MapItem& item : map.objects) {
    const std::uint16_t index = indices[item.type];
    const auto found = seen.find(item.id);
    if (found == seen.end() && item.id != map.keep && thinning_hash(item.id) >= map.layers[index].share) continue;
    put(columns[0], item.id);
    put(columns[1], std::bit_cast<std::uint32_t>(item.at[0]));
    put(columns[2], std::bit_cast<std::uint32_t>(item.at[map.up]));
    put(columns[3], index);
    put(columns[4], found != seen.end() ? found->second : kUnseen);
    ++points;
  }

  std::string head = json::serialize(head_of(map, points));
  while ((head.size() + sizeof(std::uint32_t)) % 8 != 0) head += ' ';
  std::string body;
  put(body, static_cast<std::uint32_t>(head.size()));
  body += head;
  for (const std::string& column : columns) body += column;
  return {200, "application/octet-stream", std::move(body)};
}

}  // namespace

http::Formatter map_reply(const InspectedWorld& inspected, const Query& query) {
  const Time start = cli::now();
  const Inspector inspector(inspected.world);
  const Connection client{query.number("client").value_or(0)};
  const auto map = std::make_shared<Snapshot>();
  map->tick = inspected.world.tick();
  map->space = space_of(query);
  map->up = upward_axis(query);
  map->keep = query.number("keep").value_or(0);
  map->objects = inspector.objects(box_of(query, map->up));
  map->view = inspector.view(client);
  if (inspected.world.space(client) == map->space) map->viewpoints = inspector.viewpoints(client);
  for (const TypeInfo& type : inspected.schema.types()) {
    map->layers.push_back(
        {.type = type.type, .cell = type.kind == REP_KIND_OBJECT ? inspector.cell_size(type.type) : 0});
  }
  map->cost = cli::now() - start;
  return [map] { return pack(*map); };
}

}  // namespace replicate::server::inspector

#include "client/surroundings.h"

#include <cmath>
#include <cstring>
#include <limits>

namespace replicate::client {
namespace {

template <class T>
double load(const void* at) {
  T number{};
  std::memcpy(&number, at, sizeof(T));
  return static_cast<double>(number);
}

double load_number(const VariableInfo& info, const void* value) {
  // These are in the order of rep_scalar.
  constexpr std::array kLoaders{load<std::uint8_t>,  load<std::int8_t>,  load<std::uint8_t>,  load<std::int16_t>,
                                load<std::uint16_t>, load<std::int32_t>, load<std::uint32_t>, load<std::int64_t>,
                                load<std::uint64_t>, load<float>,        load<double>};
  return kLoaders.at(info.scalar)(static_cast<const char*>(value) + info.offset);
}

}  // namespace

template <class Visit>
void Surroundings::for_each(rep_type type, bool owned_only, Visit visit) const {
  rep_cursor cursor{};
  rep_client_begin(client_.handle(), REP_TIMELINE_LATEST, type, owned_only, &cursor);
  while (rep_client_next(client_.handle(), &cursor)) visit(cursor.id, cursor.value);
}

Surroundings::Surroundings(const SchemaIndex& index, Client& client, Random& random) : index_(index), client_(client) {
  std::vector<Position> own;
  for_each(0, true, [&](rep_id id, const void* value) {
    if (const auto position = position_of(id, value)) own.push_back(*position);
  });
  if (!own.empty()) here_ = random.pick(own);
}

bool Surroundings::holds(rep_type type) const {
  bool found = false;
  for_each(type, false, [&](rep_id, const void*) { found = true; });
  return found;
}

rep_id Surroundings::choose(rep_type type, Random& random) const {
  std::vector<rep_id> candidates;
  const auto add = [&](rep_id id, const void*) { candidates.push_back(id); };
  if (random.chance(type != 0 ? 0.9 : 0.4)) for_each(type, true, add);
  if (candidates.empty()) {
    if (random.chance(0.15)) return 0;
    if (const rep_id id = random.chance(0.7) ? nearest(type) : 0) return id;
    for_each(type, false, add);
  }
  return candidates.empty() ? 0 : random.pick(candidates);
}

std::optional<Position> Surroundings::position_of(rep_id id, const void* value) const {
  const Type& type = index_[rep_client_type_of(client_.handle(), id)];
  if (type.info.position_variable_count == 0) return std::nullopt;
  Position position{};
  for (std::size_t axis = 0; axis < type.info.position_variable_count; ++axis) {
    const Variable& coordinate = type.layout->variables[type.info.position_variables[axis]];
    if (!type.layout->has(coordinate, value)) return std::nullopt;
    position.at(axis) = load_number(coordinate.info, value);
  }
  return position;
}

// Returns the nearest object of this type that the bot does not own, or 0 if there is none.
rep_id Surroundings::nearest(rep_type type) const {
  if (!here_) return 0;
  rep_id best = 0;
  double least = std::numeric_limits<double>::infinity();
  for_each(type, false, [&](rep_id id, const void* value) {
    const auto there = position_of(id, value);
    if (!there || client_.owns({id})) return;
    const double distance = std::hypot((*there)[0] - (*here_)[0], (*there)[1] - (*here_)[1], (*there)[2] - (*here_)[2]);
    if (distance >= least) return;
    least = distance;
    best = id;
  });
  return best;
}

}  // namespace replicate::client

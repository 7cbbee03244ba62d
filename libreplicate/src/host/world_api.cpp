// The functions of c/world.h, which a game calls during its step. Most check their arguments and pass them on to a part
// of the world. Loops over objects are worked out here.
#include <replicate/c/world.h>

#include "base/finite.h"
#include "base/sized.h"
#include "base/utf8.h"
#include "codec/message/message.h"
#include "codec/reflect/json.h"
#include "host/lag_compensation.h"

using namespace replicate::impl;

namespace {

// The state of a loop over objects, which rep_cursor::hidden holds.
struct Loop {
  rep_connection owner;
  std::uint32_t type;  // The one in progress.
  std::uint32_t end_type;
  std::uint32_t next;
  std::uint32_t end;
  // How many objects the step had spawned when the loop began. The loop does not visit later ones.
  std::uint32_t spawned;
  bool edit;
};
static_assert(sizeof(Loop) <= sizeof(rep_cursor::hidden));

// The objects that the loop's owner has, of the loop's one type or of all.
std::span<const rep_id> owned_list(const rep_world& world, const Loop& loop) {
  const Connection* owner = world.connections.find(loop.owner);
  if (owner == nullptr) return {};
  if (loop.end_type != loop.type + 1) return owner->interest.owned.ids;
  const auto found = owner->interest.owned_by_type.find(static_cast<std::uint16_t>(loop.type));
  return found != owner->interest.owned_by_type.end() ? found->second.ids : std::span<const rep_id>();
}

Index next_owned(const rep_world& world, Loop& loop) {
  const std::span<const rep_id> ids = owned_list(world, loop);
  while (loop.next < std::min<std::size_t>(loop.end, ids.size())) {
    if (const Index object = world.store.find(ids[loop.next++]); object != kNoIndex) return object;
  }
  return kNoIndex;
}

Index next_of_type(rep_world& world, Loop& loop) {
  while (loop.type < loop.end_type) {
    const std::vector<Index>& members = world.store.members(loop.type);
    while (loop.next < std::min<std::size_t>(loop.end, members.size())) {
      const Index object = members[loop.next++];
      if (world.store.alive(object)) return object;
    }
    loop.next = 0;
    if (++loop.type < loop.end_type) loop.end = world.store.members_before(loop.type, loop.spawned);
  }
  return kNoIndex;
}

const Type& object_type(const rep_world* world, rep_type key) {
  return require_type(*world->schema, key, {Kind::Object});
}

float checked_radius(float radius) {
  if (!(radius >= 0)) fatal("a view radius must be a number, and not negative");
  return radius > 0 ? std::clamp(radius, kLeastRadius, kMostRadius) : 0;
}

rep_visibility checked(rep_visibility visibility) {
  if (visibility > REP_VISIBILITY_HIDDEN) fatal("a visibility must be automatic, shown or hidden");
  return visibility;
}

// Calls act(object, connection) unless either is gone. For an id of 0, the connection is null.
template <class Act>
void with_pair(rep_world* world, rep_id id, rep_connection connection_id, Act act) {
  const Index object = world->store.find(id);
  Connection* connection = world->connections.find(connection_id);
  if (object != kNoIndex && (connection != nullptr || connection_id == 0)) act(object, connection);
}

const ObjectRules* rules_of(const rep_world* world, rep_id id) {
  const Index object = world->store.find(id);
  return object != kNoIndex ? &world->visibility[object] : nullptr;
}

template <class Item>
std::size_t copy_list(const std::vector<Item>& list, Item* out, std::size_t capacity) {
  std::copy_n(list.begin(), std::min(list.size(), capacity), out);
  return list.size();
}

}  // namespace

rep_tick rep_world_tick(const rep_world* world) noexcept { return world->tick; }

rep_id rep_world_spawn(rep_world* world, rep_type type, const void* value, const rep_spawn_options* given) noexcept {
  const rep_spawn_options options = read_sized(given);
  const Index object = world->store.spawn(object_type(world, type), value);
  const rep_id id = world->store.id(object);
  world->visibility.add(object, rep_world_connection_space(world, options.owner));
  world->visibility.set_team(object, options.team);
  world->visibility.set_group(object, options.group);
  if (options.view_radius != 0) rep_world_set_view_radius(world, id, options.view_radius);
  rep_world_set_owner(world, id, options.owner);
  if (Connection* owner = world->connections.find(options.owner); owner != nullptr && options.ticket != 0) {
    world->visibility[object].ticket = static_cast<std::uint32_t>(options.ticket);
    world->visibility[object].spawn_index = owner->requests.count_spawn(options.ticket, type) & 0x7fffffffU;
  }
  if (options.owner == 0 && options.ticket != 0) {
    world->warnings.warn_once("an object was spawned with a ticket and no owner, so it matches no predicted spawn");
  }
  // The owner has gone already, so the object is destroyed as the owner's other objects were.
  if (options.owner != 0 && world->visibility[object].owner == 0) world->store.destroy(object);
  return id;
}

bool rep_world_destroy_object(rep_world* world, rep_id id) noexcept {
  const Index object = world->store.find(id);
  if (object != kNoIndex) world->store.destroy(object);
  return object != kNoIndex;
}

const void* rep_world_find(const rep_world* world, rep_id id, rep_type type) noexcept {
  const Index object = world->store.find(id);
  return object != kNoIndex && (type == 0 || world->store.key(object) == type) ? world->store.value(object) : nullptr;
}

void* rep_world_edit(rep_world* world, rep_id id, rep_type type) noexcept {
  const Index object = world->store.find(id);
  if (object == kNoIndex || (type != 0 && world->store.key(object) != type)) return nullptr;
  world->store.mark_edited(object);
  return world->store.value(object);
}

rep_type rep_world_type_of(const rep_world* world, rep_id id) noexcept {
  const Index object = world->store.find(id);
  return object != kNoIndex ? world->store.key(object) : 0;
}

size_t rep_world_count(const rep_world* world, rep_type type) noexcept {
  return type != 0 ? world->store.count(object_type(world, type).index) : world->store.count();
}

void rep_world_begin(rep_world* world, rep_type type, rep_connection owner, bool edit, rep_cursor* cursor) noexcept {
  Loop loop{owner, 0, static_cast<std::uint32_t>(world->type_codecs.size()),
            0,     0, static_cast<std::uint32_t>(world->store.spawned().size()),
            edit};
  if (type != 0) {
    loop.type = object_type(world, type).index;
    loop.end_type = loop.type + 1;
  }
  if (owner != 0) {
    loop.end = static_cast<std::uint32_t>(owned_list(*world, loop).size());
  } else if (loop.type < loop.end_type) {
    loop.end = world->store.members_before(loop.type, loop.spawned);
  }
  *cursor = {};
  store(cursor->hidden, loop);
}

bool rep_world_next(rep_world* world, rep_cursor* cursor) noexcept {
  auto loop = load<Loop>(cursor->hidden);
  const Index object = loop.owner != 0 ? next_owned(*world, loop) : next_of_type(*world, loop);
  store(cursor->hidden, loop);
  if (object == kNoIndex) return false;
  if (loop.edit) world->store.mark_edited(object);
  cursor->id = world->store.id(object);
  cursor->type = world->store.key(object);
  cursor->value = world->store.value(object);
  return true;
}

const void* rep_world_input(rep_world* world, rep_id id, rep_type input_type) noexcept {
  const Type& type = require_type(*world->schema, input_type, {Kind::Input});
  const ObjectRules* rules = rules_of(world, id);
  const Connection* owner = rules != nullptr ? world->connections.find(rules->owner) : nullptr;
  const bool controlled =
      owner != nullptr && owner->state.in_game() && !world->paused && world->store.type(index_of(id)).input == &type;
  const void* input = controlled ? owner->inputs.find(id, type) : nullptr;
  return input != nullptr ? input : type.layout.defaults.data();
}

void rep_world_teleport(rep_world* world, rep_id id) noexcept {
  with_pair(world, id, 0, [&](Index object, Connection*) { world->teleported.push_back(object); });
}

const void* rep_world_rewind(rep_world* world, rep_connection sender, rep_ticket ticket, rep_id id,
                             rep_type type) noexcept {
  const void* present = rep_world_find(world, id, type);
  if (present == nullptr) return nullptr;
  const Index object = index_of(id);
  const TypeCodec& type_codec = world->store.type_codec(object);
  // Without a type from the caller, the id chose the type. The id may have come from a client, so this is not fatal.
  if (!type_codec.type->history && type == 0) return nullptr;
  if (!type_codec.type->history) fatal(type_codec.type->name + " is not marked `history`, so it cannot be rewound");
  const Connection* connection = world->connections.find(sender);
  return connection != nullptr ? rewind(*world, *connection, ticket, object) : nullptr;
}

rep_text rep_world_json(rep_world* world, rep_id id) noexcept {
  world->json.clear();
  if (const Index object = world->store.find(id); object != kNoIndex) {
    const Layout& layout = world->store.type(object).layout;
    Buffer value(layout.size);
    copy_struct(layout, world->store.value(object), value.data());
    round_struct(layout, value.data());
    // A value that could not be sent, such as NaN, leaves the one before it on the wire. So the wire's values are
    // shown.
    for (const VariableCodec& variable_codec : world->store.type_codec(object).variables) {
      if (world->store.committed(object))
        dequantise(*variable_codec.variable, world->store.record(object).words(), value.data());
    }
    append_json(world->store.type(object), value.data(), FieldAccess::Host, world->json);
    release_struct(layout, value.data());
  }
  return {world->json.data(), world->json.size()};
}

void rep_world_set_owner(rep_world* world, rep_id id, rep_connection owner) noexcept {
  with_pair(world, id, owner, [&](Index object, Connection*) {
    world->users.stop_keeping(object);
    world->visibility.set_owner(object, owner);
  });
}

rep_connection rep_world_owner(const rep_world* world, rep_id id) noexcept {
  const ObjectRules* rules = rules_of(world, id);
  return rules != nullptr ? rules->owner : 0;
}

void rep_world_set_team(rep_world* world, rep_id id, rep_team team) noexcept {
  with_pair(world, id, 0, [&](Index object, Connection*) { world->visibility.set_team(object, team); });
}

rep_team rep_world_team(const rep_world* world, rep_id id) noexcept {
  const ObjectRules* rules = rules_of(world, id);
  return rules != nullptr ? rules->effective_team() : 0;
}

void rep_world_set_connection_team(rep_world* world, rep_connection connection, rep_team team) noexcept {
  if (Connection* found = world->connections.find(connection)) world->visibility.set_team(*found, team);
}

rep_team rep_world_connection_team(const rep_world* world, rep_connection connection) noexcept {
  const Connection* found = world->connections.find(connection);
  return found != nullptr ? found->interest.team : 0;
}

void rep_world_set_visibility(rep_world* world, rep_id id, rep_connection connection,
                              rep_visibility visibility) noexcept {
  with_pair(world, id, connection, [&](Index object, Connection* found) {
    world->visibility.set_visibility(object, found, checked(visibility));
  });
}

void rep_world_set_team_visibility(rep_world* world, rep_id id, rep_team team, rep_visibility visibility) noexcept {
  if (team == 0) world->warnings.warn_once("a visibility was set for team 0, which is no team; teams count from 1");
  with_pair(world, id, 0, [&](Index object, Connection*) {
    world->visibility.set_team_visibility(object, team, checked(visibility));
  });
}

void rep_world_set_view_radius(rep_world* world, rep_id id, float radius) noexcept {
  with_pair(world, id, 0, [&](Index object, Connection*) {
    if (radius != 0 && world->store.type(object).position.empty()) {
      return world->warnings.warn_once("an object without a position field cannot be a viewpoint");
    }
    world->visibility.set_view_radius(object, checked_radius(radius));
  });
}

void rep_world_set_viewpoint(rep_world* world, rep_connection connection, uint32_t index, const float* position,
                             float radius) noexcept {
  Connection* found = world->connections.find(connection);
  const Offset at = position != nullptr ? load<Offset>(position) : Offset{};
  // A camera's position may well come from a client, so a bad one is ignored and is not fatal.
  if (found == nullptr || !is_finite(distance_squared(at, {}))) return;
  found->interest.viewpoints.set(connection, 0, index, world->spatial_index.project({at[0], at[1], at[2]}),
                                 checked_radius(radius));
}

bool rep_world_sees(const rep_world* world, rep_connection connection, rep_id id) noexcept {
  const Connection* found = world->connections.find(connection);
  return found != nullptr && found->view.holds(id);
}

void rep_world_set_priority(rep_world* world, rep_id id, rep_connection connection, float priority) noexcept {
  if (!(priority >= 0)) fatal("a priority must be a number, and not negative");
  const float factor = std::clamp(priority, kLeastPriority, kMostPriority);
  with_pair(world, id, connection,
            [&](Index object, Connection* found) { world->visibility.set_priority(object, found, factor); });
}

void rep_world_set_group(rep_world* world, rep_id id, uint32_t group) noexcept {
  with_pair(world, id, 0, [&](Index object, Connection*) { world->visibility.set_group(object, group); });
}

void rep_world_set_space(rep_world* world, rep_id id, rep_space space) noexcept {
  with_pair(world, id, 0, [&](Index object, Connection*) { world->visibility.set_space(object, space); });
}

rep_space rep_world_space(const rep_world* world, rep_id id) noexcept {
  const ObjectRules* rules = rules_of(world, id);
  return rules != nullptr ? rules->space : 0;
}

void rep_world_travel(rep_world* world, rep_connection connection, rep_space space) noexcept {
  // The space may well come from a client, so this is not fatal.
  if (space == REP_ALL_SPACES) return world->warnings.warn_once("a connection cannot travel to all spaces");
  if (Connection* found = world->connections.find(connection)) world->travels.begin(*found, space);
}

rep_space rep_world_connection_space(const rep_world* world, rep_connection connection) noexcept {
  const Connection* found = world->connections.find(connection);
  return found != nullptr ? found->interest.space : 0;
}

size_t rep_world_objects_in(const rep_world* world, rep_space space, rep_id* out, size_t capacity) noexcept {
  const Store& store = world->store;
  std::vector<rep_id> ids;
  const auto add = [&](Index object) {
    if (store.alive(object) && world->visibility[object].space == space) ids.push_back(store.id(object));
  };
  std::ranges::for_each(world->visibility.spaces()[space].objects, add);
  for (std::size_t type = 0; space == 0 && type < store.type_count(); ++type)
    std::ranges::for_each(store.members(type), add);
  if (capacity != 0) std::ranges::sort(ids);
  return copy_list(ids, out, capacity);
}

size_t rep_world_spaces(const rep_world* world, rep_space* out, size_t capacity) noexcept {
  return copy_list(world->visibility.spaces().in_use(), out, capacity);
}

size_t rep_world_connections(const rep_world* world, rep_connection* out, size_t capacity) noexcept {
  const auto& all = world->connections.all();
  for (size_t i = 0, count = 0; i < all.size() && count < capacity; ++i) {
    if (all[i]->state.in_game()) out[count++] = all[i]->id;
  }
  return world->connections.in_game();
}

bool rep_world_get_connection_stats(const rep_world* world, rep_connection connection,
                                    rep_connection_stats* stats) noexcept {
  const Connection* found = world->connections.find(connection);
  if (found == nullptr) return false;
  rep_connection_stats ours{};
  ours.ready = found->sending.loading.done && !found->interest.traveling;
  const std::size_t rate = found->sending.packets.congestion().rate() / world->settings.send_interval;
  ours.budget = rate != 0 && rate < found->sending.budget ? static_cast<std::uint32_t>(rate) : found->sending.budget;
  found->inputs.describe(ours);
  ours.relevant = found->view.relevant();
  ours.loss = found->sending.packets.loss();
  ours.round_trip = found->sending.packets.round_trip();
  ours.bytes_out = found->link.bytes_out();
  ours.bytes_in = found->receiving.bytes;
  ours.queued_bytes = found->queues.queued() + found->queues.held.bytes() + found->link.backlog();
  // A connection that ended while it was away still counts as away.
  ours.away = !found->link.attached();
  found->link.address().copy(ours.address, sizeof(ours.address) - 1);
  write_sized(stats, ours);
  return true;
}

rep_text rep_world_user(const rep_world* world, rep_connection connection) noexcept {
  const Connection* found = world->connections.find(connection);
  return found != nullptr ? rep_text{found->join.identity.user.data(), found->join.identity.user.size()}
                          : rep_text{"", 0};
}

rep_text rep_world_claims(const rep_world* world, rep_connection connection) noexcept {
  const Connection* found = world->connections.find(connection);
  return found != nullptr ? rep_text{found->join.identity.claims.data(), found->join.identity.claims.size()}
                          : rep_text{"", 0};
}

const rep_schema* rep_world_connection_schema(const rep_world* world, rep_connection connection) noexcept {
  const Connection* found = world->connections.find(connection);
  return found != nullptr && found->join.older != nullptr ? &found->join.older->accepted->handle
                                                          : &world->schema_handle;
}

void rep_world_set_budget(rep_world* world, rep_connection connection, uint32_t budget) noexcept {
  if (Connection* found = world->connections.find(connection)) found->sending.budget = std::max(budget, kLeastBudget);
}

void rep_world_kick(rep_world* world, rep_connection connection, rep_text reason) noexcept {
  Connection* found = world->connections.find(connection);
  if (found == nullptr) return;
  world->connections.end(*found,
                         {REP_KICKED, reason.size != 0 ? printable({reason.data, reason.size}) : "kicked by the host"});
}

bool rep_world_send(rep_world* world, const rep_recipients* to, rep_type type, const void* message) noexcept {
  return world->router.post(*to, require_type(*world->schema, type, {Kind::Event, Kind::Effect}), message,
                            world->open_tick(), world->warnings);
}

bool rep_world_poll(rep_world* world, rep_world_notice* notice) noexcept {
  rep_world_notice ours{};
  if (!world->notice_reader.poll(ours, world->paused)) return false;
  write_sized(notice, ours);
  return true;
}

bool rep_world_answer(rep_world* world, rep_connection connection, rep_ticket ticket, bool accepted,
                      int64_t refusal) noexcept {
  Connection* found = world->connections.find(connection);
  if (found == nullptr || found->state.link_closed()) return false;
  return ticket == kHelloTicket ? world->handshake.answer(*found, accepted, refusal, world->tick)
                                : world->requests.answer(*found, ticket, accepted, refusal);
}

#include "host/saves/capture.h"

#include <fmt/core.h>

#include "host/saves/value_writer.h"

namespace replicate::impl {
namespace {

void capture_rules(const ObjectRules& rules, Index object, SaveContents& all) {
  if (rules.space != 0 || rules.team != 0 || rules.group != 0 || rules.visibility != REP_VISIBILITY_AUTOMATIC ||
      rules.priority != 1 || rules.view_radius != 0) {
    all.rules.emplace_back(object, rules.space, rules.team, rules.group, rules.visibility, rules.priority,
                           rules.view_radius);
  }
  for (const Overrides* table : rules.overridden) {
    if (table->team != 0) all.team_visibility.emplace_back(object, table->team, table->of(object).visibility);
  }
}

void capture_objects(const rep_world& world, const Type& type, SavedValueWriter& writer, SaveContents& all) {
  constexpr std::size_t kAhead = 8;
  const Store& store = world.store;
  const std::vector<Index>& members = store.members(type.index);
  if (members.empty()) return;
  const auto spawned = static_cast<std::uint32_t>(members.size() - store.members_before(type.index, 0));
  Buffer& values = all.objects.emplace_back(SavedObjects{type.key, spawned, members}).values;
  values.reserve(members.size() * type.layout.size);
  const SavedValueWriter::Plan& plan = writer.plan_for(type.layout, type.fields);
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (i + 2 * kAhead < members.size()) {
      store.prefetch_entry(members[i + 2 * kAhead]);
      prefetch_memory(store.value(members[i + kAhead]));
      prefetch_memory(&world.visibility[members[i + kAhead]], sizeof(ObjectRules));
    }
    writer.write(plan, store.value(members[i]), values);
    capture_rules(world.visibility[members[i]], members[i], all);
  }
}

void capture_reparented(const rep_world& world, Index object, SaveContents& all) {
  const Type& type = world.store.type(object);
  if (type.parent < 0) return;
  const Index former = world.visibility.hierarchy().parent(object);
  if (parent_of(type, world.store.value(object)) != (former != kNoIndex ? world.store.id(former) : 0))
    all.reparented.emplace_back(object, former);
}

}  // namespace

SaveContents capture(const rep_world& world) {
  SaveContents all;
  all.tick = world.tick;
  all.in_step = world.in_step;
  all.last_connection = world.connections.last_id();
  all.extent = world.store.extent();
  all.schema = world.schema->binary;
  all.data = world.save_data;
  all.generations = world.store.generations();
  all.free = world.store.free_indices();
  all.destroyed = world.store.destroyed();
  SavedValueWriter writer;
  for (const Type* type : world.schema->objects) capture_objects(world, *type, writer, all);
  for (const Index object : world.store.edited()) capture_reparented(world, object, all);
  for (const rep_id id : world.visibility.looping()) {
    if (world.store.find(id) != kNoIndex) capture_reparented(world, index_of(id), all);
  }
  all.users = world.users.save();
  for (const Variable* variable : writer.too_deep()) {
    world.settings.log.warn(fmt::format("{} is nested more than {} deep, and a save leaves out what lies deeper",
                                        variable->path, kDeepestSavedEntry));
  }
  return all;
}

}  // namespace replicate::impl

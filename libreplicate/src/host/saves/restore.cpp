#include "host/saves/restore.h"

#include "codec/value/fields.h"

namespace replicate::impl {
namespace {

class Restorer {
 public:
  Restorer(DecodedSave& save, rep_world& world) : save_(&save), all_(&save.contents), world_(&world) {}

  void run() {
    Store& store = world_->store;
    store.restore_ids(all_->generations, all_->extent, all_->free);
    spawn(true);
    const std::vector<std::pair<Index, rep_id>> new_parents = put_back_former_parents();
    world_->commit_loaded(all_->tick);

    spawn(false);
    for (const auto& [object, parent] : new_parents) {
      exchange_parent(object, parent);
      store.mark_edited(object);
    }
    for (const Index object : all_->destroyed) {
      if (store.alive(object)) store.destroy(object);
    }
    if (all_->in_step) world_->end_loaded_step();

    for (const SavedUser& user : all_->users) world_->users.restore(user);
    world_->connections.set_last_id(all_->last_connection);
    world_->save_data = std::move(all_->data);
    world_->loaded = true;
  }

 private:
  // Spawns either the objects that had been committed, or the others.
  void spawn(bool committed) {
    Store& store = world_->store;
    for (DecodedObjects& objects : save_->objects) {
      const std::vector<Index>& indices = objects.list->indices;
      const std::size_t split = indices.size() - objects.list->spawned;
      for (std::size_t i = committed ? 0 : split; i < (committed ? split : indices.size()); ++i) {
        store.spawn_restored(indices[i], *objects.type);
        objects.swap(i, store.value(indices[i]));
        world_->visibility.add(indices[i]);
      }
    }
    for (const saved::Rules& rules : all_->rules) {
      if (is_new(rules.object())) set_rules(rules);
    }
    for (const saved::TeamVisibility& each : all_->team_visibility) {
      if (!is_new(each.object())) continue;
      world_->visibility.set_team_visibility(each.object(), each.team(),
                                             static_cast<rep_visibility>(each.visibility()));
    }
  }

  bool is_new(Index object) const { return world_->store.alive(object) && !world_->store.committed(object); }

  void set_rules(const saved::Rules& rules) {
    VisibilityRules& visibility = world_->visibility;
    const Index object = rules.object();
    visibility.set_space_alone(object, rules.space());
    visibility.set_team(object, rules.team());
    visibility.set_group(object, rules.group());
    visibility.set_visibility(object, nullptr, static_cast<rep_visibility>(rules.visibility()));
    visibility.set_priority(object, nullptr, rules.priority());
    if (!world_->store.type(object).position.empty()) visibility.set_view_radius(object, rules.view_radius());
  }

  // Returns the parents that the objects' fields had.
  std::vector<std::pair<Index, rep_id>> put_back_former_parents() {
    const Store& store = world_->store;
    std::vector<std::pair<Index, rep_id>> replaced;
    for (const saved::Reparented& each : all_->reparented) {
      if (!is_new(each.object()) || store.type(each.object()).parent < 0) continue;
      const bool had_parent = each.former_parent() != kNoIndex && store.alive(each.former_parent());
      replaced.emplace_back(each.object(),
                            exchange_parent(each.object(), had_parent ? store.id(each.former_parent()) : 0));
    }
    // If an object is listed twice, its real parent must be the last to be written.
    std::ranges::reverse(replaced);
    return replaced;
  }

  rep_id exchange_parent(Index object, rep_id parent) {
    const Type& type = world_->store.type(object);
    void* field = address_of(type.layout.variables[static_cast<std::size_t>(type.parent)], world_->store.value(object));
    const auto before = load<rep_id>(field);
    store(field, parent);
    return before;
  }

  DecodedSave* save_;
  SaveContents* all_;
  rep_world* world_;
};

}  // namespace

void restore(DecodedSave& save, rep_world& world) { Restorer(save, world).run(); }

}  // namespace replicate::impl

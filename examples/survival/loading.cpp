// The half of Mirror that fills the game's store from a loaded world. A save does not round, so the store gets back
// exactly what it had.
#include "mirror.h"

namespace survival {
namespace {

void load_items(Store& store, Entity holder, const rep::Map<std::uint32_t, net::Item>& items) {
  for (const net::Item& item : items) {
    store.stacks.edit(item.uid) = {holder, static_cast<Thing>(item.thing), item.count, item.fuel.value_or(0)};
    load_items(store, item.uid, item.contents);
  }
}

}  // namespace

void Mirror::load(Store& store) {
  for (const auto [id, weather] : world_.all<net::Weather>()) {
    weather_ = id;
    store.celsius = weather.celsius;
  }
  for (const auto [id, chest] : world_.all<net::Chest>()) {
    const auto dungeon = static_cast<int>(world_.space(id).id);
    chests_[dungeon] = id;
    store.torches_in_chest[dungeon] = chest.torches;
  }
  // A guest's survivor has no user to wait for, and the host destroys it when the first step ends.
  for (const auto [id, object] : world_.all<net::Survivor>()) {
    if (!world_.user(id).empty()) load_survivor(store, id, object);
  }
}

// Everyone sleeps until their player is back.
void Mirror::load_survivor(Store& store, rep::Id<net::Survivor> id, const net::Survivor& object) {
  const Entity survivor = object.entity;
  objects_[survivor] = id;
  store.bodies.edit(survivor) = {.name = object.name.str(),
                                 .x = object.at.x,
                                 .y = object.at.y,
                                 .health = object.exact_health,
                                 .warmth = object.exact_warmth,
                                 .dungeon = static_cast<int>(world_.space(id).id),
                                 .asleep = true};
  Ailments& ailments = store.ailments.edit(survivor);
  for (const net::Effect& effect : object.effects) ailments[static_cast<Ailment>(effect.ailment)] = effect.seconds_left;
  if (object.light) store.glows.edit(survivor) = {object.light->torch};
  load_items(store, survivor, object.items);
}

}  // namespace survival

#include "mirror.h"

#include <span>

namespace survival {
namespace {

// Each dungeon is a space, and the camp is space 0.
rep::Space space_of(int dungeon) { return {static_cast<std::uint32_t>(dungeon)}; }

}  // namespace

// The chests all stand at the same coordinates. The weather is seen from everywhere.
void Mirror::create(const Store& store) {
  weather_ = world_.spawn(net::Weather{}, {.space = rep::all_spaces});
  for (const auto& [dungeon, torches] : store.torches_in_chest) {
    chests_[dungeon] = world_.spawn(net::Chest{.at = {0, 0}}, {.space = space_of(dungeon)});
  }
}

void Mirror::add(Entity survivor, rep::Connection owner) {
  objects_[survivor] = world_.spawn(net::Survivor{.entity = survivor}, {.owner = owner, .view_radius = 50});
}

net::Survivor* Mirror::edit(Entity survivor) {
  const auto found = objects_.find(survivor);
  return found != objects_.end() ? world_.edit(found->second) : nullptr;
}

void Mirror::update(Store& store) {
  world_.edit(weather_)->celsius = store.celsius;
  for (const auto& [dungeon, torches] : store.torches_in_chest) {
    world_.edit(chests_.at(dungeon))->torches = static_cast<std::uint8_t>(torches);
  }
  for (const Entity survivor : store.bodies.take_changed()) copy_body(survivor, store.bodies.find(survivor));

  // A component that comes and goes becomes an optional part.
  for (const Entity survivor : store.glows.take_changed()) {
    net::Survivor* object = edit(survivor);
    if (object == nullptr) continue;
    object->light.reset();
    if (const Glow* glow = store.glows.find(survivor)) object->light = {.radius = 8, .torch = glow->torch};
  }

  // A small map may simply be built afresh. The host still sends only the entries that differ.
  for (const Entity survivor : store.ailments.take_changed()) {
    net::Survivor* object = edit(survivor);
    if (object == nullptr) continue;
    object->effects.clear();
    for (const auto& [ailment, seconds] : *store.ailments.find(survivor)) {
      object->effects[static_cast<net::Ailment>(ailment)].seconds_left = seconds;
    }
  }

  // A large one is better edited entry by entry, which takes no longer however many entries it has. A bag is an older
  // entity than its contents, and so comes first.
  for (const Entity item : store.stacks.take_changed()) copy_item(item, store.stacks.find(item));
}

void Mirror::copy_body(Entity survivor, const Body* body) {
  if (body == nullptr) {
    if (const auto gone = objects_.extract(survivor)) world_.destroy(gone.mapped());
    return;
  }
  net::Survivor& object = *edit(survivor);
  object.at = {body->x, body->y};
  object.name = body->name;
  object.health = static_cast<std::uint8_t>(body->health);
  object.warmth = static_cast<std::uint8_t>(body->warmth);
  object.exact_health = body->health;
  object.exact_warmth = body->warmth;

  // These calls do nothing if nothing has changed. A player who travels takes their survivor along.
  const rep::AnyId id = objects_.at(survivor);
  world_.travel(world_.owner(id), space_of(body->dungeon));
  if (body->asleep) {
    world_.hide(id);
  } else {
    world_.reset_visibility(id);
  }
}

void Mirror::copy_item(Entity item, const Stack* stack) {
  std::vector<Entity>& place = places_[item];
  if (place.empty() && stack != nullptr) {
    if (const auto bag = places_.find(stack->holder); bag != places_.end()) place = bag->second;
    place.push_back(stack->holder);
  }
  if (net::Survivor* object = place.empty() ? nullptr : edit(place.front())) {
    rep::Map<std::uint32_t, net::Item>* items = &object->items;
    for (const Entity bag : std::span(place).subspan(1)) items = &(*items)[bag].contents;
    if (stack == nullptr) {
      items->erase(item);
    } else {
      net::Item& entry = (*items)[item];
      entry.thing = static_cast<net::Thing>(stack->thing);
      entry.count = static_cast<std::uint8_t>(stack->count);
      if (stack->thing == Thing::Torch) entry.fuel = stack->fuel;
    }
  }
  if (stack == nullptr) places_.erase(item);
}

}  // namespace survival

#include "mirror.h"

#include <span>

namespace survival {

void Mirror::add(Entity survivor, rep::Connection owner) {
  objects_[survivor] = world_.spawn(net::Survivor{}, {.owner = owner, .view_radius = 50});
}

net::Survivor* Mirror::edit(Entity survivor) {
  const auto found = objects_.find(survivor);
  return found != objects_.end() ? world_.edit(found->second) : nullptr;
}

void Mirror::update(Store& store) {
  world_.edit(weather_)->celsius = static_cast<std::int8_t>(store.celsius);
  for (const Entity survivor : store.bodies.take_changed()) copy_body(survivor, store.bodies.find(survivor));

  // A component that comes and goes becomes an optional part.
  for (const Entity survivor : store.glows.take_changed()) {
    net::Survivor* object = edit(survivor);
    if (object == nullptr) continue;
    object->light.reset();
    if (store.glows.find(survivor) != nullptr) object->light = {.radius = 8};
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

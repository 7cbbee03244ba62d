#include "rules.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace survival {
namespace {

Entity add_item(Store& store, const Stack& stack) {
  const Entity item = store.create();
  store.stacks.edit(item) = stack;
  return item;
}

void burn_torches(Store& store, float dt) {
  for (const auto& [survivor, glow] : std::map(store.glows.all())) {
    if (store.bodies.find(survivor)->asleep) continue;
    float& fuel = store.stacks.edit(glow.torch).fuel;
    fuel -= dt;
    if (fuel > 0) continue;
    store.stacks.remove(glow.torch);
    store.glows.remove(survivor);
  }
}

void suffer(Store& store, Entity survivor, float dt) {
  Body& body = store.bodies.edit(survivor);
  if (store.celsius < 0) body.warmth = std::max(0.0F, body.warmth + store.celsius * dt);
  if (body.warmth < 80) store.ailments.edit(survivor)[Ailment::Freezing] = 2;
  if (store.ailments.find(survivor)->empty()) return;
  Ailments& ailments = store.ailments.edit(survivor);
  for (auto& [ailment, seconds] : ailments) seconds -= dt;
  body.health = std::max(1.0F, body.health - static_cast<float>(ailments.size()) * dt);
  std::erase_if(ailments, [](const auto& each) { return each.second <= 0; });
}

// Survivors walk round the middle of wherever they are.
void walk(Body& body, float dt) {
  const float angle = std::atan2(body.y, body.x) + 0.2F * dt;
  body.x = 10 * std::cos(angle);
  body.y = 10 * std::sin(angle);
}

}  // namespace

void stock_dungeons(Store& store) {
  for (int dungeon = 1; dungeon <= kDungeons; ++dungeon) store.torches_in_chest[dungeon] = 2 * dungeon;
}

Entity add_survivor(Store& store, const std::string& name) {
  const Entity survivor = store.create();
  store.bodies.edit(survivor) = {name, 10, 0};
  store.ailments.edit(survivor);
  add_item(store, {survivor, Thing::Torch, 1, 3});
  const Entity bag = add_item(store, {survivor, Thing::Bag});
  add_item(store, {bag, Thing::Berries, 2});
  add_item(store, {bag, Thing::Blanket});
  return survivor;
}

void remove_survivor(Store& store, Entity survivor) {
  std::vector<Entity> items;
  for (const auto& [item, stack] : store.stacks.all()) {
    if (carrier_of(store, item) == survivor) items.push_back(item);
  }
  for (const Entity item : items) store.stacks.remove(item);
  store.bodies.remove(survivor);
  store.ailments.remove(survivor);
  store.glows.remove(survivor);
}

Entity carrier_of(const Store& store, Entity item) {
  const Stack* stack = store.stacks.find(item);
  if (stack == nullptr) return 0;
  return store.bodies.find(stack->holder) != nullptr ? stack->holder : carrier_of(store, stack->holder);
}

bool use(Store& store, Entity survivor, Entity item) {
  switch (store.stacks.find(item)->thing) {
    case Thing::Berries:
      store.ailments.edit(survivor)[Ailment::Poisoned] = 2;
      if (--store.stacks.edit(item).count == 0) store.stacks.remove(item);
      return true;
    case Thing::Torch:
      store.glows.edit(survivor) = {item};
      return true;
    case Thing::Blanket:
      store.bodies.edit(survivor).warmth = 100;
      return true;
    default:
      return false;
  }
}

void go(Store& store, Entity survivor, int dungeon) {
  const bool moved = std::exchange(store.bodies.edit(survivor).dungeon, dungeon) != dungeon;
  if (!moved || dungeon == 0 || store.torches_in_chest[dungeon] == 0) return;
  --store.torches_in_chest[dungeon];
  add_item(store, {survivor, Thing::Torch, 1, 3});
}

void advance(Store& store, float dt) {
  store.celsius = std::max(-10.0F, store.celsius - 2 * dt);
  burn_torches(store, dt);
  for (const auto& [survivor, body] : store.bodies.all()) {
    if (body.asleep) continue;
    walk(store.bodies.edit(survivor), dt);
    suffer(store, survivor, dt);
  }
}

}  // namespace survival

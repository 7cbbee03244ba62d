// Copies what has changed in the game's store into the host's world, at the end of each step. The world is read back
// only once, if it was loaded from a save.
#pragma once

#include <map>
#include <vector>

#include <replicate/world.h>

#include "components.h"
#include "survival.net.h"

namespace survival {

namespace rep = replicate;

class Mirror {
 public:
  explicit Mirror(rep::World world) : world_(world) {}

  // Call one of these first. One gives a new world its weather and its chests, and the other fills an empty store from
  // a loaded world.
  void create(const Store& store);
  void load(Store& store);

  // Gives a new survivor its object.
  void add(Entity survivor, rep::Connection owner);
  void update(Store& store);

 private:
  // Returns the survivor's object for writing, or null if it has gone.
  net::Survivor* edit(Entity survivor);
  void load_survivor(Store& store, rep::Id<net::Survivor> id, const net::Survivor& object);
  void copy_body(Entity survivor, const Body* body);
  void copy_item(Entity item, const Stack* stack);

  rep::World world_;
  rep::Id<net::Weather> weather_;
  std::map<int, rep::Id<net::Chest>> chests_;  // By dungeon.
  std::map<Entity, rep::Id<net::Survivor>> objects_;
  // For each item, the way to its entry: the survivor, and then each bag. It is kept because the store no longer knows
  // where an item was once that is removed.
  std::map<Entity, std::vector<Entity>> places_;
};

}  // namespace survival

// Copies what has changed in the game's store into the host's world, at the end of each step. Nothing is ever read
// back.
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
  explicit Mirror(rep::World world) : world_(world), weather_(world.spawn(net::Weather{})) {}

  // Gives a new survivor its object.
  void add(Entity survivor, rep::Connection owner);
  void update(Store& store);

 private:
  // Returns the survivor's object for writing, or null if it has gone.
  net::Survivor* edit(Entity survivor);
  void copy_body(Entity survivor, const Body* body);
  void copy_item(Entity item, const Stack* stack);

  rep::World world_;
  rep::Id<net::Weather> weather_;
  std::map<Entity, rep::Id<net::Survivor>> objects_;
  // For each item, the way to its entry: the survivor, and then each bag. It is kept because the store no longer knows
  // where an item was once that is removed.
  std::map<Entity, std::vector<Entity>> places_;
};

}  // namespace survival

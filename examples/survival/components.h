// The game's own entity-component store, which holds the truth. It knows nothing of Replicate. All that the mirror
// needs of it is a list of what has changed, which most such stores keep.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>

namespace survival {

using Entity = std::uint32_t;

constexpr int kDungeons = 3;

// The components of one type.
template <class T>
class Pool {
 public:
  const std::map<Entity, T>& all() const { return components_; }
  const T* find(Entity entity) const {
    const auto found = components_.find(entity);
    return found != components_.end() ? &found->second : nullptr;
  }
  // Adds the component if the entity lacks it.
  T& edit(Entity entity) {
    changed_.insert(entity);
    return components_[entity];
  }
  void remove(Entity entity) {
    if (components_.erase(entity) != 0) changed_.insert(entity);
  }
  // The entities whose component has been added, edited or removed since the last call.
  std::set<Entity> take_changed() { return std::exchange(changed_, {}); }

 private:
  std::map<Entity, T> components_;
  std::set<Entity> changed_;
};

enum class Thing : std::uint8_t { Berries = 1, Torch, Bag, Blanket };
enum class Ailment : std::uint8_t { Poisoned, Burning, Freezing };

struct Body {
  std::string name;
  float x = 0;
  float y = 0;
  float health = 100;
  float warmth = 100;
  int dungeon = 0;      // 0 is the camp.
  bool asleep = false;  // Nothing happens to a survivor whose player is away.
};

// The seconds that each of a survivor's ailments has left.
using Ailments = std::map<Ailment, float>;

// A survivor has this while a torch of theirs burns.
struct Glow {
  Entity torch = 0;
};

// An item is an entity too. Its holder is a survivor or a bag, and never changes.
struct Stack {
  Entity holder = 0;
  Thing thing = Thing::Berries;
  int count = 1;
  float fuel = 0;
};

struct Store {
  Entity create() { return ++last_entity; }

  Entity last_entity = 0;
  Pool<Body> bodies;
  Pool<Ailments> ailments;
  Pool<Glow> glows;
  Pool<Stack> stacks;
  float celsius = 5;
  std::map<int, int> torches_in_chest;  // By dungeon.
};

}  // namespace survival

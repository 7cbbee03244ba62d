// Moves the cars, the ball and the crates with Box2D. The host and each client have a Physics of their own.
//
// The replicated objects hold the state, and Box2D holds only a working copy. Each step loads that copy from the scene
// and stores it back. So a rollback needs no code here: a replayed step simply finds older values in the scene.
#pragma once

#include <map>
#include <memory>

#include "scene.h"

class b2Body;
class b2World;

namespace arena {

class Physics {
 public:
  Physics();
  ~Physics();
  Physics(const Physics&) = delete;
  Physics& operator=(const Physics&) = delete;

  void step(const Scene& scene, float dt);

 private:
  struct Body {
    b2Body* body = nullptr;
    bool in_scene = false;
  };

  // Gives an object's state to its body, and first makes the body if there is none.
  template <class T>
  b2Body& load(rep::Id<T> id, const T& object);
  template <class T>
  void store(rep::Id<T> id, T& object) const;
  void remove_bodies_not_in_scene();

  std::unique_ptr<b2World> world_;
  std::map<rep::AnyId, Body> bodies_;
};

}  // namespace arena

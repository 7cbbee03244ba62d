// The host's game. In each step it moves the objects and makes random things happen to them, and after each it writes
// what the host has into the model.
#pragma once

#include <replicate/world.h>

#include "sim/property/one_moment/model.h"
#include "support/random.h"

namespace one_moment {

class Director {
 public:
  Director(Model& model, rep::World world, std::uint64_t seed) : model_(&model), world_(world), random_(seed) {}

  // Gives the player a viewpoint, and returns a pawn that is the player's for the whole match. Call it in a step.
  rep_id admit(std::size_t player, rep::Connection connection);
  void step();
  // Call this after the flush.
  void record();

 private:
  struct Velocity {
    float x = 0;
    float y = 0;
    float yaw = 0;
  };
  struct Actor {
    Velocity velocity = {};
    bool moves = false;
    bool permanent = false;
  };

  const Body& find(rep_id id) const;
  Body& edit(rep_id id);
  rep_id random_id() { return random_.pick(actors_).first; }
  net::Vec2 random_place(int reach);
  rep_id spawn(const Kind& kind);
  void spawn_family();
  bool stays_in_view(std::size_t player, const Biography& biography) const;
  void destroy(rep_id id);
  void set_off(Actor& actor);
  void start_or_stop(rep_id id, bool starts, bool with_children);
  void teleport(rep_id id);
  void reparent(rep_id id, rep_id parent);
  void regroup(rep_id id);
  void hand_over(rep_id id, rep::Connection owner);
  void hide(rep_id id, std::size_t player, bool hidden);
  void announce(rep_id id);
  void change_something();

  Model* model_;
  rep::World world_;
  support::TestRandom random_;
  std::size_t population_ = random_.one_of({6, 14, 24});
  double changes_a_second_ = random_.one_of({2.0, 8.0, 25.0});
  std::map<rep_id, Actor> actors_;  // The living objects.
  std::array<rep::Connection, kPlayers> connections_{};
};

}  // namespace one_moment

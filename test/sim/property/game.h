#pragma once

#include <map>
#include <set>
#include <vector>

#include <replicate/world.h>

#include "sim/property/failures.h"
#include "sim/property/history.h"

namespace property {

// Does random things to a host's world, tells the model the same, and writes the outcome down.
class Game {
 public:
  Game(rep::World world, rep::Axes axes, std::uint64_t seed, History& history, Failures& failures);

  // A resting game only attends to its connections.
  void step(bool resting);

 private:
  struct Drift {
    Point velocity = {};
    std::size_t variable = 0;  // One more that changes a little in every tick.
  };

  void poll();
  void admit(const rep_world_notice& hello);
  void take_order(Session session, const rep_world_notice& order);
  void on_left(Session session, const rep_world_notice& left);

  void act();
  void act_on_object(rep_id id);
  void act_on_viewer(Session session);
  void spawn();
  void forget(rep_id id);
  void mutate(rep_id id, double share);
  void place(rep_id id, const Point& at);
  void set_parent(rep_id id);
  void set_owner(rep_id id, Session owner);
  void set_drift(rep_id id);
  void drift();
  void place_camera(Session session, std::uint32_t index, const Model::Viewpoint& camera);
  void send_news();
  void record();

  std::byte* edit(rep_id id);
  Point any_point();
  Session anyone();
  float any_radius();
  rep_connection connection_of(Session session) const;

  rep::World world_;
  History* history_;
  Failures* failures_;
  Random random_;
  Model model_;
  std::vector<rep_id> ids_;  // The living, oldest first.
  Mutator mutator_{random_, ids_};
  std::map<rep_id, Drift> drifts_;
  std::set<rep_id> edited_;
  std::map<rep_connection, Session> sessions_;
  std::uint32_t news_ = 0;

  // The match's temper.
  std::uint32_t population_;
  std::uint32_t most_actions_;
  double extent_;
  double grouped_;
};

}  // namespace property

// The host's side of a random match. In each of the host's steps it does random things to the world and the same things
// to the Model. It then records the tick in the History, against which the clients are checked.
#pragma once

#include <map>
#include <set>
#include <vector>

#include <replicate/world.h>

#include "sim/property/failures.h"
#include "sim/property/history.h"

namespace property {

class Game {
 public:
  Game(rep::World world, rep::Axes axes, bool large_objects, std::uint64_t seed, History& history, Failures& failures);

  // While `resting`, the game handles its connections and leaves the world alone, so that the clients can catch up.
  void step(bool resting);

 private:
  struct Drift {
    Point velocity = {};
    std::size_t variable = 0;  // A variable, besides the position, that changes a little in every tick.
  };

  void poll();
  void admit(const rep_world_notice& hello);
  void take_order(Session session, const rep_world_notice& order);
  void on_left(Session session, const rep_world_notice& left);

  void act();
  void act_on_object(rep_id id);
  void act_on_viewer(Session session);
  void spawn();
  void fill(rep_id ledger);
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
  std::vector<rep_id> ids_;  // The objects that exist, oldest first.
  Mutator mutator_{random_, ids_};
  std::map<rep_id, Drift> drifts_;
  std::set<rep_id> edited_;
  std::map<rep_id, Model::Object> destroyed_;  // In this step.
  std::map<rep_connection, Session> sessions_;
  std::uint32_t news_ = 0;

  // These are drawn once for each match: the most objects, the most actions in a tick, how far the world reaches from
  // the origin, and the chance that an object is in a group.
  std::uint32_t population_;
  std::uint32_t most_actions_;
  double extent_;
  double grouped_;
  bool large_objects_;  // Half of the objects are Ledgers, which are often rewritten whole.
};

}  // namespace property

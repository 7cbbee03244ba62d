// Checks every notice that one player gets: its place in the order, its values, and what its handler can look up.
#pragma once

#include "sim/property/one_moment/screen.h"

namespace one_moment {

class Handlers {
 public:
  Handlers(Model& model, Screen& screen, std::size_t player) : model_(&model), screen_(&screen), player_(player) {}

  void handle(const rep_client_notice& notice);
  // Once the world is still, every event must have come, and the player must have what the host has.
  void check_end();

 private:
  void check_order(const rep_client_notice& notice, int phase);
  void check_lookups();
  void check_values(rep_id id, const Body& body);
  void on_appeared(rep_id id, rep::Tick tick, const Body& body);
  void on_vanished(const rep_client_notice& notice);
  void on_news(const net::News& news);

  Model* model_;
  Screen* screen_;
  std::size_t player_;
  std::map<rep_id, std::uint32_t> told_;  // For each object that has appeared, the stamp in its last notice.
  std::map<rep_id, rep::Tick> vanished_;  // The tick of each object's last removal.
  std::optional<std::uint32_t> next_news_;
  std::pair<rep::Tick, int> last_place_;  // The tick and the phase of the last notice.
  rep::Tick held_back_until_ = 0;  // Events up to this tick may be late, and so may the removals that follow them.
};

}  // namespace one_moment

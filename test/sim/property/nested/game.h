// The host's side of a random match. In each step it spawns, edits and destroys objects, changes owners and teams, and
// sends messages. It records what it did, and checks the messages and inputs that arrive.
#pragma once

#include <replicate/c/world.h>

#include "sim/property/nested/editor.h"
#include "sim/property/nested/record.h"

namespace nested {

class Game {
 public:
  Game(rep_world* world, std::uint64_t seed, Record& record);

  // A game that is resting changes nothing.
  void step(bool resting);
  // Checks that each object's JSON reads back as the object.
  void check_json();

 private:
  static constexpr std::size_t kNobody = SIZE_MAX;

  struct Object {
    std::size_t owner = kNobody;  // A seat.
    rep_team team = 0;
    bool edited = true;
  };

  void poll();
  void check_messages(Seat& seat);
  void check_input(rep_id id, const Object& object);
  void act();
  void spawn();
  void edit(rep_id id);
  void check_rounding(const Table& table, void* value);
  void change_access(rep_id id);
  void send();
  void note(rep_id id, Object& object);
  rep_seen_by access_of(const Object& object, std::size_t seat) const;

  rep_world* world_;
  Record& record_;
  Random random_;
  Editor editor_;
  std::vector<const Table*> object_tables_;
  std::vector<const Table*> message_tables_;
  std::map<rep_id, Object> objects_;
  std::map<rep_id, Object> destroyed_;  // In this step, at the end of which their access still counts.
  std::vector<rep_team> teams_;         // For each seat.
  // A hello arrives before the player knows its connection, so messages wait here to be checked.
  std::map<rep_connection, std::vector<Message>> arrived_;
};

}  // namespace nested

// The host's side. It passes what players ask for to the rules, and has the mirror publish the result.
#pragma once

#include <map>
#include <string>

#include "mirror.h"
#include "rules.h"

namespace survival {

class Game {
 public:
  explicit Game(rep::World world) : world_(world), mirror_(world) {}

  void step(rep::Step step) {
    net::dispatch(world_, *this);
    advance(store_, step.dt);
    mirror_.update(store_);
  }

  void on(rep::Joined joined) {
    const Entity survivor = add_survivor(store_, "Survivor " + std::to_string(joined.connection.id));
    survivors_[joined.connection] = survivor;
    mirror_.add(survivor, joined.connection);
  }

  void on(const rep::Left& left) {
    if (const auto gone = survivors_.extract(left.connection)) remove_survivor(store_, gone.mapped());
  }

  // An old client's command arrives in today's schema, like any other.
  rep::Verdict<net::Refusal> on(rep::From<net::Use> command) {
    const Entity survivor = survivors_.at(command.sender);
    if (carrier_of(store_, command->uid) != survivor) return rep::refuse(net::Refusal::NotYours);
    if (!use(store_, survivor, command->uid)) return rep::refuse(net::Refusal::Useless);
    return rep::accept;
  }

 private:
  rep::World world_;
  Store store_;
  Mirror mirror_;
  std::map<rep::Connection, Entity> survivors_;
};

}  // namespace survival

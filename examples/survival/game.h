// The host's side. It passes what players ask for to the rules, and has the mirror publish the result.
#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>

#include "mirror.h"
#include "rules.h"

namespace survival {

class Game {
 public:
  // A player who leaves can come back to their survivor, whether the host has restarted or not.
  static constexpr rep::HostConfig config{.keep_owned = true};

  explicit Game(rep::World world) : world_(world), mirror_(world) {
    if (world.loaded()) {
      if (world.save_data().size() != sizeof(Entity)) throw std::runtime_error("the save's data is not Survival's");
      std::memcpy(&store_.last_entity, world.save_data().data(), sizeof(Entity));
      mirror_.load(store_);
    } else {
      stock_dungeons(store_);
      mirror_.create(store_);
    }
  }

  void step(rep::Step step) {
    net::dispatch(world_, *this);
    advance(store_, step.dt);
    mirror_.update(store_);
  }

  // This is the one thing in the store that no object holds.
  void before_save() {
    world_.set_save_data({reinterpret_cast<const std::uint8_t*>(&store_.last_entity), sizeof(Entity)});
  }

  // A name is enough among friends, but anyone can give any name. With connect tokens, a player is a user already. A
  // player who has neither is a guest.
  void on(rep::From<net::Login> login) {
    if (world_.identity(login.sender).user.empty()) world_.set_user(login.sender, login->name);
  }

  // A user who has been here before owns their survivor again by now, and is in its dungeon.
  void on(rep::Joined joined) {
    if (const Entity survivor = survivor_of(joined.connection)) {
      store_.bodies.edit(survivor).asleep = false;
      return;
    }
    const std::string user(world_.identity(joined.connection).user);
    const std::string name = user.empty() ? "Guest " + std::to_string(joined.connection.id) : user;
    mirror_.add(add_survivor(store_, name), joined.connection);
  }

  void on(const rep::Left& left) {
    const Entity survivor = survivor_of(left.connection);
    if (survivor == 0) return;
    if (world_.identity(left.connection).user.empty()) {
      remove_survivor(store_, survivor);
    } else {
      store_.bodies.edit(survivor).asleep = true;
    }
  }

  // An old client's command arrives in today's schema, like any other.
  rep::Verdict<net::Refusal> on(rep::From<net::Use> command) {
    const Entity survivor = survivor_of(command.sender);
    if (survivor == 0 || carrier_of(store_, command->uid) != survivor) return rep::refuse(net::Refusal::NotYours);
    if (!use(store_, survivor, command->uid)) return rep::refuse(net::Refusal::Useless);
    return rep::accept;
  }

  void on(rep::From<net::Go> command) {
    if (const Entity survivor = survivor_of(command.sender)) go(store_, survivor, command->dungeon);
  }

 private:
  // It is 0 if a second connection of the same user has taken the survivor over.
  Entity survivor_of(rep::Connection connection) const {
    Entity survivor = 0;
    for (const auto [id, object] : world_.owned<net::Survivor>(connection)) survivor = object.entity;
    return survivor;
  }

  rep::World world_;
  Store store_;
  Mirror mirror_;
};

}  // namespace survival

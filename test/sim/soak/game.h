// The host's side of the soak test. In each of the host's steps it changes the world, sends numbered messages and
// checks those that arrive. It throws std::runtime_error when a promise is broken.
#pragma once

#include <map>

#include "sim/soak/checks.h"
#include "soak.net.h"

namespace soak {

// Every move changes each of a comet's numbers, so even under loss a replica must be exactly the comet of its phase.
net::Comet comet_at(std::uint32_t phase);

class Game {
 public:
  // What has passed between the host and one connection.
  struct ConnectionLog {
    rep::Id<net::Avatar> avatar;
    std::uint32_t news = 0;
    std::uint32_t sparks = 0;
    ExactlyOnce orders = {};
    AtMostOnce pokes = {};
    rep::Tick away_since = 0;
  };

  Game(rep::World world, std::uint64_t seed, Totals& totals);

  // Unless `busy`, it changes and sends nothing of its own accord.
  void step(bool busy);
  void kick(rep::Connection connection) { world_.kick(connection, "chosen by lot"); }

  const ConnectionLog* log(rep::Connection connection) const;
  // Why the client's replicas are not the world as it should see it, or null if they are.
  const char* difference(const rep::Client& client) const;

  void on(rep::Joined joined);
  void on(const rep::Away& away);
  void on(rep::Returned returned);
  void on(const rep::Left& left);
  void on(rep::From<net::Order> order);
  void on(rep::From<net::Poke> poke);

 private:
  struct Flight {
    rep::Id<net::Comet> comet;
    std::uint32_t stride = 0;
  };

  net::Place somewhere();
  void change_world();
  void serve(rep::Connection connection, ConnectionLog& log);

  rep::World world_;
  Random random_;
  Totals* totals_;
  rep::Id<net::Board> board_;
  std::array<rep::Id<net::Stone>, 48> stones_;
  std::array<Flight, 3> flights_;
  std::map<rep::Connection, ConnectionLog> logs_;
};

}  // namespace soak

// All that the arena program runs: its player, its bots, and the host unless that is elsewhere. Each client reaches the
// host through a simulated link of its own.
#pragma once

#include <deque>

#include <replicate/host.h>

#include "bot.h"
#include "game.h"
#include "options.h"

namespace arena {

class Session {
 public:
  explicit Session(const Options& options);

  // Runs one frame of everything. If `read_controls` is empty, a bot drives for the player too.
  void frame(rep::Time now, const std::function<Controls()>& read_controls = {});
  // Disconnects, and waits a little for the goodbyes to get through.
  void leave();

  Player& player() { return guests_.front().player; }

 private:
  struct LocalHost {
    explicit LocalHost(std::size_t crates) : game(host.world(), crates) {}
    rep::Host host{net::schema(), Game::config};
    Game game;
  };
  struct Guest {
    Guest(const rep::Endpoint& host, const rep::LinkConditions& conditions, unsigned seed)
        : link(conditions, seed), player(link.to(host)), bot(seed) {}
    rep::SimulatedLink link;
    Player player;
    Bot bot;
  };

  std::optional<LocalHost> local_;
  std::deque<Guest> guests_;
};

}  // namespace arena

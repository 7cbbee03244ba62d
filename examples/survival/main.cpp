// Plays ten seconds of Survival in one process, on virtual time. One player has today's schema, and the other still has
// the first.
#include <chrono>

#include <replicate/host.h>

#include "game.h"
#include "player.h"
#include "released.net.h"

using namespace std::chrono_literals;
using namespace survival;

int main() {
  rep::Host host(net::schema());
  Game game(host.world());
  Player<net::Survivor, net::Use> updated(net::schema(), "updated");
  Player<released::Survivor, released::Use> old(released::schema(), "old");
  updated.client.connect(host.local());
  old.client.connect(host.local());

  for (rep::Time now = 0s; now < 10s; now += 20ms) {
    host.receive(now);
    for (const rep::Step step : host.steps()) game.step(step);
    host.flush();

    updated.client.receive(now);
    net::dispatch(updated.client, updated);
    updated.client.flush();

    old.client.receive(now);
    released::dispatch(old.client, old);
    old.client.flush();
  }
  return updated.client.ready() && old.client.ready() ? 0 : 1;
}

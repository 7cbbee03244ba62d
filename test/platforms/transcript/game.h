// A seeded game that computes only with operations that IEEE 754 rounds exactly. So it hands the library the same
// numbers on every platform, and any difference in what is written is the library's.
#pragma once

#include <cstdint>
#include <vector>

#include <replicate/client.h>
#include <replicate/world.h>

#include "support/random.h"
#include "transcript.net.h"

namespace transcript {

namespace rep = replicate;
using Random = support::Random<support::SplitMix64, float>;

class Game {
 public:
  explicit Game(rep::World world);

  void step(rep::Step step);
  void on(rep::Joined joined);
  void on(rep::From<net::Aim> aim);

 private:
  struct Flight {
    rep::Id<net::Drone> drone;
    net::Vec3 velocity;
  };

  Flight launch(const net::Vec3& at);
  void fly(Flight& flight, float dt);
  void equip(net::Pilot& pilot);

  rep::World world_;
  Random random_{1};
  rep::Id<net::Board> board_;
  std::vector<Flight> flights_;
};

// Runs one frame of a client, which steers its pilot and now and then aims at what it sees.
void play(rep::Client& client, rep::Time now, Random& random);

}  // namespace transcript

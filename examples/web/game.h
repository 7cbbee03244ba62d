// The host's side of Comets: rounds, stars, theft and scoring. It knows nothing of transports, so a browser and a bot
// are the same to it.
#pragma once

#include <chrono>
#include <map>
#include <random>

#include <replicate/world.h>

#include "rules.h"

namespace comets {

class Game {
 public:
  static constexpr rep::HostConfig config{.tick_rate = 30, .max_connections = 32, .grace = std::chrono::seconds(60)};

  Game(rep::World world, float round_seconds);

  void step(rep::Step step);

  rep::Verdict<net::Refusal> on(rep::From<net::Hello> hello);
  rep::Verdict<net::Refusal> on(rep::From<net::Nova> nova);

 private:
  // What only the host knows of a comet.
  struct Pilot {
    Tail tail;
    float shield = 0;  // Seconds for which it cannot be robbed. A theft gives both sides time to get away.
    bool bot = false;
  };

  void start_round();
  void run_clock(float dt);
  void add_constellation();
  void drift_stars(float dt);
  void catch_stars(rep::Id<net::Comet> id, net::Comet& comet);
  void steal(rep::Id<net::Comet> id, net::Comet& thief);
  void score(rep::Id<net::Comet> id, net::Comet& comet);
  bool is_over() const { return world_.find(round_)->over; }
  float random(float least, float most) { return std::uniform_real_distribution<float>(least, most)(random_); }

  rep::World world_;
  float round_seconds_;
  float seconds_left_;
  rep::Id<net::Round> round_;
  std::map<rep::Id<net::Comet>, Pilot> pilots_;
  std::minstd_rand random_{std::random_device{}()};
};

}  // namespace comets

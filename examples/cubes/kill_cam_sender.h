// The host's side of the kill-cam. It remembers the recent deaths, and when a victim asks, it cuts a clip of the
// killer's view out of the recorder's memory and sends it as an event. A client that never asks costs nothing.
//
// The game calls add() for each death, and step() once in each step.
#pragma once

#include <chrono>
#include <deque>
#include <vector>

#include <replicate/recording.h>

#include "geometry.h"

namespace cubes {

namespace rep = replicate;

class KillCamSender {
 public:
  // A clip runs from this many ticks before a death to this many after it.
  static constexpr rep::Tick kTicksBefore = 75;
  static constexpr rep::Tick kTicksAfter = 15;
  // A death is forgotten after this many ticks.
  static constexpr rep::Tick kTicksToAsk = 60;
  // How much of the past the recorder must keep for that.
  static constexpr rep::Time kMemory = std::chrono::seconds(5);
  // How many other players and things a clip shows. The killer may have seen two hundred, but a clip must pass through
  // the victim's budget while the victim waits.
  static constexpr std::size_t kBystanders = 40;

  // The recorder must outlive it.
  KillCamSender(rep::World world, rep::Recorder& recorder) : world_(world), recorder_(recorder) {}

  void add(rep::Id<net::Player> victim, rep::Id<net::Player> killer);
  // Returns false if the death is forgotten, or has been asked for already.
  bool ask(rep::Id<net::Player> victim);
  void step();

 private:
  struct Death {
    rep::Tick tick;
    rep::Id<net::Player> victim;
    rep::Id<net::Player> killer;
    rep::Connection killer_connection;
    Vec3 victim_at;
    Vec3 killer_at;
    bool asked = false;
  };

  void send(const Death& death);
  std::vector<rep::AnyId> objects_to_show(const Death& death) const;

  rep::World world_;
  rep::Recorder& recorder_;
  std::deque<Death> deaths_;
};

}  // namespace cubes

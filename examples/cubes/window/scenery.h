// What a client draws besides its replicas: its copy of the level, and the explosions and kills of the last moments.
// A Session and a Replay each extend it. They dispatch their client's notices, and then call update().
#pragma once

#include <cstddef>
#include <deque>
#include <string>

#include <replicate/client.h>

#include "landscape.h"

namespace cubes {

namespace rep = replicate;

template <class T>
struct Recent {
  T value;
  // How long ago it happened, in seconds.
  float age = 0;
};

// Forgets what is older than `life` seconds, and all but the `most` newest.
template <class T>
void grow_older(std::deque<Recent<T>>& list, float elapsed, float life, std::size_t most) {
  for (Recent<T>& item : list) item.age += elapsed;
  while (!list.empty() && (list.front().age > life || list.size() > most)) list.pop_front();
}

class Scenery {
 public:
  // `elapsed` is the seconds of the game's time since the last call.
  void update(const rep::Client& client, float elapsed);
  // Forgets the explosions and kills, as after a seek.
  void clear_effects();

  Landscape& landscape() { return landscape_; }
  const Level& level() const { return landscape_.level(); }
  // Whether the level has been built. A delayed feed has none until the game is as old as the delay.
  bool has_level() const { return has_level_; }
  const std::deque<Recent<net::Explosion>>& explosions() const { return explosions_; }
  const std::deque<Recent<std::string>>& kills() const { return kills_; }

  // The level's objects appear when a client joins, and again after each seek in a recording.
  void on(rep::Appeared<net::Modifications> /*modifications*/) { stale_ = true; }
  void on(rep::Changed<net::Modifications> modifications) { landscape_.apply(*modifications); }
  void on(const net::Explosion& explosion) { explosions_.push_back({explosion}); }
  void on(const net::Died& died);
  // A recording may hold the kill-cams that a player was sent. Only a Session plays them.
  void on(const net::KillCam& /*kill_cam*/) {}

 private:
  void build_level(const rep::Client& client);

  Landscape landscape_;
  bool has_level_ = false;
  bool stale_ = true;
  std::deque<Recent<net::Explosion>> explosions_;
  std::deque<Recent<std::string>> kills_;
};

}  // namespace cubes

// A live game on the screen, for a player or a spectator.
//
// Each frame reads the keys, runs the host if it is in this process, takes in what the client has received, runs the
// client's steps and sends its inputs, and then draws. update() and draw() show the order.
#pragma once

#include <cstdint>

#include "graphs.h"
#include "launch.h"
#include "local_host.h"
#include "pilot.h"
#include "scene.h"
#include "spectator.h"
#include "window.h"

namespace cubes {

class GameScreen {
 public:
  // `host` is null when the host runs in another process.
  GameScreen(Canvas& canvas, const Launch& launch, LocalHost* host);

  // Does all of a frame but the drawing. Returns false when the game is over.
  bool update(Window& window, rep::Time now, float elapsed);
  void draw(float elapsed);

  // Disconnects, and keeps the client running for a while, because its goodbye may have to be sent again. The wait is
  // limited, so that a host that has gone does not keep the player waiting.
  void leave();
  // Prints the run's totals. Throws instead if the connection ended for any reason but that the player or the host
  // chose to end it.
  void report() const;

 private:
  void draw_play(float elapsed);

  Canvas& canvas_;
  LocalHost* host_;
  Settings settings_;
  Session session_;
  Pilot pilot_;
  Spectator spectator_;
  Scene scene_{canvas_};
  Graphs graphs_;
  bool began_ = false;
  std::uint64_t frames_ = 0;
};

}  // namespace cubes

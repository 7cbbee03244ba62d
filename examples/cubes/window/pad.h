// What the player asks for in one frame, whichever keys or buttons said it. read_pad() fills it in at the start of the
// frame, and the Pilot turns it into inputs and requests.
#pragma once

#include <optional>

#include "cubes.net.h"

namespace cubes {

struct Pad {
  net::Stick walk = {};
  // How far to turn the view in this frame, in radians. Positive is to the left for `turn`, and upward for `tilt`.
  float turn = 0;
  float tilt = 0;
  bool jump = false;
  bool fire = false;
  bool build = false;
  bool dig = false;
  bool pick_up = false;
  bool quit = false;

  // The rest is for watching. Each is set only in the frame in which its key goes down.
  bool next_player = false;
  bool free_camera = false;
  // Pauses a recording, or skips a kill-cam.
  bool pause = false;
  bool restart = false;
  // These two are 1 for faster or forward, and -1 for slower or back.
  int speed = 0;
  int jump_in_time = 0;
  // Where the mouse holds the time bar, from 0 at its left end to 1 at its right.
  std::optional<float> time_bar = {};
};

}  // namespace cubes

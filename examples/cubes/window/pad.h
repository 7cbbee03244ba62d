// What the player asks for in one frame, whichever keys or buttons said it. read_pad() fills it in at the start of the
// frame, and the Pilot turns it into inputs and requests.
#pragma once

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
};

}  // namespace cubes

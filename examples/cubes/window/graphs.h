// The overlay that graphs the connection's round trip, loss, download and corrections over the last 15 seconds. It
// shows how to read replicate::ClientStats. Each frame calls record() after the client has sent, and draw() last of
// all.
#pragma once

#include <deque>

#include <replicate/client.h>

#include "canvas.h"

namespace cubes {

class Graphs {
 public:
  // Call this once a frame. It takes a sample four times a second. `elapsed` is the seconds since the last frame.
  void record(const replicate::ClientStats& stats, float elapsed);
  void draw(Canvas& canvas) const;

 private:
  struct Series {
    const char* name;
    const char* unit;
    Colour colour;
    // The graph's scale never ends below this value, so that a quiet link looks quiet.
    float least_top;
    std::deque<float> samples = {};

    void add(float sample);
    void draw(Canvas& canvas, int top) const;
  };

  Series round_trip_{"Round trip", " ms", kCyan, 200};
  Series loss_{"Loss", "%", kRed, 20};
  Series bandwidth_{"Download", " kB/s", kGreen, 20};
  Series corrections_{"Corrections", "/s", kGold, 10};
  // The client's figures at the last sample.
  replicate::ClientStats sampled_{};
  // The time and the frames that have passed since the last sample.
  float seconds_ = 0;
  float frames_ = 0;
  float frame_rate_ = 0;
};

}  // namespace cubes

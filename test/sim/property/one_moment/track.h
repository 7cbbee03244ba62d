// What the checks remember of one object on one player's screen. Screen fills it in for each frame.
#pragma once

#include <optional>

#include "sim/property/one_moment/model.h"

namespace one_moment {

constexpr rep::Time kLongAgo = -std::chrono::hours(1);

struct Frame {
  Body body;                 // As drawn.
  std::uint32_t newest = 0;  // The stamp of the newest update that had arrived.
  bool extrapolated = false;
  bool predicted = false;
  bool parent_shown = false;
  bool settled = false;             // It is between two updates, with no slack.
  double risk = 0;                  // What the slack must grow by, should the next frame bring a late update.
  std::optional<double> time = {};  // In ticks. It is known only for a settled object that is moving steadily.
  std::optional<double> gap = {};   // From its parent's time, if both are known.
};

struct Track {
  Frame last;
  Frame present;
  double slack = 0;                    // In ticks at top speed. screen.h says what it allows for.
  bool placed = false;                 // It has been drawn with its parent, or with none.
  rep::Time reparented_at = kLongAgo;  // Or its parent appeared or vanished.
  rep::Time switched_at = kLongAgo;    // Between the predicted and the interpolated timeline.
  // It got on a parent and off again between two updates, and so seems to have passed the top speed.
  rep::Time rode_at = kLongAgo;
};

}  // namespace one_moment

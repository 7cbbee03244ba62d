// How many ticks later than the rest an object is shown. One that is updated less often than the host sends, because of
// its rate or the budget, would otherwise be extrapolated all the time. ObjectTimelines keeps one for each object and
// each group, and advances it only when it is asked for.
#pragma once

#include <algorithm>
#include <utility>

#include "client/interpolation/render_time.h"

namespace replicate::impl {

class Lag {
 public:
  static constexpr double kMostSeconds = 2;
  // In ticks a tick. It is that of a child that is behind its parent, since that is more visible than its haste.
  static constexpr double kFastestFall = 0.5;

  double ticks() const { return ticks_; }

  // Moves the lag towards its target: the greater of `need` and what others demand, or 0 if the object `follows`
  // another's lag. It changes more slowly than time passes, so the object never goes backward.
  void advance(double need, bool follows, const RenderTime& render_time) {
    const double passed = std::max(0.0, render_time.shown - std::exchange(advanced_at_, render_time.shown));
    if (passed != 0) raise(std::exchange(next_least_, 0));
    const double shortfall = (follows ? 0 : std::max(need, demand(render_time))) - ticks_;
    if (shortfall == 0) return;
    // A small shortfall may be no more than a run of bad luck, and is not worth slowing the object visibly.
    const double fastest = std::clamp(3 * shortfall / render_time.tick_rate, 0.1, 0.5);
    ticks_ += std::clamp(shortfall, -(follows ? kFastestFall : 0.1) * passed, fastest * passed);
  }

  // A change at once cannot be seen while the object is at rest.
  void set(double ticks) { ticks_ = ticks; }
  void raise(double ticks) { ticks_ = std::max(ticks_, ticks); }

  // Raises it from the next frame on, so that all who share it get the same answer in this one.
  void raise_later(double ticks) { next_least_ = std::max(next_least_, ticks); }

  // Another object that shares this lag needs so many ticks. It says so with each of its updates.
  void add_demand(double ticks, const RenderTime& render_time) {
    if (ticks < demand(render_time)) return;
    demand_ = ticks;
    demand_ends_at_ = render_time.shown + 2 * ticks + render_time.tick_rate;
  }
  double demand(const RenderTime& render_time) const { return render_time.shown < demand_ends_at_ ? demand_ : 0; }

 private:
  double ticks_ = 0;
  double next_least_ = 0;
  double advanced_at_ = 0;  // This and the last are shown ticks.
  double demand_ = 0;
  double demand_ends_at_ = 0;
};

}  // namespace replicate::impl

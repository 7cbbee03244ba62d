// Snapshot interpolation for one replica that has smooth fields. The buffer keeps the replica's recent states with
// their ticks, and blends the two that lie either side of the shown time. If the later one has not arrived, it
// extrapolates for a short while, and smooths the error away when the truth comes.
//
// An object that is updated less often than the host sends, because of its rate or the budget, would be extrapolated
// all the time. So its buffer shows it later than the rest, by a *lag* of its own.
//
// PlayoutQueue calls `add` as each update arrives. `shown_value` runs only when the game asks for the object, so an
// object that is not drawn costs no blending.
#pragma once

#include <array>
#include <vector>

#include "client/interpolation/error_smoother.h"
#include "codec/state/state_reader.h"

namespace replicate::impl {

// The moment that a frame shows, and the host's rates, by which to measure ticks.
struct RenderTime {
  Time now = 0;
  double shown = 0;          // The tick that is shown, with its fraction.
  double send_interval = 1;  // The ticks from one of the host's sends to the next.
  double tick_rate = 30;     // Ticks a second.
};

class InterpolationBuffer {
 public:
  void add(rep_tick tick, const Update& update, const RenderTime& render_time);

  // Returns the struct to draw, which lasts until the next frame. The fields that are not smooth come from `discrete`.
  const void* shown_value(const ObjectState& discrete, const RenderTime& render_time, rep_client_stats& stats);
  // Makes the object start at `value`, where its predicted spawn was drawn. The offset from its own path then shrinks
  // evenly to nothing over twice `span`.
  void blend_from(const void* value, const ObjectState& discrete, const RenderTime& render_time, Time span);

  // How many ticks later than the rest this object is shown.
  double lag() const { return lag_; }

 private:
  struct Sample {
    double tick = 0;
    ObjectState state;
    bool rests = false;      // The object must not be extrapolated beyond this sample.
    double teleport_at = 0;  // The tick of a teleport since the sample before, or 0.
  };

  void append(rep_tick tick, const Update& update, const RenderTime& render_time);
  void adjust_lag(const RenderTime& render_time);
  void evaluate(const TypeCodec& type_codec, const RenderTime& render_time, rep_client_stats& stats);
  void apply_spawn_offset(const TypeCodec& type_codec, Time now);

  std::vector<Sample> samples_;   // Oldest first.
  std::array<double, 4> gaps_{};  // The ticks between the last few updates while the object was moving.
  std::size_t gap_count_ = 0;     // How many gaps have ever been recorded.
  double target_lag_ = 0;
  double lag_ = 0;
  double lag_adjusted_at_ = 0;  // The shown tick when `lag_` last moved towards `target_lag_`.
  ErrorSmoother smoother_;      // Hides the errors of extrapolation.
  // For `blend_from`: how far each smooth variable began from the object's own path.
  std::vector<Components> spawn_offset_;
  Time spawn_blend_span_ = 0;
  Time spawn_blend_ends_at_ = 0;
  // The last result. It is used again while the frame's time and the discrete state stay the same.
  Buffer value_;
  Time cached_at_ = INT64_MIN;
  const void* cached_from_ = nullptr;
};

}  // namespace replicate::impl

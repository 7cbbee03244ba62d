#pragma once

#include <array>
#include <vector>

#include "client/interpolation/error_smoother.h"
#include "codec/state/state_reader.h"

namespace replicate::impl {

// The moment that a frame shows.
struct RenderTime {
  Time now = 0;
  double shown = 0;  // In ticks, as are the next two.
  double send_interval = 1;
  double tick_rate = 30;
};

// The recent updates of one replica with smooth fields, and what to draw between them.
class InterpolationBuffer {
 public:
  void add(rep_tick tick, const Update& update, const RenderTime& render_time);

  // `stepped` gives the fields that are not smooth. Lasts until the next frame.
  const void* shown_value(const ObjectState& discrete, const RenderTime& render_time, rep_client_stats& stats);
  // Starts from where something else was drawn, and makes up the difference evenly over twice `span`.
  void blend_from(const void* value, const ObjectState& discrete, const RenderTime& render_time, Time span);

  // How many ticks later than the rest this one is shown, because its updates are further apart.
  double lag() const { return lag_; }

 private:
  struct Sample {
    double tick = 0;
    ObjectState state;
    bool rests = false;      // There is no motion to carry on beyond it.
    double teleport_at = 0;  // The tick of a teleport since the sample before, or 0.
  };

  void append(rep_tick tick, const Update& update, const RenderTime& render_time);
  void adjust_lag(const RenderTime& render_time);
  void evaluate(const TypeCodec& type_codec, const RenderTime& render_time, rep_client_stats& stats);
  void apply_spawn_offset(const TypeCodec& type_codec, Time now);

  std::vector<Sample> samples_;
  std::array<double, 4> gaps_{};
  std::size_t gap_count_ = 0;
  double target_lag_ = 0;
  double lag_ = 0;
  double lag_adjusted_at_ = 0;
  ErrorSmoother smoother_;  // Of wrong guesses.
  // How far off the path it began, and until when some of that is left.
  std::vector<Components> spawn_offset_;
  Time spawn_blend_span_ = 0;
  Time spawn_blend_ends_at_ = 0;
  Buffer value_;
  Time cached_at_ = INT64_MIN;
  const void* cached_from_ = nullptr;
};

}  // namespace replicate::impl

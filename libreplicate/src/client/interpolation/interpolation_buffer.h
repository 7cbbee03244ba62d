// Snapshot interpolation for one replica that has smooth fields. The buffer keeps the replica's recent states with
// their ticks, and blends the two that lie either side of the object's time. If the later one has not arrived, it
// extrapolates for a short while, and smooths the error away when the truth comes.
//
// ObjectTimelines calls `add` as each update arrives. `shown_value` runs only when the game asks for the object, so an
// object that is not drawn costs no blending.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "client/interpolation/error_smoother.h"
#include "client/interpolation/render_time.h"
#include "codec/message/envelope.h"
#include "codec/state/state_reader.h"
#include "codec/value/operations.h"

namespace replicate::impl {

// Each `time` is the object's own, in ticks: the shown time less the object's lag.
class InterpolationBuffer {
 public:
  // What an update says of the object's motion.
  struct Motion {
    bool moved = false;               // A smooth field has changed since the update before.
    bool goes_on = false;             // It may not have stopped again.
    bool jumped = false;              // The object is not to be drawn on the way.
    std::optional<double> from_rest;  // The tick in which it still stood, if it did.
    double still_since = 0;           // The tick of its last motion before this.
    double from = 0;                  // The tick from which it is drawn on its way to this update.
  };

  // With `reenters`, the object has been out of view since its last update. The samples before the last
  // one that has been shown are dropped.
  Motion add(rep_tick tick, const Update& update, bool reenters, rep_tick shown_tick, const RenderTime& render_time);
  // If the last frame drew the object beyond its last update, the next update changes where it should have been, and it
  // would jump. The first of these two then returns what that frame had, and the second hides the difference.
  std::optional<Buffer> drawn_beyond(double time, const RenderTime& render_time);
  void hide_jump(const Buffer& before, double time, const RenderTime& render_time);

  // Returns the struct to draw, which lasts until the next frame. The fields that are not smooth come from `discrete`.
  const void* shown_value(const ObjectState& discrete, double time, const RenderTime& render_time,
                          rep_client_stats& stats);
  // The two updates from which the object is drawn. It says nothing if the object is extrapolated.
  envelope::Blend blend_at(double time) const;

  // The lag that the gaps between the object's updates call for.
  double needed_lag() const { return needed_lag_; }
  void forget_gaps() {
    needed_lag_ = 0;
    gap_count_ = 0;
  }
  // The tick since which the object has stood still, or infinity if it moves.
  double at_rest_since() const { return samples_.empty() || samples_.back().rests ? moved_at_ : INFINITY; }
  // The same as it looks at this time, which may be in a rest that has ended since.
  double looks_still_since(double time) const { return time <= last_rest_.until ? last_rest_.since : at_rest_since(); }
  void clear_offset() { smoother_.clear(); }
  // The tick of the first update after this one, or infinity if none has arrived.
  double next_update(double tick) const;
  // The tick of the first update after this one that has another parent, or 0 if none has arrived.
  double next_reattachment(double tick) const;
  bool teleports_after(double time) const;

 private:
  enum class Arrival : std::uint8_t {
    Blended,
    Teleported,
    Reattached,  // Its pose is relative to another parent than that of the sample before.
    Assumed,     // It is no update, but a copy of the sample before, which marks the end of a rest.
  };

  struct Sample {
    bool is_cut() const { return arrival == Arrival::Teleported || arrival == Arrival::Reattached; }

    double tick = 0;
    ObjectState state;
    bool rests = false;  // The object must not be extrapolated beyond this sample.
    Arrival arrival = Arrival::Blended;
  };

  struct Rest {
    double since = 0;
    double until = -INFINITY;
  };

  Motion follow_last(Sample& sample, const Update& update, bool reenters, const RenderTime& render_time);
  void learn_gap(double gap, const RenderTime& render_time);
  std::vector<Sample>::const_iterator first_after(double time) const;
  void evaluate(double time, const RenderTime& render_time, rep_client_stats& stats);
  void evaluate_entries(double time);

  std::vector<Sample> samples_;   // Oldest first.
  std::array<double, 4> gaps_{};  // The ticks between the last few updates while the object was moving.
  std::size_t gap_count_ = 0;     // How many gaps have been recorded.
  double needed_lag_ = 0;
  double moved_at_ = 0;     // The tick of the last sample that differs from the one before it, or of the first.
  Rest last_rest_;          // The last that has ended.
  ErrorSmoother smoother_;  // Hides the errors of extrapolation.
  // The last result. It is used again while the frame's time and the discrete state stay the same.
  Buffer value_;
  std::unique_ptr<OwnedStruct> blended_;  // Owns the collections of `value_` whose entries have been interpolated.
  Time cached_at_ = INT64_MIN;
  const void* cached_from_ = nullptr;
};

}  // namespace replicate::impl

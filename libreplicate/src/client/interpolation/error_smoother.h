// Hides a sudden correction of an object's smooth fields. The state itself changes at once, but the object is drawn
// with an offset that cancels the jump and then decays exponentially.
//
// Predictor calls `add` after a misprediction, and InterpolationBuffer after a wrong extrapolation. `apply` runs
// whenever the game asks for the shown value.
#pragma once

#include <cmath>
#include <vector>

#include "base/time.h"
#include "codec/value/blend.h"

namespace replicate::impl {

class ErrorSmoother {
 public:
  // Records that the state jumped from `before` to `after`, on top of what is left of earlier jumps. About a third of
  // the offset is left after `span`.
  void add(const TypeCodec& type_codec, const void* before, const void* after, Time now, Time span) {
    const double left = remaining(now);
    offsets_.resize(type_codec.smooth.size());
    for (std::size_t i = 0; i < offsets_.size(); ++i) {
      const Components gap = movement(*type_codec.smooth[i], after, before);
      for (std::size_t k = 0; k < gap.size(); ++k) offsets_[i][k] = offsets_[i][k] * left + gap[k];
    }
    since_ = now;
    span_ = span;
  }
  void clear() { offsets_.clear(); }

  // How far the object is drawn from where it is, just after `add`. A type without a position is measured by all its
  // smooth numbers that are not angles.
  double distance(const TypeCodec& type_codec) const {
    const Type& type = *type_codec.type;
    double square = 0;
    for (std::size_t i = 0; i < offsets_.size(); ++i) {
      const Variable& variable = *type_codec.smooth[i];
      const bool counts = type.position.empty()
                              ? variable.coding != Coding::Angle && variable.coding != Coding::Quaternion
                              : std::ranges::count(type.position, &variable - type.layout.variables.data()) != 0;
      if (counts) square += offsets_[i][0] * offsets_[i][0];
    }
    return std::sqrt(square);
  }

  // Adds what is left of the offset to `value`.
  void apply(const TypeCodec& type_codec, void* value, Time now) const {
    const double left = remaining(now);
    for (std::size_t i = 0; i < offsets_.size() && left != 0; ++i)
      displace(*type_codec.smooth[i], value, offsets_[i], left, value);
  }

 private:
  // The share of the offset that is left, from 1 down to 0.
  double remaining(Time now) const {
    return offsets_.empty() || now - since_ > 10 * span_ ? 0 : std::exp(seconds(since_ - now) / seconds(span_));
  }

  std::vector<Components> offsets_;  // One for each smooth variable, as of `since_`.
  Time since_ = 0;
  Time span_ = 1;
};

}  // namespace replicate::impl

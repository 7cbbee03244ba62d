#pragma once

#include <cmath>
#include <vector>

#include "base/time.h"
#include "codec/value/blend.h"

namespace replicate::impl {

// A jump in an object's state, kept off the screen and let in gradually.
class ErrorSmoother {
 public:
  // The state went from `before` to `after`. About a third of the gap is left after `span`.
  void add(const TypeCodec& type_codec, const void* before, const void* after, Time now, Time span) {
    const double left = remaining(now);
    offsets_.resize(type_codec.smooth.size());
    for (std::size_t i = 0; i < offsets_.size(); ++i) {
      const Components gap = difference(*type_codec.smooth[i], after, before);
      for (std::size_t k = 0; k < gap.size(); ++k) offsets_[i][k] = offsets_[i][k] * left + gap[k];
    }
    since_ = now;
    span_ = span;
  }
  void clear() { offsets_.clear(); }

  void apply(const TypeCodec& type_codec, void* value, Time now) const {
    const double left = remaining(now);
    for (std::size_t i = 0; i < offsets_.size() && left != 0; ++i)
      displace(*type_codec.smooth[i], value, offsets_[i], left, value);
  }

 private:
  double remaining(Time now) const {
    return offsets_.empty() || now - since_ > 10 * span_ ? 0 : std::exp(seconds(since_ - now) / seconds(span_));
  }

  std::vector<Components> offsets_;
  Time since_ = 0;
  Time span_ = 1;
};

}  // namespace replicate::impl

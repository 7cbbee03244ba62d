#pragma once

#include "client/easing.h"
#include "codec/state/object_state.h"

namespace replicate::impl {

// An object that the client's game steps itself.
struct Simulated {
  // Between the last two steps, so that it moves at any frame rate. Lasts until the next call.
  const void* draw(double phase, Time now) {
    const Plan& plan = present.plan();
    drawn.assign(offset_by(present.value(), 0), offset_by(present.value(), plan.type->layout.size));
    blend(plan, previous.value(), present.value(), phase, drawn.data());
    easing.apply(plan, drawn.data(), now);
    return drawn.data();
  }

  rep_id id = 0;
  Image present;  // The game writes it, so it is shared with nothing.
  Image previous;
  Easing easing = {};
  Buffer drawn = {};
};

}  // namespace replicate::impl

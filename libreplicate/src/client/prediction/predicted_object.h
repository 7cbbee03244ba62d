// An object that the client's game simulates itself: one that the client owns or has chosen to predict, or a predicted
// spawn. The game writes `present` in each step, and Replicas calls `shown_value` when the game asks what to draw.
#pragma once

#include "client/interpolation/error_smoother.h"
#include "codec/state/object_state.h"
#include "codec/value/pose.h"

namespace replicate::impl {

struct PredictedObject {
  // Blends the last two steps, so that the object moves smoothly at any frame rate. `phase` goes from 0 to 1 between
  // steps. The result lasts until the next call.
  const void* shown_value(double phase, Time now) {
    const TypeCodec& type_codec = present.type_codec();
    shown.assign(offset_by(present.value(), 0), offset_by(present.value(), type_codec.type->layout.size));
    if (!teleported && same_frame(*type_codec.type, previous.value(), present.value())) {
      blend(type_codec, previous.value(), present.value(), phase, shown.data());
    } else {
      smoother.clear();
    }
    smoother.apply(type_codec, shown.data(), now);
    return shown.data();
  }

  void teleport(Time now) {
    teleported = true;
    teleported_at = now;
    smoother.clear();
  }

  rep_id id = 0;
  ObjectState present;             // The game writes to it, so no other ObjectState may share its memory.
  ObjectState previous;            // The state before the newest step.
  bool teleported = false;         // The object jumped in the newest step.
  Time teleported_at = INT64_MIN;  // The frame in which it last did.
  ErrorSmoother smoother = {};
  Buffer shown = {};  // Holds the result of `shown_value`.
};

}  // namespace replicate::impl

#pragma once

#include "client/interpolation/error_smoother.h"
#include "codec/state/object_state.h"

namespace replicate::impl {

// An object that the client's game steps itself.
struct PredictedObject {
  // Between the last two steps, so that it moves at any frame rate. Lasts until the next call.
  const void* shown_value(double phase, Time now) {
    const TypeCodec& type_codec = present.type_codec();
    shown.assign(offset_by(present.value(), 0), offset_by(present.value(), type_codec.type->layout.size));
    blend(type_codec, previous.value(), present.value(), phase, shown.data());
    smoother.apply(type_codec, shown.data(), now);
    return shown.data();
  }

  rep_id id = 0;
  ObjectState present;  // The game writes it, so it is shared with nothing.
  ObjectState previous;
  ErrorSmoother smoother = {};
  Buffer shown = {};
};

}  // namespace replicate::impl

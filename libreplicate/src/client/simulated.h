#pragma once

#include "client/easing.h"
#include "codec/state/object_state.h"

namespace replicate::impl {

// An object that the client's game steps itself.
struct Simulated {
  // Between the last two steps, so that it moves at any frame rate. Lasts until the next call.
  const void* draw(double phase, Time now) {
    const TypeCodec& type_codec = present.type_codec();
    drawn.assign(offset_by(present.value(), 0), offset_by(present.value(), type_codec.type->layout.size));
    blend(type_codec, previous.value(), present.value(), phase, drawn.data());
    easing.apply(type_codec, drawn.data(), now);
    return drawn.data();
  }

  rep_id id = 0;
  ObjectState present;  // The game writes it, so it is shared with nothing.
  ObjectState previous;
  Easing easing = {};
  Buffer drawn = {};
};

}  // namespace replicate::impl

// Makes a clip: a short recording that holds only what one perspective shows of another. What is shown is played into a
// scratch store, and recorded from there, so nothing else can remain in the clip's bytes.
#pragma once

#include "recording/recording.h"
#include "recording/viewer.h"

namespace replicate::impl {

// The recording must be a recorder's own, and must have the ticks.
Buffer make_clip(const std::shared_ptr<Recording>& recording, rep_tick first, rep_tick last,
                 const Perspective& perspective, bool with_schema);

}  // namespace replicate::impl

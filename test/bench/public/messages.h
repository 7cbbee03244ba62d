// Measures what messages and inputs cost, in a world of 100 objects at rest, at 30 Hz. Each function plays a warm-up
// and then `seconds` of sending. It throws if anything arrives that was not sent, or if what must arrive does not.
#pragma once

#include "bench/public/match.h"

namespace bench::public_scenes {

// The host sends 100 effects a tick, each with one float.
Totals play_effects(const Conditions& conditions, int seconds);
// The host sends about 10 events a tick, each with a reference and a byte.
Totals play_events(const Conditions& conditions, int seconds);
// The client sends one request a tick, with a position and a number, and the host accepts it.
Totals play_requests(const Conditions& conditions, int seconds);
// The client steers one object with a stick and a yaw, both of which move all the time.
Totals play_input(const Conditions& conditions, int seconds);

}  // namespace bench::public_scenes

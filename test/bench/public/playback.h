// Plays a trace to one client that sees everything, and counts the bytes. In every tick that reaches the client, each
// value that it holds is compared with the host's.
#pragma once

#include "bench/public/match.h"
#include "bench/public/trace.h"

namespace bench::public_scenes {

// `State` is an object type of `schema`. Throws at the first replica that is wrong.
template <class State>
Totals play_trace(const rep::Schema& schema, const Trace<State>& trace, const Conditions& conditions);

}  // namespace bench::public_scenes

// Shows the CodebookLearner a few of the deltas that have just been sent. SendPass calls it on the game's thread, once
// every client has been served. The clients take turns, so each counts alike and the workers make no difference.
#pragma once

#include "codec/predictive/codebook_learner.h"
#include "host/session/connection.h"

namespace replicate::impl {

// Shows it at most `most` of the updates in the connection's last send, evenly spread, and returns how many it took.
std::uint32_t show_deltas(CodebookLearner& learner, Connection& connection, const Store& store, Stamp now,
                          std::uint32_t most);

}  // namespace replicate::impl

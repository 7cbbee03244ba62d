// Chooses the members of the next ring and their order, so that the token avoids the broken links. Recovery calls it
// when it composes a decision.
#pragma once

#include "ring/epoch.h"

namespace replicate::impl::ring {

// Returns the longest ring of `candidates` in which every two neighbours reach each other, starting with its server.
// `reaches` is what each player reported of itself. The ring includes all of `needed`, and is empty if no such ring
// exists. It keeps the old order where it can.
//
// The old server stays the server if it is in the ring. Otherwise the nearest member before it takes over.
std::vector<Player> choose_ring_order(const Epoch& old, PlayerSet candidates, PlayerSet needed,
                                      const std::array<PlayerSet, kMaxPlayers>& reaches);

}  // namespace replicate::impl::ring

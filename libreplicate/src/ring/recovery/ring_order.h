#pragma once

#include "ring/epoch.h"

namespace replicate::impl::ring {

// The longest ring among `candidates` in which neighbours reach each other, from its server. `reaches` is what each
// says of itself. It holds all of `needed`, keeps the old order where it can, and is empty if there is none.
//
// The old server stays, or else its nearest predecessor takes over.
std::vector<Player> choose_ring_order(const Epoch& old, PlayerSet candidates, PlayerSet needed,
                                      const std::array<PlayerSet, kMaxPlayers>& reaches);

}  // namespace replicate::impl::ring

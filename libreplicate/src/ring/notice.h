// What a ring has to tell the game, such as that a player has left. Notices wait in rep_ring until the game polls.
#pragma once

#include <deque>

#include "base/error.h"
#include "ring/match.h"

namespace replicate::impl::ring {

// A rep_ring_notice that owns its reason.
struct Notice {
  rep_ring_notice_kind kind = REP_RING_NOTICE_STARTED;
  Player player = 0;
  rep_tick tick = 0;
  Error error = {};
};
using Notices = std::deque<Notice>;

}  // namespace replicate::impl::ring

// The messages that are waiting to go to one client. MessageRouter fills the queues at the start of a send, and empties
// them as far as the budget allows.
#pragma once

#include <memory>
#include <vector>

#include "codec/message/pieces.h"
#include "host/messages/large_effects.h"

namespace replicate::impl {

struct SendQueues {
  // The bytes in the two reliable queues.
  std::size_t queued() const { return answers.queued() + events.queued(); }

  // The outcomes of requests. They have their own queue because a player is waiting for each, and events can be held
  // up.
  Outbox answers;
  Outbox events;  // Events and the outcomes of commands, in the order in which the game made them.
  // These go in this send. Otherwise they are dropped, or moved to `large_effects`.
  std::vector<std::shared_ptr<const OutgoingMessage>> effects;
  LargeEffects large_effects;
  std::uint64_t effect_batches = 0;  // How many batches of effects have been sent.
  std::size_t saved = 0;     // Budget that was put by, because one send's is too small for a piece of a message.
  bool told_paused = false;  // What the client was last told about the world's pause.
};

}  // namespace replicate::impl

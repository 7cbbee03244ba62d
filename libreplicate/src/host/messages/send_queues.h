// The messages that are waiting to go to one client. MessageRouter fills the queues at the start of a send, and empties
// them as far as the budget allows.
#pragma once

#include <memory>
#include <vector>

#include "codec/message/pieces.h"
#include "codec/state/change_record.h"
#include "host/messages/held_events.h"
#include "host/messages/large_effects.h"

namespace replicate::impl {

struct EventsOfTick {
  Stamp tick = 0;
  std::uint32_t count = 0;  // Of all the connection's events, up to the last of that tick.
};

struct SendQueues {
  // The bytes in the two reliable queues.
  std::size_t queued() const { return answers.queued() + events.queued(); }

  // How many of the connection's events a client must have shown before the removal of an object that was destroyed in
  // this tick. `least` counts up to the last event about the object. The other events of its tick count too, unless
  // they are held up here, since that would keep a dead object on the screen.
  std::uint32_t events_before_removal(Stamp destroyed, std::uint32_t least) const {
    const auto found = std::ranges::find(fresh_events, destroyed, &EventsOfTick::tick);
    return found != fresh_events.end() && events.count() == 0 ? found->count : least;
  }

  // The outcomes of requests. They have their own queue because a player is waiting for each, and events can be held
  // up.
  Outbox answers;
  Outbox events;                  // Events and the outcomes of commands, in the order in which the game made them.
  std::uint32_t event_count = 0;  // How many events have ever been queued.
  std::vector<EventsOfTick> fresh_events;  // For those that were queued in this send.
  // These go in this send. Otherwise they are dropped, or moved to `large_effects`.
  std::vector<std::shared_ptr<const OutgoingMessage>> effects;
  LargeEffects large_effects;
  std::uint64_t effect_batches = 0;  // How many batches of effects have been sent.
  std::size_t saved = 0;     // Budget that was put by, because one send's is too small for a piece of a message.
  bool told_paused = false;  // What the client was last told about the world's pause.

  // These follow the game's calls of `travel` in their order among the messages, and so lag behind until the next send.
  bool holding = false;  // The client is on its way, so events go to `held` and effects are dropped.
  rep_space space = 0;
  HeldEvents held;
};

}  // namespace replicate::impl

#include "host/replication/learning.h"

namespace replicate::impl {

// A send changes nothing that says what the client holds, so the slots are still as their deltas were encoded for.
std::uint32_t show_deltas(CodebookLearner& learner, Connection& connection, const Store& store, Stamp now,
                          std::uint32_t most) {
  StateSendState& sending = connection.sending;
  if (!sending.recipient || sending.last_updates == 0) return 0;
  const std::uint32_t count = std::min(most, sending.last_updates);
  // A hash of the tick moves the picks along, so that they do not always fall on the same objects.
  const std::uint64_t start = (now * 0x9e3779b1U >> 8U) % sending.last_updates;
  for (std::uint64_t i = 0; i < count; ++i) {
    const SentUpdate update = sending.updates[sending.updates.size() - 1 - (start + i * sending.last_updates) / count];
    const Slot& state = connection.view[update.slot];
    if (state.confirmed == 0) continue;
    const Stamp base = std::max(update.base, state.confirmed);
    learner.observe(store.record(state.object),
                    {base, state.confirmed, state.access(), 0, connection.view.held_samples(update.slot),
                     &store.track(state.object)},
                    now);
  }
  return count;
}

}  // namespace replicate::impl

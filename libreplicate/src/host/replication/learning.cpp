#include "host/replication/learning.h"

namespace replicate::impl {

// A send changes nothing that says what the client holds, so the slots are still as their deltas were encoded for.
std::uint32_t show_deltas(CodebookLearner& learner, Connection& connection, const Store& store, Stamp now,
                          std::uint32_t most) {
  StateSendState& sending = connection.sending;
  const std::uint32_t sent = sending.updates.last_count();
  if (!sending.recipient || sent == 0) return 0;
  const std::uint32_t count = std::min(most, sent);
  // A hash of the tick moves the picks along, so that they do not always fall on the same objects.
  const std::uint64_t start = (now * 0x9e3779b1U >> 8U) % sent;
  for (std::uint64_t i = 0; i < count; ++i) {
    const SentUpdate update = sending.updates.of_last_send(static_cast<std::uint32_t>((start + i * sent) / count));
    const Slot& state = connection.view[update.slot];
    if (state.confirmed == 0) continue;
    learner.observe(store.record(state.object),
                    {state.confirmed, state.confirmed, state.access(), 0, connection.view.held_samples(update.slot),
                     &store.track(state.object)},
                    now);
  }
  return count;
}

}  // namespace replicate::impl

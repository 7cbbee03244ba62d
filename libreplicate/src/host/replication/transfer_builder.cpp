#include "host/replication/transfer_builder.h"

#include <fmt/core.h>

namespace replicate::impl {

bool TransferBuilder::start(Connection& connection, StateWriter& writer, std::span<const ScheduledUpdate> updates,
                            Stamp now) {
  FragmentSender& transfers = connection.sending.transfers;
  View& view = connection.view;
  StateHeader header;
  connection.inputs.describe(header);
  writer.begin_inner(header);
  writer.add_run(updates, SIZE_MAX);
  const Bytes packet = writer.finish();
  if (const bool bulky = FragmentSender::is_bulky(packet.size()); !transfers.has_free_lane(bulky)) {
    for (const ScheduledUpdate& update : updates) {
      view[update.slot].set(Slot::kLarge);
      view.detail(update.slot).bulky = bulky;
    }
    return false;
  }
  if (packet.size() > settings_->config.max_size) {
    const Slot& state = view[updates.front().slot];
    error_ = {REP_OVER_LIMIT,
              fmt::format("an update of {} takes {} bytes, and the host's max_size is {}",
                          state.has(Slot::kGrouped | Slot::kLeaving) ? "a group" : store_->type(state.object).name,
                          packet.size(), settings_->config.max_size)};
    return true;
  }
  std::vector<SentUpdate> sent(updates.size());
  SentCounts counts;
  view.mark_sent(updates, now, sent.data(), counts);
  counts.add_to(*stats_, updates.size());
  if (view.contested()) view.reset_accumulated(updates, now);
  transfers.start(view, packet, sent, now);
  if (connection.profiler) connection.profiler->note_transfer(writer, updates, view, *store_);
  return true;
}

}  // namespace replicate::impl

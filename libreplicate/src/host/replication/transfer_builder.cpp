#include "host/replication/transfer_builder.h"

#include <cmath>

#include <fmt/core.h>

#include "host/replication/rough_size.h"

namespace replicate::impl {

bool TransferBuilder::start(Connection& connection, StateWriter& writer, std::span<const ScheduledUpdate> updates,
                            Stamp now) {
  FragmentSender& transfers = connection.sending.transfers;
  View& view = connection.view;
  StateHeader header;
  connection.inputs.describe(header);
  writer.begin_inner(header);
  writer.add_run({updates}, SIZE_MAX);
  const Bytes packet = writer.finish();
  if (!transfers.admits(FragmentSender::size_class(packet.size()))) {
    for (const ScheduledUpdate& update : updates) must_wait(connection, update.slot, packet.size());
    const Slot& state = view[updates.front().slot];
    if (transfers.has_window() && updates.front().base == 0 && !state.has(Slot::kGrouped | Slot::kLeaving)) {
      note_refusal(state.object, packet.size());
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
  if (view.contested()) view.reset_accumulated({updates}, now);
  transfers.start(view, packet, sent, now);
  if (connection.profiler) connection.profiler->note_transfer(writer, updates, view, *store_);
  return true;
}

bool TransferBuilder::must_wait(Connection& connection, SlotIndex slot, std::size_t bytes) {
  const std::uint8_t size_class = FragmentSender::size_class(bytes);
  if (connection.sending.transfers.admits(size_class)) return false;
  connection.view[slot].set(Slot::kLarge);
  connection.view.detail(slot).size_class = size_class;
  return true;
}

void TransferBuilder::note_refusal(Index object, std::size_t bytes) {
  const Type* type = &store_->type(object);
  auto found = std::ranges::find(refusals_, type, &Refusals::type);
  if (found == refusals_.end()) found = refusals_.insert(found, {type});
  ++found->count;
  found->bytes += bytes;
  found->rough_size += rough_size(store_->record(object));
}

// A wrong guess only delays the update, until transfers of the size that was guessed may start.
std::size_t TransferBuilder::guess_from_refusals(Index object) const {
  constexpr std::size_t kEnough = 3;
  const auto found = std::ranges::find(refusals_, &store_->type(object), &Refusals::type);
  if (found == refusals_.end() || found->count < kEnough) return 0;
  const double scale = static_cast<double>(found->bytes) / static_cast<double>(found->rough_size);
  return static_cast<std::size_t>(std::ceil(scale * static_cast<double>(rough_size(store_->record(object)))));
}

}  // namespace replicate::impl

#include "host/replication/packet_builder.h"

namespace replicate::impl {

// Bundles go first, since each needs fresh packets.
void PacketBuilder::add(const Selection& selection) {
  for (std::size_t i = 0; i < selection.group_ends.size(); ++i) {
    if (selection.group_ends[i].bundled) add_bundle(selection.group(i).updates);
  }
  for (std::size_t i = 0; i < selection.group_ends.size(); ++i) {
    if (!selection.group_ends[i].bundled) add(selection.group(i));
  }
  add(UpdateRun{selection.singles_from(0)});
}

// A group that does not fit the open packet starts a new one. Singles fill the open packet, and go on in the next.
void PacketBuilder::add(UpdateRun run) {
  if (run.together != 0 && open_ && writer_->size() + run.together > limit_) close();
  while (!run.updates.empty()) {
    const bool fresh = !open_;
    if (!open() || (writer_->size() + run.together > limit_)) return;
    const std::size_t added = write(run.updates);
    run.updates = run.updates.subspan(added);
    if (run.updates.empty() || (fresh && added == 0)) return;
    close();
  }
}

// Nothing else joins a bundle's packets, where it would be lost whenever any of them was. Should the room run out, the
// bundle has no last packet, and so is never applied.
void PacketBuilder::add_bundle(std::span<const ScheduledUpdate> updates) {
  for (std::uint32_t place = 1; !updates.empty() && place <= kMostBundledPackets && open(place); ++place) {
    updates = updates.subspan(write(updates));
    if (packet_.updates == 0) {
      open_ = false;
      return;
    }
    if (updates.empty()) writer_->end_bundle();
    close();
  }
}

// Adds as many of the updates as fit the open packet, and returns how many that is.
std::size_t PacketBuilder::write(std::span<const ScheduledUpdate> updates) {
  const std::span<const ScheduledUpdate> added = updates.first(writer_->add_run(updates, limit_));
  if (connection_->profiler) [[unlikely]] {
    connection_->profiler->note_run(*writer_, packet_.updates, added, connection_->view, *store_);
  }
  remember(added);
  return added.size();
}

void PacketBuilder::add_fragments() {
  StateSendState& sending = connection_->sending;
  while (sending.transfers.has_unsent()) {
    const bool fresh = !open_;
    if (!open()) return;
    for (FragmentRange sent; sending.transfers.write_fragment(*writer_, limit_, time_.stamp, sent);) {
      sending.fragments.push(sent);
      ++packet_.fragments;
      if (connection_->profiler) connection_->profiler->note_fragment(sent, sending.transfers, connection_->view);
    }
    if (fresh && packet_.fragments == 0) return;
    close();
  }
}

void PacketBuilder::add_codebook() {
  const Recipient* recipient = connection_->sending.recipient.get();
  if (recipient != nullptr && !recipient->due_part().bytes.empty() && open())
    has_codebook_ = writer_->add_codebook(limit_);
}

void PacketBuilder::finish(bool at_least_one) {
  if ((at_least_one && !sent_any_) || time_.now >= connection_->sending.heartbeat_at) {
    open();
  } else if (packet_.updates + packet_.fragments == 0 && !has_codebook_) {
    open_ = false;
  }
  close();
}

// Makes sure that a packet is open. Returns false if there is no room for another.
bool PacketBuilder::open(std::uint32_t bundle_place) {
  if (open_) return true;
  limit_ = 8 * std::min(room_, kMaxPacket);
  if (limit_ < writer_->packet_overhead()) return false;
  const StateSendState& sending = connection_->sending;
  StateHeader header{static_cast<std::uint16_t>(sending.packets.next_sequence()),
                     static_cast<std::uint16_t>(time_.tick)};
  header.bundle_place = bundle_place;
  connection_->inputs.describe(header);
  if (time_.now >= sending.tell_round_trip_at && sending.packets.round_trip() != 0) {
    header.round_trip =
        static_cast<std::uint32_t>(std::clamp<Time>(sending.packets.round_trip() / kMillisecond, 1, 4095));
  }
  tells_round_trip_ = header.round_trip != 0;
  writer_->begin(header);
  packet_ = {.tick = time_.stamp, .bundled = bundle_place != 0, .sent_at = time_.now};
  open_ = true;
  return true;
}

// Sends the open packet, if there is one.
void PacketBuilder::close() {
  if (!std::exchange(open_, false)) return;
  const Bytes bytes = writer_->finish();
  connection_->link.send(Channel::State, bytes);
  if (connection_->profiler) [[unlikely]]
    connection_->profiler->note_state_packet(bytes.size());
  room_ -= std::min(room_, bytes.size());
  StateSendState& sending = connection_->sending;
  const std::uint64_t bytes_out = connection_->link.bytes_out();
  packet_.bytes = static_cast<std::uint32_t>(bytes_out - std::exchange(sending.bytes_counted, bytes_out));
  // Bundles may all be failing, so heartbeats go on beside them. Their acknowledgements reveal that soon.
  if (!packet_.bundled) sending.heartbeat_at = time_.now + kHeartbeat;
  sending.packets.add(std::exchange(packet_, {}));
  if (tells_round_trip_) sending.tell_round_trip_at = time_.now + kHeartbeat;
  sent_any_ = true;
}

void PacketBuilder::remember(std::span<const ScheduledUpdate> updates) {
  const std::size_t count = updates.size();
  Fifo<SentUpdate>& in_flight = connection_->sending.updates;
  in_flight.extend(count);
  SentCounts counts;
  for (const std::span<SentUpdate> span : in_flight.spans(in_flight.size() - count, count)) {
    connection_->view.mark_sent(updates.first(span.size()), time_.stamp, span.data(), counts);
    updates = updates.subspan(span.size());
  }
  packet_.updates += static_cast<std::uint32_t>(count);
  connection_->sending.last_updates += static_cast<std::uint32_t>(count);
  counts.add_to(*stats_, count);
}

}  // namespace replicate::impl

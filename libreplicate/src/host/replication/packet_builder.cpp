#include "host/replication/packet_builder.h"

namespace replicate::impl {

// Bundles go first, since each needs fresh packets.
void PacketBuilder::add(const Selection& selection) {
  for (std::size_t i = 0; i < selection.group_ends.size(); ++i) {
    if (selection.group_ends[i].bundled) add_bundle(selection.group(i));
  }
  for (std::size_t i = 0; i < selection.group_ends.size(); ++i) {
    if (!selection.group_ends[i].bundled) add(selection.group(i), selection.group_ends[i].bits);
  }
  add(selection.ungrouped(), 0);
}

// A group needs `together` bits in one packet, and starts a new one if the open one lacks them. Other updates fill the
// open packet, and go on in the next.
void PacketBuilder::add(UpdateRun run, std::size_t together) {
  if (together != 0 && open_ && writer_->size() + together > limit_) close();
  while (!run.empty()) {
    const bool fresh = !open_;
    if (!open() || (together != 0 && writer_->size() + together > limit_)) return;
    const UpdateRun added = write(run);
    run = run.after(added);
    if (run.empty() || (fresh && added.empty())) return;
    close();
  }
}

// Nothing else joins a bundle's packets, where it would be lost whenever any of them was. Should the room run out, the
// bundle has no last packet, and so is never applied.
void PacketBuilder::add_bundle(UpdateRun run) {
  for (std::uint32_t place = 1; !run.empty() && place <= kMostBundledPackets && open(place); ++place) {
    run = run.after(write(run));
    if (updates_ == 0) {
      open_ = false;
      return;
    }
    if (run.empty()) writer_->end_bundle();
    close();
  }
}

// Adds as many of the updates as fit the open packet, and returns those.
UpdateRun PacketBuilder::write(const UpdateRun& run) {
  const UpdateRun added = writer_->add_run(run, limit_);
  if (connection_->profiler) [[unlikely]] {
    connection_->profiler->note_run(*writer_, updates_, added, connection_->view, *store_);
  }
  connection_->sending.updates.add(added, connection_->view, packet_, *stats_);
  updates_ += added.size();
  return added;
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
  } else if (updates_ + packet_.fragments == 0 && !has_codebook_) {
    open_ = false;
  }
  close();
}

// Makes sure that a packet is open. Returns false if there is no room for another.
bool PacketBuilder::open(std::uint32_t bundle_place) {
  if (open_) return true;
  limit_ = 8 * std::min(room_, connection_->link.max_datagram());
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
  updates_ = 0;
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

}  // namespace replicate::impl

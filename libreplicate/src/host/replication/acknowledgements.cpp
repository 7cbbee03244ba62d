#include "host/replication/acknowledgements.h"

namespace replicate::impl {
namespace {

constexpr std::uint32_t kResyncsASecond = 256;

// The packet must be the oldest in flight, since its updates and fragments are taken from the fronts of their queues.
void apply_fate(Connection& connection, const SentPackets::Packet& packet) {
  StateSendState& sending = connection.sending;
  const Fate fate = packet.delivered ? Fate::Delivered : packet.missed ? Fate::Lost : Fate::Unknown;
  if (sending.recipient) sending.recipient->settle(fate);
  sending.updates.apply_fate(packet, fate, connection.view);
  for (std::uint32_t i = 0; i < packet.fragments; ++i) {
    sending.transfers.apply_fate(connection.view, sending.fragments[i], packet.delivered);
  }
  sending.fragments.pop(packet.fragments);
}

}  // namespace

Error receive_acks(Connection& connection, const AckPacket& ack, Time now, rep_host_stats& stats) {
  StateSendState& sending = connection.sending;
  if (!sending.packets.acknowledge(ack.sequence, std::span(ack.applied).first(ack.ack_words), now)) {
    return malformed("it acknowledged a packet that was never sent");
  }
  if (ack.resync.empty()) return {};
  if (now >= sending.renew_resyncs_at) {
    sending.renew_resyncs_at = now + kSecond;
    sending.resyncs_left = kResyncsASecond;
  }
  View& view = connection.view;
  for (const SlotIndex slot : ack.resync) {
    if (!view.is_present(slot) || sending.resyncs_left == 0) continue;
    // A client repeats its request until it is answered, so it needs nothing more if a full update is due or in flight.
    const bool due = view[slot].confirmed == 0 && (view[slot].sent == 0 || view[slot].has(Slot::kInTransfer));
    if (due || view.detail(slot).full_sent > sending.packets.newest_delivered_tick()) continue;
    view.restart(slot);
    --sending.resyncs_left;
    ++stats.resyncs;
  }
  return {};
}

void process_acks(Connection& connection, Time now, rep_host_stats& stats) {
  connection.sending.packets.settle(now, [&](const SentPackets::Packet& packet) {
    if (!packet.delivered) ++stats.lost_packets;
    ++stats.settled_packets;
    std::uint32_t& since_loss = connection.sending.packets_since_loss;
    since_loss = packet.delivered ? std::min(since_loss + 1, StateSendState::kRecentPackets) : 0;
    if (packet.bundled) {
      SlotGroup* group = connection.view.find_group(connection.sending.updates.oldest_slot());
      if (group != nullptr) group->backoff.note_fate(packet.delivered, packet.sent_at, now);
    }
    apply_fate(connection, packet);
  });
}

void restart_stamps(Connection& connection) {
  StateSendState& sending = connection.sending;
  sending.packets.abandon([&](const SentPackets::Packet& packet) { apply_fate(connection, packet); });
  View& view = connection.view;
  for (SlotIndex slot = 0; slot < view.size(); ++slot) {
    if (!view.in_use(slot)) continue;
    view.restart(slot);
    view.detail(slot).full_sent = view.detail(slot).last_sent = view.detail(slot).entered = 0;
    view.detail(slot).required = 0;
    if (sending.level_2 && !view[slot].has(Slot::kLeaving)) view.repeat_full(slot, 0);
  }
  sending.transfers.drop_stale(view);
  view.end_contest();
  view.forget_accumulated();
  sending.last_send = 0;
  sending.contest.postponed.reset();
}

}  // namespace replicate::impl

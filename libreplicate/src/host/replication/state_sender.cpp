#include "host/replication/state_sender.h"

#include "codec/predictive/codebook_learner.h"
#include "host/replication/budget_split.h"

namespace replicate::impl {
namespace {

// This is well within what one of the client's packets can acknowledge.
constexpr std::size_t kMostPacketsATick = 64;
static_assert(kMostPacketsATick <= kMostBundledPackets);

}  // namespace

StateSender::StateSender(const std::vector<TypeCodec>& type_codecs, const CommonMasks& masks,
                         const CodebookLearner& learner, const UsualDeltas& usual, const Store& store,
                         const VisibilityRules& visibility, const SpatialIndex& spatial_index,
                         const HostSettings& settings, rep_host_stats& stats)
    : type_codecs_(&type_codecs),
      masks_(&masks),
      learner_(&learner),
      store_(&store),
      stats_(&stats),
      transfers_(store, settings, stats),
      scheduler_(store, visibility, spatial_index, settings, usual, transfers_) {}

void StateSender::start_tick(SendTime time, std::size_t view_size) {
  time_ = time;
  view_size_ = view_size;
  for (auto& [encoding, cache] : caches_) cache.start_tick(time.stamp, view_size);
}

UpdateCache& StateSender::cache_for(const Encoding& encoding) {
  if (const auto found = caches_.find(&encoding); found != caches_.end()) return found->second;
  UpdateCache& cache =
      caches_.try_emplace(&encoding, *store_, make_writer(encoding, *type_codecs_, *masks_), encoding.predicts)
          .first->second;
  cache.start_tick(time_.stamp, view_size_);
  return cache;
}

void StateSender::offer_codebook(Connection& connection) const {
  std::unique_ptr<Recipient>& recipient = connection.sending.recipient;
  if (!recipient) {
    recipient = std::make_unique<Recipient>(learner_->default_codebook());
    connection.view.keep_samples();
  }
  recipient->offer(learner_->newest());
}

Error StateSender::send(Connection& connection, std::size_t& room) {
  StateSendState& sending = connection.sending;
  const Encoding& encoding = *connection.join.encoding;
  UpdateCache& cache = cache_for(encoding);
  if (encoding.predicts) offer_codebook(connection);
  cache.select(sending.recipient.get());
  // Every packet but the last is more than half full, so this many bytes cannot make more than kMostPacketsATick.
  const std::size_t given = std::min(room, kMostPacketsATick * connection.link.max_datagram() / 2);
  FragmentSender& transfers = sending.transfers;
  transfers.start_send(connection.view, given);
  std::size_t for_updates = given;
  if (transfers.has_unsent()) {
    for_updates = share_beside_fragments(given, encoding.least_budget, sending.packets.next_sequence());
    if (transfers.has_window()) {
      for_updates = std::max(for_updates, spared_by_fragments(given, encoding.least_budget, transfers.unsent_bytes()));
    }
  }
  if (sending.recipient && connection.view.contested()) {
    for_updates -= share_for_codebook(for_updates, encoding.least_budget, sending.recipient->due_part().bytes.size());
  }
  PacketBuilder packets(connection, cache.writer(), *store_, *stats_, time_, given);
  if (for_updates != 0) {
    const Selection& selection = scheduler_.choose(connection, cache, time_.stamp, 8 * for_updates);
    if (transfers_.has_failed()) return transfers_.take_error();
    packets.add(selection);
  }
  packets.add_fragments();
  packets.add_codebook();
  // A packet is known to be lost only when a later one is acknowledged, so packets keep going while any is in doubt.
  // They also tell a client which of its inputs have been used.
  packets.finish(!sending.updates.empty() || !sending.fragments.empty() || connection.inputs.flowing() ||
                 sending.packets.congestion().probing());
  room -= given - packets.room_left();
  return {};
}

}  // namespace replicate::impl

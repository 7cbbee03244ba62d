#include "host/replication/state_sender.h"

namespace replicate::impl {
namespace {

// Well within what one reply can acknowledge.
constexpr std::size_t kMostPacketsATick = 64;

}  // namespace

// One client's packets of one tick.
class StateSender::Packets {
 public:
  Packets(StateSender& sender, Connection& connection, StateWriter& writer, Time now, std::size_t& room)
      : sender_(&sender), connection_(&connection), writer_(&writer), now_(now), room_(&room) {}

  void add(Scheduler::Run run) {
    if (run.together != 0 && open_ && writer_->size() + run.together > limit_) close();
    while (!run.entries.empty()) {
      const bool fresh = !open_;
      if (!open() || (writer_->size() + run.together > limit_)) return;
      const std::size_t count = writer_->add_run(run.entries, limit_);
      if (connection_->profiler) [[unlikely]] {
        connection_->profiler->note_run(*writer_, packet_.updates, run.entries.first(count), connection_->view,
                                        *sender_->store_);
      }
      remember(run, count);
      run.entries = run.entries.subspan(count);
      if (run.entries.empty() || (fresh && count == 0)) return;
      close();
    }
  }

  void add_fragments() {
    StateSendState& sending = connection_->sending;
    while (sending.transfers.has_unsent()) {
      const bool fresh = !open_;
      if (!open()) return;
      sending.transfers.write(*writer_, limit_, sender_->stamp_, [&](const SentFragment& fragment) {
        sending.fragments.push(fragment);
        ++packet_.fragments;
        if (connection_->profiler) connection_->profiler->note_fragment(fragment, sending.transfers, connection_->view);
      });
      if (fresh && packet_.fragments == 0) return;
      close();
    }
  }

  void finish(bool at_least_one) {
    if (at_least_one && sent_ == 0) {
      open();
    } else if (packet_.updates + packet_.fragments == 0) {
      open_ = false;
    }
    close();
  }

 private:
  bool open() {
    if (open_) return true;
    limit_ = 8 * std::min(*room_, kMaxPacket);
    if (limit_ < writer_->packet_overhead()) return false;
    StateSendState& sending = connection_->sending;
    StateHeader header{static_cast<std::uint16_t>(sending.packets.next_sequence()),
                       static_cast<std::uint16_t>(sender_->tick_)};
    connection_->inputs.describe(header);
    if (now_ >= sending.tell_round_trip_at && sending.packets.round_trip() != 0) {
      header.round_trip =
          static_cast<std::uint32_t>(std::clamp<Time>(sending.packets.round_trip() / kMillisecond, 1, 4095));
    }
    tells_round_trip_ = header.round_trip != 0;
    writer_->begin(header);
    packet_ = {.tick = sender_->stamp_, .sent_at = now_};
    open_ = true;
    return true;
  }

  void close() {
    if (!std::exchange(open_, false)) return;
    const Bytes bytes = writer_->finish();
    connection_->link.send(Channel::State, bytes);
    if (connection_->profiler) [[unlikely]]
      connection_->profiler->note_state_packet(bytes.size());
    *room_ -= std::min(*room_, bytes.size());
    StateSendState& sending = connection_->sending;
    sending.packets.add(std::exchange(packet_, {}));
    sending.heartbeat_at = now_ + kHeartbeat;
    if (tells_round_trip_) sending.tell_round_trip_at = now_ + kHeartbeat;
    ++sent_;
  }

  void remember(Scheduler::Run run, std::size_t count) {
    Fifo<SentUpdate>& updates = connection_->sending.updates;
    updates.extend(count);
    SentCounts counts;
    for (const std::span<SentUpdate> span : updates.spans(updates.size() - count, count)) {
      connection_->view.mark_sent(run.entries.first(span.size()), sender_->stamp_, span.data(), counts);
      run.entries = run.entries.subspan(span.size());
    }
    packet_.updates += static_cast<std::uint32_t>(count);
    counts.add_to(*sender_->stats_, count);
  }

  StateSender* sender_;
  Connection* connection_;
  StateWriter* writer_;
  Time now_;
  std::size_t* room_;
  std::size_t limit_ = 0;
  bool open_ = false;
  bool tells_round_trip_ = false;
  std::size_t sent_ = 0;
  SentPackets::Packet packet_;
};

StateSender::StateSender(const std::vector<TypeCodec>& type_codecs, const CommonMasks& masks, const Store& store,
                         const SpatialIndex& spatial_index, const HostSettings& settings, rep_host_stats& stats)
    : type_codecs_(&type_codecs),
      masks_(&masks),
      store_(&store),
      stats_(&stats),
      scheduler_(store, spatial_index, settings, stats) {}

void StateSender::start_tick(rep_tick tick, Stamp stamp, std::size_t view_size) {
  view_size_ = view_size;
  tick_ = tick;
  stamp_ = stamp;
  for (auto& [encoding, cache] : caches_) cache.start_tick(stamp, view_size);
}

UpdateCache& StateSender::cache_for(const Encoding& encoding) {
  if (const auto found = caches_.find(&encoding); found != caches_.end()) return found->second;
  UpdateCache& cache =
      caches_.try_emplace(&encoding, *store_, encoding.make_writer(*type_codecs_, *masks_)).first->second;
  cache.start_tick(stamp_, view_size_);
  return cache;
}

Error StateSender::send(Connection& connection, Time now, std::size_t& room) {
  StateSendState& sending = connection.sending;
  UpdateCache& codes = cache_for(*connection.join.encoding);
  sending.transfers.drop_stale(connection.view);
  std::size_t left = std::min(room, kMostPacketsATick * kMaxPacket / 2);
  const std::size_t given = left;
  // Transfers get half of a contested room. Where half would be too little to use, they get all of every other tick's.
  std::size_t for_updates = left;
  if (sending.transfers.has_unsent()) {
    for_updates =
        left >= 2 * connection.join.encoding->least_budget ? left / 2 : left * (sending.packets.next_sequence() % 2);
  }
  Packets packets(*this, connection, codes.writer(), now, left);
  if (for_updates != 0) {
    if (Error error = scheduler_.choose(connection, codes, stamp_, 8 * for_updates)) return error;
    for (std::size_t i = 0; i < scheduler_.group_count(); ++i) packets.add(scheduler_.group(i));
    packets.add(scheduler_.singles());
  }
  packets.add_fragments();
  // Only a later packet shows that the last one was lost, so they keep going while anything is in doubt.
  packets.finish(!sending.updates.empty() || !sending.fragments.empty() || connection.inputs.flowing() ||
                 now >= sending.heartbeat_at);
  room -= given - left;
  return {};
}

}  // namespace replicate::impl

#include "host/replication/updates_in_flight.h"

namespace replicate::impl {

void UpdatesInFlight::add(const UpdateRun& run, View& view, SentPackets::Packet& packet, rep_host_stats& stats) {
  const Stamp now = packet.tick;
  SentCounts counts;
  std::span<const ScheduledUpdate> updates = run.updates;
  singles_.extend(updates.size());
  for (const std::span<SentUpdate> span : singles_.spans(singles_.size() - updates.size(), updates.size())) {
    view.mark_sent(updates.first(span.size()), now, span.data(), counts);
    updates = updates.subspan(span.size());
  }
  std::uint32_t words = 0;
  run.for_each_steady_word([&](SlotWord word) {
    view.mark_sent(word, now);
    steady_.push(word);
    ++words;
  });
  packet.updates += static_cast<std::uint32_t>(run.updates.size());
  packet.steady_words += words;
  last_singles_ += static_cast<std::uint32_t>(run.updates.size());
  last_words_ += words;
  last_count_ += static_cast<std::uint32_t>(run.size());
  counts.add_to(stats, run.size());
}

void UpdatesInFlight::apply_fate(const SentPackets::Packet& packet, Fate fate, View& view) {
  const auto apply = [&](std::span<const SentUpdate> updates) {
    if (fate == Fate::Delivered) return view.mark_delivered(updates, packet.tick);
    if (fate == Fate::Unknown) view.doubt_samples(updates, packet.tick);
    view.mark_lost(updates);
  };
  for (const std::span<SentUpdate> updates : singles_.spans(0, packet.updates)) apply(updates);
  singles_.pop(packet.updates);
  for (std::uint32_t i = 0; i < packet.steady_words; ++i) {
    if (fate == Fate::Delivered) {
      view.mark_delivered(steady_[i], packet.tick);
    } else {
      steady_[i].for_each([&](SlotIndex slot) { apply(std::array{SentUpdate{slot, SentUpdate::kComplete}}); });
    }
  }
  steady_.pop(packet.steady_words);
}

SentUpdate UpdatesInFlight::of_last_send(std::uint32_t index) {
  if (index < last_singles_) return singles_[singles_.size() - 1 - index];
  index -= last_singles_;
  for (std::size_t i = steady_.size() - last_words_;; ++i) {
    std::uint64_t bits = steady_[i].bits;
    if (const auto count = static_cast<std::uint32_t>(std::popcount(bits)); index >= count) {
      index -= count;
      continue;
    }
    for (; index != 0; --index) bits &= bits - 1;
    return {64 * steady_[i].index + static_cast<SlotIndex>(std::countr_zero(bits)), SentUpdate::kComplete};
  }
}

void UpdatesInFlight::trim(View& view) {
  SlotIndex end = 0;
  for (std::size_t i = 0; i < singles_.size(); ++i) end = std::max(end, singles_[i].slot + 1);
  for (std::size_t i = 0; i < steady_.size(); ++i)
    end = std::max(end, 64 * steady_[i].index + bit_width(steady_[i].bits));
  view.trim(end);
  singles_.trim();
  steady_.trim();
}

// These are roughly the updates whose fate the send will apply, and the memory for those that it will add.
void UpdatesInFlight::prefetch() {
  const auto prefetch_ends = [](auto& queue, std::size_t count) {
    queue.prefetch(0, count);
    queue.prefetch(queue.size(), count);
  };
  prefetch_ends(singles_, std::min<std::size_t>(singles_.size() / 2, 256));
  prefetch_ends(steady_, std::min<std::size_t>(steady_.size() / 2, 64));
}

}  // namespace replicate::impl

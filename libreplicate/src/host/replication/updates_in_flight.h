// The updates in one client's packets whose fate is not yet known, in the order of those packets. PacketBuilder adds
// them, and each packet's fate is applied to the view when it is known.
//
// Steady deltas are all alike, so each is kept as a single bit. That leaves far more of the cache to the views.
#pragma once

#include "base/fifo.h"
#include "host/replication/view.h"
#include "link/reliability/sent_packets.h"

namespace replicate::impl {

class UpdatesInFlight {
 public:
  bool empty() const { return singles_.empty() && steady_.empty(); }
  // The oldest packet must begin with an update that is not steady, as one of a bundle does.
  SlotIndex oldest_slot() { return singles_[0].slot; }

  void start_send() { last_singles_ = last_words_ = last_count_ = 0; }
  // Marks the run's slots as sent, and counts its updates in `packet` and `stats`.
  void add(const UpdateRun& run, View& view, SentPackets::Packet& packet, rep_host_stats& stats);
  // The packet must be the oldest in flight.
  void apply_fate(const SentPackets::Packet& packet, Fate fate, View& view);

  // How many updates the last send added, and any one of those.
  std::uint32_t last_count() const { return last_count_; }
  SentUpdate of_last_send(std::uint32_t index);

  // Gives back memory, and has the view do so too.
  void trim(View& view);
  // A hint that a send is about to apply a packet's fate and add another.
  void prefetch();

 private:
  Fifo<SentUpdate> singles_;
  Fifo<SlotWord> steady_;
  std::uint32_t last_singles_ = 0;
  std::uint32_t last_words_ = 0;
  std::uint32_t last_count_ = 0;
};

}  // namespace replicate::impl

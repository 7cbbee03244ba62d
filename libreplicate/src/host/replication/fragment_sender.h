#pragma once

#include <array>
#include <span>
#include <vector>

#include "codec/state/state_writer.h"
#include "host/replication/view.h"

namespace replicate::impl {

// One part in a packet whose fate is not yet known.
struct SentFragment {
  std::uint32_t lane = 0;
  Stamp frozen = 0;
  Range range;
};

// Updates too large for a packet. Each is frozen at one tick and goes in parts, and its slots send nothing else until
// every part has been acknowledged. So the client applies it to the state that it was made for.
class FragmentSender {
 public:
  // Bulky updates leave one lane free, so that one of a few packets never waits for them.
  static bool is_bulky(std::size_t bytes) { return bytes > 8192; }
  bool has_free_lane(bool for_bulky) const;
  bool has_unsent() const;

  void start(View& view, Bytes packet, std::span<const SentUpdate> updates, Stamp now);
  // Gives up each transfer of which no slot is still in the epoch that it was frozen in.
  void drop_stale(View& view);

  // Adds one fragment to the writer's packet, and describes it in `sent`. The lanes take turns. Returns false if none
  // is waiting, or if the packet would exceed `limit` bits.
  bool write_fragment(StateWriter& writer, std::size_t limit, Stamp now, SentFragment& sent);
  void apply_fate(View& view, const SentFragment& fragment, bool delivered);

  // How much of a lane's transfer has arrived, from 0 to 1.
  float progress(std::uint32_t lane) const;
  template <class Visit>
  void for_each_slot(Visit visit) const {
    for (const Transfer& transfer : lanes_) {
      for (const SentUpdate& update : transfer.updates) visit(update.slot);
    }
  }
  SentUpdate first_update(std::uint32_t lane) const { return lanes_[lane].updates.front(); }

 private:
  struct Transfer {
    Stamp frozen = 0;  // 0 for a free lane.
    Buffer bytes;
    std::size_t delivered = 0;
    std::vector<Range> unsent;  // The last goes first.
    std::vector<SentUpdate> updates;
    std::vector<std::uint16_t> epochs;  // Of their slots.
  };

  void end(View& view, Transfer& transfer);

  std::array<Transfer, kLanes> lanes_;
  std::uint32_t active_ = 0;
  std::uint32_t turn_ = 0;
};

}  // namespace replicate::impl

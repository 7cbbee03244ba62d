// Sends the updates that are too large for a packet. Such a transfer is encoded once, at one tick, and then goes in
// fragments over as many sends as it takes. PacketBuilder adds fragments to each send's packets, and a fragment that is
// lost is sent again.
//
// The slots in a transfer send nothing else until every fragment has been acknowledged. So the client applies the
// transfer to the very state that it was made for.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "codec/state/state_writer.h"
#include "host/replication/view.h"

namespace replicate::impl {

// One fragment in a packet whose fate is not yet known.
struct SentFragment {
  std::uint32_t lane = 0;
  Stamp made_at = 0;  // Tells its transfer from a later one in the same lane.
  Range range;        // In bytes.
};

// A connection has kLanes lanes, and each carries one transfer at a time.
class FragmentSender {
 public:
  // Bulky transfers leave one lane free, so that a transfer of only a few packets never waits for them.
  static bool is_bulky(std::size_t bytes) { return bytes > 8192; }
  bool has_free_lane(bool for_bulky) const;
  bool has_unsent() const;

  // `packet` is a whole state packet that holds these updates. A lane must be free.
  void start(View& view, Bytes packet, std::span<const SentUpdate> updates, Stamp now);
  // Gives up each transfer whose slots have all started a new epoch since it was made.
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
    Stamp made_at = 0;  // 0 for a free lane.
    Buffer bytes;
    std::size_t delivered = 0;
    std::vector<Range> unsent;  // The bytes that are yet to be sent, or were lost. The last range goes first.
    std::vector<SentUpdate> updates;
    std::vector<std::uint16_t> epochs;  // The epoch that each update's slot was in.
  };

  void end(View& view, Transfer& transfer);

  std::array<Transfer, kLanes> lanes_;
  std::uint32_t active_ = 0;  // How many lanes are in use.
  std::uint32_t turn_ = 0;    // The lane that is tried first for the next fragment.
};

}  // namespace replicate::impl

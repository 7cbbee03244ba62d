// Sends the updates that are too large for a packet. Such a transfer is encoded once, at one tick, and then goes in
// fragments over as many sends as it takes. PacketBuilder adds fragments to each send's packets, and a fragment that is
// lost is sent again.
//
// The slots in a transfer send nothing else until every fragment has been acknowledged. So the client applies the
// transfer to the very state that it was made for.
//
// Each transfer has a lane of its own. A client at wire level 1 has four. A later one has a window instead: a transfer
// may start whenever those of about its size have less than one send's bytes waiting. So the budget stays full however
// long the round trip is, and nothing is encoded long before it can go.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "codec/state/state_writer.h"
#include "host/replication/fragment_queues.h"
#include "host/replication/view.h"

namespace replicate::impl {

class FragmentSender {
 public:
  // Transfers are sorted by size: up to 2 KiB, up to 8 KiB, and so on by fours. In a window each size class has a queue
  // of its own, so that a small transfer never waits for a far larger one.
  static std::uint8_t size_class(std::size_t bytes);

  // Call it before the first send, for a client that has a window.
  void open_window(std::size_t max_size) { max_size_ = max_size; }
  bool has_window() const { return max_size_ != 0; }
  // `room` is the bytes that this send has for state.
  void start_send(View& view, std::size_t room);

  bool admits(std::uint8_t size_class) const;
  // `packet` is a whole state packet that holds these updates. Its size class must be admitted.
  void start(View& view, Bytes packet, std::span<const SentUpdate> updates, Stamp now);
  // Gives up each transfer whose slots have all started a new epoch since it was made.
  void drop_stale(View& view);

  bool has_unsent() const { return !queues_.empty(); }
  std::size_t unsent_bytes() const { return queues_.bytes(); }
  // Adds one fragment to the writer's packet, and describes it in `sent`. Returns false if none is waiting, or if the
  // packet would exceed `limit` bits.
  bool write_fragment(StateWriter& writer, std::size_t limit, Stamp now, FragmentRange& sent);
  void apply_fate(View& view, const FragmentRange& fragment, bool delivered);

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
  // Stands for `made_at` while a lane is being cancelled.
  static constexpr Stamp kCancelled = UINT32_MAX;

  struct Transfer {
    Stamp made_at = 0;       // 0 for a free lane.
    std::uint32_t size = 0;  // What it takes of the client's memory, which a cancelled transfer still does.
    std::uint32_t delivered = 0;
    bool begun = false;  // A fragment has been sent.
    Buffer bytes;
    std::vector<SentUpdate> updates;
    std::vector<std::uint16_t> epochs;  // The epoch that each update's slot was in.
  };

  // What the transfers on one side of the limit for bulky ones take up.
  struct Use {
    std::uint32_t lanes = 0;
    std::size_t bytes = 0;
  };

  static std::size_t is_bulky(std::uint8_t size_class) { return size_class >= 2 ? 1 : 0; }
  std::uint32_t queue_of(std::uint32_t lane) const { return has_window() ? size_class(lanes_[lane].size) : lane; }
  std::uint32_t active() const { return use_[0].lanes + use_[1].lanes; }
  bool is_current(const FragmentRange& range) const {
    return range.lane < lanes_.size() && lanes_[range.lane].made_at == range.made_at;
  }
  std::uint32_t take_lane();
  void free_lane(std::uint32_t lane);

  std::size_t max_size_ = 0;  // The host's, or 0 without a window.
  std::size_t room_ = 0;
  std::array<Use, 2> use_;  // Of the small transfers, and of the bulky ones.
  std::vector<Transfer> lanes_;
  std::vector<std::uint32_t> free_lanes_;  // A heap with the lowest on top.
  FragmentQueues queues_;
};

}  // namespace replicate::impl

// Receives one connection's state packets. It drops duplicates and stale packets, checks the others, and applies each
// whole or not at all. The packets of a bundle wait in a BundleReceiver until all are there, and the fragments of
// large updates in a FragmentReceiver. It also keeps track of what to acknowledge.
//
// The client never asks for a lost packet. It only tells the host which packets it has applied, and the host sends the
// present values of whatever the others held. So a packet of an older tick than the newest can be treated as lost.
//
// ReplicationSession calls `receive` for each state packet at the start of a frame, and `fill` when it flushes.
#pragma once

#include <array>
#include <set>

#include "client/prediction/input_buffer.h"
#include "client/replicas/bundle_receiver.h"
#include "client/replicas/fragment_receiver.h"
#include "client/replicas/replicas.h"
#include "link/reliability/replay_window.h"

namespace replicate::impl {

class StateReceiver {
 public:
  StateReceiver(std::unique_ptr<StateReader> reader, Replicas& replicas, InputBuffer& input_buffer, WireLevel level,
                rep_tick joined_at, const rep_client_config& config, rep_client_stats& stats);

  // What became of a packet, for the clocks.
  struct Arrival {
    StateHeader header;  // For a packet that completes a bundle, that of the bundle's first.
    // False for a duplicate, a packet of an older tick than the newest, or one whose bundle is not yet whole.
    bool applied = false;
    bool new_tick = false;     // It is the first packet of its tick to arrive.
    std::uint64_t missed = 0;  // At most this many of the host's sends were lost just before it.
  };

  Error receive(Bytes packet, Arrival& arrival);

  // Moves the tick to within 2^14 of the host's, after a resume. A packet has only the low 16 bits of its tick, which
  // would be misread after a long interruption.
  void skip_towards(rep_tick tick) { tick_ = std::max(tick_, tick - std::min<rep_tick>(tick, 1U << 14U)); }

  // Asks for a full update of the slot, in every AckPacket until one arrives or the object is removed.
  void request_resync(std::uint32_t slot);
  // Writes the acknowledgements and the requests for full updates.
  void fill(AckPacket& ack);

  // The host's tick in the newest packet applied.
  rep_tick tick() const { return tick_; }
  // The recent share of packets lost, from 0 to 1.
  float loss() const { return loss_; }

 private:
  Error read_and_apply(const StateHeader& header, PacketPlace place);
  Error apply_bundle(const std::vector<Buffer>& packets, PacketPlace first, StateHeader& first_header);
  Error check(const StateBody& body);
  HostMoment moment_of(rep_tick tick, const StateHeader& header) const {
    return {tick, input_buffer_->consumed_at(header), header.has_input};
  }
  void apply(StateBody& body, const HostMoment& moment);
  Error receive_fragment(const StateFragment& fragment);

  std::unique_ptr<StateReader> reader_;
  Replicas* replicas_;
  const ReplicaTable* latest_;
  InputBuffer* input_buffer_;
  std::uint32_t max_objects_;
  rep_client_stats* stats_;
  rep_tick tick_;
  std::uint64_t first_sequence_;                 // The number of the connection's first packet.
  ReplayWindow applied_;                         // The numbers of the packets applied.
  std::array<std::uint64_t, 8> acknowledged_{};  // The newest packet in each of the last AckPackets, oldest first.
  std::set<std::uint32_t> resync_slots_;
  BundleReceiver bundles_;
  FragmentReceiver fragments_;
  StateBody body_;
  std::vector<std::uint64_t> keys_;  // Scratch space for `check`.
  std::uint64_t newest_arrived_;     // The highest number of a packet that has arrived, applied or not.
  float loss_ = 0;
};

}  // namespace replicate::impl

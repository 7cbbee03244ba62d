#pragma once

#include <array>
#include <set>

#include "client/prediction/input_buffer.h"
#include "client/replicas/replicas.h"
#include "link/reliability/replay_window.h"

namespace replicate::impl {

// Applies one connection's state packets, each whole or not at all, and knows what to acknowledge.
class StateReceiver {
 public:
  StateReceiver(std::unique_ptr<StateReader> reader, Replicas& replicas, InputBuffer& input_buffer, rep_tick joined_at,
                const rep_client_config& config, rep_client_stats& stats);

  struct Arrival {
    StateHeader header;
    bool applied = false;  // Not a duplicate, nor of an older tick than one applied.
    bool new_tick = false;
    std::uint64_t missed = 0;  // Sends since the last tick applied, at most.
  };

  Error receive(Bytes packet, Arrival& arrival);

  // After a gap, so that the low bits of the host's ticks are read rightly.
  void skip_towards(rep_tick tick) { tick_ = std::max(tick_, tick - std::min<rep_tick>(tick, 1U << 14U)); }

  void request_resync(std::uint32_t slot);
  void fill(AckPacket& ack);

  rep_tick tick() const { return tick_; }
  float loss() const { return loss_; }

 private:
  // A packet that arrives in parts.
  struct Reassembly {
    rep_tick made_at = 0;
    Buffer bytes;
    std::vector<bool> arrived;
    std::size_t missing = 0;
  };

  Error check(const StateBody& body);
  void apply(StateBody& body, rep_tick tick, const StateHeader& header);
  Error receive_fragment(const StateFragment& fragment);

  std::unique_ptr<StateReader> reader_;
  Replicas* replicas_;
  const ReplicaTable* latest_;
  InputBuffer* input_buffer_;
  std::uint32_t max_size_;
  std::uint32_t max_objects_;
  rep_client_stats* stats_;
  rep_tick tick_;
  std::uint64_t first_sequence_;
  ReplayWindow applied_;
  std::array<std::uint64_t, 8> acknowledged_{};  // The newest packet in each of the last replies.
  std::set<std::uint32_t> resync_slots_;
  std::array<Reassembly, kLanes> lanes_;
  StateBody body_;
  std::vector<std::uint64_t> keys_;
  float loss_ = 0;
};

}  // namespace replicate::impl

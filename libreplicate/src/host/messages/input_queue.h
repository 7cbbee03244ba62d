#pragma once

#include <cstdint>
#include <vector>

#include <replicate/c/world.h>

#include "codec/state/ack_packet.h"
#include "codec/state/state_packet.h"

namespace replicate::impl {

// A connection's inputs, from their arrival to the step that consumes them. Exactly one frame is consumed a tick, so
// sending faster moves nobody faster.
class InputQueue {
 public:
  InputQueue(const Schema& schema, std::uint32_t tick_rate);

  // Takes the frames of a reply that are new.
  void receive(const AckPacket& ack);
  // Begins a step. A missing frame is smeared: the last is repeated briefly, then goes neutral. A standing surplus is
  // ditched, but never a frame that holds a press or the only sight of a button's state.
  void consume();

  // This step's input for an object, or null.
  const void* find(rep_id id, const Type& type) const;

  // Fills in what the client must know, if its inputs are flowing.
  void describe(StateHeader& header) const;
  void describe(rep_connection_stats& stats) const;
  bool flowing() const { return starved_ < patience_; }

 private:
  struct Queued {
    std::uint32_t number = 0;
    InputFrame frame;
  };
  struct Decoded {
    rep_id id = 0;
    const Type* type = nullptr;
    std::size_t at = 0;
  };

  Queued& queued(std::size_t position) { return ring_[(head_ + position) % ring_.size()]; }
  void pop();
  bool ditch();
  void smear();
  void decode();

  const Schema* schema_;
  std::uint32_t repeats_;   // How many ticks a missing frame is repeated for.
  std::uint32_t patience_;  // How many ticks a surplus may stand, or a shortage last before the flow counts as ended.
  std::vector<Queued> ring_;
  std::size_t head_ = 0;
  std::size_t count_ = 0;
  std::uint32_t received_ = 0;
  std::uint32_t consumed_ = 0;
  std::uint32_t starved_;  // Ticks in a row without a frame.
  std::uint32_t surplus_for_ = 0;
  std::uint64_t smeared_ = 0;
  std::uint64_t ditched_ = 0;
  InputFrame current_;
  std::vector<Decoded> decoded_;
  std::vector<std::max_align_t> values_;
};

}  // namespace replicate::impl

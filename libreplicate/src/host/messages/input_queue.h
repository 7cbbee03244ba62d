// Holds one client's input frames from their arrival to the step that consumes them. The host adds frames when it
// receives, and takes exactly one at the start of each step, so a client that sends faster does not move faster.
//
// The client's clock and the link are never quite even, which has two effects. When no frame is there, the last one is
// smeared: it is repeated for a short while, without its presses, and then goes neutral. When too many frames keep
// waiting, some are ditched, but never one without which the game would miss a press or a button's state.
#pragma once

#include <cstdint>
#include <vector>

#include <replicate/c/world.h>

#include "codec/state/ack_packet.h"
#include "codec/state/state_packet.h"

namespace replicate::impl {

struct OlderSchema;

class InputQueue {
 public:
  InputQueue(const Schema& schema, std::uint32_t tick_rate);

  // Says that the frames will be in an older schema. They stay in that, and only the game's structs are converted.
  void convert_from(const OlderSchema& older);
  // A client repeats each frame until it hears that the host has it, so this takes only the new ones.
  void receive(const AckPacket& ack);
  // Call it at the start of each step.
  void consume();

  // Returns this step's input for an object, or null.
  const void* find(rep_id id, const Type& type) const;

  // The wire values of this step's input for an object and of those that wait behind it, up to `most` in all. The type
  // is that of the client's schema.
  std::vector<std::vector<Word>> present_and_waiting(rep_id id, const Type& type, std::size_t most) const;
  // How many more steps it takes to consume the frame with these low bits, or 0 if it is past or far off.
  std::uint32_t steps_until(std::uint16_t frame) const {
    const auto ahead = static_cast<std::uint16_t>(frame - consumed_);
    return ahead <= kRememberedFrames ? ahead : 0;
  }

  // Fills in which frames have been used and how many are waiting. The client replays and sets its clock by those.
  void describe(StateHeader& header) const;
  void describe(rep_connection_stats& stats) const;
  // Whether the client is sending inputs.
  bool flowing() const { return starved_ < patience_; }

 private:
  struct Queued {
    std::uint32_t number = 0;
    InputFrame frame;
  };
  struct Decoded {
    rep_id id = 0;
    const Type* type = nullptr;
    std::size_t at = 0;  // In `values_`.
  };

  Queued& queued(std::size_t position) { return ring_[(head_ + position) % ring_.size()]; }
  void pop();
  bool ditch();
  void smear();
  void decode();

  const Schema* schema_;
  const OlderSchema* older_ = nullptr;
  std::uint32_t repeats_;  // How many ticks a missing frame is repeated for.
  // For how many ticks a surplus may stand before frames are ditched. A shortage that lasts as long ends the flow.
  std::uint32_t patience_;
  std::vector<Queued> ring_;
  std::size_t head_ = 0;
  std::size_t count_ = 0;
  std::uint32_t received_ = 0;     // The number of the newest frame that has arrived.
  std::uint32_t consumed_ = 0;     // The number of the newest frame that has been used or ditched.
  std::uint32_t starved_;          // Ticks in a row without a frame.
  std::uint32_t surplus_for_ = 0;  // Ticks in a row with a surplus.
  std::uint64_t smeared_ = 0;
  std::uint64_t ditched_ = 0;
  InputFrame current_;  // This step's frame.
  std::vector<Decoded> decoded_;
  Buffer values_;  // Its inputs, as the game's structs.
};

}  // namespace replicate::impl

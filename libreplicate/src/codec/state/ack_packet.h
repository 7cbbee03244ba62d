// The packet that a client sends back on the state channel, which the protocol calls a Reply. It acknowledges state
// packets, asks for full updates, and carries the client's inputs. A client writes it when it flushes a frame, and the
// host reads it before its next step.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/error.h"
#include "codec/value/value.h"

namespace replicate::impl {

// The most that one packet may hold.
constexpr std::uint32_t kMaxAckWords = 8;
constexpr std::uint32_t kMaxResyncs = 32;
constexpr std::uint32_t kMaxFrames = 63;
// The most objects that one frame may have inputs for.
constexpr std::uint32_t kMaxInputs = 31;
// A client keeps so many input frames, and so can replay that many steps.
constexpr std::uint32_t kRememberedFrames = 255;

// A client's inputs for one step, one after another. Each input is the id of its object in two words, the index of its
// type in one, and then its wire value.
using InputFrame = std::vector<Word>;
constexpr std::size_t kInputHeadWords = 3;

// Calls visit(id, type, words) for each input of a well-formed frame.
template <class FrameType, class Visit>
void for_each_input(const Schema& schema, FrameType& frame, Visit visit) {
  for (std::size_t at = 0; at < frame.size();) {
    const Type& type = *schema.inputs[frame[at + 2]];
    visit(load<rep_id>(&frame[at]), type, frame.data() + at + kInputHeadWords);
    at += kInputHeadWords + type.layout.words;
  }
}

// Returns the words of the new input's wire value, which are zero.
inline Word* append_input(InputFrame& frame, rep_id id, const Type& type) {
  const std::size_t at = frame.size();
  frame.resize(at + kInputHeadWords + type.layout.words);
  store(&frame[at], id);
  frame[at + 2] = type.index;
  return frame.data() + at + kInputHeadWords;
}

struct AckPacket {
  std::uint16_t sequence = 0;                         // The newest state packet that the client has applied.
  std::uint32_t ack_words = 0;                        // How many words of `applied` are given.
  std::array<std::uint32_t, kMaxAckWords> applied{};  // Bit i is set if packet `sequence` - i was applied.
  std::vector<std::uint32_t> resync;                  // The slots for which the client needs a full update.
  std::uint32_t first_frame = 0;                      // The number of frames[0]. The others follow without a gap.
  std::uint32_t frame_count = 0;
  std::array<InputFrame, kMaxFrames> frames;
};

// How many bits of a packet one input took.
struct InputSize {
  const Type* type = nullptr;
  std::size_t bits = 0;
};

// Lists measure(id, type, words) for each input, in an encoding that sends a frame either whole or as a repeat.
template <class Measure>
std::vector<InputSize> measure_whole_frames(const Schema& schema, const AckPacket& ack, Measure measure) {
  std::vector<InputSize> sizes;
  for (std::uint32_t i = 0; i < ack.frame_count; ++i) {
    if (i != 0 && ack.frames[i] == ack.frames[i - 1]) continue;
    for_each_input(schema, ack.frames[i], [&](rep_id id, const Type& type, const Word* words) {
      sizes.push_back({&type, measure(id, type, words)});
    });
  }
  return sizes;
}

class AckCodec {
 public:
  virtual ~AckCodec() = default;

  // The bytes last until the next call of any function.
  virtual Bytes write(const AckPacket& ack) = 0;
  virtual Error read(Bytes packet, AckPacket& ack) = 0;
  // For the bandwidth profiler: the inputs of the packet that has just been read into `ack`.
  virtual std::vector<InputSize> measure(const AckPacket& ack) = 0;
};

}  // namespace replicate::impl

// Codes one variable of an input through the consecutive frames of a reply, each against the frame before it. A reply
// repeats every frame that the host may lack, and most variables change little or not at all in that time.
//
//   column   the first frame's value: 0 for the default | 1 whole value. A variable of up to 2 bits is simply whole.
//            and if there are more frames, one of
//            0                                          the value never changes
//            10, and for each frame 0 | 1 whole value   it changes now and then, as a button does
//            11, and for each part: width, differences  it moves steadily, as a stick or an aim does
//
// A quaternion has four parts, which are its index and its three members. A reference has none, and so cannot take the
// last form. Any other variable is one part. A part's width has just enough bits to hold the number of the part's own
// bits. Each later frame then gives its difference from the one before, as a signed number of that width. The sum wraps
// round within the part's bits.
#pragma once

#include <span>

#include "codec/bits.h"
#include "codec/state/ack_packet.h"

namespace replicate::impl {

// In each of the frames, the input's wire value begins at the word `at`. `defaults` is that of its type's defaults.
void write_input_column(BitWriter& out, const Variable& variable, const Word* defaults,
                        std::span<const InputFrame> frames, std::size_t at);
// The variable's words must be zero. An invalid value fails the reader.
void read_input_column(BitReader& in, const Variable& variable, const Word* defaults, std::span<InputFrame> frames,
                       std::size_t at);

}  // namespace replicate::impl

// The grammar of one object's update in the packed encoding. UpdateWriter writes it when the host flushes a tick, and
// UpdateParser reads it, both for a client and for the bandwidth profiler. Each update begins with a tag:
//
//   1                       delta of the variables in the type's common mask
//   01      mask            delta
//   001     type mask       standalone delta: its values are whole, so a client that lacks the object can skip it
//   0001    type id access  full update: for each visible variable, 0 if it has its default, or 1 and its value
//   00001   destroyed:1     removal
//   000001  common mask     sets the common mask of the slot's type for this packet; another tag follows
//   0000001 hints           rests:1, then woke, teleported and ticket as number(0) each; another tag follows
//
// At wire level 2, the mask after the tag 01 is followed by a *base*: 1 for an age of one tick, or 0 and the age as
// number(0). Unless the age is 0, the delta is only for a client that has the object's update of that many ticks ago.
//
// A mask has a bit for each variable. If the type has more than 8, the mask is either a 0 and those bits, or a 1, a
// count as number(1), and for each listed variable the number of variables skipped before it, as number(2).
//
// A delta's values follow in the order of the variables. The first two kinds of delta send only the low bits of a
// number that has moved a little, and the client takes the nearest value that ends in those bits. Unlike a difference,
// this needs no agreed baseline: it works for whichever recent value the client holds. The first variable that is sent
// of each delta group is preceded by a width, which is 0 for whole values, or else one less than the number of low
// bits.
#pragma once

#include <algorithm>
#include <cstdint>

#include "codec/state/type_codec.h"

namespace replicate::impl {

// Each is written as that many zeros and a one.
enum UpdateTag : std::uint8_t { kCommonDelta, kDelta, kStandaloneDelta, kFull, kRemoval, kCommonMask, kHints };

// With more variables than this, a list of the changed ones may be shorter than a bit for each.
constexpr std::size_t kPlainMaskBits = 8;

// A common mask covers only public variables, and at most the first 64.
inline unsigned common_mask_bits(const TypeCodec& type_codec) {
  return std::min(64U, type_codec.visible_to(FieldAccess::Public));
}

}  // namespace replicate::impl

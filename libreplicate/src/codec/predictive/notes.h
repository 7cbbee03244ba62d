// The layout of an update's notes in the predictive encoding. They stand before the update, in the packet's list.
//
//   notes       000001 1 age number(0), 0 | 1 events number(6)               a removal follows
//             | 000001 0, and then:
//               0 | 1 interval number(0) moving:1 awaits_parent:1 spawn_index number(0)
//               0 | 1 group number(4)
//               remainders number(0), and for each: 0 for none | 1 and 16 bits
//               inputs number(0), and for each: 1 for the same as the last | 0 and its variables, whole
//
// A removal with notes is a standalone delta if it gives last values. Before the first input, "the last" has the
// defaults.
#pragma once

#include "codec/bits.h"
#include "codec/packed/update.h"
#include "codec/state/update_notes.h"

namespace replicate::impl {

// The predictive encoding has no common masks, so it has their tag to spare.
constexpr UpdateTag kNotes = kCommonMask;

// In both, `input` is the type that controls the object, or null if there is none.
void write_notes(BitWriter& out, const UpdateNotes& notes, bool removal, const Type* input);
// Reads what follows the tag, and returns whether the update is a removal.
bool read_notes(BitReader& in, const Type* input, UpdateNotes& notes);

}  // namespace replicate::impl

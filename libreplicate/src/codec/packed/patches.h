// The changes to an indirect variable, as both levels of the packed encoding put them in an update. A *patch* brings
// any state that the variable has had since the client's confirmed tick up to date.
//
//   string      whole, as in whole_values.h
//   vector      its length and runs of elements, as in values.h
//   collection  [access:2]  1 and the whole collection | 0  [a list's length]  count number(0)  changes
//   change      [a list's index, in just enough bits for its length]  1 entry patch | 01 whole entry | 001 key
//   entry patch [a map's key]  for each variable that changed, the distance from the last as number(1), and its value
//               or its patch; then a distance of 0
//
// The access is there if some variable inside has an audience, and says which of them whole entries hold. The first
// distance in an entry is from the index -1. The third form of change erases an entry of a map.
#pragma once

#include "codec/bits.h"
#include "codec/state/variable_record.h"

namespace replicate::impl {

// `index` is that of an indirect variable of `from`. `depth` counts the collections around it.
void write_patch(BitWriter& out, const StampedStruct& from, std::uint32_t index, Stamp since, FieldAccess access,
                 unsigned depth = 0);
// Patches the variable in the struct `value`, or only skips the patch if `value` is null.
void read_patch(BitReader& in, const Variable& variable, void* value, unsigned depth = 0);

}  // namespace replicate::impl

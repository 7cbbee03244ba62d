// Arithmetic on the smooth variables of objects in memory. A client uses it in every frame to interpolate and to smooth
// corrections, and the host uses it to rewind an object to a time between two ticks.
//
// Angles and rotations go the short way round. Each pointer is to a whole struct.
#pragma once

#include <array>

#include "codec/state/type_codec.h"

namespace replicate::impl {

// The difference between two values of a variable. A quaternion uses all four, and anything else only the first.
using Components = std::array<double, 4>;

// A full turn, in an angle's own unit.
inline double turn_of(const Variable& variable) { return variable.step * (static_cast<double>(variable.span) + 1); }

// Returns what must be added to `from` to reach `to`.
Components difference(const Variable& variable, const void* from, const void* to);
// The same between two states of an object. A variable whose part is there in only one of them has not moved.
Components movement(const Variable& variable, const void* from, const void* to);
// Writes `from` plus `scale` times `offset` to `out`, which may be `from`. The result stays within the variable's
// range.
void displace(const Variable& variable, const void* from, const Components& offset, double scale, void* out);

// Sets the smooth variables of `out`, which may be `from`, to this fraction of the way from `from` to `to`. A fraction
// above 1 extrapolates.
void blend(const TypeCodec& type_codec, const void* from, const void* to, double fraction, void* out);
// Does the same for the entries that both structs have in their collections. `out` must own its contents.
void blend_entries(const Layout& layout, const void* from, const void* to, double fraction, void* out);

}  // namespace replicate::impl

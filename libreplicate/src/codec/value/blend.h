// Arithmetic on the smooth variables of objects in memory. Angles and rotations go the short way round.
#pragma once

#include <array>

#include "codec/state/type_codec.h"

namespace replicate::impl {

// A float or an angle in the first, or a quaternion's four.
using Components = std::array<double, 4>;

// What must be added to `from` to reach `to`.
Components difference(const Variable& variable, const void* from, const void* to);
// Writes `from` plus `scale` times `offset` to `out`, which may be `from`. The result stays within the variable's
// range.
void displace(const Variable& variable, const void* from, const Components& offset, double scale, void* out);

// Sets the smooth variables of `out`, which may be `from`. A share beyond 1 extrapolates.
void blend(const TypeCodec& type_codec, const void* from, const void* to, double fraction, void* out);

}  // namespace replicate::impl

#include "codec/value/blend.h"

#include <cmath>

#include "base/finite.h"
#include "codec/value/collection.h"
#include "codec/value/fields.h"
#include "codec/value/operations.h"

namespace replicate::impl {
namespace {

using Rotation = std::array<float, 4>;

// Whether the variable is part of something that is there in one struct and not in the other.
bool comes_or_goes(const Variable& variable, const void* from, const void* to) {
  return variable.selector >= 0 &&
         *offset_by(from, variable.selector_offset) != *offset_by(to, variable.selector_offset);
}

void blend_variable(const Variable& variable, const void* from, const void* to, double fraction, void* out) {
  // The value is taken from the struct that has the same selector as the result.
  if (comes_or_goes(variable, from, out)) from = to;
  displace(variable, from, movement(variable, from, to), fraction, out);
}

}  // namespace

Components difference(const Variable& variable, const void* from, const void* to) {
  from = offset_by(from, variable.offset);
  to = offset_by(to, variable.offset);
  if (variable.coding != Coding::Quaternion) {
    const double straight = load_real(variable.scalar, to) - load_real(variable.scalar, from);
    return {variable.coding == Coding::Angle ? std::remainder(straight, turn_of(variable)) : straight};
  }
  const auto a = load<Rotation>(from);
  const auto b = load<Rotation>(to);
  // A quaternion and its negative are the same rotation.
  const double sign = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] < 0 ? -1 : 1;
  return {sign * b[0] - a[0], sign * b[1] - a[1], sign * b[2] - a[2], sign * b[3] - a[3]};
}

Components movement(const Variable& variable, const void* from, const void* to) {
  return comes_or_goes(variable, from, to) ? Components{} : difference(variable, from, to);
}

// A quaternion is moved in a straight line and then normalised. If the result would be no rotation at all, or a number
// would not be finite, the variable keeps the value in `from`.
void displace(const Variable& variable, const void* from, const Components& offset, double scale, void* out) {
  from = offset_by(from, variable.offset);
  out = offset_by(out, variable.offset);
  if (scale == 0 || offset == Components{}) {
    std::memmove(out, from, variable.size);
  } else if (variable.coding == Coding::Quaternion) {
    auto rotation = load<Rotation>(from);
    double square = 0;
    for (std::size_t i = 0; i < 4; ++i) {
      rotation[i] += static_cast<float>(scale * offset[i]);
      square += rotation[i] * rotation[i];
    }
    for (float& part : rotation) part /= static_cast<float>(std::sqrt(square));
    store(out, square > 1e-6 ? rotation : load<Rotation>(from));
  } else {
    double value = load_real(variable.scalar, from) + scale * offset[0];
    if (variable.coding == Coding::Angle) value = std::remainder(value, turn_of(variable));
    if (variable.coding == Coding::Quantised) value = std::clamp(value, variable.minimum, variable.maximum);
    store_real(variable.scalar, out, fits_scalar(variable.scalar, value) ? value : load_real(variable.scalar, from));
  }
}

void blend(const TypeCodec& type_codec, const void* from, const void* to, double fraction, void* out) {
  for (const Variable* variable : type_codec.smooth) blend_variable(*variable, from, to, fraction, out);
}

void blend_entries(const Layout& layout, const void* from, const void* to, double fraction, void* out) {
  for (const std::uint32_t index : layout.owning) {
    const Variable& variable = layout.variables[index];
    if (variable.entry == nullptr || !variable.entry->contents.smooth) continue;
    const auto blend_entry = [&](std::size_t place, const void* before, const void* after) {
      const rep_collection* shown = collection_at(address_of(variable, out));
      if (before == nullptr || after == nullptr || shown == nullptr) return;
      if (variable.keyed) place = shown->find(load_key(*variable.entry, after));
      if (place >= rep_collection_size(shown)) return;
      void* entry = collection_operations().edit(address_of(variable, out), place);
      for (const Variable& member : variable.element->variables) {
        if (member.smooth) blend_variable(member, before, after, fraction, entry);
      }
      blend_entries(*variable.element, before, after, fraction, entry);
    };
    collection_operations().compare(variable, address_of(variable, from), address_of(variable, to), blend_entry);
  }
}

}  // namespace replicate::impl

// From a number's attributes to its form on the wire. Each function takes a variable whose `scalar` is set, and leaves
// it usable even after a mistake, so that checking can go on.
#pragma once

#include "schema/declarations.h"
#include "schema/model.h"

namespace replicate::impl {

// Attributes that are not given are null.
void set_integer_coding(Variable& variable, const Attribute* range, Diagnostics& diagnostics);
void set_angle_coding(Variable& variable, const Attribute& angle, const Attribute* bits, Diagnostics& diagnostics);
void set_quaternion_coding(Variable& variable, const Attribute* bits, Diagnostics& diagnostics);
void set_real_coding(Variable& variable, const Attribute* range, const Attribute* step, Diagnostics& diagnostics);

// Writes a number's default at its offset in `value`: what `field` declares if it is a table's, or else 0, either
// brought into range.
void write_default(const Variable& variable, const FieldDeclaration& field, Buffer& value, Diagnostics& diagnostics);

}  // namespace replicate::impl

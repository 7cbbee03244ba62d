// Works out a number's form on the wire from its attributes: its range, its step and how many bits it takes. The
// Flattener calls these for each variable.
//
// The variable's `scalar` must be set beforehand. Each function leaves the variable usable even after an error, so that
// checking can go on.
#pragma once

#include "schema/declarations.h"
#include "schema/model.h"

namespace replicate::impl {

// Pass null for an attribute that was not given.
void set_integer_coding(Variable& variable, const Attribute* range, Diagnostics& diagnostics);
void set_angle_coding(Variable& variable, const Attribute& angle, const Attribute* bits, Diagnostics& diagnostics);
void set_quaternion_coding(Variable& variable, const Attribute* bits, Diagnostics& diagnostics);
void set_real_coding(Variable& variable, const Attribute* range, const Attribute* step, Diagnostics& diagnostics);

// Writes a number's default at its offset in `value`. The default is what a table's field declares, or else 0, and is
// brought into the number's range.
void write_default(const Variable& variable, const FieldDeclaration& field, Buffer& value, Diagnostics& diagnostics);

}  // namespace replicate::impl

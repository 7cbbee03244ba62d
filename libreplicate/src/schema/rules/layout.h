// Lays a table out: gives each field its offset in the table's C struct, and flattens the fields into variables.
// build_table calls it once it has accepted the fields.
#pragma once

#include <span>

#include "schema/declarations.h"
#include "schema/model.h"
#include "schema/rules/symbol_table.h"

namespace replicate::impl {

// The type's fields must already have their names, shapes and access levels, and `declared` must be in the same order.
// This fills in the rest of each field, the type's layout and `visible`.
void lay_out(Type& type, std::span<const FieldDeclaration* const> declared, const SymbolTable& symbols,
             Diagnostics& diagnostics);

// A struct's default value, going by its own attributes alone. Those may be incomplete until a field adds to them, so
// this reports no errors. They are found where the struct is used.
Buffer defaults_of(const RecordDeclaration& declaration, const Struct& structure, const SymbolTable& symbols);

}  // namespace replicate::impl

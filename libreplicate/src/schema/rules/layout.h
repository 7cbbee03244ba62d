// From a table's fields to its struct in memory and its flat list of variables.
#pragma once

#include <span>

#include "schema/declarations.h"
#include "schema/model.h"
#include "schema/rules/symbol_table.h"

namespace replicate::impl {

// Takes a type whose fields have their names, shapes and sights, and `declared` in the same order. Fills in the rest of
// each field, the layout and `visible`.
void lay_out(Type& type, std::span<const FieldDeclaration* const> declared, const SymbolTable& symbols,
             Diagnostics& diagnostics);

// A struct's value by its own attributes alone. These may be incomplete until a field adds to them, so mistakes are
// found where the struct is used.
Buffer defaults_of(const RecordDeclaration& declaration, const Struct& structure, const SymbolTable& symbols);

}  // namespace replicate::impl

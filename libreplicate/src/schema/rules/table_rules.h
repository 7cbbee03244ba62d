// Builds the Type for one table, and checks the rules for its kind. For example, a position must be two or three
// numbers, and a key must be sent exactly. build_schema calls it for each table that is used.
#pragma once

#include "schema/declarations.h"
#include "schema/model.h"
#include "schema/rules/symbol_table.h"

namespace replicate::impl {

// Every type of the schema, this one included, must already have its name and kind, and whatever lies inline in it must
// have been built. These return false if the result is too large to be used in building others.
bool build_table(Type& type, const RecordDeclaration& declaration, SymbolTable& symbols, Diagnostics& diagnostics);
bool build_union(Union& variant, const EnumDeclaration& declaration, const SymbolTable& symbols,
                 Diagnostics& diagnostics);

// Checks the field that `type` marks `key`, once some map has been found to hold the type.
void check_key(const Type& type, Diagnostics& diagnostics);

}  // namespace replicate::impl

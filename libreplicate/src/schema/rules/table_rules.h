// Builds the Type for one table, and checks the rules for its kind. For example, an input may hold no strings, and a
// predicted field needs an input to replay. build_schema calls it for each table.
#pragma once

#include "schema/declarations.h"
#include "schema/model.h"
#include "schema/rules/symbol_table.h"

namespace replicate::impl {

// Every type of `schema`, this one included, must already have its name and kind.
void build_table(Type& type, const RecordDeclaration& declaration, const Schema& schema, const SymbolTable& symbols,
                 Diagnostics& diagnostics);

}  // namespace replicate::impl

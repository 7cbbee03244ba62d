// Builds one table's type, and checks what its kind demands of it.
#pragma once

#include "schema/declarations.h"
#include "schema/model.h"
#include "schema/rules/symbol_table.h"

namespace replicate::impl {

// Takes a type with its name and kind. Every other type of `schema` must have those too.
void build_table(Type& type, const RecordDeclaration& declaration, const Schema& schema, const SymbolTable& symbols,
                 Diagnostics& diagnostics);

}  // namespace replicate::impl

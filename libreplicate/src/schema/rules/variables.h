// Turns the fields of a table that has been laid out into its list of variables. It goes through the tables and unions
// that lie inline, and leaves numbers and structs to the Flattener.
#pragma once

#include <vector>

#include "schema/declarations.h"
#include "schema/model.h"
#include "schema/rules/flattener.h"
#include "schema/rules/symbol_table.h"

namespace replicate::impl {

// Fills in the rest of the type's layout, its `visible`, and the indices of the variables in its fields. Returns the
// variables that are marked `position`, `parent` or `attached`.
std::vector<Flattener::Mark> add_variables(Type& type, const RecordDeclaration& declaration, SymbolTable& symbols,
                                           Diagnostics& diagnostics);

// Builds the bare type of the union with this index. One of the union's own members may hold a list of it,
// so this waits until all tables and unions have been built.
void build_union_element(std::size_t index, const Declaration& declaration, SymbolTable& symbols,
                         Diagnostics& diagnostics);

// A struct's default value, going by its own attributes alone. Those may be incomplete until a field adds to them, so
// this reports no errors. They are found where the struct is used.
Buffer defaults_of(const RecordDeclaration& declaration, const Struct& structure, const SymbolTable& symbols);

}  // namespace replicate::impl

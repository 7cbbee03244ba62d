// Writes the C# types for each sort of declaration in a schema.
#pragma once

#include "csharp/writer.h"

namespace replicate::generator::csharp {

// These two have the same bytes as in the library, and are in plain_types.cpp.
void write_enum(Writer& out, const impl::Enum& enumeration);
void write_struct(Writer& out, const impl::Struct& structure);

// These two each become a plain value and a view, and are in tables.cpp and unions.cpp.
void write_table(Writer& out, const impl::Type& table);
void write_union(Writer& out, const impl::Union& variant);

}  // namespace replicate::generator::csharp

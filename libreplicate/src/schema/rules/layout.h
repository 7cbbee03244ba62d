// Gives each field of a table, and each member of a union, its place in memory. The result is what a C compiler makes
// of the generated struct. build_table calls it once the fields have their shapes.
#pragma once

#include "schema/declarations.h"
#include "schema/model.h"

namespace replicate::impl {

// The limit of a string or vector that declares none.
constexpr std::uint32_t kDefaultMaxLength = 65535;

// How a field that is a string or a vector is stored.
struct Storage {
  // A string's own coding, or that of each string in a vector.
  Coding string = Coding::String;
  std::uint32_t string_length = 0;
  Coding vector = Coding::Vector;
  std::uint32_t vector_length = 0;
  bool borrowed = false;
};

// `borrowed` says whether the table that declares the field is borrowed.
Storage storage_of(const FieldDeclaration& declared, const Shape& shape, bool borrowed, Diagnostics& diagnostics);

// Each field must have its shape, and the tables and unions that lie inline in it must have been laid out. These fill
// in the fields' offsets and members, and the size of the whole. They return false if that is too large.
bool lay_out(Type& type, const RecordDeclaration& declaration, Diagnostics& diagnostics);
bool lay_out(Union& variant, const EnumDeclaration& declaration, Diagnostics& diagnostics);
// Lays out a bare type, whose one field is an element of the vector `field`.
void lay_out_element(Type& bare, const Field& field, const Storage& storage);

}  // namespace replicate::impl

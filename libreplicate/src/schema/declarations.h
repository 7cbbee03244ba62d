// Reads a binary schema into plain structs. This is the first step in loading any schema. rules/ then checks these
// declarations and builds the model from them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "schema/diagnostics.h"
#include "schema/model.h"

namespace replicate::impl {

struct Attribute {
  std::string name;
  std::string value;  // FlatBuffers gives "0" for an attribute that has no value.
  Location location;
};

struct Declaration {
  std::string name;  // With its namespace, unless this is a field.
  Location location;
  std::vector<Attribute> attributes;  // Only those that mean something to Replicate.

  // Returns null if the declaration lacks this attribute.
  const Attribute* find(std::string_view attribute) const;
};

struct FieldDeclaration : Declaration {
  enum class Form : std::uint8_t { Scalar, Enum, String, Record, Union };

  Form form = Form::Scalar;  // For a vector or an array, this describes one element.
  Scalar scalar = Scalar::U8;
  std::size_t index = 0;  // Into Declarations::enums or Declarations::records, depending on `form`.
  bool vector = false;
  bool optional = false;  // It is a scalar that is declared `= null`.
  bool required = false;
  bool key = false;
  bool boxed = false;  // It is a table that leads back to the field's owner, other than through a vector.
  bool explicit_default = false;
  std::uint16_t id = 0;
  std::uint32_t array_length = 0;
  std::uint32_t offset = 0;  // In bytes. Only a struct's member has one.
  std::int64_t default_integer = 0;
  double default_real = 0;
};

// What may hold tables.
struct CompoundDeclaration : Declaration {
  // Sorted by id. Deprecated fields are left out. A union has one for each member, whose id is the member's value.
  std::vector<FieldDeclaration> fields;
  bool reached = false;  // It has a kind, or something with a kind holds it at some depth.
  bool nested = false;   // Something that is reached holds it.
};

// A table or a struct.
struct RecordDeclaration : CompoundDeclaration {
  bool is_struct = false;
  std::uint32_t size = 0;
  std::uint32_t alignment = 1;
  std::vector<DeprecatedField> deprecated;
};

struct EnumDeclaration : CompoundDeclaration {
  bool is_union = false;
  Scalar scalar = Scalar::U8;
  std::vector<Enum::Member> members;
};

struct Declarations {
  std::vector<RecordDeclaration> records;
  std::vector<EnumDeclaration> enums;
};

inline constexpr std::string_view kNotBinarySchema =
    "this is not a binary schema; make one with `flatc --binary --schema --bfbs-builtins`";

// Reports an error and returns nothing if the bytes are not a binary schema, or declare more than the limits allow.
// Otherwise every index is in range, and structs hold only scalars and structs. Sizes and offsets are still unchecked:
// that is the job of `check_sizes`. The locations have no file or line.
std::optional<Declarations> read_declarations(Bytes binary, Diagnostics& diagnostics);

}  // namespace replicate::impl

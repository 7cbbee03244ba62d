// What a binary schema declares, as plain data and not yet checked against our rules.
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
  std::string value;  // FlatBuffers gives "0" for none.
  Location location;
};

struct Declaration {
  std::string name;  // Qualified, but for a field's.
  Location location;
  std::vector<Attribute> attributes;  // Only those that mean something to Replicate.

  // Null if it is not there.
  const Attribute* find(std::string_view attribute) const;
};

struct FieldDeclaration : Declaration {
  enum class Form : std::uint8_t { Scalar, Enum, String, Record, Union };

  Form form = Form::Scalar;  // Of the element, for a vector or an array.
  Scalar scalar = Scalar::U8;
  std::size_t index = 0;  // Among the enums or the records.
  bool vector = false;
  bool optional = false;
  bool explicit_default = false;
  std::uint16_t id = 0;
  std::uint32_t array_length = 0;
  std::uint32_t offset = 0;  // In a struct.
  std::int64_t default_integer = 0;
  double default_real = 0;
};

// A table or a struct.
struct RecordDeclaration : Declaration {
  bool is_struct = false;
  std::uint32_t size = 0;
  std::uint32_t alignment = 1;
  std::vector<FieldDeclaration> fields;  // By id, without deprecated ones.
};

struct EnumDeclaration : Declaration {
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

// Nothing, with a mistake, if the bytes are not a binary schema or declare more than the limits allow. Otherwise
// indices are in range, and structs hold only scalars and structs; `check_sizes` does the rest. Places have no file or
// line.
std::optional<Declarations> read_declarations(Bytes binary, Diagnostics& diagnostics);

}  // namespace replicate::impl

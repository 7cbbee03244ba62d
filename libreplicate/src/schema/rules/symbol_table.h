// A schema's enums and structs, and the shapes of the fields that use them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "schema/declarations.h"
#include "schema/model.h"

namespace replicate::impl {

class SymbolTable {
 public:
  // Adds every enum and struct to `schema`.
  SymbolTable(const Declarations& declarations, Schema& schema, Diagnostics& diagnostics);

  // `owner` is the table or struct that declares `field`, which is neither a union nor a table.
  Shape shape_of(const FieldDeclaration& field, const RecordDeclaration& owner) const;
  // What an attribute of `owner` names. Nothing, with a mistake, if it names no such thing.
  std::optional<rep_type> read_input(const Attribute& attribute, std::string_view owner) const;
  const Enum* read_enum(const Attribute& attribute, std::string_view owner) const;
  const RecordDeclaration& record(std::size_t index) const { return declarations_.records[index]; }
  // Null for a table.
  const Struct* structure(std::size_t index) const { return structs_[index]; }

 private:
  void add_enum(const EnumDeclaration& declaration);
  void add_struct(std::size_t index);

  const Declarations& declarations_;
  Schema& schema_;
  Diagnostics& diagnostics_;
  std::vector<const Enum*> enums_;      // By declaration.
  std::vector<const Struct*> structs_;  // By declaration.
  std::map<std::string, const Enum*> enums_by_name_;
  // The names that attributes may give, sorted.
  std::vector<std::string> objects_;
  std::vector<std::string> inputs_;
  std::vector<std::string> enum_names_;
};

}  // namespace replicate::impl

// Adds a schema's enums and structs to the model, and looks types up for the fields and attributes that name them.
// build_schema makes one before it builds the tables.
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

  // `owner` is the table or struct that declares `field`. The field's type must not be a union or a table.
  Shape shape_of(const FieldDeclaration& field, const RecordDeclaration& owner) const;
  // These two resolve the name in an attribute of the table `owner`. If there is no such input table or enum, they
  // report an error and return nothing.
  std::optional<rep_type> read_input(const Attribute& attribute, std::string_view owner) const;
  const Enum* read_enum(const Attribute& attribute, std::string_view owner) const;
  const RecordDeclaration& record(std::size_t index) const { return declarations_.records[index]; }
  // Returns null if the record is a table.
  const Struct* structure(std::size_t index) const { return structs_[index]; }

 private:
  void add_enum(const EnumDeclaration& declaration);
  void add_struct(std::size_t index);

  const Declarations& declarations_;
  Schema& schema_;
  Diagnostics& diagnostics_;
  std::vector<const Enum*> enums_;      // Indexed like Declarations::enums. A union has null.
  std::vector<const Struct*> structs_;  // Indexed like Declarations::records. A table has null.
  std::map<std::string, const Enum*> enums_by_name_;
  // The sorted names that attributes may refer to.
  std::vector<std::string> objects_;
  std::vector<std::string> inputs_;
  std::vector<std::string> enum_names_;
};

}  // namespace replicate::impl

// Adds a schema's enums, unions and structs to the model, and looks types up for the fields and attributes that name
// them. build_schema makes one before it builds the tables.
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

  // Makes a table's Type known, before any field is built.
  void add_table(std::size_t index, Type& type) { tables_[index] = &type; }
  // Adds a type for the elements of a vector. All vectors of one union share theirs.
  Type& add_bare_type(const Union* variant);
  // Returns null for anything but a union.
  Type* bare_type(const Union* variant) const;
  // Returns the schema's one copy of a string that is some field's default.
  const StringStorage& keep_default(const std::string& text);

  // `owner` is the table, struct or union that declares `field`.
  Shape shape_of(const FieldDeclaration& field, const Declaration& owner) const;
  // The fields of the table or union that is this field's type.
  const std::vector<FieldDeclaration>& members_of(const FieldDeclaration& field) const;
  // These two resolve the name in an attribute of the table `owner`. If there is no such input table or enum, they
  // report an error and return nothing.
  std::optional<rep_type> read_input(const Attribute& attribute, std::string_view owner) const;
  const Enum* read_enum(const Attribute& attribute, std::string_view owner) const;
  const RecordDeclaration& record(std::size_t index) const { return declarations_.records[index]; }
  // These two return null for a record or an enum that is of another sort, or is not used.
  Type* table(std::size_t index) const { return tables_[index]; }
  Union* variant(std::size_t index) const { return unions_[index]; }

 private:
  void add_enum(const EnumDeclaration& declaration);
  void add_union(const EnumDeclaration& declaration);
  void add_struct(std::size_t index);

  const Declarations& declarations_;
  Schema& schema_;
  Diagnostics& diagnostics_;
  std::vector<const Enum*> enums_;      // Indexed like Declarations::enums. A union has null.
  std::vector<const Struct*> structs_;  // Indexed like Declarations::records. A table has null.
  std::vector<Type*> tables_;
  std::vector<Union*> unions_;
  std::map<const Union*, Type*> bare_unions_;
  std::map<std::string, const StringStorage*> default_strings_;
  std::map<std::string, const Enum*> enums_by_name_;
  // The sorted names that attributes may refer to.
  std::vector<std::string> objects_;
  std::vector<std::string> inputs_;
  std::vector<std::string> enum_names_;
};

}  // namespace replicate::impl

// Flattens a field's nested structs and arrays into a list of variables, while a table is laid out.
//
// Attributes are inherited. A `range` on a field applies to every number inside it, unless a struct or member further
// in has a `range` of its own. An attribute that ends up applying to nothing is an error.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "schema/declarations.h"
#include "schema/model.h"
#include "schema/rules/symbol_table.h"
#include "schema/size_limits.h"

namespace replicate::impl {

inline constexpr std::size_t kMostVariables = limit::kValuesOfOne.most;

class Flattener {
 public:
  // A variable that lies within a declaration with the attribute `position`, `parent` or `attached`.
  struct Mark {
    const Attribute* attribute = nullptr;  // The innermost of that name.
    std::size_t occurrence = 0;            // This tells apart the uses of one struct or table.
    std::size_t depth = 0;                 // That of the outermost attribute of the name.
    std::size_t count = 0;                 // How many attributes of the name are around the variable.
    std::uint32_t variable = 0;
  };

  // Variables are appended to `layout`, whose `defaults` must already have their full size. Flattening stops soon after
  // there are kMostVariables.
  Flattener(Layout& layout, const SymbolTable& symbols, Diagnostics& diagnostics)
      : layout_(layout), symbols_(symbols), diagnostics_(diagnostics) {}

  // Adds a field that is not a string, or one element of it if it is a vector. Each variable starts as a copy of
  // `prototype`. If `prototype.smooth` is false, none of them is interpolated.
  void add_field(const FieldDeclaration& field, const Shape& shape, const Variable& prototype);
  // Adds a struct's members. Call it directly for a struct that no field holds.
  void add_struct(const RecordDeclaration& declaration, const Struct& structure, Variable prototype);
  // A string, vector or collection is a single variable, and the attributes of numbers do not apply to it. With
  // `passed_on`, those of `field` have been applied to its elements.
  void add_indirect(const FieldDeclaration& field, Variable variable, bool passed_on);
  void add_selector(Variable variable);
  // These push and pop the attributes of each field, struct and member that is visited.
  void enter(const Declaration& declaration);
  void leave(const Declaration& declaration, bool report = true);
  const std::vector<Mark>& marks() const { return marks_; }
  // Reports the attributes of `declaration` that have applied to no variable.
  void report_unused(const Declaration& declaration);

 private:
  // An attribute in force, and the depth of nesting at which it was declared.
  struct Inherited {
    const Attribute* attribute = nullptr;
    std::size_t depth = 0;
    std::size_t occurrence = 0;
    bool used = false;  // If set, the attributes of the same name further out are marked as used too.
  };

  // Both return the innermost attribute of this name. `use` also marks every attribute of that name as used.
  Inherited find(std::string_view name) const;
  const Attribute* use(std::string_view name);
  void add_member(const FieldDeclaration& field, const Shape& shape, Variable prototype);
  void add_value(const FieldDeclaration& field, const Shape& shape, Variable prototype);
  void add_quaternion(const Struct& structure, Variable variable);
  void set_number_coding(Variable& variable);
  bool is_smooth(const Variable& variable);
  void finish(Variable variable);
  std::uint32_t new_cluster() { return clusters_++; }

  Layout& layout_;
  const SymbolTable& symbols_;
  Diagnostics& diagnostics_;
  std::size_t depth_ = 0;
  std::map<std::string_view, std::vector<Inherited>> inherited_;  // For each name, a stack with the innermost on top.
  std::set<const Attribute*> used_;
  std::uint32_t clusters_ = 0;
  std::size_t occurrences_ = 0;
  std::vector<Mark> marks_;
};

}  // namespace replicate::impl

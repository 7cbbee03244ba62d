// Turns numbers, references and nested structs into variables, handing attributes down from a field to its members.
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
  // Appends to `layout`, whose defaults must have their full size. Stops soon after kMostVariables.
  Flattener(Layout& layout, const SymbolTable& symbols, Diagnostics& diagnostics)
      : layout_(layout), symbols_(symbols), diagnostics_(diagnostics) {}

  // Adds a field that is no string, or one element of it if it is a vector. Each variable starts as a copy of `seed`,
  // where `smooth` says whether any may be so.
  void add_field(const FieldDeclaration& field, const Shape& shape, const Variable& prototype);
  // Adds a struct that no field holds.
  void add_struct(const RecordDeclaration& declaration, const Struct& structure, Variable prototype);
  // Adds a string or vector, which takes none of the attributes of numbers.
  void add_string_or_vector(Variable variable);
  // Reports the attributes of `declaration` that no variable has had a use for.
  void report_unused(const Declaration& declaration);

 private:
  // An attribute that is being handed down, and how deep it stands.
  struct Inherited {
    const Attribute* attribute = nullptr;
    std::size_t depth = 0;
    bool used = false;  // If so, then so are those of its name further out.
  };

  // These stand around the work on each field, struct and member.
  void enter(const Declaration& declaration);
  void leave(const Declaration& declaration);
  // Both give the innermost attribute of a name. The second also notes that every attribute of that name had a use.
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
  std::map<std::string_view, std::vector<Inherited>> inherited_;  // By name, from the table's field inward.
  std::set<const Attribute*> used_;
  std::uint32_t clusters_ = 0;
};

}  // namespace replicate::impl

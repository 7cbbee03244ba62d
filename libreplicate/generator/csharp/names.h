// Gives every name in a schema its name in C#. Names become PascalCase, which no keyword is. A name that is then taken,
// by another of the schema's or by a member that the generator adds, gains underscores until it is free.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "portable_text.h"
#include "schema/model.h"

namespace replicate::generator::csharp {

// Whether `text` is a valid C# namespace, such as "Coop.Net".
bool is_namespace(std::string_view text);

struct TypeNames {
  std::string space;
  std::string name;
  // Its fields, members or values, in the model's order.
  std::vector<std::string> members;
  // For each member, the name of the method that sets it if it is an optional table, or of its type if it is an array.
  std::vector<std::string> helpers;

  std::string full() const { return "global::" + space + "." + name; }
};

class Names {
 public:
  // If `chosen_namespace` is not empty, everything goes there. `stem` is the name of the schema's first file.
  Names(const impl::Schema& schema, std::string chosen_namespace, std::string_view root_namespace,
        std::string_view stem);

  // Takes the qualified name of an enum, struct, union or table.
  const TypeNames& of(const std::string& qualified_name) const { return types_.at(qualified_name); }
  // The static class that holds the schema.
  const TypeNames& root() const { return root_; }

 private:
  struct Declared;

  static std::vector<Declared> declarations_of(const impl::Schema& schema);
  std::string space_of(std::string_view schema_namespace) const;
  void reserve_namespace(std::string_view space);
  void add(const Declared& declared);

  std::string chosen_namespace_;
  std::map<std::string, std::set<std::string>> taken_;  // For each namespace in C#, the names that are in it.
  std::map<std::string, TypeNames> types_;
  TypeNames root_;
};

}  // namespace replicate::generator::csharp

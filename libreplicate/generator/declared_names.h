// Every name that a schema's generated header declares. It finds the names that clash in C++, and those that need a
// guard or an alias, which identifiers.h explains.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "base/error.h"
#include "schema/diagnostics.h"
#include "spelling.h"

namespace replicate::generator {

class DeclaredNames {
 public:
  DeclaredNames(const impl::Schema& schema, const Spelling& spelling);

  // Fails if two of the schema's names would become the same name in C++.
  impl::Error error() const { return diagnostics_.error(); }
  const std::set<std::string>& guarded() const { return guarded_; }
  // Each is qualified from the global namespace, as in "::coop::net".
  const std::set<std::string>& types() const { return types_; }
  const std::set<std::string>& namespaces() const { return namespaces_; }
  // Whether `name`, which is declared in `scope`, gets an alias. It gets none if the schema has that name too.
  bool has_alias(const std::string& scope, std::string_view name) const;

 private:
  template <class Members>
  void add_type(const std::string& qualified_name, const Members& members, const impl::Location& location);
  bool claim(const std::string& spelt, const std::string& name, const impl::Location& location);
  void note(std::string_view name);

  const Spelling& spelling_;
  impl::Diagnostics diagnostics_;
  std::map<std::string, std::string> owners_;  // From each qualified name in C++ to the name in the schema.
  std::set<std::string> guarded_;
  std::set<std::string> types_;
  std::set<std::string> namespaces_;
};

}  // namespace replicate::generator

// Gives every name in a schema its name in TypeScript. Types become PascalCase, which no reserved word is, and fields
// become camelCase. The members of enums and unions keep their spelling, because they are strings there.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "schema/model.h"

namespace replicate::generator::typescript {

// A struct or a table. Both are plain objects in JavaScript.
struct Record {
  struct Property {
    std::string name;
    std::string_view declared_name;
    impl::Shape shape;
  };

  std::string_view declared_name;
  impl::Kind kind = impl::Kind::Value;
  std::vector<Property> properties = {};
};

class Names {
 public:
  // A module has no namespaces. Where types share a name, the one in `root_namespace` keeps it.
  Names(const impl::Schema& schema, std::string_view root_namespace);

  // Takes the qualified name of an enum, struct, union or table.
  const std::string& of(std::string_view qualified_name) const { return types_.at(qualified_name); }
  // The name of the struct, table or union that one value of this shape is, or null for a scalar or a string.
  const std::string* compound(const impl::Shape& shape) const;
  const std::vector<Record>& records() const { return records_; }
  // The name of the type that lists the tables with a kind.
  const std::string& tables() const { return tables_; }

 private:
  std::map<std::string_view, std::string> types_;
  std::vector<Record> records_;
  std::string tables_;
};

}  // namespace replicate::generator::typescript

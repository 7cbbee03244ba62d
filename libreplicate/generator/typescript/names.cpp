#include "typescript/names.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "portable_text.h"
#include "schema/names.h"

namespace replicate::generator::typescript {
namespace {

template <class Fields>
Record record_of(std::string_view name, impl::Kind kind, const Fields& fields) {
  // Every object inherits these, so a partial value could not leave them out.
  std::set<std::string> taken{"constructor",    "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable",
                              "toLocaleString", "toString",       "valueOf"};
  Record record{name, kind};
  for (const auto& field : fields)
    record.properties.push_back(
        {claim_name(camel_case(pascal_case(field.name, true)), taken), field.name, field.shape});
  return record;
}

}  // namespace

Names::Names(const impl::Schema& schema, std::string_view root_namespace) {
  for (const auto& structure : schema.structs)
    records_.push_back(record_of(structure->name, impl::Kind::Value, structure->members));
  for (const impl::Type* table : schema.tables) records_.push_back(record_of(table->name, table->kind, table->fields));

  std::vector<std::string_view> all;
  all.reserve(records_.size() + schema.enums.size() + schema.unions.size());
  for (const Record& record : records_) all.push_back(record.declared_name);
  for (const auto& enumeration : schema.enums) all.push_back(enumeration->name);
  for (const auto& variant : schema.unions) all.push_back(variant->name);
  std::ranges::sort(
      all, {}, [&](std::string_view name) { return std::tuple(impl::namespace_of(name) != root_namespace, name); });
  // The plain names go first, so that no name which is made up takes the plain name of a later type.
  std::set<std::string> taken;
  for (const std::string_view name : all) {
    const std::string plain = pascal_case(impl::last_part(name));
    if (taken.insert(plain).second) types_[name] = plain;
  }
  for (const std::string_view name : all) {
    if (types_.contains(name)) continue;
    const bool at_root = impl::namespace_of(name) == root_namespace;
    types_[name] = claim_name(pascal_case(at_root ? impl::last_part(name) : name), taken);
  }
  tables_ = claim_name("Tables", taken);
}

const std::string* Names::compound(const impl::Shape& shape) const {
  if (shape.structure != nullptr) return &of(shape.structure->name);
  if (shape.table != nullptr) return &of(shape.table->name);
  return shape.variant != nullptr ? &of(shape.variant->name) : nullptr;
}

}  // namespace replicate::generator::typescript

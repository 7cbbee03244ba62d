#include "declared_names.h"

#include "identifiers.h"
#include "schema/names.h"

namespace replicate::generator {

DeclaredNames::DeclaredNames(const impl::Schema& schema, const Spelling& spelling) : spelling_(spelling) {
  for (const auto& enumeration : schema.enums) add_type(enumeration->name, enumeration->members, enumeration->location);
  for (const auto& structure : schema.structs) add_type(structure->name, structure->members, {});
  for (const auto& variant : schema.unions) add_type(variant->name, variant->tags.members, variant->tags.location);
  for (const auto& type : schema.types) add_type(type->name, type->fields, type->location);
  for (const auto& type : schema.values) add_type(type->name, type->fields, type->location);
}

bool DeclaredNames::has_alias(const std::string& scope, std::string_view name) const {
  if (!needs_alias(name)) return false;
  const std::string alias = fmt::format("{}::{}_", scope, name);
  return !owners_.contains(alias) && !namespaces_.contains(alias);
}

template <class Members>
void DeclaredNames::add_type(const std::string& qualified_name, const Members& members,
                             const impl::Location& location) {
  const std::string type = spelling_.type(qualified_name);
  for (std::string_view rest = qualified_name; !rest.empty(); rest = impl::namespace_of(rest)) {
    note(impl::last_part(rest));
  }
  for (std::size_t end = type.rfind("::"); end != 0; end = type.rfind("::", end - 1)) {
    namespaces_.insert(type.substr(0, end));
  }
  if (!claim(type, qualified_name, location)) return;
  types_.insert(type);
  for (const auto& member : members) {
    claim(type + "::" + identifier(member.name), impl::qualify(qualified_name, member.name), location);
    note(member.name);
  }
}

bool DeclaredNames::claim(const std::string& spelt, const std::string& name, const impl::Location& location) {
  const auto [first, fresh] = owners_.emplace(spelt, name);
  if (!fresh) {
    diagnostics_.add({location.file, location.line, name}, "this and {} are both {} in C++; rename one of the two",
                     first->second, spelt);
  }
  return fresh;
}

void DeclaredNames::note(std::string_view name) {
  if (needs_guard(name)) guarded_.emplace(name);
}

}  // namespace replicate::generator

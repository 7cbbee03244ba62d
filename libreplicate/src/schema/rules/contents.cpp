#include "schema/rules/contents.h"

#include <algorithm>
#include <map>

#include "schema/rules/table_rules.h"

namespace replicate::impl {
namespace {

using Holders = std::map<const Type*, std::vector<Type*>>;

bool is_marked_notify(const Field& field) {
  return field.notify || std::ranges::any_of(field.members, is_marked_notify);
}

void find_own_contents(Type& type) {
  for (const Variable& variable : type.layout.variables) {
    type.contents.references = type.contents.references || variable.coding == Coding::Reference;
    type.contents.smooth = type.contents.smooth || variable.smooth;
  }
  type.contents.restricted = type.visible_to(FieldAccess::Owner) != type.visible_to(FieldAccess::Public);
  type.contents.team = type.visible_to(FieldAccess::Team) != type.visible_to(FieldAccess::Public);
  for (Field& field : type.fields) field.notify = is_marked_notify(field);
  type.contents.notify = std::ranges::any_of(type.fields, &Field::notify);
}

void pass_to_holders(const Holders& holders, bool Type::Contents::*property) {
  std::vector<const Type*> waiting;
  for (const auto& [entry, types] : holders) {
    if (entry->contents.*property) waiting.push_back(entry);
  }
  while (!waiting.empty()) {
    const auto found = holders.find(waiting.back());
    waiting.pop_back();
    if (found == holders.end()) continue;
    for (Type* holder : found->second) {
      if (!std::exchange(holder->contents.*property, true)) waiting.push_back(holder);
    }
  }
}

}  // namespace

void find_contents(Schema& schema, Diagnostics& diagnostics) {
  Holders holders;
  for (const auto* list : {&schema.types, &schema.values, &schema.bare_types}) {
    for (const auto& type : *list) {
      find_own_contents(*type);
      for (const Variable& variable : type->layout.variables) {
        if (variable.entry != nullptr) holders[variable.entry].push_back(type.get());
        if (variable.keyed) check_key(*variable.entry, diagnostics);
      }
    }
  }
  using Contents = Type::Contents;
  for (const auto property :
       {&Contents::references, &Contents::smooth, &Contents::notify, &Contents::restricted, &Contents::team}) {
    pass_to_holders(holders, property);
  }
  for (const auto& type : schema.types) {
    for (const Variable& variable : type->layout.variables) {
      if (variable.entry != nullptr && variable.entry->contents.notify) type->fields[variable.field].notify = true;
    }
  }
}

}  // namespace replicate::impl

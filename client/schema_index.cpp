#include "client/schema_index.h"

#include <set>
#include <utility>

namespace replicate::client {
namespace {

void find_targets(const Layout& layout, std::set<const Layout*>& seen, std::vector<rep_type>& targets) {
  if (!seen.insert(&layout).second) return;
  for (const Variable& variable : layout.variables) {
    if (variable.info.coding == REP_CODING_REFERENCE) targets.push_back(variable.info.target);
    if (variable.element != nullptr) find_targets(*variable.element, seen, targets);
  }
}

}  // namespace

bool Layout::has(const Variable& variable, const void* value) const {
  if (variable.info.selector < 0) return true;
  const Variable& selector = variables[variable.info.selector];
  return static_cast<const std::uint8_t*>(value)[selector.info.offset] == variable.info.selected &&
         has(selector, value);
}

// A layout is listed before its elements are read, so a table that holds itself is read only once.
const Layout& SchemaIndex::read_layout(const rep_layout* handle) {
  const auto [found, fresh] = layouts_.try_emplace(handle);
  Layout& layout = found->second;
  if (!fresh) return layout;
  layout.info = describe(handle);
  for (const VariableInfo& info : variables(handle)) {
    Variable& variable = layout.variables.emplace_back();
    variable.info = info;
    if (info.element != nullptr) variable.element = &read_layout(info.element);
    if (info.enumeration == nullptr) continue;
    variable.flags = describe(info.enumeration).flags;
    for (const EnumMember& member : members(info.enumeration)) variable.members.push_back(member.value);
  }
  return layout;
}

SchemaIndex::SchemaIndex(Schema schema) : schema_(std::move(schema)) {
  for (const TypeInfo& info : schema_.types()) {
    Type& type = types_[info.type];
    type.info = info;
    type.layout = &read_layout(info.layout);
    std::set<const Layout*> seen;
    find_targets(*type.layout, seen, type.targets);
    if (info.kind == REP_KIND_HELLO) hello_ = &type;
    if (info.kind == REP_KIND_REQUEST || info.kind == REP_KIND_COMMAND) sendable_.push_back(&type);
  }
}

}  // namespace replicate::client

#include "client/schema_index.h"

#include <utility>

namespace replicate::client {
namespace {

Layout read_layout(const rep_layout* handle, std::vector<rep_type>& targets) {
  Layout layout{describe(handle), {}};
  for (const VariableInfo& info : variables(handle)) {
    Variable& variable = layout.variables.emplace_back();
    variable.info = info;
    if (info.coding == REP_CODING_REFERENCE) targets.push_back(info.target);
    if (info.element != nullptr) variable.element = read_layout(info.element, targets);
    if (info.enumeration == nullptr) continue;
    variable.flags = describe(info.enumeration).flags;
    for (const EnumMember& member : members(info.enumeration)) variable.members.push_back(member.value);
  }
  return layout;
}

}  // namespace

SchemaIndex::SchemaIndex(Schema schema) : schema_(std::move(schema)) {
  for (const TypeInfo& info : schema_.types()) {
    Type& type = types_[info.type];
    type.info = info;
    type.layout = read_layout(info.layout, type.targets);
    type.fields = schema_.fields(info);
    if (info.kind == REP_KIND_HELLO) hello_ = &type;
    if (info.kind == REP_KIND_REQUEST || info.kind == REP_KIND_COMMAND) sendable_.push_back(&type);
  }
}

}  // namespace replicate::client

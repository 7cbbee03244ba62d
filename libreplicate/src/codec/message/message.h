// What hosts and clients both do with the tables that a game names.
#pragma once

#include <initializer_list>

#include "codec/message/table.h"
#include "codec/value/clamp_warnings.h"

namespace replicate::impl {

// For a type that the calling program names. Fatal unless it is in the schema and of one of these kinds.
inline const Type& require_type(const Schema& schema, rep_type key, std::initializer_list<Kind> kinds) {
  const Type* type = schema.find(key);
  if (type == nullptr) fatal("type " + std::to_string(key) + " is not in the schema; was it made from another one?");
  for (const Kind kind : kinds) {
    if (type->kind == kind) return *type;
  }
  fatal(type->name + " is the wrong kind of table for this call");
}

// The bytes last until the writer's next call.
inline Bytes write_message(TableWriter& writer, const Type& type, const void* value, ClampWarnings& clamp_warnings) {
  std::vector<const Variable*> clamped;
  const Bytes bytes = writer.write_message(type, value != nullptr ? value : type.layout.defaults.data(), clamped);
  for (const Variable* variable : clamped) clamp_warnings.note(*variable);
  return bytes;
}

}  // namespace replicate::impl

// What a host and a client both do when the game sends a message: they check the type that it names, and write its
// struct as a FlatBuffer.
#pragma once

#include <initializer_list>

#include "codec/message/table.h"
#include "codec/value/misuse_warnings.h"

namespace replicate::impl {

// Looks up a type that the calling program has named. It is a fatal error if the type is not in the schema, or is not
// of one of these kinds.
inline const Type& require_type(const Schema& schema, rep_type key, std::initializer_list<Kind> kinds) {
  const Type* type = schema.find(key);
  if (type == nullptr) fatal("type " + std::to_string(key) + " is not in the schema; was it made from another one?");
  for (const Kind kind : kinds) {
    if (type->kind == kind) return *type;
  }
  fatal(type->name + " is the wrong kind of table for this call");
}

// A null `value` stands for the type's defaults. The bytes last until the writer's next call.
inline Bytes write_message(TableWriter& writer, const Type& type, const void* value, MisuseWarnings& warnings) {
  std::vector<const Variable*> clamped;
  const Bytes bytes = writer.write_message(type, value != nullptr ? value : type.layout.defaults.data(), clamped);
  for (const Variable* variable : clamped) warnings.note(*variable);
  return bytes;
}

}  // namespace replicate::impl

// What a host and a client both do with a message: they check the type that the game names when it sends one, and take
// the value of one that has arrived.
#pragma once

#include <initializer_list>

#include "codec/message/envelope.h"
#include "codec/message/table.h"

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

// Verifies the body of an envelope, or moves away the value that has been unpacked from a batch.
inline Error take_value(const Type& type, const envelope::Message& message, TableValue& value) {
  if (message.unpacked == nullptr) return value.read(type, message.body);
  value = std::move(*message.unpacked);
  return {};
}

}  // namespace replicate::impl

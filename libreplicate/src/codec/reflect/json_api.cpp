// The functions of replicate/c/value.h that write and read JSON. They have a file of their own, so that a game that
// links the static library and calls neither links no JSON.
#include <replicate/c/value.h>

#include "codec/reflect/json.h"
#include "codec/reflect/json_reader.h"
#include "codec/reflect/value_handle.h"

using namespace replicate::impl;

size_t rep_json(const rep_schema* schema, rep_type type, const void* value, char* out, size_t capacity) noexcept {
  std::string text;
  append_json(type_in(schema, type), value, FieldAccess::Host, text);
  if (capacity != 0) out[text.copy(out, capacity - 1)] = '\0';
  return text.size();
}

rep_error* rep_value_parse(rep_value* value, rep_text json) noexcept {
  auto parsed = std::make_unique<OwnedValue>(value->owned->type());
  Error error = read_json({json.data, json.size}, *parsed);
  if (!error) value->owned = std::move(parsed);
  return release(std::move(error));
}

// What the two halves of the schema's C API share: schema_api.cpp and text/text_api.cpp.
#pragma once

#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "base/error.h"
#include "schema/load_binary.h"

namespace replicate::impl {

// Dereferences an argument, or aborts with a message if it is null.
template <class T>
T& required(T* pointer, std::string_view what) {
  if (pointer == nullptr) fatal(fmt::format("{} is null", what));
  return *pointer;
}

// Gives the caller either a new schema or an error.
inline rep_error* return_schema(LoadedSchema loaded, rep_schema** schema) {
  required(schema, "the pointer for the schema") = loaded.error ? nullptr : new rep_schema{std::move(loaded.model)};
  return release(std::move(loaded.error));
}

}  // namespace replicate::impl

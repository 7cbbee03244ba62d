// What the two halves of the C API for values share: value_api.cpp and json_api.cpp.
#pragma once

#include <memory>

#include <fmt/core.h>
#include <replicate/c/value.h>

#include "base/error.h"
#include "codec/value/owned_value.h"
#include "schema/model.h"

struct rep_value {
  std::shared_ptr<const replicate::impl::Schema> schema;
  std::unique_ptr<replicate::impl::OwnedValue> owned;
};

namespace replicate::impl {

inline const Type& type_in(const rep_schema* schema, rep_type key) {
  if (schema == nullptr) fatal("the schema was never loaded, or is null");
  const Type* type = schema->model->find_table(key);
  if (type == nullptr) fatal(fmt::format("the schema has no type {:#010x}", key));
  return *type;
}

}  // namespace replicate::impl

// Also has the two functions of c/schema.h that concern older schemas.
#include "schema/accepted.h"

#include <algorithm>

#include "schema/api_helpers.h"

namespace replicate::impl {

Error accept_schema(rep_schema& schema, std::shared_ptr<const Schema> older) {
  const auto is_same = [&](const auto& accepted) { return accepted->handle.model->fingerprint == older->fingerprint; };
  if (older->fingerprint == schema.model->fingerprint || std::ranges::any_of(schema.accepted, is_same)) return {};
  auto accepted = std::make_shared<AcceptedSchema>();
  if (Error error = match_schemas(*schema.model, *older, accepted->match)) return error;
  accepted->handle.model = std::move(older);
  schema.accepted.push_back(std::move(accepted));
  return {};
}

}  // namespace replicate::impl

using namespace replicate::impl;

rep_error* rep_schema_accept(const rep_schema* schema, const rep_schema* older, rep_schema** accepting) noexcept {
  rep_schema made = required(schema, "the schema was never loaded, or");
  Error error = accept_schema(made, required(older, "the older schema was never loaded, or").model);
  required(accepting, "the pointer for the schema") = error ? nullptr : new rep_schema(std::move(made));
  return release(std::move(error));
}

const rep_schema* rep_schema_accepted(const rep_schema* schema, size_t index) noexcept {
  const auto& accepted = required(schema, "the schema was never loaded, or").accepted;
  return index < accepted.size() ? &accepted[index]->handle : nullptr;
}

// Finds what has changed about a field that two versions of a schema both send, for compatibility.h: its type, its
// limits, its precision, its default, and the values of its enum.
#pragma once

#include <set>
#include <utility>

#include "schema/compatibility.h"
#include "schema/diagnostics.h"

namespace replicate::impl {

// The type as the schema would spell it.
std::string type_name(const Field& field);
// Whether two types are the same, without looking inside them. The names of enums, structs and unions are not sent, so
// those may change.
bool same_kind(const Shape& a, const Shape& b);

class FieldChanges {
 public:
  explicit FieldChanges(Diagnostics& diagnostics) : diagnostics_(&diagnostics) {}

  // Reports each change. Returns false if the type has changed, so that it makes no sense to look inside the field.
  bool check(const TableMatch& table, const Field& older, const Field& newer);
  void check(const Enum& older, const Enum& newer);

 private:
  void check_number(const TableMatch& table, const Variable& older, const Variable& newer, const Location& location);

  Diagnostics* diagnostics_;
  std::set<std::pair<const Enum*, const Enum*>> enums_;  // Those that have been checked.
};

}  // namespace replicate::impl

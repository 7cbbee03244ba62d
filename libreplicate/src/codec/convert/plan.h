// How to convert each table between two versions of a schema, in one direction. It is worked out from their match when
// a host is made, so that most fields take no more than a copy of their bytes.
#pragma once

#include <map>
#include <vector>

#include "schema/compatibility.h"

namespace replicate::impl {

// Outward is from the host's schema to the older one.
enum class Direction : std::uint8_t { Outward, Inward };

struct TablePlan;

struct FieldPlan {
  const Field* from = nullptr;
  const Field* to = nullptr;
  const TablePlan* inner = nullptr;  // As in FieldMatch.
};

struct TablePlan {
  struct Copy {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint32_t size = 0;
  };

  const Layout* from = nullptr;
  const Layout* to = nullptr;
  std::vector<Copy> copies;
  std::vector<FieldPlan> fields;  // Those that need more than a copy. For a union, these are all of its members.
};

using Plans = std::map<const TableMatch*, TablePlan>;

Plans make_plans(const SchemaMatch& match, Direction direction);

// Whether a variable can hold a value of its enum that the other does not know.
inline bool knows_more(const Variable& from, const Variable& to) {
  return from.enumeration != nullptr && from.enumeration->members.size() > to.enumeration->members.size();
}

// Returns the value if the enum has it, and for flags those bits that it has. Otherwise it returns `fallback`.
std::int64_t known_value(const Enum& enumeration, std::int64_t value, std::int64_t fallback);

}  // namespace replicate::impl

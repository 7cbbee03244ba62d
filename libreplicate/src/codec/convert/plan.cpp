#include "codec/convert/plan.h"

#include <set>

#include "codec/value/fields.h"
#include "codec/value/value.h"

namespace replicate::impl {
namespace {

bool needs_only_a_copy(const TablePlan& plan, const FieldPlan& field) {
  const Shape& shape = field.from->shape;
  if (shape.vector || shape.optional || shape.form >= Shape::Form::String) return false;
  return std::ranges::equal(variables_of(*plan.from, *field.from), variables_of(*plan.to, *field.to),
                            [](const Variable& from, const Variable& to) { return !knows_more(from, to); });
}

// A struct's padding may hold anything, so this goes by variables.
void add_copies(TablePlan& plan, const FieldPlan& field) {
  const Variable* to = variables_of(*plan.to, *field.to).data();
  for (const Variable& from : variables_of(*plan.from, *field.from)) {
    TablePlan::Copy* last = plan.copies.empty() ? nullptr : &plan.copies.back();
    if (last != nullptr && last->from + last->size == from.offset && last->to + last->size == to->offset) {
      last->size += from.size;
    } else {
      plan.copies.push_back({from.offset, to->offset, from.size});
    }
    ++to;
  }
}

std::set<const TableMatch*> unions_in(const SchemaMatch& match) {
  std::set<const TableMatch*> unions;
  for (const TableMatch& table : match.tables) {
    for (const FieldMatch& field : table.fields) {
      if (field.older->is_inline() && field.older->shape.variant != nullptr) unions.insert(field.inner);
    }
  }
  return unions;
}

}  // namespace

Plans make_plans(const SchemaMatch& match, Direction direction) {
  const bool outward = direction == Direction::Outward;
  const std::set<const TableMatch*> unions = unions_in(match);
  Plans plans;
  for (const TableMatch& table : match.tables) {
    TablePlan& plan = plans[&table];
    plan.from = outward ? table.newer : table.older;
    plan.to = outward ? table.older : table.newer;
    for (const auto& [older, newer, inner] : table.fields) {
      const FieldPlan field{outward ? newer : older, outward ? older : newer,
                            inner != nullptr ? &plans[inner] : nullptr};
      if (!unions.contains(&table) && needs_only_a_copy(plan, field)) {
        add_copies(plan, field);
      } else {
        plan.fields.push_back(field);
      }
    }
  }
  return plans;
}

std::int64_t known_value(const Enum& enumeration, std::int64_t value, std::int64_t fallback) {
  if (!enumeration.flags) return is_member(enumeration, value) ? value : fallback;
  std::int64_t known = 0;
  for (const Enum::Member& member : enumeration.members) known |= member.value;
  return value & known;
}

}  // namespace replicate::impl

#include "schema/field_changes.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "schema/names.h"

namespace replicate::impl {
namespace {

constexpr std::string_view kReplace = "change it back, or mark the field `deprecated` and add another";

bool same_members(const Struct& a, const Struct& b) {
  return a.size == b.size && a.alignment == b.alignment &&
         std::ranges::equal(a.members, b.members, [](const Struct::Member& x, const Struct::Member& y) {
           return x.name == y.name && x.offset == y.offset && same_kind(x.shape, y.shape) &&
                  (x.shape.structure == nullptr || same_members(*x.shape.structure, *y.shape.structure));
         });
}

// Returns the attribute in which two numbers differ, or nothing. An enum's range follows from its values.
std::string_view changed_coding(const Variable& a, const Variable& b) {
  const auto either = [&](Coding coding) { return a.coding == coding || b.coding == coding; };
  if (a.coding != b.coding) return either(Coding::Quaternion) ? "quaternion" : either(Coding::Angle) ? "angle" : "step";
  if (a.target != b.target) return "ref";
  if (a.enumeration != nullptr) return {};
  if (a.coding == Coding::Angle || a.coding == Coding::Quaternion) {
    if (a.bits != b.bits) return "bits";
    return a.step != b.step || a.origin != b.origin || a.lowest != b.lowest ? "angle" : "";
  }
  if (a.step != b.step) return "step";
  return a.lowest != b.lowest || a.span != b.span || a.origin != b.origin ? "range" : "";
}

std::string_view changed_use(const Variable& a, const Variable& b) {
  if (a.smooth != b.smooth) return "smooth";
  if (a.predicted != b.predicted) return "predicted";
  return a.press != b.press ? "press" : "";
}

bool same_default(const TableMatch& table, const Variable& a, const Variable& b) {
  if (a.is_string())
    return load_string(a, table.older->defaults.data()) == load_string(b, table.newer->defaults.data());
  return std::memcmp(&table.older->defaults[a.offset], &table.newer->defaults[b.offset], a.size) == 0;
}

}  // namespace

std::string type_name(const Field& field) {
  const Shape& shape = field.shape;
  std::string name(name_of(shape.scalar));
  if (shape.enumeration != nullptr) name = fmt::format("{} : {}", shape.enumeration->name, name);
  if (shape.form == Shape::Form::String) name = "string";
  if (shape.structure != nullptr) name = shape.structure->name;
  if (shape.table != nullptr) name = shape.table->name;
  if (shape.variant != nullptr) name = shape.variant->name;
  if (shape.vector) name = "[" + name + "]";
  if (shape.reference) name += " (ref)";
  if (shape.form == Shape::Form::Scalar && shape.optional) name += " = null";
  if (shape.form == Shape::Form::Table && !shape.vector && field.required) name += " (required)";
  return name;
}

bool same_kind(const Shape& a, const Shape& b) {
  if (a.form != b.form || a.vector != b.vector || a.array_length != b.array_length) return false;
  if (a.form == Shape::Form::Table) return a.table->name == b.table->name;
  return a.form != Shape::Form::Scalar ||
         (a.scalar == b.scalar && a.optional == b.optional && a.reference == b.reference &&
          (a.enumeration == nullptr) == (b.enumeration == nullptr));
}

bool FieldChanges::check(const TableMatch& table, const Field& older, const Field& newer) {
  const Shape& shape = older.shape;
  const bool single_table = shape.form == Shape::Form::Table && !shape.vector;
  if (!same_kind(shape, newer.shape) || (single_table && older.required != newer.required)) {
    diagnostics_->add(newer.location, "its type has changed from `{}` to `{}`; {}", type_name(older), type_name(newer),
                      kReplace);
    return false;
  }
  if (shape.structure != nullptr && !same_members(*shape.structure, *newer.shape.structure)) {
    diagnostics_->add(newer.location,
                      "the members of the struct `{}` have changed; change them back, and add a field for what is new",
                      newer.shape.structure->name);
    return false;
  }
  if (!shape.vector && shape.form >= Shape::Form::Table) return true;

  const Variable* before = &table.older->variables[older.first_variable];
  const Variable* after = &table.newer->variables[newer.first_variable];
  const bool element = table.older->type->bare;
  if (before->max_length != after->max_length) {
    diagnostics_->add(newer.location, "its `{}` has changed from {} to {}; {}",
                      element ? "max_item_length" : "max_length", before->max_length, after->max_length, kReplace);
  }
  if (shape.vector) return true;
  // Marking a struct as a quaternion changes the number of its variables, and is reported for the first.
  for (std::uint32_t i = 0; i < std::min(older.variable_count, newer.variable_count); ++i) {
    if (!before[i].is_string()) check_number(table, before[i], after[i], newer.location);
    if (before[i].coding != after[i].coding) break;
  }
  // Only a field of a table can be given a default. Any other follows from a range or an enum.
  if (!element && shape.structure == nullptr && !shape.optional && !same_default(table, *before, *after))
    diagnostics_->add(newer.location, "its default has changed; change it back, and set the value in the game's code");
  return true;
}

void FieldChanges::check_number(const TableMatch& table, const Variable& older, const Variable& newer,
                                const Location& location) {
  if (older.enumeration != nullptr && newer.enumeration != nullptr) check(*older.enumeration, *newer.enumeration);
  std::string_view attribute = changed_coding(older, newer);
  // A part that has come to be boxed is in a table of another kind, to which these attributes mean something else.
  if (attribute.empty() && table.older->type->kind == table.newer->type->kind) attribute = changed_use(older, newer);
  if (attribute.empty() && older.predicted && !newer.predicted) {
    return diagnostics_->add(location,
                             "it is no longer predicted, since its table may now hold the table that it is in; let the "
                             "new field hold a `ref` instead");
  }
  if (!attribute.empty()) diagnostics_->add(location, "its `{}` has changed; {}", attribute, kReplace);
}

void FieldChanges::check(const Enum& older, const Enum& newer) {
  if (!enums_.emplace(&older, &newer).second) return;
  if (older.scalar != newer.scalar || older.flags != newer.flags) {
    return diagnostics_->add(newer.location, "its {} has changed; change it back, or add another enum",
                             older.flags != newer.flags ? "`bit_flags`" : "type");
  }
  std::map<std::string_view, std::int64_t> values;
  std::set<std::string_view> older_names;
  for (const Enum::Member& member : newer.members) values[member.name] = member.value;
  for (const Enum::Member& member : older.members) older_names.insert(member.name);
  for (const Enum::Member& member : older.members) {
    const auto named = values.find(member.name);
    const Enum::Member* numbered = find_member(newer, member.value);
    if (named == values.end() && (numbered == nullptr || older_names.contains(numbered->name))) {
      diagnostics_->add(newer.location, "`{}` has been removed; put it back, even if the game no longer uses it",
                        member.name);
    } else if (named != values.end() && named->second != member.value) {
      diagnostics_->add(newer.location,
                        "`{}` has changed from {} to {}; keep the numbers, and add new values at the end", member.name,
                        member.value, named->second);
    }
  }
}

}  // namespace replicate::impl

#include "sim/property/nested/shape.h"

#include <algorithm>
#include <set>

namespace nested {
namespace {

// A variable's path starts with its table or union, or with the whole path of its vector.
std::string name_of(const rep_variable_info& info) {
  const std::string path = info.path;
  const std::size_t elements = path.rfind("[]");
  const std::size_t dot = path.find('.', elements == std::string::npos ? 0 : elements);
  const std::string name = dot == std::string::npos ? "" : path.substr(dot + 1);
  return info.selects && info.enumeration == nullptr ? name + "?" : name;
}

bool is_boxed_member(const Shape& shape, const Variable& variable) {
  if (variable.coding != REP_CODING_COLLECTION || variable.selector < 0) return false;
  const Variable& selector = shape.variables[variable.selector];
  return selector.enumeration != nullptr && variable.name.find('.', selector.name.size() + 1) == std::string::npos;
}

void date(Shape& shape, const Shape& older, std::size_t version, std::set<std::pair<Shape*, const Shape*>>& seen) {
  if (!seen.emplace(&shape, &older).second) return;
  for (Variable& variable : shape.variables) {
    const Variable* same = older.find(variable.name);
    if (same == nullptr) continue;
    variable.since = std::min(variable.since, version);
    if (variable.entries != nullptr) date(*variable.entries, *same->entries, version, seen);
  }
}

}  // namespace

bool Variable::allows(std::int64_t integer) const {
  if (enumeration != nullptr && !flags) return std::ranges::count(members, integer) != 0;
  const auto above_lowest = [&](std::int64_t number) {
    return static_cast<std::uint64_t>(number) - static_cast<std::uint64_t>(lowest);
  };
  return above_lowest(integer) <= above_lowest(highest);
}

const Variable* Shape::find(const std::string& name) const {
  const auto found = by_name.find(name);
  return found != by_name.end() ? &variables[found->second] : nullptr;
}

Version::Version(replicate::Schema schema) : schema_(std::move(schema)) {
  for (const rep_type_info& type : schema_.types()) tables_.push_back({type, shape_of(type.layout, type.type)});
  find_endless();
}

const Table* Version::find(rep_type type) const {
  const auto found = std::ranges::find(tables_, type, &Table::type);
  return found != tables_.end() ? &*found : nullptr;
}

Shape* Version::shape_of(const rep_layout* layout, rep_type type) {
  const auto [found, fresh] = shapes_.try_emplace(layout);
  Shape& shape = found->second;
  if (!fresh) return &shape;
  shape.schema = schema_.handle();
  shape.layout = layout;
  shape.type = type;
  shape.info = replicate::describe(layout);
  for (const rep_variable_info& info : replicate::variables(layout)) {
    Variable variable;
    static_cast<rep_variable_info&>(variable) = info;
    variable.name = name_of(info);
    variable.boxed_member = is_boxed_member(shape, variable);
    if (info.element != nullptr) variable.entries = shape_of(info.element, static_cast<rep_type>(info.entry_type));
    if (info.enumeration != nullptr) {
      variable.flags = replicate::describe(info.enumeration).flags;
      for (const auto& member : replicate::members(info.enumeration)) variable.members.push_back(member.value);
    }
    shape.by_name[variable.name] = shape.variables.size();
    shape.variables.push_back(std::move(variable));
  }
  shape.defaults = image_of(shape, shape.info.defaults);
  return &shape;
}

// Strikes out each shape that has no endless entries, until only the cycles and what leads to them are left.
void Version::find_endless() {
  for (auto& [layout, shape] : shapes_) shape.endless = true;
  for (bool struck = true; std::exchange(struck, false);) {
    for (auto& [layout, shape] : shapes_) {
      const auto goes_on = [](const Variable& one) { return one.entries != nullptr && one.entries->endless; };
      if (!shape.endless || std::ranges::any_of(shape.variables, goes_on)) continue;
      shape.endless = false;
      struck = true;
    }
  }
}

void Version::date_variables(const Versions& all) {
  for (auto& [layout, shape] : shapes_) {
    for (Variable& variable : shape.variables) variable.since = all.size() - 1;
  }
  for (std::size_t version = 0; version < all.size(); ++version) {
    std::set<std::pair<Shape*, const Shape*>> seen;
    for (const Table& table : all[version].tables()) date(*find(table.type)->shape, *table.shape, version, seen);
  }
}

}  // namespace nested

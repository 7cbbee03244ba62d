#include "schema/compatibility.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "schema/field_changes.h"
#include "schema/field_pairing.h"
#include "schema/names.h"

namespace replicate::impl {
namespace {

bool is_host_only(const Type& type) { return type.kind == Kind::Object && type.audience == Audience::Host; }

// One version of a list of fields, or of a union's members.
struct Fields {
  explicit Fields(const Type& table) : layout(&table.layout), list(&table.fields), type(&table) {}
  // What lies inside a field of a struct with this layout.
  Fields(const Layout& outer, const Field& field) {
    if (field.is_inline()) {
      layout = &outer;
      list = &field.members;
      type = field.shape.table;
      variant = field.shape.variant;
    } else {
      *this = Fields(*outer.variables[field.first_variable].entry);
    }
  }

  const Layout* layout = nullptr;
  const std::vector<Field>* list = nullptr;
  const Type* type = nullptr;  // One of these two is null.
  const Union* variant = nullptr;
};

// Notes, for each older variable that lies in the struct itself, the index of the newer one.
void map_variables(const TableMatch& table, std::map<std::int64_t, std::int64_t>& newer_of) {
  for (const auto& [older, newer, inner] : table.fields) {
    if (older->is_inline() && newer->is_inline() && inner != nullptr) map_variables(*inner, newer_of);
    if (older->is_inline() || newer->is_inline()) continue;
    for (std::uint32_t i = 0; i < older->variable_count; ++i)
      newer_of[older->first_variable + i] = newer->first_variable + i;
  }
}

class Matcher {
 public:
  Matcher(SchemaMatch& match, Diagnostics& diagnostics)
      : match_(match), diagnostics_(diagnostics), changes_(diagnostics) {}

  void run() {
    for (const auto& type : match_.older->types) {
      if (!is_host_only(*type)) add_type(*type);
    }
    // Tables may hold each other to any depth, so they wait in a queue and not on the stack.
    for (; !waiting_.empty() && !diagnostics_.full(); waiting_.pop_front()) match_fields(waiting_.front());
    const bool has_attached = std::ranges::any_of(match_.older->objects, &Type::attached);
    for (const TypeMatch& type : match_.types) check_roles(type, has_attached);
    for (const TableMatch& table : match_.tables) {
      for (const FieldMatch& field : table.fields) check_key(table, field);
    }
  }

 private:
  struct Waiting {
    TableMatch* table;
    Fields older;
    Fields newer;
    FieldAccess least;  // That of the field around them. It makes no difference if theirs is lower.
  };

  void add_type(const Type& older) {
    const Type* newer = match_.newer->find(older.key);
    if (newer == nullptr || newer->name != older.name) {
      const Type* kindless = match_.newer->find_table(older.key);
      return diagnostics_.add((kindless != nullptr ? kindless : &older)->location,
                              "the newer schema lacks this {}; keep it under its name, even if it is no longer used",
                              name_of(older.kind));
    }
    if (newer->kind != older.kind) {
      return diagnostics_.add(newer->location,
                              "its kind has changed from `{}` to `{}`; change it back, and add another table",
                              name_of(older.kind), name_of(newer->kind));
    }
    if (is_host_only(*newer)) return;
    check_attributes(older, *newer);
    match_.types.push_back({&older, newer, table_for(Fields(older), Fields(*newer), FieldAccess::Public)});
  }

  // A table may gain an input or a refusal, which older clients simply do without.
  void check_attributes(const Type& older, const Type& newer) {
    const auto check = [&](bool same, std::string_view attribute) {
      if (!same)
        diagnostics_.add(newer.location, "its `{}` has changed; change it back, or add another table", attribute);
    };
    const bool placed_since = older.unplaced && newer.audience == Audience::Nearby;
    if (placed_since) {
      diagnostics_.add(newer.location, "without a position it was sent to every client; add audience: \"everyone\"");
    }
    check(placed_since || older.audience == newer.audience, "audience");
    check(older.atomic == newer.atomic, "atomic");
    check(older.attached == newer.attached, "attached");
    check(older.shared == newer.shared, "shared");
    check(older.input == nullptr || (newer.input != nullptr && newer.input->name == older.input->name),
          "controlled_by");
    check(older.refusal == nullptr || newer.refusal != nullptr, "refusal");
    if (older.refusal != nullptr && newer.refusal != nullptr) changes_.check(*older.refusal, *newer.refusal);
  }

  const TableMatch* table_for(const Fields& older, const Fields& newer, FieldAccess least) {
    const TableMatch*& known = known_[{older.list, newer.list, least}];
    if (known != nullptr) return known;
    TableMatch& table = match_.tables.emplace_back(TableMatch{older.layout, newer.layout});
    waiting_.push_back({&table, older, newer, least});
    return known = &table;
  }

  std::vector<FieldMatch> pair(const Fields& older, const Fields& newer) {
    if (older.variant != nullptr) return pair_members(*older.list, *newer.list, *newer.variant, diagnostics_);
    if (older.type->bare) return {{older.list->data(), newer.list->data()}};
    return pair_fields(*older.type, *older.list, *newer.type, *newer.list, diagnostics_);
  }

  void match_fields(const Waiting& waiting) {
    TableMatch& table = *waiting.table;
    table.fields = pair(waiting.older, waiting.newer);
    for (auto& [older, newer, inner] : table.fields) {
      const FieldAccess access = std::max(older->access, waiting.least);
      const bool same_audience = access == std::max(newer->access, waiting.least);
      if (!same_audience) {
        diagnostics_.add(newer->location,
                         "its `audience` has changed; change it back, or mark the field `deprecated` and add another");
      }
      // What is inside a field takes its audience, and that need not be reported again.
      if (changes_.check(table, *older, *newer) && (older->shape.vector || older->shape.form >= Shape::Form::Table))
        inner = table_for({*table.older, *older}, {*table.newer, *newer}, same_audience ? access : FieldAccess::Owner);
    }
  }

  // A position, a parent or a rotation must stay on its field. A table that had none may gain a field for it.
  void check_roles(const TypeMatch& match, bool has_attached) {
    const Type& older = *match.older;
    const Type& newer = *match.newer;
    std::map<std::int64_t, std::int64_t> newer_of;
    map_variables(*match.table, newer_of);
    const auto check = [&](std::int64_t before, std::int64_t after, std::string_view role) {
      const Variable* had = before >= 0 ? &older.layout.variables[static_cast<std::size_t>(before)] : nullptr;
      if (had != nullptr && had->access != FieldAccess::Host) {
        if (newer_of.contains(before) && newer_of[before] == after) return;
        diagnostics_.add(newer.location, "`{}` is no longer sent as its {}; older clients need that, so change it back",
                         older.fields[had->field].name, role);
      } else if (std::ranges::any_of(newer_of, [&](const auto& each) { return each.second == after; })) {
        diagnostics_.add(newer.location, "`{}` has become its {}; change it back, and add a field for that",
                         newer.fields[newer.layout.variables[static_cast<std::size_t>(after)].field].name, role);
      }
    };
    const auto position = [](const Type& type) { return type.position.empty() ? -1 : std::int64_t{type.position[0]}; };
    check(position(older), position(newer), "position");
    check(older.parent, newer.parent, "parent");
    // A rotation means something only where objects are attached to others.
    if (has_attached && older.rotation >= 0) check(older.rotation, newer.rotation, "rotation");
  }

  void check_key(const TableMatch& table, const FieldMatch& field) {
    if (field.inner == nullptr || !field.older->shape.vector) return;
    const Type& older = *table.older->variables[field.older->first_variable].entry;
    const Type& newer = *table.newer->variables[field.newer->first_variable].entry;
    const auto is_key = [&](const FieldMatch& each) {
      return each.older - older.fields.data() == older.key_field && each.newer - newer.fields.data() == newer.key_field;
    };
    if ((older.key_field >= 0 || newer.key_field >= 0) && std::ranges::none_of(field.inner->fields, is_key))
      diagnostics_.add(newer.location, "its `key` has changed; change it back, or add another table");
  }

  SchemaMatch& match_;
  Diagnostics& diagnostics_;
  FieldChanges changes_;
  std::map<std::tuple<const std::vector<Field>*, const std::vector<Field>*, FieldAccess>, const TableMatch*> known_;
  std::deque<Waiting> waiting_;
};

}  // namespace

Error match_schemas(const Schema& newer, const Schema& older, SchemaMatch& match) {
  match.older = &older;
  match.newer = &newer;
  Diagnostics diagnostics;
  Matcher(match, diagnostics).run();
  return diagnostics.error();
}

std::uint32_t revision_of(const Schema& schema) {
  std::size_t count = 1;
  for (const Type* table : schema.tables) {
    if (is_host_only(*table)) continue;
    count += 1 + 2 * table->deprecated.size();
    for (const Field& field : table->fields) count += field.access != FieldAccess::Host ? 1 : 0;
  }
  for (const auto& enumeration : schema.enums) count += enumeration->members.size();
  for (const auto& variant : schema.unions) count += variant->members.size();
  return static_cast<std::uint32_t>(count);
}

}  // namespace replicate::impl

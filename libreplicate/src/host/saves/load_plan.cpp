#include "host/saves/load_plan.h"

#include <algorithm>
#include <tuple>

#include "base/utf8.h"
#include "schema/field_changes.h"
#include "schema/field_pairing.h"

namespace replicate::impl {
namespace {

// A list of fields or of a union's members, and the layout of the struct in which they lie.
struct FieldList {
  FieldList() = default;
  explicit FieldList(const Type& table) : layout(&table.layout), list(&table.fields), type(&table) {}

  FieldList inside(const Field& field) const {
    if (!field.is_inline()) return FieldList(*variable(field).entry);
    FieldList inner = *this;
    inner.list = &field.members;
    inner.type = field.shape.table;
    inner.variant = field.shape.variant;
    return inner;
  }
  const Variable& variable(const Field& field) const { return layout->variables[field.first_variable]; }

  const Layout* layout = nullptr;
  const std::vector<Field>* list = nullptr;  // Null for fields that the host has no place for.
  const Type* type = nullptr;                // One of these two is null.
  const Union* variant = nullptr;
};

// The field that is being planned, for what has to be said about it.
struct Subject {
  Location location;
  bool host_only = false;
};

class Planner {
 public:
  explicit Planner(LoadPlan& plan) : plan_(&plan), changes_(diagnostics_) {}

  Error run(const Schema& saved, const Schema& host) {
    const auto is_known = [&](const Type* type) { return find_type(*type, host) != nullptr; };
    if (!saved.objects.empty() && std::ranges::none_of(saved.objects, is_known)) {
      return {REP_SCHEMA_MISMATCH, "is another game's: this game's schema has none of its objects' tables, such as " +
                                       printable(saved.objects.front()->name)};
    }
    for (const Type* type : saved.objects) add_type(*type, find_type(*type, host));
    // Tables may hold each other to any depth, so they wait in a queue and not on the stack.
    for (; !waiting_.empty() && !diagnostics_.full(); waiting_.pop_front()) plan_table(waiting_.front());
    if (diagnostics_.empty()) return {};
    std::string causes = diagnostics_.error().message;
    std::ranges::replace(causes, '\n', ' ');
    return {REP_SCHEMA_MISMATCH, "does not fit this game's schema: " + printable(causes, 2000)};
  }

 private:
  struct Waiting {
    SavedTable* table;
    FieldList saved;
    FieldList host;
    bool host_only;
  };

  static const Type* find_type(const Type& saved, const Schema& host) {
    const Type* type = host.find(saved.key);
    return type != nullptr && type->name == saved.name && type->kind == Kind::Object ? type : nullptr;
  }

  void add_type(const Type& saved, const Type* type) {
    const bool host_only = saved.audience == Audience::Host || (type != nullptr && type->audience == Audience::Host);
    if (type == nullptr && !host_only) {
      diagnostics_.add(saved.location, "this table of objects has been removed; put it back");
    } else if (type != nullptr && !host_only && type->attached != saved.attached) {
      diagnostics_.add(type->location, "its `attached` has changed; change it back, or add another table");
    }
    const SavedTable* table = type != nullptr ? table_for(FieldList(saved), FieldList(*type), host_only) : nullptr;
    plan_->types[saved.key] = {&saved, type, table};
  }

  const SavedTable* table_for(const FieldList& saved, const FieldList& host, bool host_only) {
    const SavedTable*& known = known_[{saved.list, host.list, host_only}];
    if (known != nullptr) return known;
    SavedTable& table = plan_->tables.emplace_back();
    waiting_.push_back({&table, saved, host, host_only});
    return known = &table;
  }

  void warn(const Location& location, std::string_view text) {
    if (plan_->warnings.size() < Diagnostics::kMostReported)
      plan_->warnings.insert(fmt::format("{}: {}", printable(location.subject), printable(text)));
  }

  // Reports a change after which the host cannot take a value.
  void lose(const Subject& subject, std::string_view change) {
    if (subject.host_only) return warn(subject.location, fmt::format("{}, so its saved values are dropped", change));
    diagnostics_.add(subject.location, "{}; change it back, or mark the field `deprecated` and add another", change);
  }

  std::vector<FieldMatch> pair_sent(const Waiting& waiting) {
    const auto& [table, saved, host, host_only] = waiting;
    if (saved.type != nullptr && saved.type->bare) return {{saved.list->data(), host.list->data()}};
    if (host_only) return {};
    if (saved.type == nullptr) return pair_members(*saved.list, *host.list, *host.variant, diagnostics_);
    return pair_fields(*saved.type, *saved.list, *host.type, *host.list, diagnostics_);
  }

  static bool is_host_only(const Waiting& waiting, const Field& saved, const Field& field) {
    return waiting.host_only || saved.access == FieldAccess::Host || field.access == FieldAccess::Host;
  }

  void pair(const Waiting& waiting) {
    std::vector<SavedField>& plans = waiting.table->fields;
    std::map<std::string_view, const Field*> unpaired;
    for (const Field& field : *waiting.host.list) unpaired[field.name] = &field;
    for (const FieldMatch& match : pair_sent(waiting)) {
      if (unpaired.erase(match.newer->name) != 0)
        plans[static_cast<std::size_t>(match.older - waiting.saved.list->data())].field = match.newer;
    }
    for (SavedField& plan : plans) {
      if (plan.field != nullptr) continue;
      const auto named = unpaired.find(plan.saved->name);
      if (named != unpaired.end() && is_host_only(waiting, *plan.saved, *named->second)) {
        plan.field = named->second;
        unpaired.erase(named);
      } else {
        warn(plan.saved->location, "it has been removed or deprecated, so its saved values are dropped");
      }
    }
  }

  void plan_table(const Waiting& waiting) {
    for (const Field& field : *waiting.saved.list) waiting.table->fields.push_back({&field});
    if (waiting.host.list != nullptr) pair(waiting);
    for (SavedField& plan : waiting.table->fields) plan_field(waiting, plan);
  }

  void plan_field(const Waiting& waiting, SavedField& plan) {
    const Shape& shape = plan.saved->shape;
    Subject subject;
    if (plan.field != nullptr) {
      subject = {plan.field->location, is_host_only(waiting, *plan.saved, *plan.field)};
      if (!fits(waiting, plan, subject)) plan.field = nullptr;
    }
    if (shape.vector || shape.form >= Shape::Form::Table) {
      const FieldList host = plan.field != nullptr ? waiting.host.inside(*plan.field) : FieldList();
      plan.inner = table_for(waiting.saved.inside(*plan.saved), host, subject.host_only);
    } else if (shape.form != Shape::Form::String) {
      plan.size = saved_size(shape);
      if (plan.field != nullptr) add_copies(shape, plan.field->shape, {0, plan.field->offset}, subject, plan.copies);
    }
  }

  bool fits(const Waiting& waiting, const SavedField& plan, const Subject& subject) {
    const Shape& before = plan.saved->shape;
    const Shape& after = plan.field->shape;
    const bool tables = before.table != nullptr && after.table != nullptr && before.vector == after.vector;
    if (!same_kind(before, after) && !(tables && subject.host_only)) {
      lose(subject,
           fmt::format("its type has changed from `{}` to `{}`", type_name(*plan.saved), type_name(*plan.field)));
      return false;
    }
    if (!tables || !before.vector ||
        same_key(waiting.saved.inside(*plan.saved), waiting.host.inside(*plan.field), subject))
      return true;
    lose(subject, "the `key` of its entries has changed");
    return false;
  }

  static bool same_key(const FieldList& saved, const FieldList& host, const Subject& subject) {
    if (saved.type->key_field < 0 || host.type->key_field < 0) return saved.type->key_field == host.type->key_field;
    const Field& before = (*saved.list)[static_cast<std::size_t>(saved.type->key_field)];
    const Field& after = (*host.list)[static_cast<std::size_t>(host.type->key_field)];
    if (subject.host_only) return before.name == after.name && same_kind(before.shape, after.shape);
    Diagnostics reported_later;
    return std::ranges::any_of(
        pair_fields(*saved.type, *saved.list, *host.type, *host.list, reported_later),
        [&](const FieldMatch& match) { return match.older == &before && match.newer == &after; });
  }

  // The bytes of one number or struct in the save, ignoring any array around it.
  std::uint32_t saved_size(const Shape& shape) {
    if (shape.structure == nullptr) return size_of(shape.scalar);
    std::uint32_t& size = struct_sizes_[shape.structure];
    if (size != 0) return size;
    for (const Struct::Member& member : shape.structure->members)
      size += saved_size(member.shape) * std::max(member.shape.array_length, 1U);
    return size;
  }

  // The shapes are of the same kind. `at` gives the two places of one number or struct.
  void add_copies(const Shape& before, const Shape& after, SavedField::Copy at, const Subject& subject,
                  std::vector<SavedField::Copy>& copies) {
    if (before.structure != nullptr) return add_members(*before.structure, *after.structure, at, subject, copies);
    if (before.enumeration != nullptr) check_enum(*before.enumeration, *after.enumeration, subject);
    at.size = size_of(before.scalar);
    at.is_bool = before.scalar == Scalar::Bool;
    SavedField::Copy* last = copies.empty() || at.is_bool || copies.back().is_bool ? nullptr : &copies.back();
    if (last != nullptr && last->from + last->size == at.from && last->to + last->size == at.to) {
      last->size += at.size;
    } else {
      copies.push_back(at);
    }
  }

  void add_members(const Struct& before, const Struct& after, SavedField::Copy at, const Subject& subject,
                   std::vector<SavedField::Copy>& copies) {
    std::map<std::string_view, const Struct::Member*> unpaired;
    for (const Struct::Member& member : after.members) unpaired[member.name] = &member;
    for (const Struct::Member& member : before.members) {
      const std::uint32_t size = saved_size(member.shape);
      const std::uint32_t count = std::max(member.shape.array_length, 1U);
      const auto named = unpaired.extract(member.name);
      if (named.empty() || !same_kind(member.shape, named.mapped()->shape)) {
        lose(subject,
             fmt::format("the member `{}` of its struct has been removed or has changed its type", member.name));
      } else {
        const Struct::Member& now = *named.mapped();
        for (std::uint32_t i = 0; i < count; ++i) {
          add_copies(member.shape, now.shape, {at.from + i * size, at.to + now.offset + i * plain_size(now.shape)},
                     subject, copies);
        }
      }
      at.from += count * size;
    }
  }

  void check_enum(const Enum& before, const Enum& after, const Subject& subject) {
    if (!subject.host_only) return changes_.check(before, after);
    if (!host_only_enums_.emplace(&before, &after).second) return;
    Diagnostics changed;
    FieldChanges(changed).check(before, after);
    if (!changed.empty())
      warn(after.location, "its members have been removed or renumbered, and saved values keep their old numbers");
  }

  LoadPlan* plan_;
  Diagnostics diagnostics_;
  FieldChanges changes_;
  std::map<std::tuple<const std::vector<Field>*, const std::vector<Field>*, bool>, const SavedTable*> known_;
  std::deque<Waiting> waiting_;
  std::map<const Struct*, std::uint32_t> struct_sizes_;
  std::set<std::pair<const Enum*, const Enum*>> host_only_enums_;  // Those that have been checked.
};

}  // namespace

Error plan_load(const Schema& saved, const Schema& host, LoadPlan& plan) { return Planner(plan).run(saved, host); }

}  // namespace replicate::impl

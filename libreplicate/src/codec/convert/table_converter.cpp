#include "codec/convert/table_converter.h"

#include "codec/packed/whole_values.h"
#include "codec/state/vector_record.h"
#include "codec/value/collection.h"
#include "codec/value/operations.h"

namespace replicate::impl {
namespace {

// Whether the variable holds a value of its enum that the target lacks. One that its own enum lacks too is not meant:
// that is copied, and then refused in both schemas alike.
bool is_unknown(const Variable& from, const Variable& to, const void* value) {
  if (!knows_more(from, to)) return false;
  const std::int64_t number = load_integer(from.scalar, address_of(from, value));
  return !is_member(*to.enumeration, number) && is_member(*from.enumeration, number);
}

void convert_numbers(const FieldPlan& field, TableView from, TableRef to) {
  const Variable* target = &to.variable(*field.to);
  if (field.from->shape.optional) {
    const bool known = !is_unknown(from.variable(*field.from), *target, from.value) || target->enumeration->flags;
    if (!has_value(from, *field.from) || !known) return reset_field(to, *field.to);
    set_present(to, *field.to);
  }
  for (const Variable& source : variables_of(*from.layout, *field.from)) {
    if (is_unknown(source, *target, from.value)) {
      const std::int64_t number = load_integer(source.scalar, address_of(source, from.value));
      const std::int64_t fallback = load_integer(target->scalar, &to.layout->defaults[target->offset]);
      store_integer(target->scalar, address_of(*target, to.value), known_value(*target->enumeration, number, fallback));
    } else {
      std::memcpy(address_of(*target, to.value), address_of(source, from.value), source.size);
    }
    ++target;
  }
}

void convert_string(const FieldPlan& field, TableView from, TableRef to) {
  const std::string_view text = sent_text(from.variable(*field.from), from.value);
  const Variable& target = to.variable(*field.to);
  if (load_string(target, to.value) != text) store_string(target, to.value, text);
}

// Storage that is shared is never written to, so the same pointer means the same contents.
bool is_unchanged(const Variable& variable, const void* before, const void* now) {
  return before != nullptr && std::memcmp(address_of(variable, before), address_of(variable, now), variable.size) == 0;
}

bool has_unknown_key(const Type& from, const Type& to, const void* entry) {
  return is_unknown(from.layout.variables[from.key_variable()], to.layout.variables[to.key_variable()], entry);
}

}  // namespace

void TableConverter::convert(const TablePlan& plan, const void* before, const void* from, void* to) {
  for (const TablePlan::Copy& copy : plan.copies)
    std::memcpy(offset_by(to, copy.to), offset_by(from, copy.from), copy.size);
  const Structs in{{*plan.from, {}, before}, {*plan.from, {}, from}, {*plan.to, {}, to}};
  for (const FieldPlan& field : plan.fields) convert_field(field, in);
}

bool TableConverter::may_make(const Variable& variable, std::size_t count) {
  if (memory_ <= most_memory_) memory_ += memory_of_elements(variable, count);
  return memory_ <= most_memory_;
}

void TableConverter::convert_field(const FieldPlan& field, const Structs& in) {
  const Shape& shape = field.from->shape;
  if (shape.vector) return convert_elements(field, in);
  if (shape.form == Shape::Form::Table) return convert_table(field, in);
  if (shape.form == Shape::Form::Union) return convert_union(field, in);
  if (shape.form == Shape::Form::String) return convert_string(field, in.from, in.to);
  convert_numbers(field, in.from, in.to);
}

// The table may be inline in one schema and boxed in the other.
void TableConverter::convert_table(const FieldPlan& field, const Structs& in) {
  const Field& from = *field.from;
  const unsigned boxes = from.shape.boxed ? 1 : 0;
  if (from.shape.boxed && is_unchanged(in.from.variable(from), in.before.value, in.from.value)) return;
  if (!has_value(in.from, from) || depth_ + boxes > kMostDepth) {
    if (has_value(in.to, *field.to)) reset_field(in.to, *field.to);
    return;
  }
  const bool was_there = in.before.value != nullptr && has_value(in.before, from);
  if (field.to->shape.boxed && !may_make(in.to.variable(*field.to), 1)) return;
  depth_ += boxes;
  convert(*field.inner, was_there ? nested_table(in.before, from).value : nullptr, nested_table(in.from, from).value,
          edit_table(in.to, *field.to).value);
  depth_ -= boxes;
}

void TableConverter::convert_union(const FieldPlan& field, const Structs& in) {
  const Field* chosen = chosen_member(in.from, *field.from);
  const auto member = std::ranges::find(field.inner->fields, chosen, &FieldPlan::from);
  if (member == field.inner->fields.end()) {
    if (has_value(in.to, *field.to)) reset_field(in.to, *field.to);
    return;
  }
  choose_member(in.to, *field.to, *member->to);
  const bool was_there = in.before.value != nullptr && chosen_member(in.before, *field.from) == chosen;
  convert_field(*member, {{*in.from.layout, {}, was_there ? in.before.value : nullptr}, in.from, in.to});
}

// The two may be stored differently. A message borrows its vectors only while no other table holds it.
void TableConverter::convert_elements(const FieldPlan& field, const Structs& in) {
  const Variable& from = in.from.variable(*field.from);
  const Variable& to = in.to.variable(*field.to);
  if (from.coding == Coding::Collection && to.coding == Coding::Collection) return convert_entries(field, in);
  if (from.coding == Coding::Vector && to.coding == Coding::Vector && !from.borrowed && !to.borrowed)
    return convert_vector(field, in);
  const Operations& source = operations_of(from);
  const void* at = address_of(from, in.from.value);
  const std::size_t count = source.sent_count(from, at, depth_);
  if (!may_make(to, count)) return;
  std::size_t next = 0;
  operations_of(to).release(address_of(to, in.to.value));
  operations_of(to).fill(to, address_of(to, in.to.value), count, arena_, [&](void* element) {
    convert(*field.inner, nullptr, source.element(from, at, next++), element);
    return true;
  });
}

// The object's own vectors are not shared with `before`, so for those it is the record that knows what has changed.
void TableConverter::convert_vector(const FieldPlan& field, const Structs& in) {
  const Variable& from = in.from.variable(*field.from);
  const Layout& element = *in.to.variable(*field.to).element;
  const bool recorded = in.from.value == object_ && in.before.value != nullptr;
  if (!recorded && is_unchanged(from, in.before.value, in.from.value)) return;
  const void* at = address_of(from, in.from.value);
  auto** to = reinterpret_cast<rep_vector**>(address_of(in.to.variable(*field.to), in.to.value));
  const auto count = static_cast<std::uint32_t>(vector_operations().sent_count(from, at, depth_));
  const auto held = static_cast<std::uint32_t>(vector_operations().count(to));
  if (!may_make(in.to.variable(*field.to), count)) return;
  std::vector<Range> runs;
  if (recorded)
    static_cast<VectorRecord&>(record_->stamped().record(field.from->first_variable)).changed_since(now_ - 1, runs);
  const std::uint32_t kept = recorded ? std::min(held, count) : 0;
  if (kept != count) runs.push_back({kept, count - kept});
  if (held != count) rep_vector_resize(to, element.size, count);
  for (const Range run : runs) {
    for (std::uint32_t i = run.first; i < std::min(run.end(), count); ++i)
      convert(*field.inner, nullptr, vector_operations().element(from, at, i), vector_operations().edit(to, i));
  }
}

void TableConverter::convert_entries(const FieldPlan& field, const Structs& in) {
  const Variable& from = in.from.variable(*field.from);
  const Type& type = *in.to.variable(*field.to).entry;
  rep_collection** to = collection_field(address_of(in.to.variable(*field.to), in.to.value));
  if (in.before.value == nullptr) rep_collection_assign(to, nullptr);
  if (depth_ >= kMostDepth) return;
  const rep_collection* earlier =
      in.before.value != nullptr ? collection_at(address_of(from, in.before.value)) : nullptr;
  const rep_collection* later = collection_at(address_of(from, in.from.value));
  if (!may_make(in.to.variable(*field.to), rep_collection_size(later))) return;
  while (!from.keyed && rep_collection_size(*to) > rep_collection_size(later))
    rep_collection_erase(to, rep_collection_size(*to) - 1);
  ++depth_;
  compare_entries(earlier, later, [&](std::size_t index, Entry* before, Entry* after) {
    if (after == nullptr) {
      const std::size_t place = from.keyed && *to != nullptr ? (*to)->find(before->key) : SIZE_MAX;
      if (place < rep_collection_size(*to)) rep_collection_erase(to, place);
      return;
    }
    const void* value = later->value_of(*after);
    if (from.keyed && has_unknown_key(*from.entry, type, value)) return;
    void* entry = from.keyed          ? emplace_entry(to, type, after->key)
                  : before != nullptr ? rep_collection_edit(to, index)
                                      : insert_entry(to, type, index);
    convert(*field.inner, before != nullptr ? earlier->value_of(*before) : nullptr, value, entry);
  });
  --depth_;
}

}  // namespace replicate::impl

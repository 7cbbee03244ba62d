#include "host/saves/value_writer.h"

#include "codec/value/collection.h"
#include "codec/value/fields.h"
#include "codec/value/operations.h"

namespace replicate::impl {
namespace {

void put(Buffer& out, const void* bytes, std::size_t size) {
  out.insert(out.end(), offset_by(bytes, 0), offset_by(bytes, size));
}

void put_count(Buffer& out, std::size_t count) {
  const auto number = static_cast<std::uint32_t>(count);
  put(out, &number, sizeof(number));
}

bool is_plain(const Shape& shape) { return shape.form <= Shape::Form::Struct && !shape.vector && !shape.optional; }

}  // namespace

const SavedValueWriter::Plan& SavedValueWriter::plan_for(const Layout& layout, const std::vector<Field>& fields) {
  const auto [found, is_new] = plans_.try_emplace(&fields, Plan{&layout});
  if (!is_new) return found->second;
  std::vector<Plan::Step>& steps = found->second.steps;
  for (const Field& field : fields) {
    if (!is_plain(field.shape)) {
      steps.push_back({.field = &field});
      continue;
    }
    for (const Variable& variable : variables_of(layout, field)) {
      const bool follows =
          !steps.empty() && steps.back().field == nullptr && steps.back().offset + steps.back().size == variable.offset;
      if (!follows) steps.push_back({variable.offset});
      steps.back().size += variable.size;
    }
  }
  return found->second;
}

void SavedValueWriter::write(const Plan& plan, const void* value, Buffer& out, unsigned depth) {
  if (plan.steps.empty()) out.push_back(0);
  for (const Plan::Step& step : plan.steps) {
    if (step.field != nullptr) {
      write_field(*plan.layout, *step.field, value, out, depth);
    } else {
      put(out, offset_by(value, step.offset), step.size);
    }
  }
}

bool SavedValueWriter::has_room(const Variable& variable, unsigned depth) {
  if (depth < kDeepestSavedEntry) return true;
  too_deep_.insert(&variable);
  return false;
}

void SavedValueWriter::write_field(const Layout& layout, const Field& field, const void* value, Buffer& out,
                                   unsigned depth) {
  const TableView table(layout, {}, value);
  const Shape& shape = field.shape;
  if (shape.vector) return write_elements(table.variable(field), value, out, depth);
  if (shape.optional || shape.boxed) {
    const bool present = has_value(table, field) && (!shape.boxed || has_room(table.variable(field), depth));
    out.push_back(present ? 1 : 0);
    if (!present) return;
  }
  if (shape.form == Shape::Form::Union) {
    const Field* member = chosen_member(table, field);
    out.push_back(member != nullptr ? static_cast<std::uint8_t>(member->id) : 0);
    if (member != nullptr) write_field(layout, *member, value, out, depth);
  } else if (shape.form == Shape::Form::Table) {
    const TableView inner = nested_table(table, field);
    write(plan_for(*inner.layout, shape.boxed ? shape.table->fields : field.members), inner.value, out, depth + 1);
  } else if (shape.form == Shape::Form::String) {
    const std::string_view text = load_string(table.variable(field), value);
    put_count(out, text.size());
    put(out, text.data(), text.size());
  } else {
    for (const Variable& variable : variables_of(layout, field)) put(out, address_of(variable, value), variable.size);
  }
}

void SavedValueWriter::write_elements(const Variable& variable, const void* value, Buffer& out, unsigned depth) {
  const Operations& operations = operations_of(variable);
  const void* at = address_of(variable, value);
  const std::size_t count = operations.count(at);
  if (count == 0 || !has_room(variable, depth)) return put_count(out, 0);
  put_count(out, count);
  const Plan& plan = plan_for(*variable.element, variable.entry->fields);
  if (variable.coding == Coding::Collection) {
    const rep_collection& collection = *collection_at(at);
    collection.entries.for_each([&](Entry& entry) {
      write(plan, collection.value_of(entry), out, depth + 1);
      return true;
    });
  } else if (plan.steps.front().size == variable.element->size) {
    put(out, operations.element(variable, at, 0), count * variable.element->size);
  } else {
    for (std::size_t i = 0; i < count; ++i) write(plan, operations.element(variable, at, i), out, depth + 1);
  }
}

}  // namespace replicate::impl

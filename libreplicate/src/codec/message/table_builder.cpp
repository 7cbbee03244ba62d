#include "codec/message/table_builder.h"

#include "base/trim.h"
#include "codec/value/operations.h"
#include "codec/value/value.h"
#include "common/sort.h"

namespace replicate::impl {

void TableBuilder::begin(const Options& options) {
  // The memory that a large table took is given back when the next table is begun.
  if (out_.GetSize() > kKeptScratchBytes) *this = TableBuilder();
  out_.Clear();
  plain_.clear();
  options_ = options;
}

Bytes TableBuilder::finish(Offset root) {
  out_.Finish(flatbuffers::Offset<void>(root));
  return {out_.GetBufferPointer(), out_.GetSize()};
}

TableBuilder::Offset TableBuilder::write_table(TableView table) {
  const std::size_t opened = open();
  for (const Field& field : table.fields) {
    if (field.access <= options_.access) add(table, field);
  }
  return close(opened, table);
}

void TableBuilder::add(TableView table, const Field& field) {
  const Shape& shape = field.shape;
  if (shape.boxed && depth_ >= kMostDepth && has_value(table, field)) return note_clamped(table.variable(field));
  if (!has_value(table, field)) return;
  if (shape.vector) {
    add_collection(field, table.variable(field), address_of(table.variable(field), table.value));
  } else if (shape.form == Shape::Form::Union) {
    const Element member = write_union(table, field);
    add_child(field, member.offset, member.type);
  } else if (shape.form == Shape::Form::Table) {
    add_child(field, write_nested(table, field));
  } else if (shape.form == Shape::Form::String) {
    add_child(field, write_string(table.variable(field), table.value));
  } else {
    add_bytes(field.id, field.alignment, rounded(*table.layout, field, table.value));
  }
}

void TableBuilder::add_bytes(std::uint16_t id, std::uint32_t alignment, Bytes bytes) {
  added_.push_back({id, alignment, 0, plain_.size(), bytes.size()});
  plain_.insert(plain_.end(), bytes.begin(), bytes.end());
}

void TableBuilder::add_child(const Field& field, Offset child, std::uint8_t type) {
  if (type != 0) add_bytes(field.id - 1, 1, {&type, 1});
  added_.push_back({.id = field.id, .child = child});
}

void TableBuilder::add_collection(const Field& field, const Variable& variable, const void* at) {
  const Operations& operations = operations_of(variable);
  const std::size_t count = operations.sent_count(variable, at, depth_);
  if (count != operations.count(at)) note_clamped(variable);
  if (variable.coding == Coding::Vector) {
    return add_child(field, write_elements(variable, {count != 0 ? operations.element(variable, at, 0) : at, count}));
  }
  std::vector<Element> entries;
  entries.reserve(count);
  enter_collection();
  operations.for_each_sent(variable, at, count,
                           [&](const void* entry) { entries.push_back(write_entry(*variable.entry, entry)); });
  leave_collection();
  add_entries(field, entries);
}

void TableBuilder::add_entries(const Field& field, std::span<const Element> entries) {
  const auto offset = [&](std::size_t i) { return flatbuffers::Offset<void>(entries[i].offset); };
  add_child(field, out_.CreateVector<flatbuffers::Offset<void>>(entries.size(), offset).o);
  if (field.shape.form != Shape::Form::Union) return;
  const Offset types =
      out_.CreateVector<std::uint8_t>(entries.size(), [&](std::size_t i) { return entries[i].type; }).o;
  added_.push_back({.id = static_cast<std::uint16_t>(field.id - 1), .child = types});
}

TableBuilder::Element TableBuilder::write_entry(const Type& type, const void* value) {
  const TableView entry(type, value);
  if (!type.bare) return {write_table(entry)};
  const Field& element = type.fields.front();
  if (element.shape.form == Shape::Form::String) return {write_string(entry.variable(element), value)};
  // A vector can have no gap, so a union without a member points to an empty table.
  return has_value(entry, element) ? write_union(entry, element) : Element{out_.EndTable(out_.StartTable())};
}

TableBuilder::Offset TableBuilder::write_nested(TableView table, const Field& field) {
  if (!field.shape.boxed) return write_table(nested_table(table, field));
  // Only a union's member gets here when it is too deep or empty. It is written without its fields.
  if (depth_ >= kMostDepth || !has_value(table, field)) {
    if (has_value(table, field)) note_clamped(table.variable(field));
    return close(open(), nested_table(table, field));
  }
  enter_collection();
  const Offset written = write_table(nested_table(table, field));
  leave_collection();
  return written;
}

TableBuilder::Element TableBuilder::write_union(TableView table, const Field& field) {
  const Field& member = *chosen_member(table, field);
  const auto type = static_cast<std::uint8_t>(member.id);
  if (member.shape.form == Shape::Form::Table) return {write_nested(table, member), type};
  if (member.shape.form == Shape::Form::String) return {write_string(table.variable(member), table.value), type};
  const Bytes bytes = rounded(*table.layout, member, table.value);
  out_.Align(member.alignment);
  out_.PushBytes(bytes.data(), bytes.size());
  return {out_.GetSize(), type};
}

TableBuilder::Offset TableBuilder::write_string(const Variable& variable, const void* value) {
  const std::string_view text = sent_text(variable, value);
  if (text.size() != load_string(variable, value).size()) note_clamped(variable);
  return out_.CreateString(text.empty() ? "" : text.data(), text.size()).o;
}

TableBuilder::Offset TableBuilder::write_elements(const Variable& vector, rep_list elements) {
  const Layout& layout = *vector.element;
  const Field& element = vector.entry->fields.front();
  const auto element_at = [&](std::size_t i) { return offset_by(elements.data, i * layout.size); };
  if (element.shape.form == Shape::Form::String) {
    std::vector<flatbuffers::Offset<void>> strings(elements.size);
    for (std::size_t i = 0; i < strings.size(); ++i) strings[i] = write_string(layout.variables.front(), element_at(i));
    return out_.CreateVector(strings).o;
  }
  items_.resize(elements.size * layout.size);
  for (std::size_t i = 0; i < elements.size; ++i) {
    std::ranges::copy(rounded(layout, element, element_at(i)), &items_[i * layout.size]);
  }
  // StartVector is avoided, because its parameters differ between versions of FlatBuffers.
  out_.PreAlign(items_.size(), std::max<std::size_t>(layout.alignment, sizeof(Offset)));
  if (!items_.empty()) out_.PushBytes(items_.data(), items_.size());
  return out_.PushElement(static_cast<Offset>(elements.size));
}

Bytes TableBuilder::rounded(const Layout& layout, const Field& field, const void* value) {
  const std::span<const Variable> variables = variables_of(layout, field);
  const std::size_t size = plain_size(field.shape);
  scratch_.resize(std::max<std::size_t>(scratch_.size(), layout.size));
  std::fill_n(&scratch_[field.offset], size, 0);
  copy_variables(variables, value, scratch_.data());
  for (const Variable& variable : variables.first(depth_ >= options_.valid_depth ? variables.size() : 0)) {
    if (round_variable(layout, variable, scratch_.data()) != Fit::Good) note_clamped(variable);
  }
  return {&scratch_[field.offset], size};
}

// A union or a box stays empty, since it has nothing that could stand for no value.
void TableBuilder::add_placeholder(TableView table, const Field& field) {
  const Shape& shape = field.shape;
  if (shape.vector) {
    add_entries(field, {});
  } else if (shape.form == Shape::Form::String) {
    add_child(field, out_.CreateString("", 0).o);
  } else if (shape.form == Shape::Form::Table && !shape.boxed) {
    add_child(field, close(open(), nested_table(table, field)));
  } else if (shape.form == Shape::Form::Struct) {
    add_bytes(field.id, field.alignment, rounded(*table.layout, field, table.layout->defaults.data()));
  }
}

TableBuilder::Offset TableBuilder::close(std::size_t opened, TableView table) {
  const auto fields = [&] { return std::span(added_).subspan(opened); };
  for (const Field& field : table.fields) {
    if (field.required && std::ranges::count(fields(), field.id, &Added::id) == 0) add_placeholder(table, field);
  }
  // Writing the most aligned fields first needs the least padding.
  common::sort_by(fields(), [](const Added& field) { return std::pair(-static_cast<int>(field.alignment), field.id); });
  const Offset start = out_.StartTable();
  for (const Added& field : fields()) {
    const flatbuffers::voffset_t slot = flatbuffers::FieldIndexToOffset(field.id);
    if (field.child != 0) {
      out_.AddOffset(slot, flatbuffers::Offset<void>(field.child));
    } else {
      out_.Align(field.alignment);
      out_.PushBytes(&plain_[field.at], field.size);
      out_.TrackField(slot, out_.GetSize());
    }
  }
  added_.resize(opened);
  return out_.EndTable(start);
}

void TableBuilder::note_clamped(const Variable& variable) const {
  std::vector<const Variable*>* clamped = options_.clamped;
  if (clamped != nullptr && std::ranges::find(*clamped, &variable) == clamped->end()) clamped->push_back(&variable);
}

}  // namespace replicate::impl

#include "host/saves/value_reader.h"

#include <replicate/c/vector.h>

#include "codec/value/collection.h"
#include "codec/value/operations.h"
#include "host/saves/value_writer.h"

namespace replicate::impl {
namespace {

// Whether elements lie in the save as they do in memory.
bool is_verbatim(const SavedTable& plan, const Variable& vector) {
  if (vector.coding != Coding::Vector || plan.fields.front().copies.size() != 1) return false;
  const SavedField& element = plan.fields.front();
  const SavedField::Copy& copy = element.copies.front();
  return !copy.is_bool && copy.size == element.size && copy.size == vector.element->size;
}

}  // namespace

const std::uint8_t* SavedValueReader::take(std::size_t size) {
  if (size > rest_.size()) return nullptr;
  return std::exchange(rest_, rest_.subspan(size)).data();
}

bool SavedValueReader::take_count(std::uint32_t& count) {
  const std::uint8_t* bytes = take(sizeof(count));
  if (bytes != nullptr) count = load<std::uint32_t>(bytes);
  return bytes != nullptr && count <= rest_.size();
}

bool SavedValueReader::read(const SavedTable& plan, TableRef into, unsigned depth) {
  if (depth > kMostSavedDepth) return false;
  if (plan.fields.empty()) return take(1) != nullptr;
  return std::ranges::all_of(plan.fields, [&](const SavedField& field) { return read_field(field, into, depth); });
}

bool SavedValueReader::read_field(const SavedField& plan, TableRef into, unsigned depth) {
  const Shape& shape = plan.saved->shape;
  if (shape.vector) return read_elements(plan, into, depth);
  if (shape.optional || shape.boxed) {
    const std::uint8_t* present = take(1);
    if (present == nullptr || *present > 1) return false;
    if (*present == 0) return true;
  }
  if (shape.form == Shape::Form::Union) return read_union(plan, into, depth);
  if (shape.form == Shape::Form::Table)
    return read(*plan.inner, plan.field != nullptr ? edit_table(into, *plan.field) : into, depth + 1);
  return shape.form == Shape::Form::String ? read_string(plan, into) : read_plain(plan, into);
}

bool SavedValueReader::read_plain(const SavedField& plan, TableRef into) {
  const std::uint8_t* bytes = take(plan.size);
  if (bytes == nullptr) return false;
  if (plan.field != nullptr) set_present(into, *plan.field);
  for (const SavedField::Copy& copy : plan.copies) {
    if (copy.is_bool) {
      *offset_by(into.value, copy.to) = bytes[copy.from] != 0 ? 1 : 0;
    } else {
      std::memcpy(offset_by(into.value, copy.to), bytes + copy.from, copy.size);
    }
  }
  return true;
}

// Only a string that lies inside its struct can lack room. Any other is kept whole, even beyond what is sent.
bool SavedValueReader::read_string(const SavedField& plan, TableRef into) {
  std::uint32_t size = 0;
  if (!take_count(size)) return false;
  std::string_view text(reinterpret_cast<const char*>(take(size)), size);
  if (plan.field == nullptr) return true;
  const Variable& variable = into.variable(*plan.field);
  if (variable.coding == Coding::String && size > variable.max_length) {
    text = text.substr(0, valid_utf8_prefix(text, variable.max_length));
    warnings_->insert(variable.path + ": saved text is longer than its `max_length` now allows, and has been cut");
  }
  store_string(variable, into.value, text);
  return true;
}

bool SavedValueReader::read_union(const SavedField& plan, TableRef into, unsigned depth) {
  const std::uint8_t* type = take(1);
  if (type == nullptr || *type == 0) return type != nullptr;
  const std::vector<SavedField>& members = plan.inner->fields;
  const auto member = std::ranges::find_if(members, [&](const SavedField& each) { return each.saved->id == *type; });
  if (member == members.end()) return false;
  if (member->field != nullptr) choose_member(into, *plan.field, *member->field);
  return read_field(*member, into, depth);
}

bool SavedValueReader::read_elements(const SavedField& plan, TableRef into, unsigned depth) {
  std::uint32_t count = 0;
  if (!take_count(count)) return false;
  const auto for_each_element = [&](FunctionRef<bool()> read_one) {
    while (count != 0 && read_one()) --count;
    return count == 0;
  };
  if (plan.field == nullptr) return for_each_element([&] { return read(*plan.inner, into, depth + 1); });
  const Variable& variable = into.variable(*plan.field);
  void* at = address_of(variable, into.value);
  if (variable.keyed) return for_each_element([&] { return read_map_entry(*plan.inner, variable, at, depth + 1); });
  if (count != 0 && is_verbatim(*plan.inner, variable)) {
    const std::size_t size = variable.element->size;
    if (count > rest_.size() / size) return false;
    rep_vector_resize(static_cast<rep_vector**>(at), size, count);
    std::memcpy(rep_vector_edit(static_cast<rep_vector**>(at), 0, count), take(count * size), count * size);
    return true;
  }
  if (capped_size(count, variable.element->size) > kMostMemory) return false;
  return operations_of(variable).fill(variable, at, count, nullptr, [&](void* element) {
    return read(*plan.inner, {*variable.entry, element}, depth + 1);
  });
}

// Two keys can have become the same, if both were cut.
bool SavedValueReader::read_map_entry(const SavedTable& plan, const Variable& map, void* at, unsigned depth) {
  const Type& type = *map.entry;
  OwnedStruct value(type.layout);
  if (!read(plan, {type, value.get()}, depth)) return false;
  if (find_entry(collection_at(at), type, value.get()) != rep_collection_size(collection_at(at))) {
    warnings_->insert(map.path + ": saved entries now have the same key, and only the first is kept");
    return true;
  }
  void* entry = emplace_entry(collection_field(at), type, load_key(type, value.get()));
  release_struct(type.layout, entry);
  share_struct(type.layout, value.get(), entry);
  return true;
}

}  // namespace replicate::impl

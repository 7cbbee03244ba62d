#include "schema/rules/layout.h"

#include <algorithm>

#include "schema/rules/attributes.h"
#include "schema/size_limits.h"

namespace replicate::impl {
namespace {

constexpr std::uint32_t kLargestValue = 1U << 24U;

struct Extent {
  std::uint32_t size = 0;
  std::uint32_t alignment = 1;
};

constexpr Extent kPointer{sizeof(void*), alignof(void*)};

std::uint32_t padded(std::uint32_t size, std::uint32_t alignment) {
  return static_cast<std::uint32_t>(round_up(size, alignment));
}

std::uint32_t read_length(const Attribute* length, std::uint32_t most, Diagnostics& diagnostics) {
  return length != nullptr ? read_count(*length, 1, most, diagnostics).value_or(1) : kDefaultMaxLength;
}

// A string with a limit lies inline, as a 4-byte length, the bytes and a terminating zero.
Extent string_extent(const Storage& storage) {
  if (storage.borrowed) return {sizeof(rep_text), alignof(rep_text)};
  return storage.string == Coding::String ? Extent{padded(4 + storage.string_length + 1, 4), 4} : kPointer;
}

Extent extent_of(const Shape& shape, const Storage& storage) {
  if (shape.vector && storage.borrowed) return {sizeof(rep_list), alignof(rep_list)};
  if (shape.vector || shape.boxed) return kPointer;
  Extent value{size_of(shape.scalar), size_of(shape.scalar)};
  if (shape.form == Shape::Form::String) value = string_extent(storage);
  if (shape.structure != nullptr) value = {shape.structure->size, shape.structure->alignment};
  if (shape.table != nullptr) value = {shape.table->layout.size, shape.table->layout.alignment};
  if (shape.variant != nullptr) value = {shape.variant->size, shape.variant->alignment};
  return {shape.optional ? value.size + value.alignment : value.size, value.alignment};
}

void move_inside(std::vector<Field>& members, std::uint32_t offset, FieldAccess access) {
  for (Field& member : members) {
    member.offset += offset;
    member.access = std::max(member.access, access);
    move_inside(member.members, offset, access);
  }
}

void place(Field& field, Extent extent, std::uint32_t offset) {
  field.size = extent.size;
  field.alignment = extent.alignment;
  field.offset = offset;
  if (!field.is_inline()) return;
  if (field.shape.table != nullptr) field.members = field.shape.table->fields;
  if (field.shape.variant != nullptr) field.members = field.shape.variant->members;
  move_inside(field.members, offset, field.access);
}

bool fits(std::uint64_t size, const Location& location, Diagnostics& diagnostics) {
  if (size <= kLargestValue) return true;
  diagnostics.add(location, "the table passes the limit of 16 MiB in memory; keep the bulk in a vector");
  return false;
}

}  // namespace

Storage storage_of(const FieldDeclaration& declared, const Shape& shape, bool borrowed, Diagnostics& diagnostics) {
  const bool string = shape.form == Shape::Form::String;
  const Attribute* length = declared.find("max_length");
  const Attribute* item_length = declared.find("max_item_length");
  if (length != nullptr && !string && !shape.vector) {
    diagnostics.add(length->location, "`max_length` needs a string or a vector; limit a number with `range`");
  }
  if (item_length != nullptr && !(string && shape.vector)) {
    diagnostics.add(item_length->location, "`max_item_length` needs a vector of strings; remove it");
  }
  Storage storage{.borrowed = borrowed && shape.form < Shape::Form::Table && (string || shape.vector)};
  if (shape.vector) storage.vector_length = read_length(length, kLongestVector, diagnostics);
  if (string) {
    const Attribute* string_length = shape.vector ? item_length : length;
    storage.string_length = read_length(string_length, kLongestString, diagnostics);
    if (string_length == nullptr && !borrowed) storage.string = Coding::DynamicString;
  }
  if (shape.form >= Shape::Form::Table || storage.string == Coding::DynamicString) storage.vector = Coding::Collection;
  return storage;
}

bool lay_out(Type& type, const RecordDeclaration& declaration, Diagnostics& diagnostics) {
  Layout& layout = type.layout;
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    Field& field = type.fields[i];
    const Extent extent =
        extent_of(field.shape, storage_of(declaration.fields[i], field.shape, layout.borrowed, diagnostics));
    if (!fits(std::uint64_t{layout.size} + extent.size, field.location, diagnostics)) return false;
    place(field, extent, padded(layout.size, extent.alignment));
    layout.size = field.offset + field.size;
    layout.alignment = std::max(layout.alignment, extent.alignment);
  }
  layout.size = padded(std::max(layout.size, 1U), layout.alignment);
  return true;
}

// It works from the right, since each member's place depends on the alignment of all that follow it.
bool lay_out(Union& variant, const EnumDeclaration& declaration, Diagnostics& diagnostics) {
  std::vector<Extent> extents(variant.members.size());
  std::vector<std::uint32_t> strides(variant.members.size());
  for (std::size_t i = extents.size(); i-- > 0;) {
    const Shape& shape = variant.members[i].shape;
    extents[i] = extent_of(shape, storage_of(declaration.fields[i], shape, false, diagnostics));
    if (!fits(std::uint64_t{variant.size} + extents[i].size, declaration.location, diagnostics)) return false;
    strides[i] = padded(extents[i].size, variant.alignment);
    variant.alignment = std::max(variant.alignment, extents[i].alignment);
    variant.size = padded(strides[i] + variant.size, variant.alignment);
  }
  for (std::size_t i = 0; i < extents.size(); ++i) {
    place(variant.members[i], extents[i], variant.selector_offset);
    variant.selector_offset += strides[i];
  }
  return true;
}

void lay_out_element(Type& bare, const Field& field, const Storage& storage) {
  Field& element = bare.fields.emplace_back();
  element.shape = field.shape;
  element.shape.vector = false;
  element.location = field.location;
  place(element, extent_of(element.shape, storage), 0);
  bare.layout.size = element.size;
  bare.layout.alignment = element.alignment;
  bare.layout.borrowed = storage.borrowed;
}

}  // namespace replicate::impl

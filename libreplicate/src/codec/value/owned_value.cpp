#include "codec/value/owned_value.h"

#include "codec/value/fields.h"
#include "codec/value/vector.h"

namespace replicate::impl {

OwnedValue::OwnedValue(const Type& type) : type_(type), value_(allocate(type.layout.size)) {
  std::ranges::copy(type.layout.defaults, value_);
}

OwnedValue::~OwnedValue() {
  if (!type_.layout.borrowed) free_vectors(type_.layout, value_);
}

std::string_view OwnedValue::keep(std::string_view text) {
  auto* copy = reinterpret_cast<char*>(allocate(text.size()));
  std::ranges::copy(text, copy);
  return {copy, text.size()};
}

void* OwnedValue::make_elements(const Variable& vector, std::size_t count) {
  const Layout& element = *vector.element;
  void* elements = nullptr;
  if (type_.layout.borrowed) {
    elements = allocate(count * element.size);
    store(value_ + vector.offset, rep_list{elements, count});
  } else {
    rep_vector_resize(vector_field(vector, value_), element.size, count);
    elements = rep_vector_edit(vector_field(vector, value_), 0, count);
  }
  for (std::size_t i = 0; i < count; ++i) std::ranges::copy(element.defaults, offset_by(elements, i * element.size));
  return elements;
}

std::uint8_t* OwnedValue::allocate(std::size_t size) { return blocks_.emplace_front(size).data(); }

}  // namespace replicate::impl

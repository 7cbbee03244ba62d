// The operations on the two kinds of vector, whose elements lie side by side: one that its struct owns, and a list that
// a message borrows.
#include "codec/value/operations.h"
#include "codec/value/vector.h"

namespace replicate::impl {
namespace {

rep_vector** vector_field(void* at) { return static_cast<rep_vector**>(at); }

bool fill_elements(const Layout& element, void* elements, std::size_t count, Operations::Fill fill) {
  for (std::size_t i = 0; i < count; ++i) {
    std::uint8_t* next = offset_by(elements, i * element.size);
    std::ranges::copy(element.defaults, next);
    if (!fill(next)) return false;
  }
  return true;
}

class VectorOperations final : public Operations {
 public:
  void share(void* at) const override {
    if (VectorStorage* storage = vector_at(at)) ++storage->sharers;
  }
  void duplicate(void* at) const override {
    const VectorStorage* from = vector_at(at);
    *vector_field(at) = nullptr;
    if (from == nullptr || from->size == 0) return;
    rep_vector_resize(vector_field(at), from->element_size, from->size);
    std::memcpy(rep_vector_edit(vector_field(at), 0, from->size), from->data, from->bytes.size());
  }
  void release(void* at) const override { rep_vector_free(vector_field(at)); }
  bool equal(const Variable& /*variable*/, const void* a, const void* b) const override {
    return same_elements(vector_at(a), vector_at(b));
  }
  // Only the elements that differ are written, so that the others are not marked as edited.
  void round(const Variable& variable, void* at, unsigned depth) const override {
    const Layout& layout = *variable.element;
    rep_vector_resize(vector_field(at), layout.size, sent_count(variable, at, depth));
    Buffer item(layout.size);
    for (std::size_t i = 0; i < count(at); ++i) {
      std::memcpy(item.data(), element(variable, at, i), layout.size);
      round_struct(layout, item.data(), depth);
      if (std::memcmp(item.data(), element(variable, at, i), layout.size) == 0) continue;
      std::memcpy(edit(at, i), item.data(), layout.size);
    }
  }

  std::size_t count(const void* at) const override { return vector_at(at) != nullptr ? vector_at(at)->size : 0; }
  const void* element(const Variable& variable, const void* at, std::size_t index) const override {
    return offset_by(vector_at(at)->data, index * variable.element->size);
  }
  void* edit(void* at, std::size_t index) const override { return rep_vector_edit(vector_field(at), index, 1); }
  bool fill(const Variable& variable, void* at, std::size_t count, Arena* /*arena*/, Fill fill) const override {
    rep_vector_resize(vector_field(at), variable.element->size, count);
    return count == 0 || fill_elements(*variable.element, rep_vector_edit(vector_field(at), 0, count), count, fill);
  }
  void compare(const Variable& variable, const void* a, const void* b, Compare visit) const override {
    for (const Range range : possible_differences(vector_at(a), vector_at(b))) {
      for (std::uint32_t i = range.first; i < range.end(); ++i) {
        visit(i, i < count(a) ? element(variable, a, i) : nullptr, i < count(b) ? element(variable, b, i) : nullptr);
      }
    }
  }
};

class ListOperations final : public Operations {
 public:
  void share(void* /*at*/) const override {}
  void duplicate(void* /*at*/) const override {}
  void release(void* at) const override { store(at, kEmptyVariable); }
  bool equal(const Variable& variable, const void* a, const void* b) const override {
    if (count(a) != count(b)) return false;
    for (std::size_t i = 0; i < count(a); ++i) {
      if (!same_struct(*variable.element, element(variable, a, i), element(variable, b, i))) return false;
    }
    return true;
  }
  void round(const Variable& variable, void* at, unsigned depth) const override {
    store(at, rep_list{load<rep_list>(at).data, sent_count(variable, at, depth)});
  }

  std::size_t count(const void* at) const override { return load<rep_list>(at).size; }
  const void* element(const Variable& variable, const void* at, std::size_t index) const override {
    return offset_by(load<rep_list>(at).data, index * variable.element->size);
  }
  bool fill(const Variable& variable, void* at, std::size_t count, Arena* arena, Fill fill) const override {
    if (count == 0) return true;
    void* elements = arena->allocate(count * variable.element->size);
    store(at, rep_list{elements, count});
    return fill_elements(*variable.element, elements, count, fill);
  }
};

}  // namespace

const Operations& vector_operations() {
  static constexpr VectorOperations kOperations;
  return kOperations;
}

const Operations& list_operations() {
  static constexpr ListOperations kOperations;
  return kOperations;
}

}  // namespace replicate::impl

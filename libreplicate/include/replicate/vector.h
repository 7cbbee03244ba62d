// The types of the vector fields in generated structs. An object owns its elements, as a Vector, which the host's game
// edits during its steps. A message only borrows its elements, as a List, while it is sent or handled.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <span>
#include <type_traits>

#include <replicate/c/vector.h>

namespace replicate {

// A vector field of a message, which views any contiguous range. When you send a message, that range must last until
// `send` returns. In a message that you receive, the elements last until the handler returns.
template <class T>
class List {
 public:
  constexpr List() = default;
  constexpr List(const T* data, std::size_t size) : data_(data), size_(size) {}
  template <class Range>
    requires std::is_convertible_v<const Range&, std::span<const T>>
  constexpr List(const Range& range) : List(std::span<const T>(range).data(), std::span<const T>(range).size()) {}

  constexpr const T* data() const { return data_; }
  constexpr std::size_t size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr const T* begin() const { return data_; }
  constexpr const T* end() const { return data_ + size_; }
  constexpr const T& operator[](std::size_t index) const { return data_[index]; }

  friend constexpr bool operator==(List a, List b) { return std::equal(a.begin(), a.end(), b.begin(), b.end()); }

 private:
  const T* data_ = nullptr;
  std::size_t size_ = 0;
};

// A vector field of an object. It holds up to Max elements, and copying it copies them. It notes which elements were
// written, so that the host compares and sends only those. For that reason `[]` and the iterators give constant
// elements, and writing goes through `edit` or `set`. An index out of range is fatal.
template <class T, std::size_t Max>
class Vector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;
  using const_iterator = const T*;

  Vector() = default;
  Vector(std::initializer_list<T> items) { assign({items.begin(), items.size()}); }
  Vector(const Vector& other) noexcept { assign(other); }
  Vector& operator=(const Vector& other) noexcept {
    if (this != &other) assign(other);
    return *this;
  }
  ~Vector() { rep_vector_free(&handle_); }

  const T* data() const { return handle_ != nullptr ? static_cast<const T*>(handle_->data) : nullptr; }
  std::size_t size() const { return handle_ != nullptr ? handle_->size : 0; }
  static constexpr std::size_t max_size() { return Max; }
  bool empty() const { return size() == 0; }
  bool full() const { return size() >= Max; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size(); }
  const T& operator[](std::size_t index) const {
    if (index >= size()) rep_fatal("a vector index is out of range");
    return data()[index];
  }
  const T& back() const { return (*this)[size() - 1]; }

  // Returns an element for writing. The reference lasts until the vector's size changes or the step ends.
  T& edit(std::size_t index) { return *write(index, 1); }
  void set(std::size_t index, T value) { edit(index) = value; }

  // Returns false, and adds nothing, if the vector is full. So does `insert`.
  bool push_back(T value) { return insert(size(), value); }
  void pop_back() { erase(size() - 1); }
  // `insert` and `erase` move every later element, so all of those are sent again. If the order does not matter, it is
  // cheaper to erase with `set(index, back())` and `pop_back()`.
  bool insert(std::size_t index, T value) {
    if (full()) return false;
    rep_vector_resize(&handle_, sizeof(T), size() + 1);
    const std::size_t count = size() - index;
    T* tail = write(index, count);
    std::copy_backward(tail, tail + count - 1, tail + count);
    *tail = value;
    return true;
  }
  void erase(std::size_t index) {
    const std::size_t count = size() - index;
    T* tail = write(index, count);
    std::copy(tail + 1, tail + count, tail);
    rep_vector_resize(&handle_, sizeof(T), size() - 1);
  }

  // `resize` and `assign` stop at Max elements. The `items` to assign must not be a part of this vector.
  void resize(std::size_t count, T value = {}) {
    const std::size_t before = size();
    rep_vector_resize(&handle_, sizeof(T), count < Max ? count : Max);
    if (size() > before) std::fill_n(write(before, size() - before), size() - before, value);
  }
  void assign(std::span<const T> items) {
    rep_vector_resize(&handle_, sizeof(T), items.size() < Max ? items.size() : Max);
    if (!empty()) std::copy_n(items.begin(), size(), write(0, size()));
  }
  void clear() { rep_vector_resize(&handle_, sizeof(T), 0); }

  friend bool operator==(const Vector& a, const Vector& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  }

 private:
  T* write(std::size_t first, std::size_t count) { return static_cast<T*>(rep_vector_edit(&handle_, first, count)); }

  rep_vector* handle_ = nullptr;
};

}  // namespace replicate

// The type of a field that holds a table which may in turn hold the field's own table, as in a tree or a linked list.
// Such a table cannot lie in place, so it is allocated.
#pragma once

#include <concepts>
#include <optional>
#include <utility>

#include <replicate/detail/collection.h>

namespace replicate {

// A T, or nothing, with the interface of Optional. Copying an Indirect copies the T. Using `*` or `->` on an empty one
// is fatal. Unless the Indirect is constant, those count as an edit, and so end the life of earlier references.
template <class T>
class Indirect : private detail::Collection<T> {
 public:
  using value_type = T;

  Indirect() = default;
  Indirect(std::nullopt_t /*none*/) {}
  Indirect(const T& value) { emplace(value); }
  Indirect(T&& value) { emplace(std::move(value)); }

  // Allows `next = {.number = 3}`. It is a template so that `next = {}` empties the Indirect.
  template <std::same_as<T> U = T>
  Indirect& operator=(U&& value) {
    emplace(std::forward<U>(value));
    return *this;
  }

  bool has_value() const { return !this->empty(); }
  explicit operator bool() const { return has_value(); }

  const T& operator*() const { return this->entry(only_index()); }
  T& operator*() { return this->edit_entry(only_index()); }
  const T* operator->() const { return &**this; }
  T* operator->() { return &**this; }
  const T& value() const { return **this; }
  T& value() { return **this; }
  T value_or(const T& otherwise) const { return has_value() ? **this : otherwise; }

  // Replaces the value, by default with T's defaults, and returns it.
  T& emplace() { return emplace(T{}); }
  T& emplace(T value) { return has_value() ? **this = std::move(value) : this->insert_entry(0, std::move(value)); }
  void reset() { this->clear(); }

  bool operator==(const Indirect& other) const { return this->equals(other); }
  bool operator==(const T& other) const { return has_value() && **this == other; }
  bool operator==(std::nullopt_t /*none*/) const { return !has_value(); }

 private:
  std::size_t only_index() const {
    if (!has_value()) rep_fatal("an optional field is empty");
    return 0;
  }
};

}  // namespace replicate

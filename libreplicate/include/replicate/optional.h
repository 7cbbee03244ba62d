// The type of the fields that may be absent in generated structs: a scalar that is declared `= null`, and a table that
// is not `required`. It stands in for std::optional, whose layout the library cannot know.
#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>

#include <replicate/c/base.h>
#include <replicate/id.h>

namespace replicate {

namespace detail {

// Some 32-bit targets align 8-byte numbers to 4 bytes. The library's layout never does.
template <class T>
inline constexpr std::size_t kFieldAlignment = std::is_scalar_v<T> && sizeof(T) == 8 ? 8 : alignof(T);
template <class T>
inline constexpr std::size_t kFieldAlignment<Id<T>> = sizeof(Id<T>);

}  // namespace detail

// A T, or nothing. The T lies in place. Using `*` or `->` on an empty Optional is fatal.
template <class T>
class Optional {
  static constexpr bool kPlain = std::is_trivially_copyable_v<T>;

 public:
  using value_type = T;

  constexpr Optional() = default;
  constexpr Optional(std::nullopt_t /*none*/) {}
  constexpr Optional(const T& value) : value_(value), present_(true) {}
  constexpr Optional(T&& value) : value_(std::move(value)), present_(true) {}
  // This is a template so that braces never mean a std::optional.
  template <std::same_as<T> U>
  constexpr Optional(const std::optional<U>& other) : value_(other ? *other : T{}), present_(other.has_value()) {}

  constexpr Optional(const Optional&) = default;
  constexpr Optional& operator=(const Optional&) = default;
  constexpr Optional(Optional&&) noexcept
    requires kPlain
  = default;
  constexpr Optional& operator=(Optional&&) noexcept
    requires kPlain
  = default;
  // An empty Optional is not moved from, since that would take away its default strings.
  constexpr Optional(Optional&& other) noexcept
      : value_(other.present_ ? std::move(other.value_) : T{}), present_(other.present_) {}
  constexpr Optional& operator=(Optional&& other) noexcept {
    if (other.present_) {
      value_ = std::move(other.value_);
      present_ = true;
    } else {
      reset();
    }
    return *this;
  }
  ~Optional() = default;

  // Allows `burning = {.seconds = 3}`. It is a template so that `burning = {}` empties the Optional.
  template <std::same_as<T> U = T>
    requires std::is_class_v<U>
  constexpr Optional& operator=(U&& value) {
    emplace(std::forward<U>(value));
    return *this;
  }

  constexpr bool has_value() const { return present_; }
  constexpr explicit operator bool() const { return present_; }
  constexpr operator std::optional<T>() const { return present_ ? std::optional<T>(value_) : std::nullopt; }

  constexpr const T& operator*() const { return *operator->(); }
  constexpr T& operator*() { return *operator->(); }
  constexpr const T* operator->() const {
    if (!present_) rep_fatal("an optional field is empty");
    return &value_;
  }
  constexpr T* operator->() { return const_cast<T*>(std::as_const(*this).operator->()); }
  constexpr const T& value() const { return **this; }
  constexpr T& value() { return **this; }
  constexpr T value_or(const T& otherwise) const { return present_ ? value_ : otherwise; }

  // Replaces the value, by default with T's defaults, and returns it.
  constexpr T& emplace(T value = {}) {
    value_ = std::move(value);
    present_ = true;
    return value_;
  }
  constexpr void reset() {
    if (present_) value_ = T{};
    present_ = false;
  }

  constexpr bool operator==(const Optional& other) const { return other.present_ ? *this == other.value_ : !present_; }
  constexpr bool operator==(const std::optional<T>& other) const { return other ? *this == *other : !present_; }
  constexpr bool operator==(const T& other) const { return present_ && value_ == other; }
  constexpr bool operator==(std::nullopt_t /*none*/) const { return !present_; }

 private:
  // The library relies on this holding its defaults while it is not present.
  alignas(detail::kFieldAlignment<T>) T value_{};
  bool present_ = false;
};

}  // namespace replicate

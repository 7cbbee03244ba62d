// Works with the values of any table, for tools and tests: it rounds them, and converts them to and from JSON. Nothing
// here needs a host or client, so it may be used at any point in a frame. c/value.h gives the full contract of each
// call.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <replicate/base.h>
#include <replicate/c/value.h>
#include <replicate/schema.h>
#include <replicate/traits.h>

namespace replicate {

// Returns a copy with the values that the wire would carry, which is what a client will hold. A message only borrows
// its vectors, so their elements are left as they are.
template <class T>
T rounded(const T& value) {
  T copy = value;
  rep_round(Traits<T>::schema().handle(), Traits<T>::type, &copy);
  return copy;
}

// Returns every field of a value of this type, as one JSON object on one line.
inline std::string to_json(const Schema& schema, rep_type type, const void* value) {
  std::string text(255, '\0');
  const std::size_t size = rep_json(schema.handle(), type, value, text.data(), text.size() + 1);
  const bool whole = size <= text.size();
  text.resize(size);
  if (!whole) rep_json(schema.handle(), type, value, text.data(), size + 1);
  return text;
}

template <class T>
std::string to_json(const T& value) {
  return to_json(Traits<T>::schema(), Traits<T>::type, &value);
}

// A value of a type that is known only at run time. It starts at the defaults, and owns its strings and vectors.
class Value {
 public:
  Value(const Schema& schema, rep_type type) : handle_(rep_value_create(schema.handle(), type)), type_(type) {}

  rep_type type() const { return type_; }
  // The struct, laid out as the schema says. It lasts until the next `parse`.
  void* data() { return rep_value_data(handle_.get()); }
  const void* data() const { return rep_value_data(handle_.get()); }

  // Replaces the value with a JSON object. A field that is left out takes its default. On failure nothing changes.
  Error parse(std::string_view json) { return Error(rep_value_parse(handle_.get(), detail::text(json))); }

 private:
  std::unique_ptr<rep_value, detail::Deleter<rep_value_destroy>> handle_;
  rep_type type_;
};

}  // namespace replicate

// The memory behind the public rep_value, for programs that know their schema only at run time and fill in a struct
// from JSON or through paths. It plays no part in a tick.
#pragma once

#include <forward_list>
#include <map>
#include <string_view>

#include "base/bytes.h"
#include "schema/model.h"

namespace replicate::impl {

// A table's struct, together with the memory that its strings and vectors point to. It starts at its defaults.
class OwnedValue {
 public:
  explicit OwnedValue(const Type& type);
  OwnedValue(const OwnedValue&) = delete;
  OwnedValue& operator=(const OwnedValue&) = delete;
  ~OwnedValue();

  const Type& type() const { return type_; }
  void* get() const { return value_; }

  // Returns a copy of `text` that lasts as long as this value.
  std::string_view keep(std::string_view text);
  // Gives one of the table's vectors `count` default elements, and returns the first. `count` must not be 0.
  void* make_elements(const Variable& vector, std::size_t count);
  // Returns memory for what a message points to. Part 0 is for the field itself, and part i + 1 for its element i.
  // Asking again gives the same buffer, so a message that is filled in again and again does not grow.
  Buffer& storage(std::uint32_t field, std::size_t part) { return storage_[{field, part}]; }

 private:
  std::uint8_t* allocate(std::size_t size);

  const Type& type_;
  std::forward_list<Buffer> blocks_;
  std::map<std::pair<std::uint32_t, std::size_t>, Buffer> storage_;
  std::uint8_t* value_;
};

}  // namespace replicate::impl

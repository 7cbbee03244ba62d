// The memory behind the public rep_value, for programs that know their schema only at run time and fill in a struct
// from JSON or through paths. It plays no part in a tick.
#pragma once

#include <map>

#include "codec/value/operations.h"

namespace replicate::impl {

// A table's struct, together with the memory that it borrows. It starts at its defaults.
class OwnedValue {
 public:
  explicit OwnedValue(const Type& type) : type_(&type), value_(type.layout) {}

  const Type& type() const { return *type_; }
  void* get() { return value_.get(); }
  // For what is borrowed when the value is first filled in.
  Arena& arena() { return arena_; }
  // Returns memory for what a message borrows later. Part 0 is for the field itself, and part i + 1 for its element i.
  // Asking again gives the same buffer, so a message that is filled in again and again does not grow.
  Buffer& storage(std::uint32_t field, std::size_t part) { return storage_[{field, part}]; }

 private:
  const Type* type_;
  OwnedStruct value_;
  Arena arena_;
  std::map<std::pair<std::uint32_t, std::size_t>, Buffer> storage_;
};

}  // namespace replicate::impl

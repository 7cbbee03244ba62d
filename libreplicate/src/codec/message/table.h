// A game's table as a FlatBuffer of its own, written and read by walking the schema.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/bytes.h"
#include "base/error.h"
#include "schema/model.h"

namespace replicate::impl {

// A value for one field in place of the one in the struct: the elements that stand for a vector.
struct FieldElements {
  std::uint32_t field = 0;
  const void* data = nullptr;
  std::size_t size = 0;
};

// `vectors` are in order of field. Null if this field has none.
inline const FieldElements* find_elements(std::span<const FieldElements> vectors, std::uint32_t field) {
  const auto found = std::ranges::lower_bound(vectors, field, {}, &FieldElements::field);
  return found != vectors.end() && found->field == field ? &*found : nullptr;
}

class TableWriter {
 public:
  TableWriter();
  TableWriter(TableWriter&& other) noexcept;
  TableWriter& operator=(TableWriter&& other) noexcept;
  ~TableWriter();

  // A message or an input, with every value made valid and rounded to its wire value; `value` itself is left alone.
  // Whatever had to be corrected is appended to `corrected`. The bytes last until the next call.
  Bytes write_message(const Type& type, const void* value, std::vector<const Variable*>& clamped);

  // The listed fields of an object whose values are already valid. A listed vector takes its elements from `vectors`,
  // which are in order of field.
  Bytes write_fields(const Type& type, const void* value, std::span<const std::uint32_t> fields,
                     std::span<const FieldElements> vectors);

 private:
  struct Builder;
  std::unique_ptr<Builder> builder_;
};

// A table read from the network, in a struct of its own. Reusing one saves allocations. Moving it keeps its pointers.
class TableValue {
 public:
  TableValue() = default;
  TableValue(TableValue&&) = default;
  TableValue& operator=(TableValue&&) = default;

  // Verifies untrusted bytes at any alignment: structure, ranges, lengths, enum values, UTF-8, and that floats are
  // finite. Absent fields take their defaults. The error is REP_BAD_PACKET, and names the field. An object's vectors
  // are left null in the struct, and given by `vectors` in their in-memory element layout.
  Error read(const Type& type, Bytes buffer);

  const void* get() const { return storage_.data(); }
  std::span<const FieldElements> vectors() const { return vectors_; }

 private:
  std::vector<std::uint64_t> input_;  // An aligned copy of the bytes, into which a message's strings point.
  Buffer storage_;                    // The struct, then each vector's elements.
  std::vector<FieldElements> vectors_;
};

}  // namespace replicate::impl

// Converts between a game's struct and a FlatBuffer of its table, by walking the schema. This is the body of a hello,
// and of every message that travels in an envelope. It is written when the message is sent, and read when the packet is
// received.
//
// This is not the state encoding that is called "tables". That lives in codec/tables/, and uses these classes for the
// values inside its updates and inputs.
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

class BitReader;

// The elements of one of an object's vectors, kept apart from its struct, because an update holds only those that
// changed.
struct FieldElements {
  std::uint32_t field = 0;  // Index in Type::fields.
  const void* data = nullptr;
  std::size_t size = 0;
};

// `vectors` must be in order of field. Returns null if this field is not among them.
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

  // Writes a message or an input, with every value made valid and rounded to its wire value. `value` itself is left
  // alone. Each variable that did not fit the schema is appended to `clamped`. The bytes last until the next call.
  Bytes write_message(const Type& type, const void* value, std::vector<const Variable*>& clamped);
  // The same for a message whose values are valid already. They are not rounded again.
  Bytes write_valid_message(const Type& type, const void* value);

  // Writes the listed fields of an object, whose values must be valid already. A listed vector takes its elements from
  // `vectors`, which must be in order of field.
  Bytes write_fields(const Type& type, const void* value, std::span<const std::uint32_t> fields,
                     std::span<const FieldElements> vectors);

 private:
  struct Builder;
  std::unique_ptr<Builder> builder_;
};

// A table that was read from the network, as a struct in memory of its own. Reusing one saves allocations. Pointers
// into it stay valid when it is moved.
class TableValue {
 public:
  TableValue() = default;
  TableValue(TableValue&&) = default;
  TableValue& operator=(TableValue&&) = default;

  // Verifies untrusted bytes at any alignment: structure, ranges, lengths, enum values, UTF-8, and that floats are
  // finite. Absent fields take their defaults. The error is REP_BAD_PACKET, and names the field. An object's vectors
  // are left null in the struct, and given by `vectors` in their in-memory element layout.
  Error read(const Type& type, Bytes buffer);
  // Reads a message's packed body, with the same checks. A few bits can stand for much memory, so this also counts the
  // message's *bulk*: the bytes of its text and its vectors' elements, which are fewer than those of its FlatBuffer.
  // With more than `most_bulk`, the error is REP_OVER_LIMIT.
  Error unpack(const Type& type, BitReader& in, std::size_t most_bulk);

  const void* get() const { return storage_.data(); }
  // The bytes that an unpacked message takes.
  std::size_t size() const { return storage_.size(); }
  std::span<const FieldElements> vectors() const { return vectors_; }

 private:
  std::vector<std::uint64_t> input_;  // An aligned copy of the bytes, into which a message's strings point.
  Buffer storage_;                    // The struct, then each vector's elements.
  std::vector<FieldElements> vectors_;
};

}  // namespace replicate::impl

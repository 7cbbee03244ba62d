// What stands behind an object's rep_vector, and the copying of whole objects that hold some.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <replicate/c/vector.h>

#include "base/bytes.h"
#include "codec/value/fields.h"

namespace replicate::impl {

// Some neighbouring elements.
struct Range {
  std::uint32_t end() const { return first + count; }
  // Takes in a range that starts within this one or at its end. False, with no change, for any other.
  bool extend(Range next) {
    if (next.first < first || next.first > end()) return false;
    count = std::max(count, next.end() - first);
    return true;
  }

  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

class VectorVersions;

// A client's successive states of an object share one until it changes; writing to a shared one copies it first.
struct VectorStorage : rep_vector {
  Buffer bytes;
  std::size_t element_size = 0;
  std::uint32_t sharers = 1;
  std::vector<Range> edited;  // Since the host last looked. They may overlap, or lie beyond the present size.
  // Null unless this is one version of a long vector on a client. Then `logged` counts the writes that it includes.
  VectorVersions* versions = nullptr;
  std::uint64_t logged = 0;
};

// Null when empty.
inline VectorStorage* vector_of(const Variable& variable, const void* value) {
  return static_cast<VectorStorage*>(load<rep_vector*>(offset_by(value, variable.offset)));
}

// The elements as they lie in memory.
inline Bytes vector_bytes(const Variable& variable, const void* value) {
  const VectorStorage* storage = vector_of(variable, value);
  return storage != nullptr ? Bytes(storage->bytes) : Bytes();
}

// Rising, separate ranges that hold every element in which two states of a vector differ, or that only one has. Either
// may be null. For two versions of a long vector, they hold little more.
std::vector<Range> possible_differences(const VectorStorage* a, const VectorStorage* b);
bool same_elements(const VectorStorage* a, const VectorStorage* b);

// Both fill raw memory. The first gives the copy vectors of its own, and the second shares them.
void copy_object(const Layout& layout, const void* from, void* to);
void share_object(const Layout& layout, const void* from, void* to);
void free_vectors(const Layout& layout, void* value);

// As round_value, for a vector's length and elements.
void round_elements(const Variable& vector, rep_vector** field);

}  // namespace replicate::impl

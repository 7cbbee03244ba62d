// The storage behind an object's rep_vector, and the copying of whole objects that hold vectors. On the host, the
// storage lists the elements that the game edits during a step, so that only those are compared when the step ends. On
// a client, successive states of a replica share it until an update changes it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <replicate/c/vector.h>

#include "base/bytes.h"
#include "codec/value/fields.h"

namespace replicate::impl {

// A run of neighbouring elements.
struct Range {
  std::uint32_t end() const { return first + count; }
  // Grows to cover a range that starts within this one or at its end. Returns false, with no change, for any other.
  bool extend(Range next) {
    if (next.first < first || next.first > end()) return false;
    count = std::max(count, next.end() - first);
    return true;
  }

  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

class VectorVersions;

// Writing to a storage that has several sharers copies it first.
struct VectorStorage : rep_vector {
  Buffer bytes;
  std::size_t element_size = 0;
  std::uint32_t sharers = 1;
  // The elements that were written since the host last looked. The ranges may overlap, or lie beyond the present size.
  std::vector<Range> edited;
  // This is null unless the storage is one version of a long vector on a client.
  VectorVersions* versions = nullptr;
  std::uint64_t logged = 0;  // How many of the writes in the versions' log this storage includes.
};

// An empty vector may have no storage, and then the result is null.
inline VectorStorage* vector_of(const Variable& variable, const void* value) {
  return static_cast<VectorStorage*>(load<rep_vector*>(offset_by(value, variable.offset)));
}

// The elements as they lie in memory.
inline Bytes vector_bytes(const Variable& variable, const void* value) {
  const VectorStorage* storage = vector_of(variable, value);
  return storage != nullptr ? Bytes(storage->bytes) : Bytes();
}

// Returns rising, separate ranges that hold every element in which two states of a vector differ, or that only one of
// them has. Either state may be null. The ranges may hold other elements too, but for two versions of a long vector
// they hold few.
std::vector<Range> possible_differences(const VectorStorage* a, const VectorStorage* b);
bool same_elements(const VectorStorage* a, const VectorStorage* b);

// These two copy a struct into raw memory. The first gives the copy vectors of its own, and the second shares them.
void copy_object(const Layout& layout, const void* from, void* to);
void share_object(const Layout& layout, const void* from, void* to);
void free_vectors(const Layout& layout, void* value);

// Does for a vector's length and elements what `round_value` does for other variables.
void round_elements(const Variable& vector, rep_vector** field);

}  // namespace replicate::impl

// The storage behind a rep_vector. On the host, the storage lists the elements that the game edits during a step, so
// that only those are compared when the step ends. On a client, successive states of a replica share it until an update
// changes it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <replicate/c/vector.h>

#include "base/bytes.h"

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

// `at` is the address of the variable. An empty vector may have no storage, and then the result is null.
inline VectorStorage* vector_at(const void* at) {
  return static_cast<VectorStorage*>(static_cast<rep_vector*>(load<void*>(at)));
}

// Returns rising, separate ranges that hold every element in which two states of a vector differ, or that only one of
// them has. Either state may be null. The ranges may hold other elements too, but for two versions of a long vector
// they hold few.
std::vector<Range> possible_differences(const VectorStorage* a, const VectorStorage* b);
bool same_elements(const VectorStorage* a, const VectorStorage* b);

}  // namespace replicate::impl

// Copies structs across the C API, as a call begins or returns. Each such struct starts with its own size, because the
// caller may have been built against an older or a newer version of it.
#pragma once

#include <algorithm>
#include <cstring>

#include "base/error.h"

namespace replicate::impl {

// The number of bytes that the caller's version of the struct has in common with ours.
template <class T>
std::size_t shared_size(const T& theirs) {
  if (theirs.size < sizeof(theirs.size)) fatal("a struct's `size` member must be set to its sizeof");
  return std::min<std::size_t>(theirs.size, sizeof(T));
}

// Members that the caller's version lacks read as zero, which means the default. So do all members if `theirs` is null.
template <class T>
T read_sized(const T* theirs) {
  T ours{};
  if (theirs != nullptr) std::memcpy(&ours, theirs, shared_size(*theirs));
  return ours;
}

// Writes only the members that the caller's version has.
template <class T>
void write_sized(T* theirs, T ours) {
  ours.size = theirs->size;
  std::memcpy(theirs, &ours, shared_size(*theirs));
}

// Sets an option that the caller left at zero.
template <class T, class U>
void default_to(T& option, U value) {
  if (option == T{}) option = static_cast<T>(value);
}

}  // namespace replicate::impl

// Types for raw bytes, and helpers that read and write a value at any address, aligned or not. Every layer uses them to
// handle packets and the memory of objects.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace replicate::impl {

static_assert(std::endian::native == std::endian::little, "values are copied to and from the wire as they lie");

using Bytes = std::span<const std::uint8_t>;
using Buffer = std::vector<std::uint8_t>;

template <class T>
T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

template <class T>
void store(void* to, T value) {
  std::memcpy(to, &value, sizeof(T));
}

inline const std::uint8_t* offset_by(const void* base, std::size_t offset) {
  return static_cast<const std::uint8_t*>(base) + offset;
}

inline std::uint8_t* offset_by(void* base, std::size_t offset) { return static_cast<std::uint8_t*>(base) + offset; }

// More bytes than any value can take in memory. Two sizes that are just above it can still be added without wrapping.
constexpr std::size_t kMostMemory = SIZE_MAX / 4;

// Returns the bytes that `count` items take, or kMostMemory + 1 if that is more. A count from the network or a file
// could otherwise wrap a size_t of 32 bits round to a size that passes a check.
constexpr std::size_t capped_size(std::uint32_t count, std::uint32_t item_size) {
  return static_cast<std::size_t>(std::min<std::uint64_t>(std::uint64_t{count} * item_size, kMostMemory + 1));
}

constexpr std::size_t round_up(std::size_t value, std::size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

}  // namespace replicate::impl

// Memory for the host's objects of one type. The store allocates from it when the game spawns an object, and frees at
// the end of the step in which the object is destroyed.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "base/bytes.h"

namespace replicate::impl {

// Hands out items of one size from chunks, so that they lie close together and never move. A chunk is freed when it is
// empty.
class ObjectPool {
 public:
  explicit ObjectPool(std::size_t stride) : stride_(stride) {}
  ObjectPool(const ObjectPool&) = delete;
  ObjectPool(ObjectPool&&) = default;

  std::uint8_t* allocate();
  void free(std::uint8_t* item);

 private:
  struct Chunk {
    Buffer bytes;
    std::size_t count = 0;
    std::vector<std::uint8_t*> spare;
    std::size_t open_at = 0;  // Its index in `open_`, while it has a spare item.
  };

  void add_chunk();

  std::size_t stride_;
  std::size_t used_ = 0;
  std::map<const std::uint8_t*, Chunk> chunks_;  // By the address of the first item.
  std::vector<Chunk*> open_;                     // The chunks that have a spare item.
};

}  // namespace replicate::impl

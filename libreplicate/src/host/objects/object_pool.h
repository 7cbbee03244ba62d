#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "base/bytes.h"

namespace replicate::impl {

// Memory for the objects of one type, in chunks so that they lie close together. A chunk is freed when it is empty.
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
    std::size_t open_at = 0;  // Its place among the open chunks, while it has a spare item.
  };

  void add_chunk();

  std::size_t stride_;
  std::size_t used_ = 0;
  std::map<const std::uint8_t*, Chunk> chunks_;  // By their first bytes.
  std::vector<Chunk*> open_;
};

}  // namespace replicate::impl

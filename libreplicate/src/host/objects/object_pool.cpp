#include "host/objects/object_pool.h"

#include <algorithm>

#include "base/machine.h"

namespace replicate::impl {
namespace {

constexpr std::size_t kChunkBytes = 64 * std::size_t{1024};

}  // namespace

// Chunks grow with the number of objects, so a rare type takes little memory. Each begins on a cache line, and has
// bytes to spare after its last item.
void ObjectPool::add_chunk() {
  const std::size_t count = std::clamp<std::size_t>(kChunkBytes / stride_, 1, used_ + 4);
  Buffer bytes(count * stride_ + kCacheLine);
  const auto address = reinterpret_cast<std::uintptr_t>(bytes.data());
  std::uint8_t* const first = bytes.data() + (round_up(address, kCacheLine) - address);
  Chunk& chunk = chunks_[first] = {std::move(bytes), count, {}, open_.size()};
  for (std::size_t i = count; i > 0; --i) chunk.spare.push_back(first + (i - 1) * stride_);
  open_.push_back(&chunk);
}

std::uint8_t* ObjectPool::allocate() {
  if (open_.empty()) add_chunk();
  std::vector<std::uint8_t*>& spare = open_.back()->spare;
  std::uint8_t* const item = spare.back();
  spare.pop_back();
  if (spare.empty()) open_.pop_back();
  ++used_;
  return item;
}

void ObjectPool::free(std::uint8_t* item) {
  const auto found = std::prev(chunks_.upper_bound(item));
  Chunk& chunk = found->second;
  if (chunk.spare.empty()) {
    chunk.open_at = open_.size();
    open_.push_back(&chunk);
  }
  chunk.spare.push_back(item);
  --used_;
  // The only open chunk is kept, so that one object that comes and goes does not allocate each time.
  if (chunk.spare.size() < chunk.count || open_.size() == 1) return;
  open_.back()->open_at = chunk.open_at;
  open_[chunk.open_at] = open_.back();
  open_.pop_back();
  chunks_.erase(found);
}

}  // namespace replicate::impl

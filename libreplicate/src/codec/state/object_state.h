#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "codec/state/type_codec.h"

namespace replicate::impl {

class ImagePool;

// One state of a replica: the game's struct and the wire value behind it. Counted, and not written once it is shared.
class Image {
 public:
  Image() = default;
  Image(const Image& other) : block_(other.block_) {
    if (block_ != nullptr) ++block_->users;
  }
  Image(Image&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  Image& operator=(Image other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  ~Image();

  explicit operator bool() const { return block_ != nullptr; }
  const Plan& plan() const { return *block_->plan; }
  void* value() const { return block_ + 1; }
  Word* words() const { return reinterpret_cast<Word*>(offset_by(value(), round_up(plan().type->layout.size, 4))); }

 private:
  friend class ImagePool;
  struct alignas(16) Block {
    ImagePool* pool;
    const Plan* plan;
    std::uint32_t users;
  };

  explicit Image(Block* block) : block_(block) {}

  Block* block_ = nullptr;
};

// Recycles the memory of images, which it must outlive.
class ImagePool {
 public:
  explicit ImagePool(const std::vector<Plan>& plans) : types_(plans.size()) {}
  ImagePool(const ImagePool&) = delete;
  ImagePool& operator=(const ImagePool&) = delete;
  ~ImagePool();

  // With the schema's defaults.
  Image make(const Plan& plan) { return make(plan, plan.type->layout.defaults.data(), plan.defaults.data()); }
  Image copy(const Image& image) { return make(image.plan(), image.value(), image.words()); }

 private:
  friend class Image;

  // The blocks of one type. Few more are kept spare than are in use, so the memory of a crowd goes when the crowd does.
  struct Blocks {
    std::vector<Image::Block*> spare;
    std::size_t in_use = 0;
  };

  Image make(const Plan& plan, const void* value, const Word* words);
  void recycle(Image::Block* block);

  std::vector<Blocks> types_;
};

inline Image::~Image() {
  if (block_ != nullptr && --block_->users == 0) block_->pool->recycle(block_);
}

}  // namespace replicate::impl

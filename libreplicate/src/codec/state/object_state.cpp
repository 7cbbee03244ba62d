#include "codec/state/object_state.h"

#include <new>

#include "base/trim.h"
#include "codec/value/vector.h"

namespace replicate::impl {

ImagePool::~ImagePool() {
  for (const Blocks& blocks : types_) {
    for (Image::Block* block : blocks.spare) ::operator delete(block);
  }
}

Image ImagePool::make(const Plan& plan, const void* value, const Word* words) {
  const Layout& layout = plan.type->layout;
  auto& [spare, in_use] = types_[plan.type->index];
  ++in_use;
  void* memory = nullptr;
  if (spare.empty()) {
    memory = ::operator new(sizeof(Image::Block) + round_up(layout.size, 4) + layout.words * sizeof(Word));
  } else {
    memory = spare.back();
    spare.pop_back();
  }
  Image image(new (memory) Image::Block{this, &plan, 1});
  share_object(layout, value, image.value());
  std::copy_n(words, layout.words, image.words());
  return image;
}

void ImagePool::recycle(Image::Block* block) {
  if (!block->plan->vectors.empty()) free_vectors(block->plan->type->layout, block + 1);
  constexpr std::size_t kMoreSpareThanInUse = 16;
  auto& [spare, in_use] = types_[block->plan->type->index];
  --in_use;
  spare.push_back(block);
  while (spare.size() > in_use + kMoreSpareThanInUse) {
    ::operator delete(spare.back());
    spare.pop_back();
    trim(spare);
  }
}

}  // namespace replicate::impl

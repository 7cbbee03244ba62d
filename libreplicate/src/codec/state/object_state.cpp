#include "codec/state/object_state.h"

#include <new>

#include "base/trim.h"
#include "codec/value/operations.h"

namespace replicate::impl {

ObjectStatePool::~ObjectStatePool() {
  for (const Blocks& blocks : types_) {
    for (ObjectState::Block* block : blocks.spare) ::operator delete(block);
  }
}

ObjectState ObjectStatePool::make(const TypeCodec& type_codec, const void* value, const Word* words) {
  const Layout& layout = type_codec.type->layout;
  auto& [spare, in_use] = types_[type_codec.type->index];
  ++in_use;
  void* memory = nullptr;
  if (spare.empty()) {
    memory = ::operator new(sizeof(ObjectState::Block) + round_up(layout.size, 4) + layout.words * sizeof(Word));
  } else {
    memory = spare.back();
    spare.pop_back();
  }
  ObjectState state(new (memory) ObjectState::Block{this, &type_codec, 1});
  share_struct(layout, value, state.value());
  std::copy_n(words, layout.words, state.words());
  return state;
}

void ObjectStatePool::recycle(ObjectState::Block* block) {
  if (const Layout& layout = block->type_codec->type->layout; !layout.owning.empty()) release_struct(layout, block + 1);
  constexpr std::size_t kMoreSpareThanInUse = 16;
  auto& [spare, in_use] = types_[block->type_codec->type->index];
  --in_use;
  spare.push_back(block);
  while (spare.size() > in_use + kMoreSpareThanInUse) {
    ::operator delete(spare.back());
    spare.pop_back();
    trim(spare);
  }
}

}  // namespace replicate::impl

// A client's states of its replicas. A StateReader makes a new one for each update at the start of a frame. Whatever
// needs that state afterwards, such as interpolation and prediction, shares it and does not copy it.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "codec/state/type_codec.h"

namespace replicate::impl {

class ObjectStatePool;

// A counted reference to one state of a replica: the game's struct, and the wire value behind it. A state must not be
// written once it is shared.
class ObjectState {
 public:
  ObjectState() = default;
  ObjectState(const ObjectState& other) : block_(other.block_) {
    if (block_ != nullptr) ++block_->users;
  }
  ObjectState(ObjectState&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  ObjectState& operator=(ObjectState other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  ~ObjectState();

  explicit operator bool() const { return block_ != nullptr; }
  const TypeCodec& type_codec() const { return *block_->type_codec; }
  void* value() const { return block_ + 1; }
  Word* words() const {
    return reinterpret_cast<Word*>(offset_by(value(), round_up(type_codec().type->layout.size, 4)));
  }

 private:
  friend class ObjectStatePool;
  // The struct follows this header in memory, and the wire value follows the struct.
  struct alignas(kMostAlignment) Block {
    ObjectStatePool* pool;
    const TypeCodec* type_codec;
    std::uint32_t users;
  };

  explicit ObjectState(Block* block) : block_(block) {}

  Block* block_ = nullptr;
};

// Recycles the memory of states. It must outlive them all.
class ObjectStatePool {
 public:
  explicit ObjectStatePool(const std::vector<TypeCodec>& type_codecs) : types_(type_codecs.size()) {}
  ObjectStatePool(const ObjectStatePool&) = delete;
  ObjectStatePool& operator=(const ObjectStatePool&) = delete;
  ~ObjectStatePool();

  // The new state has the schema's defaults.
  ObjectState make(const TypeCodec& type_codec) {
    return make(type_codec, type_codec.type->layout.defaults.data(), type_codec.defaults.data());
  }
  // The copy shares the original's vectors and collections until they are written.
  ObjectState copy(const ObjectState& state) { return make(state.type_codec(), state.value(), state.words()); }

 private:
  friend class ObjectState;

  // The blocks of one type. Only a few more are kept spare than are in use, so the memory that a crowd of objects took
  // is given back when the crowd goes.
  struct Blocks {
    std::vector<ObjectState::Block*> spare;
    std::size_t in_use = 0;
  };

  ObjectState make(const TypeCodec& type_codec, const void* value, const Word* words);
  void recycle(ObjectState::Block* block);

  std::vector<Blocks> types_;
};

inline ObjectState::~ObjectState() {
  if (block_ != nullptr && --block_->users == 0) block_->pool->recycle(block_);
}

}  // namespace replicate::impl

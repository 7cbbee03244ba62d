// Gathers the bits of one update while the host encodes it. Both levels of the packed encoding use it.
#pragma once

#include <utility>

#include "codec/bits.h"
#include "codec/state/state_writer.h"

namespace replicate::impl {

// Gathers bits in a single word, for a fast path. It does not check for room: once `size` passes 64, the bits
// are spoilt.
struct WordBuilder {
  void put(std::uint64_t value, unsigned count) {
    bits |= value << size % 64;
    size += count;
  }

  std::uint64_t bits = 0;
  std::uint32_t size = 0;
};

// Bits gather in a word, which spills into the buffer of long updates only when it is full, or when the caller needs a
// BitWriter. Most updates never touch that buffer.
class UpdateBuilder {
 public:
  explicit UpdateBuilder(BitWriter& long_updates) : long_updates_(&long_updates), start_(long_updates.size()) {}

  void put(std::uint64_t value, unsigned count) {
    if (used_ + count > kMaxBits) spill();
    word_ |= value << used_ % 64;
    used_ += count;
  }
  BitWriter& spill() {
    long_updates_->put(std::exchange(word_, 0), std::exchange(used_, 0));
    return *long_updates_;
  }
  // An update that was spilled but turns out to be short is taken back out of the buffer.
  EncodedUpdate finish(std::uint16_t preamble = EncodedUpdate::kNoPreamble) {
    if (long_updates_->size() == start_) return {word_, used_, preamble};
    const auto size = static_cast<std::uint32_t>(spill().size() - start_);
    if (size > kMaxBits) {
      long_updates_->align();
      return {start_ / 8, size, preamble};
    }
    const auto bits = load<std::uint64_t>(long_updates_->data() + start_ / 8) & low_mask(size);
    long_updates_->rewind(start_ / 8);
    return {bits, size, preamble};
  }

 private:
  BitWriter* long_updates_;
  std::size_t start_;
  std::uint64_t word_ = 0;
  unsigned used_ = 0;
};

}  // namespace replicate::impl

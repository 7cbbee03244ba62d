// Streams of bits, with the least significant bit first. The packed encoding writes and reads all its packets with
// these, and so does a ring.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "base/bytes.h"
#include "base/trim.h"

namespace replicate::impl {

// The most bits that one put or get moves.
constexpr unsigned kMaxBits = 56;

constexpr std::uint64_t low_mask(unsigned count) { return (std::uint64_t{1} << count) - 1; }

constexpr unsigned bit_width(std::uint64_t value) { return static_cast<unsigned>(std::bit_width(value)); }

// How many bits BitWriter::put_number takes for this value.
constexpr unsigned number_bits(std::uint32_t value, unsigned order) {
  return 2 * bit_width((std::uint64_t{value} >> order) + 1) - 1 + order;
}

// A copy of a BitWriter's position, which a hot loop can keep in registers. Every `put` stores a whole word and then
// moves on by the bytes that are complete, so it needs no branch.
struct BitCursor {
  std::uint8_t* at = nullptr;
  std::uint64_t word = 0;
  unsigned used = 0;  // How many bits of `word` are filled. It is below 8 between calls.

  void put(std::uint64_t value, unsigned count) {
    word |= value << used;
    used += count;
    store(at, word);
    at += used / 8;
    word >>= used & ~7U;
    used %= 8;
  }
};

class BitWriter {
 public:
  // Makes room for at most this many puts. Nothing else may be called until the cursor has been given back.
  BitCursor borrow(std::size_t puts) {
    const std::size_t needed = at_ + (puts + 1) * sizeof(word_);
    if (needed > buffer_.size()) buffer_.resize(2 * needed);
    return {buffer_.data() + at_, word_, used_};
  }
  void give_back(const BitCursor& cursor) {
    at_ = static_cast<std::size_t>(cursor.at - buffer_.data());
    word_ = cursor.word;
    used_ = cursor.used;
  }

  // `value` must fit `count` bits.
  void put(std::uint64_t value, unsigned count) {
    BitCursor cursor = borrow(1);
    cursor.put(value, count);
    give_back(cursor);
  }
  void put_bit(bool bit) { put(bit ? 1 : 0, 1); }
  // Takes up to 64 bits.
  void put_wide(std::uint64_t value, unsigned count) {
    if (count <= kMaxBits) return put(value, count);
    put(value & low_mask(32), 32);
    put(value >> 32U, count - 32);
  }
  // Writes that many zeros, and then a one.
  void put_unary(std::uint64_t zeros) {
    for (; zeros >= kMaxBits; zeros -= kMaxBits) put(0, kMaxBits);
    put(std::uint64_t{1} << zeros, static_cast<unsigned>(zeros) + 1);
  }
  // Writes an exponential Golomb code, which the grammars call number(order). A value below 2^order takes order + 1
  // bits, and each doubling takes two more.
  void put_number(std::uint32_t value, unsigned order) {
    const std::uint64_t high = (std::uint64_t{value} >> order) + 1;
    const unsigned length = bit_width(high) - 1;
    const std::uint64_t rest = (high & low_mask(length)) << order | (value & low_mask(order));
    if (2 * length + order < kMaxBits) return put((rest << 1U | 1U) << length, 2 * length + order + 1);
    put_unary(length);
    put(rest, length + order);
  }
  void put_bytes(Bytes bytes) {
    std::size_t at = 0;
    for (; at + 8 <= bytes.size(); at += 7) put(load<std::uint64_t>(&bytes[at]) & low_mask(56), 56);
    for (; at < bytes.size(); ++at) put(bytes[at], 8);
  }
  // Copies the first `count` bits at `from`.
  void put_stream(const std::uint8_t* from, std::size_t count) {
    put_bytes({from, count / 8});
    if (count % 8 != 0) put(from[count / 8] & low_mask(count % 8), count % 8);
  }
  // Copies `count` bits, starting at the bit `first`.
  void put_stream(const std::uint8_t* from, std::size_t first, std::size_t count) {
    const auto unaligned = static_cast<unsigned>(std::min(count, round_up(first, 8) - first));
    if (unaligned != 0) put(from[first / 8] >> first % 8 & low_mask(unaligned), unaligned);
    put_stream(from + round_up(first, 8) / 8, count - unaligned);
  }
  void align() { put(0, (8 - used_) % 8); }
  // Writes `value` over zeros that were put earlier, at this position in bits. At least 8 bits must have followed them.
  void patch(std::size_t position, std::uint32_t value) {
    std::uint8_t* at = &buffer_[position / 8];
    store(at, load<std::uint64_t>(at) | std::uint64_t{value} << position % 8);
  }
  // Drops everything after this many bytes.
  void rewind(std::size_t bytes = 0) {
    at_ = bytes;
    word_ = 0;
    used_ = 0;
  }

  // Starts again, and gives back the memory of a large buffer.
  void release() {
    rewind();
    buffer_.clear();
    trim_scratch(buffer_);
  }

  std::size_t size() const { return at_ * 8 + used_; }  // In bits.
  const std::uint8_t* data() const { return buffer_.data(); }
  Bytes finish() {
    align();
    return {buffer_.data(), at_};
  }

 private:
  Buffer buffer_;
  std::size_t at_ = 0;
  std::uint64_t word_ = 0;
  unsigned used_ = 0;
};

// Reads untrusted bytes. Reading past the end gives zeros and fails the reader for good, so a caller may do a bounded
// amount of work and then check `ok` once.
class BitReader {
 public:
  explicit BitReader(Bytes bytes) : bytes_(bytes) {
    if (bytes.size() >= sizeof(last_word_)) {
      last_word_ = load<std::uint64_t>(bytes.last(sizeof(last_word_)).data());
    } else {
      for (const std::uint8_t byte : bytes) last_word_ = last_word_ >> 8U | std::uint64_t{byte} << 56U;
    }
  }

  std::uint64_t get(unsigned count) {
    const std::uint64_t value = peek() & low_mask(count);
    at_ += count;
    return value;
  }
  // Returns what `get` would, without moving on.
  std::uint64_t look(unsigned count) const { return peek() & low_mask(count); }
  std::uint32_t get32(unsigned count) { return static_cast<std::uint32_t>(get(count)); }
  bool get_bit() { return get(1) != 0; }
  std::uint64_t get_wide(unsigned count) {
    if (count <= kMaxBits) return get(count);
    const std::uint64_t low = get(32);
    return low | get(count - 32) << 32U;
  }
  std::uint64_t get_unary() {
    const std::size_t start = at_;
    while (ok() && (peek() & low_mask(kMaxBits)) == 0) at_ += kMaxBits;
    if (!ok()) return 0;
    at_ += static_cast<std::size_t>(std::countr_zero(peek())) + 1;
    return at_ - start - 1;
  }
  std::uint32_t get_number(unsigned order) {
    const std::uint64_t length = get_unary();
    if (length + order > 32) return fail();
    const std::uint64_t rest = get(static_cast<unsigned>(length) + order);
    const std::uint64_t value = (((std::uint64_t{1} << length) - 1) << order) + rest;
    return value > UINT32_MAX ? fail() : static_cast<std::uint32_t>(value);
  }
  // Skips to a byte boundary first.
  Bytes get_bytes(std::size_t count) {
    at_ = round_up(at_, 8);
    if (count > remaining() / 8) fail();
    if (!ok()) return {};
    at_ += count * 8;
    return bytes_.subspan(at_ / 8 - count, count);
  }

  // Returns 0, so that a getter can return its result.
  std::uint32_t fail() {
    at_ = bytes_.size() * 8 + 1;
    return 0;
  }
  bool ok() const { return at_ <= bytes_.size() * 8; }
  std::size_t remaining() const { return ok() ? bytes_.size() * 8 - at_ : 0; }
  // Whether nothing but zero padding is left.
  bool at_end() const { return ok() && remaining() < 8 && peek() == 0; }

 private:
  // Returns the next kMaxBits bits or more, without touching memory beyond the packet.
  std::uint64_t peek() const {
    const std::size_t byte = at_ / 8;
    std::uint64_t word = 0;
    if (byte + sizeof(word) <= bytes_.size()) {
      word = load<std::uint64_t>(&bytes_[byte]);
    } else if (byte < bytes_.size()) {
      word = last_word_ >> 8 * (byte + sizeof(word) - bytes_.size());
    }
    return word >> at_ % 8;
  }

  Bytes bytes_;
  std::uint64_t last_word_ = 0;  // The packet's last 8 bytes, with the very last one at the top.
  std::size_t at_ = 0;
};

}  // namespace replicate::impl

// A whole struct as a stream of bits. This is the body of a packed message, and an entry of a collection in an update.
// Each variable that is there, and that the recipient may see, follows in turn:
//
//   string     its length, and then its bytes
//   vector     or collection: its length, and then each element's variables
//   reference  generation number(1), and then index number(12). A generation of 0 is followed instead by 0 for no
//              object, or by 1 and the id:64, which serves for any number that is unlike an id.
//   other      its whole value, as in an update
//
// A length takes just enough bits for max_length. For a dynamic string or a collection whose max_length is above 255,
// it is number(2) instead.
//
// An element takes at least one bit, and is padded with zeros to that. In a message, an element that is not borrowed
// takes one more for every 16 words of its wire value, where each indirect variable counts as 2. So a few bits cannot
// stand for much memory.
#pragma once

#include <boost/container/small_vector.hpp>

#include "base/arena.h"
#include "codec/bits.h"
#include "codec/value/value.h"

namespace replicate::impl {

// The most memory that the elements and strings of one message may take, if they are not borrowed. It is least for a
// hello, which anyone can send, and most for what comes from the host.
constexpr std::size_t most_message_memory(Kind kind) {
  constexpr std::size_t kKiB = 1024;
  if (kind == Kind::Hello) return 256 * kKiB;
  return (kind == Kind::Request || kind == Kind::Command ? 8 : 32) * kKiB * kKiB;
}

// The memory that this many elements count for.
inline std::size_t memory_of_elements(const Variable& variable, std::size_t count) {
  constexpr std::uint32_t kEntryOverhead = 96;
  if (variable.borrowed) return 0;
  return capped_size(static_cast<std::uint32_t>(count),
                     variable.element->size + (variable.coding == Coding::Collection ? kEntryOverhead : 0));
}

// The memory that a string counts for, if it lies neither in its struct nor in the message's own bytes.
inline std::size_t memory_of_text(const Variable& variable, std::size_t size) {
  constexpr std::size_t kStringOverhead = 64;
  return variable.coding == Coding::DynamicString && size != 0 ? size + kStringOverhead : 0;
}

// What has been packed or unpacked so far.
struct ValueSizes {
  // The bytes of text and of elements. They are fewer than those of the same value as a FlatBuffer.
  std::size_t bulk = 0;
  std::size_t memory = 0;
};

// Every value is made valid and rounded as it is written.
class ValuePacker {
 public:
  // For a message. Each variable that does not fit the schema is appended to `clamped`, once.
  ValuePacker(BitWriter& out, std::vector<const Variable*>& clamped) : out_(&out), clamped_(&clamped) {}
  // For an update. `depth` counts the collections around what will be packed.
  ValuePacker(BitWriter& out, FieldAccess access, unsigned depth) : out_(&out), access_(access), depth_(depth) {}

  void pack(const Layout& layout, const void* value);
  void pack_variable(const Layout& layout, const Variable& variable, const void* value);
  // `at` is the address of the vector or collection itself.
  void pack_elements(const Variable& variable, const void* at);

  const ValueSizes& sizes() const { return sizes_; }
  // More than the bytes that the collections' tables take in a FlatBuffer, besides their bulk.
  std::size_t most_entry_overhead() const { return entry_overhead_; }

 private:
  void note_clamped(const Variable& variable);

  BitWriter* out_;
  std::vector<const Variable*>* clamped_ = nullptr;
  FieldAccess access_ = FieldAccess::Owner;
  unsigned depth_ = 0;
  boost::container::small_vector<Word, 64> words_;
  ValueSizes sizes_;
  std::size_t entry_overhead_ = 0;
};

// Reads untrusted bits. It fails the reader if they are cut short, pass a limit, or hold what the schema does not
// allow.
class ValueUnpacker {
 public:
  // For a message, whose borrowed strings and vectors go into the arena.
  ValueUnpacker(BitReader& in, Arena& arena, ValueSizes most) : in_(&in), arena_(&arena), most_(most) {}
  ValueUnpacker(BitReader& in, FieldAccess access, unsigned depth) : in_(&in), access_(access), depth_(depth) {}

  // `value` must hold the layout's defaults.
  void unpack(const Layout& layout, void* value);
  // These two replace whatever the variable holds.
  void unpack_variable(const Layout& layout, const Variable& variable, void* value);
  void unpack_elements(const Variable& variable, void* at);

  const ValueSizes& sizes() const { return sizes_; }
  // The first variable that could not be read, or null.
  const Variable* wrong() const { return wrong_; }

 private:
  bool admit(const Variable& variable, std::size_t count, std::size_t least_bits, ValueSizes more);
  void unpack_string(const Variable& variable, void* value);

  BitReader* in_;
  Arena* arena_ = nullptr;
  FieldAccess access_ = FieldAccess::Owner;
  unsigned depth_ = 0;
  ValueSizes most_{kMostMemory, kMostMemory};
  ValueSizes sizes_;
  const Variable* wrong_ = nullptr;
  boost::container::small_vector<Word, 64> words_;
  std::string text_;
};

// More than the bytes that these fields take in a FlatBuffer for offsets, lengths and padding.
std::size_t most_table_overhead(std::span<const Field> fields);

void write_length(BitWriter& out, const Variable& variable, std::size_t length);
std::size_t read_length(BitReader& in, const Variable& variable);
void write_reference(BitWriter& out, rep_id id);
rep_id read_reference(BitReader& in);

}  // namespace replicate::impl

// Verifies an untrusted FlatBuffer against the schema while it copies it into a struct. It runs for each message that
// is received in an envelope, and for each update or input in the tables encoding.
//
// Many offsets may lead to one table, vector or string, and each is read again. So the parser reads no more tables and
// nested elements than the buffer would have room for if none were shared, and only a little more text.
#pragma once

#include <flatbuffers/verifier.h>

#include "base/arena.h"
#include "base/error.h"
#include "codec/value/fields.h"

namespace replicate::impl {

// Places in the buffer are kept as numbers, so that no pointer is ever formed outside it. Each error is REP_BAD_PACKET,
// and names the field.
class TableParser {
 public:
  // A table whose start and vtable are known to lie in the buffer.
  struct Table {
    std::size_t at = 0;
  };
  // The elements of a vector, which are known to lie in the buffer.
  struct Elements {
    std::size_t at = 0;
    std::size_t count = 0;
    std::size_t types_at = 0;  // Only for a vector of unions.
  };

  // The bytes are copied to `aligned`, into which borrowed strings point. Borrowed vectors go into the arena.
  TableParser(Bytes buffer, std::vector<std::uint64_t>& aligned, Arena* arena, std::size_t most_memory);

  Error open_root(const Type& type, Table& root);
  // These two read what the table has, into fields that hold their defaults. Fields that only the host sees are
  // skipped.
  Error read_table(Table from, TableRef to);
  Error read_field(Table from, TableRef to, const Field& field);
  // The memory of the elements and strings that have been read and are not borrowed.
  std::size_t memory() const { return memory_; }

  // The rest is for reading a field in parts.
  bool has(Table from, const Field& field) const { return place_of(from, field.id) != 0; }
  // Sets `member` to null if the union has none.
  Error find_member(Table from, const Field& field, const Field*& member) const;
  // Opens the table that a field holds, or that is the member of its union. The field must be there.
  Error open_nested(Table from, const Field& field, Table& nested);
  // A vector that is not there has no elements.
  Error find_elements(Table from, const Field& field, const Variable& variable, Elements& elements);
  // Reads one element into a struct that holds its defaults.
  Error read_element(const Elements& elements, std::size_t index, const Variable& variable, void* element);
  Error open_element(const Elements& elements, std::size_t index, const Variable& variable, Table& entry);
  Error enter_collection(const Variable& variable);
  void leave_collection() { --depth_; }

 private:
  std::size_t place_of(Table from, std::uint16_t id) const;
  bool open_table(std::size_t offset_at, Table& table);
  bool find_vector(std::size_t offset_at, std::size_t stride, std::size_t& first, std::size_t& count);
  Error admit(const Variable& variable, std::size_t memory);
  Error read_elements(Table from, TableRef to, const Field& field);
  Error read_value(std::size_t at, TableRef to, const Field& field);
  Error read_nested(std::size_t at, TableRef to, const Field& field);
  Error read_member(std::size_t at, std::uint8_t type, TableRef to, const Field& field);
  Error read_plain(std::size_t at, TableRef to, const Field& field) const;
  Error read_string(std::size_t at, const Variable& variable, void* value);

  const std::uint8_t* data_;
  std::size_t size_;
  flatbuffers::Verifier verifier_;
  Arena* arena_;
  std::size_t most_memory_;
  std::size_t memory_ = 0;
  std::size_t text_left_;
  std::size_t elements_left_;  // In bytes.
  unsigned depth_ = 0;
};

}  // namespace replicate::impl

// Writes a game's struct as a FlatBuffer. It runs for each message that is sent in an envelope, and for each update or
// input in the tables encoding.
//
// Every field that is asked for is written, even at its default. There are two reasons. A reader built by flatc knows
// only the declared default, which may not be a wire value. And a client takes an absent field of an object for one
// that has no value.
#pragma once

#include <flatbuffers/flatbuffer_builder.h>

#include "codec/value/fields.h"

namespace replicate::impl {

class TableBuilder {
 public:
  using Offset = flatbuffers::uoffset_t;

  struct Options {
    std::vector<const Variable*>* clamped = nullptr;  // Takes each variable that does not fit the schema, once.
    FieldAccess access = FieldAccess::Owner;          // Fields beyond this are left out.
    // Values inside fewer collections than this are valid already, and are not rounded again.
    unsigned valid_depth = 0;
  };

  // A table, a string or a union's member, as an element of a vector.
  struct Element {
    Offset offset = 0;
    std::uint8_t type = 0;  // Only for a union.
  };

  void begin(const Options& options);
  // The bytes last until the next `begin`.
  Bytes finish(Offset root);

  Offset write_table(TableView table);
  // Writes one entry of a collection, which must have been entered.
  Element write_entry(const Type& type, const void* value);
  // Writes elements that lie side by side.
  Offset write_elements(const Variable& vector, rep_list elements);

  // The rest writes a table field by field. FlatBuffers needs a table's strings, vectors and tables before the table
  // itself. So adding a field writes those at once and sets the field aside, and `close` writes the table. Tables may
  // be opened inside one another.
  std::size_t open() const { return added_.size(); }
  // Adds a whole field, unless it has no value.
  void add(TableView table, const Field& field);
  // Adds a field whose contents the caller has written. `type` is that of a union's member.
  void add_child(const Field& field, Offset child, std::uint8_t type = 0);
  void add_entries(const Field& field, std::span<const Element> entries);
  // A `required` field that has not been added is written empty, so that flatc's verifiers accept the table.
  Offset close(std::size_t opened, TableView table);
  void enter_collection() { ++depth_; }
  void leave_collection() { --depth_; }

 private:
  struct Added {
    std::uint16_t id = 0;
    std::uint32_t alignment = sizeof(Offset);
    Offset child = 0;    // It is 0 for a field that lies in the table itself.
    std::size_t at = 0;  // Where the bytes of such a field are in `plain_`.
    std::size_t size = 0;
  };

  void add_bytes(std::uint16_t id, std::uint32_t alignment, Bytes bytes);
  void add_collection(const Field& field, const Variable& variable, const void* at);
  void add_placeholder(TableView table, const Field& field);
  Offset write_nested(TableView table, const Field& field);
  Element write_union(TableView table, const Field& field);
  Offset write_string(const Variable& variable, const void* value);
  // Returns the bytes of a scalar or struct as they are sent. They last until the next call.
  Bytes rounded(const Layout& layout, const Field& field, const void* value);
  void note_clamped(const Variable& variable) const;

  flatbuffers::FlatBufferBuilder out_;
  Options options_;
  unsigned depth_ = 0;
  std::vector<Added> added_;  // The fields of all open tables.
  Buffer plain_;
  Buffer scratch_;
  Buffer items_;
};

}  // namespace replicate::impl

// Converts between a game's struct and a FlatBuffer of its table, by walking the schema. This is the body of a hello,
// and of every message that travels in an envelope. It is written when the message is sent, and read when the packet is
// received.
//
// This is not the state encoding that is called "tables". That lives in codec/tables/, and uses these classes for its
// inputs, and the TableBuilder and TableParser behind them for the values inside its updates.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/arena.h"
#include "base/error.h"
#include "codec/value/operations.h"

namespace replicate::impl {

class BitReader;
class TableBuilder;

class TableWriter {
 public:
  TableWriter();
  TableWriter(TableWriter&& other) noexcept;
  TableWriter& operator=(TableWriter&& other) noexcept;
  ~TableWriter();

  // Writes a message or an input, with every value made valid and rounded to its wire value. `value` itself is left
  // alone. Each variable that did not fit the schema is appended to `clamped`. The bytes last until the next call.
  Bytes write_message(const Type& type, const void* value, std::vector<const Variable*>& clamped);
  // The same for a message whose values are valid already. They are not rounded again.
  Bytes write_valid_message(const Type& type, const void* value);

 private:
  std::unique_ptr<TableBuilder> builder_;
};

// A table that was read from the network, as a struct in memory of its own. Reusing one saves allocations. Pointers
// into it stay valid when it is moved.
class TableValue {
 public:
  // Verifies untrusted bytes at any alignment: structure, depth, ranges, lengths, enum values, keys, UTF-8, and that
  // floats are finite. Absent fields take their defaults. The error is REP_BAD_PACKET, and names the field.
  Error read(const Type& type, Bytes buffer);
  // Reads a message's packed body, with the same checks. A few bits can stand for much memory, so this also counts the
  // message's bulk, which ValueSizes explains. With more than `most_bulk`, the error is REP_OVER_LIMIT.
  Error unpack(const Type& type, BitReader& in, std::size_t most_bulk);

  const void* get() const { return value_.get(); }
  // The bytes that the message takes in memory, or for one that was read, at least those that it took on the wire.
  std::size_t size() const { return size_; }

 private:
  void start(const Type& type);

  std::vector<std::uint64_t> input_;  // An aligned copy of the bytes, into which a message's borrowed strings point.
  Arena arena_;
  OwnedStruct value_;
  std::size_t size_ = 0;
};

}  // namespace replicate::impl

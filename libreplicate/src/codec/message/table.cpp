#include "codec/message/table.h"

#include <algorithm>

#include <fmt/core.h>

#include "codec/message/table_builder.h"
#include "codec/message/table_parser.h"
#include "codec/packed/whole_values.h"

namespace replicate::impl {

TableWriter::TableWriter() : builder_(std::make_unique<TableBuilder>()) {}
TableWriter::TableWriter(TableWriter&& other) noexcept = default;
TableWriter& TableWriter::operator=(TableWriter&& other) noexcept = default;
TableWriter::~TableWriter() = default;

Bytes TableWriter::write_message(const Type& type, const void* value, std::vector<const Variable*>& clamped) {
  builder_->begin({.clamped = &clamped});
  return builder_->finish(builder_->write_table({type, value}));
}

Bytes TableWriter::write_valid_message(const Type& type, const void* value) {
  builder_->begin({.valid_depth = UINT_MAX});
  return builder_->finish(builder_->write_table({type, value}));
}

void TableValue::start(const Type& type) {
  value_.assign(type.layout, type.layout.defaults.data());
  arena_ = {};
}

Error TableValue::read(const Type& type, Bytes buffer) {
  start(type);
  TableParser parser(buffer, input_, &arena_, most_message_memory(type.kind));
  TableParser::Table root;
  if (Error error = parser.open_root(type, root)) return error;
  if (Error error = parser.read_table(root, {type, value_.get()})) return error;
  size_ = buffer.size() + parser.memory();
  return {};
}

Error TableValue::unpack(const Type& type, BitReader& in, std::size_t most_bulk) {
  start(type);
  most_bulk = std::min(most_bulk, kMostMemory);
  const std::size_t most_memory = most_message_memory(type.kind);
  ValueUnpacker unpacker(in, arena_, {most_bulk, most_memory});
  unpacker.unpack(type.layout, value_.get());
  const auto [bulk, memory] = unpacker.sizes();
  if (bulk > most_bulk || memory > most_memory) {
    return {REP_OVER_LIMIT, fmt::format("a message of {} bytes or more passes the limit of {}",
                                        bulk > most_bulk ? bulk : memory, bulk > most_bulk ? most_bulk : most_memory)};
  }
  if (const Variable* wrong = unpacker.wrong()) {
    return malformed(wrong->path + " is cut short, or has a value that the schema does not allow");
  }
  size_ = type.layout.size + bulk + memory;
  return {};
}

}  // namespace replicate::impl

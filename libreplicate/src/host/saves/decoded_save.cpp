#include "host/saves/decoded_save.h"

#include <fmt/core.h>

#include "codec/value/operations.h"
#include "host/saves/consistency.h"
#include "host/saves/records.h"
#include "host/saves/value_reader.h"
#include "schema/load_binary.h"

namespace replicate::impl {
namespace {

Error damaged(const RecordFile& file, std::string_view cause) {
  return file.error(REP_INVALID, fmt::format("is damaged: {}", cause));
}

}  // namespace

DecodedObjects::~DecodedObjects() {
  for (std::size_t at = 0; at < structs_.size(); at += type->layout.size) release_struct(type->layout, &structs_[at]);
}

void* DecodedObjects::add() {
  const std::size_t at = structs_.size();
  structs_.resize(at + type->layout.size);
  copy_struct(type->layout, type->layout.defaults.data(), &structs_[at]);
  return &structs_[at];
}

void DecodedObjects::swap(std::size_t i, void* value) {
  std::swap_ranges(offset_by(value, 0), offset_by(value, type->layout.size), &structs_[i * type->layout.size]);
}

Error DecodedSave::load(const std::string& path, const Schema& host) {
  RecordFile file(kSaveFormat);
  return read(file, file.open(path), host);
}

Error DecodedSave::load(Bytes bytes, const Schema& host) {
  RecordFile file(kSaveFormat);
  return read(file, file.open(bytes), host);
}

Error DecodedSave::read(RecordFile& file, Error opened, const Schema& host) {
  // Unlike a film, a save that is cut short is of no use at all.
  if (Error error = opened ? std::move(opened) : read_records(file, contents))
    return error.code == REP_INTERRUPTED ? invalid(error.message) : error;
  if (const std::string_view cause = find_inconsistency(contents); !cause.empty()) return damaged(file, cause);
  if (contents.schema != host.binary) {
    LoadedSchema loaded = load_schema_binary(contents.schema);
    if (loaded.error) return damaged(file, "its schema does not load: " + printable(loaded.error.message));
    saved_schema_ = std::move(loaded.model);
  }
  if (const Error error = plan_load(saved_schema_ ? *saved_schema_ : host, host, plan))
    return file.error(error.code, error.message);
  const auto has_type = [&](const SavedObjects& list) { return plan.types.contains(list.type); };
  return std::ranges::all_of(contents.objects, has_type) ? decode(file)
                                                         : damaged(file, "its schema lacks an object's table");
}

Error DecodedSave::decode(const RecordFile& file) {
  for (SavedObjects& list : contents.objects) {
    const SavedType& type = plan.types.at(list.type);
    if (type.type == nullptr) {
      drop(list, *type.saved);
      continue;
    }
    DecodedObjects& decoded = objects.emplace_back(list, *type.type);
    const Buffer values = std::move(list.values);
    SavedValueReader reader(values, plan.warnings);
    const auto read_next = [&](std::uint32_t /*index*/) {
      return reader.read(*type.table, {*type.type, decoded.add()});
    };
    if (!std::ranges::all_of(list.indices, read_next) || !reader.at_end())
      return damaged(file, fmt::format("the values of {} are malformed", type.type->name));
  }
  return {};
}

void DecodedSave::drop(const SavedObjects& list, const Type& saved) {
  for (const std::uint32_t index : list.indices) {
    if (++contents.generations[index] != 0) contents.free.push_back(index);
  }
  plan.warnings.insert(fmt::format("{}: this table has been removed, so its {} saved objects are dropped",
                                   printable(saved.name), list.indices.size()));
}

}  // namespace replicate::impl

// The values in an update of the tables encoding: a FlatBuffer of the object's table that holds only what changed, and
// the lists of fields and patches that say how to apply it. schemas/protocol.fbs describes those.
#pragma once

#include "base/error.h"
#include "codec/message/protocol.h"
#include "codec/message/table_builder.h"
#include "codec/state/collection_record.h"
#include "codec/state/state_writer.h"
#include "codec/value/vector.h"

namespace replicate::impl {

using PatchList = flatbuffers::Vector<flatbuffers::Offset<protocol::Patch>>;

// The three members of an Update.
struct UpdateValues {
  flatbuffers::Offset<flatbuffers::Vector<std::uint16_t>> fields;
  flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>> values;
  flatbuffers::Offset<PatchList> patches;
};

class UpdateValueWriter {
 public:
  UpdateValues write(flatbuffers::FlatBufferBuilder& update, const ChangeRecord& record, const DeltaSpec& spec);

 private:
  // What a Change will list for one table.
  struct Listing {
    std::vector<std::uint16_t> fields;
    std::vector<flatbuffers::Offset<protocol::Patch>> patches;
  };
  // One table of a committed struct, and the tick as of which the client has it.
  struct Source {
    const StampedStruct* stamped;
    TableView table;
    Stamp since;
  };

  TableBuilder::Offset write_table(const Source& source, Stamp listed_since, Listing& listing,
                                   const Field* key = nullptr);
  void add_field(const Source& source, const Field& field, Listing& listing);
  void add_nested(Source source, const Field& field, Listing& listing);
  void add_vector(const Source& source, const Field& field, Listing& listing);
  void add_collection(const Source& source, const Field& field, Listing& listing);
  TableBuilder::Element write_entry(const Variable& variable, const CollectionRecord::Change& change, Stamp since,
                                    std::vector<flatbuffers::Offset<protocol::Change>>& changes);
  flatbuffers::Offset<protocol::Change> add_change(const Listing& listing, protocol::Edit edit);

  flatbuffers::FlatBufferBuilder* update_ = nullptr;
  FieldAccess access_ = FieldAccess::Public;
  unsigned open_tables_ = 0;
  TableBuilder values_;
  std::vector<std::uint64_t> value_;
  Listing listing_;
  std::vector<Range> runs_;
  Buffer elements_;
};

// Applies an update's values to the struct `value`. The fields that it does not list are left alone. `aligned` is
// scratch memory.
Error read_update_values(const protocol::Update& update, const Type& type, void* value,
                         std::vector<std::uint64_t>& aligned);

flatbuffers::Offset<PatchList> copy_patches(flatbuffers::FlatBufferBuilder& builder, const PatchList* patches);

// How many bytes a field takes in a table that we wrote, counting what it points to but no padding or vtables.
std::size_t field_bytes(const flatbuffers::Table& table, const Field& field);

template <class T>
auto add_list(flatbuffers::FlatBufferBuilder& builder, const std::vector<T>& items) {
  return items.empty() ? decltype(builder.CreateVector(items))() : builder.CreateVector(items);
}

template <class T>
auto copy_list(flatbuffers::FlatBufferBuilder& builder, const flatbuffers::Vector<T>* list) {
  return list != nullptr ? builder.CreateVector(list->data(), list->size()) : 0;
}

}  // namespace replicate::impl

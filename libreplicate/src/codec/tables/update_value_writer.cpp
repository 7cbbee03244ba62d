// The host's half of update_values.h.
#include "codec/state/vector_record.h"
#include "codec/tables/update_values.h"
#include "codec/value/operations.h"

namespace replicate::impl {
namespace {

using Change = CollectionRecord::Change;

constexpr std::size_t kOffsetBytes = sizeof(flatbuffers::uoffset_t);

bool has_changed(const StampedStruct& stamped, const Field& field, Stamp since, FieldAccess access) {
  bool changed = since == 0 && field.access <= access;
  for_each_variable(field, [&](std::uint32_t index) {
    changed = changed || (stamped.has_changed(index, since, access) &&
                          is_present(*stamped.layout, stamped.layout->variables[index], stamped.value));
  });
  return changed;
}

// `at` points to a string or table, or to a struct that is a union's member.
std::size_t pointed_bytes(const void* at, const Field& field) {
  if (field.shape.form == Shape::Form::Struct) return kOffsetBytes + field.shape.structure->size;
  std::size_t bytes = 2 * kOffsetBytes;
  if (field.shape.form == Shape::Form::String) return bytes + static_cast<const flatbuffers::String*>(at)->size() + 1;
  for (const Field& member : field.shape.table->fields) {
    bytes += field_bytes(*static_cast<const flatbuffers::Table*>(at), member);
  }
  return bytes;
}

std::size_t member_bytes(const void* at, const Field& field, std::uint8_t type) {
  const std::vector<Field>& members = field.shape.variant->members;
  const auto member = std::ranges::find(members, type, &Field::id);
  return 1 + (member != members.end() ? pointed_bytes(at, *member) : 2 * kOffsetBytes);
}

}  // namespace

std::size_t field_bytes(const flatbuffers::Table& table, const Field& field) {
  const flatbuffers::voffset_t slot = flatbuffers::FieldIndexToOffset(field.id);
  const auto type_slot = static_cast<flatbuffers::voffset_t>(slot - sizeof(slot));
  const bool is_union = field.shape.form == Shape::Form::Union;
  if (!table.CheckField(slot)) return 0;
  if (!field.shape.vector) {
    if (field.shape.form < Shape::Form::String) return plain_size(field.shape);
    const auto* at = table.GetPointer<const void*>(slot);
    return is_union ? member_bytes(at, field, table.GetField<std::uint8_t>(type_slot, 0)) : pointed_bytes(at, field);
  }
  const auto& elements = *table.GetPointer<const flatbuffers::Vector<flatbuffers::Offset<void>>*>(slot);
  std::size_t bytes = 2 * kOffsetBytes;
  if (field.shape.form < Shape::Form::String) return bytes + std::size_t{elements.size()} * plain_size(field.shape);
  const auto* types = is_union ? table.GetPointer<const flatbuffers::Vector<std::uint8_t>*>(type_slot) : nullptr;
  for (std::uint32_t i = 0; i < elements.size(); ++i) {
    bytes += is_union ? member_bytes(elements[i], field, types->Get(i)) : pointed_bytes(elements[i], field);
  }
  return bytes;
}

flatbuffers::Offset<PatchList> copy_patches(flatbuffers::FlatBufferBuilder& builder, const PatchList* patches) {
  std::vector<flatbuffers::Offset<protocol::Patch>> copies;
  for (std::uint32_t i = 0; i < size_of(patches); ++i) {
    const protocol::Patch& patch = *patches->Get(i);
    std::vector<flatbuffers::Offset<protocol::Change>> changes;
    for (std::uint32_t k = 0; k < size_of(patch.changes()); ++k) {
      const protocol::Change& change = *patch.changes()->Get(k);
      const auto inner = copy_patches(builder, change.patches());
      changes.push_back(protocol::CreateChange(builder, change.edit(), copy_list(builder, change.fields()), inner));
    }
    const auto runs = copy_list(builder, patch.runs());
    copies.push_back(protocol::CreatePatch(builder, patch.field(), patch.length(), runs, add_list(builder, changes)));
  }
  return add_list(builder, copies);
}

// The object's own numbers come from its wire value, which differs from the committed struct where a value was refused.
UpdateValues UpdateValueWriter::write(flatbuffers::FlatBufferBuilder& update, const ChangeRecord& record,
                                      const DeltaSpec& spec) {
  const Type& type = *record.type_codec().type;
  update_ = &update;
  access_ = spec.access;
  StampedStruct stamped = record.stamped();
  value_.assign(type.layout.size / sizeof(std::uint64_t) + 1, 0);
  for (const Variable& variable : sent_variables(type.layout, spec.access)) {
    if (variable.indirect()) copy_variables({&variable, 1}, stamped.value, value_.data());
    dequantise(variable, record.words(), value_.data());
  }
  stamped.value = value_.data();
  values_.begin({.access = spec.access, .valid_depth = 1});
  listing_.fields.clear();
  listing_.patches.clear();
  const Source source{&stamped, {type, value_.data()}, spec.base == 0 ? 0 : spec.confirmed};
  const auto values = impl::add_nested(update, values_.finish(write_table(source, spec.base, listing_)));
  const auto fields = add_list(update, listing_.fields);
  return {fields, values, add_list(update, listing_.patches)};
}

// Writes the fields that changed after `listed_since`, and the entry's key if there is one.
TableBuilder::Offset UpdateValueWriter::write_table(const Source& source, Stamp listed_since, Listing& listing,
                                                    const Field* key) {
  const std::size_t opened = values_.open();
  ++open_tables_;
  for (const Field& field : source.table.fields) {
    if (&field == key) {
      values_.add(source.table, field);
    } else if (has_changed(*source.stamped, field, listed_since, access_)) {
      listing.fields.push_back(field.id);
      add_field(source, field, listing);
    }
  }
  --open_tables_;
  return values_.close(opened, source.table);
}

void UpdateValueWriter::add_field(const Source& source, const Field& field, Listing& listing) {
  if (field.is_inline()) return add_nested(source, field, listing);
  const Coding coding = source.table.variable(field).coding;
  if (coding == Coding::Vector) return add_vector(source, field, listing);
  if (coding == Coding::Collection) return add_collection(source, field, listing);
  values_.add(source.table, field);
}

// An object's own vectors can be read only from their records. So a table that has come is written in parts too, with
// all its fields listed.
void UpdateValueWriter::add_nested(Source source, const Field& field, Listing& listing) {
  const Field* chosen = field.shape.form == Shape::Form::Union ? chosen_member(source.table, field) : &field;
  if (chosen == nullptr || !has_value(source.table, field)) return;
  const Field& holder = *chosen;
  if (!holder.is_inline()) return values_.add(source.table, field);
  const bool came = field.selector >= 0 && source.stamped->stamps[field.selector] > source.since;
  if (came && source.stamped->value != value_.data()) return values_.add(source.table, field);
  if (came) source.since = 0;
  source.table = nested_table(source.table, holder);
  Listing inner;
  const TableBuilder::Offset written = write_table(source, source.since, inner);
  values_.add_child(field, written, &holder != &field ? static_cast<std::uint8_t>(holder.id) : 0);
  const std::vector changes{add_change(inner, protocol::Edit::Patch)};
  listing.patches.push_back(protocol::CreatePatch(*update_, field.id, 0, 0, add_list(*update_, changes)));
}

// The elements that changed go into the table as one short vector, and the Patch says where each run of them belongs.
void UpdateValueWriter::add_vector(const Source& source, const Field& field, Listing& listing) {
  const auto& vector = static_cast<const VectorRecord&>(source.stamped->record(field.first_variable));
  const Layout& layout = *vector.variable().element;
  vector.changed_since(source.since, runs_);
  elements_.clear();
  std::vector<std::uint32_t> pairs;
  for (const Range run : runs_) {
    pairs.insert(pairs.end(), {run.first, run.count});
    for (std::uint32_t i = run.first; i < run.end(); ++i) {
      elements_.resize(elements_.size() + layout.size);
      for (const Variable& member : layout.variables) {
        dequantise(member, vector.element(i), &elements_[elements_.size() - layout.size]);
      }
    }
  }
  values_.add_child(field,
                    values_.write_elements(vector.variable(), {elements_.data(), elements_.size() / layout.size}));
  listing.patches.push_back(protocol::CreatePatch(*update_, field.id, vector.size(), add_list(*update_, pairs)));
}

void UpdateValueWriter::add_collection(const Source& source, const Field& field, Listing& listing) {
  const auto& record = static_cast<const CollectionRecord&>(source.stamped->record(field.first_variable));
  const Variable& variable = record.variable();
  // A client limits how deep patches may go.
  constexpr unsigned kDeepestPatch = 64;
  const bool whole = record.needs_whole(source.since) || open_tables_ > kDeepestPatch;
  const std::vector<Change> changed = whole ? std::vector<Change>() : record.changed_since(source.since, access_);
  if (whole || (field.shape.boxed && changed.empty())) return values_.add(source.table, field);
  std::vector<TableBuilder::Element> entries;
  std::vector<flatbuffers::Offset<protocol::Change>> changes;
  std::vector<std::uint32_t> pairs;
  values_.enter_collection();
  for (const Change& change : changed) {
    entries.push_back(write_entry(variable, change, source.since, changes));
    if (field.shape.vector && !variable.keyed) pairs.insert(pairs.end(), {static_cast<std::uint32_t>(change.index), 1});
  }
  values_.leave_collection();
  if (field.shape.boxed) {
    values_.add_child(field, entries.front().offset);
  } else {
    values_.add_entries(field, entries);
  }
  const auto length = static_cast<std::uint32_t>(field.shape.vector && !variable.keyed ? record.size() : 0);
  const auto runs = add_list(*update_, pairs);
  listing.patches.push_back(protocol::CreatePatch(*update_, field.id, length, runs, add_list(*update_, changes)));
}

// A string or a union in a list is always written whole.
TableBuilder::Element UpdateValueWriter::write_entry(const Variable& variable, const Change& change, Stamp since,
                                                     std::vector<flatbuffers::Offset<protocol::Change>>& changes) {
  const Type& type = *variable.entry;
  const Field* key = variable.keyed ? &type.fields[static_cast<std::size_t>(type.key_field)] : nullptr;
  if (change.form == Change::Form::Erased && key != nullptr) {
    OwnedStruct holder(type.layout);
    store_key(type, change.key, holder.get());
    const std::size_t opened = values_.open();
    values_.add({type, holder.get()}, *key);
    changes.push_back(add_change({}, protocol::Edit::Erase));
    return {values_.close(opened, {type, holder.get()})};
  }
  if (change.form == Change::Form::Whole || type.bare) {
    changes.push_back(add_change({}, protocol::Edit::Whole));
    return values_.write_entry(type, change.entry.value);
  }
  Listing listing;
  const TableBuilder::Offset written =
      write_table({&change.entry, {type, change.entry.value}, since}, since, listing, key);
  changes.push_back(add_change(listing, protocol::Edit::Patch));
  return {written};
}

flatbuffers::Offset<protocol::Change> UpdateValueWriter::add_change(const Listing& listing, protocol::Edit edit) {
  const auto fields = add_list(*update_, listing.fields);
  return protocol::CreateChange(*update_, edit, fields, add_list(*update_, listing.patches));
}

}  // namespace replicate::impl

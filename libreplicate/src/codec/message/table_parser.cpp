#include "codec/message/table_parser.h"

#include <flatbuffers/flatbuffer_builder.h>
#include <flatbuffers/table.h>
#include <fmt/core.h>

#include "base/trim.h"
#include "codec/packed/whole_values.h"
#include "codec/value/collection.h"
#include "codec/value/operations.h"

namespace replicate::impl {
namespace {

// FlatBuffers' size macros name all three unqualified.
using flatbuffers::soffset_t;
using flatbuffers::uoffset_t;
using flatbuffers::voffset_t;

constexpr std::size_t kMostSharedText = std::size_t{1} << 20U;

Error bad(std::string_view what, std::string_view why) { return {REP_BAD_PACKET, fmt::format("{} {}", what, why)}; }
Error misplaced(std::string_view what) { return bad(what, "is misplaced or cut short"); }

// The verifier asserts the upper limit.
bool has_possible_size(std::size_t size) {
  return size >= FLATBUFFERS_MIN_BUFFER_SIZE && size < FLATBUFFERS_MAX_BUFFER_SIZE;
}

const std::uint8_t* copy_aligned(Bytes buffer, std::vector<std::uint64_t>& aligned) {
  if (!has_possible_size(buffer.size())) return nullptr;
  aligned.resize(round_up(buffer.size(), sizeof(std::uint64_t)) / sizeof(std::uint64_t));
  trim_scratch(aligned);
  std::memcpy(aligned.data(), buffer.data(), buffer.size());
  return offset_by(aligned.data(), 0);
}

std::string name_in(const Layout& layout, const Field& field) {
  return fmt::format("{}.{}", layout.type->name, field.name);
}

const Field* member_with_type(const Field& field, std::uint8_t type) {
  const auto found = std::ranges::find(field.members, type, &Field::id);
  return found != field.members.end() ? &*found : nullptr;
}

Error unknown_member(const Field& field) { return bad(field.shape.variant->name, "has no member of the given type"); }

}  // namespace

// The verifier is never told that a table has ended, so its limit on depth is one on their number too.
TableParser::TableParser(Bytes buffer, std::vector<std::uint64_t>& aligned, Arena* arena, std::size_t most_memory)
    : data_(copy_aligned(buffer, aligned)),
      size_(buffer.size()),
      verifier_(data_, data_ != nullptr ? size_ : 0, static_cast<uoffset_t>(size_ / sizeof(soffset_t)),
                static_cast<uoffset_t>(size_ / sizeof(soffset_t))),
      arena_(arena),
      most_memory_(most_memory),
      text_left_(size_ + kMostSharedText),
      elements_left_(size_) {}

Error TableParser::open_root(const Type& type, Table& root) {
  if (data_ == nullptr) return bad(type.name, fmt::format("cannot be {} bytes long", size_));
  return open_table(0, root) ? Error() : bad(type.name, "is not a FlatBuffers table");
}

bool TableParser::open_table(std::size_t offset_at, Table& table) {
  const std::size_t offset = verifier_.VerifyOffset(offset_at);
  table.at = offset_at + offset;
  return offset != 0 && verifier_.VerifyTableStart(data_ + table.at);
}

// Returns 0 if the field is not there.
std::size_t TableParser::place_of(Table from, std::uint16_t id) const {
  const auto* table = reinterpret_cast<const flatbuffers::Table*>(data_ + from.at);
  const std::size_t offset = table->GetOptionalFieldOffset(flatbuffers::FieldIndexToOffset(id));
  return offset != 0 ? from.at + offset : 0;
}

Error TableParser::read_table(Table from, TableRef to) {
  for (const Field& field : to.fields) {
    if (Error error = read_field(from, to, field)) return error;
  }
  return {};
}

Error TableParser::read_field(Table from, TableRef to, const Field& field) {
  const std::size_t at = place_of(from, field.id);
  if (at == 0 || field.access == FieldAccess::Host) return {};
  if (field.shape.vector) return read_elements(from, to, field);
  if (field.shape.form != Shape::Form::Union) return read_value(at, to, field);
  const Field* member = nullptr;
  if (Error error = find_member(from, field, member); error || member == nullptr) return error;
  return read_member(at, static_cast<std::uint8_t>(member->id), to, field);
}

Error TableParser::find_member(Table from, const Field& field, const Field*& member) const {
  const std::size_t at = place_of(from, field.id - 1);
  if (at >= size_) return misplaced(field.shape.variant->name);
  const std::uint8_t type = at != 0 && has(from, field) ? data_[at] : 0;
  member = member_with_type(field, type);
  return member != nullptr || type == 0 ? Error() : unknown_member(field);
}

// `at` is the place of a scalar or struct, or else of the offset to a string or table.
Error TableParser::read_value(std::size_t at, TableRef to, const Field& field) {
  if (field.shape.form == Shape::Form::Table) return read_nested(at, to, field);
  if (field.shape.form == Shape::Form::String) return read_string(at, to.variable(field), to.value);
  if (!verifier_.VerifyAlignment(at, field.alignment) || !verifier_.Verify(at, plain_size(field.shape))) {
    return misplaced(name_in(*to.layout, field));
  }
  set_present(to, field);
  return read_plain(at, to, field);
}

Error TableParser::read_plain(std::size_t at, TableRef to, const Field& field) const {
  for (const Variable& variable : variables_of(*to.layout, field)) {
    std::memcpy(address_of(variable, to.value), data_ + at + (variable.offset - field.offset), variable.size);
    if (!admit_value(variable, to.value)) return bad(variable.path, "has a value that the schema does not allow");
  }
  return {};
}

Error TableParser::read_nested(std::size_t at, TableRef to, const Field& field) {
  Table nested;
  if (!open_table(at, nested)) return misplaced(field.shape.table->name);
  if (!field.shape.boxed) return read_table(nested, edit_table(to, field));
  if (Error error = admit(to.variable(field), memory_of_elements(to.variable(field), 1))) return error;
  if (Error error = enter_collection(to.variable(field))) return error;
  Error error = read_table(nested, edit_table(to, field));
  leave_collection();
  return error;
}

Error TableParser::read_member(std::size_t at, std::uint8_t type, TableRef to, const Field& field) {
  if (type == 0) return {};
  const Field* member = member_with_type(field, type);
  if (member == nullptr) return unknown_member(field);
  choose_member(to, field, *member);
  // A member that is too deep is written without its fields.
  if (member->shape.boxed && depth_ >= kMostDepth) return {};
  if (member->shape.form != Shape::Form::Struct) return read_value(at, to, *member);
  const std::size_t offset = verifier_.VerifyOffset(at);
  return offset != 0 ? read_value(at + offset, to, *member) : misplaced(field.shape.variant->name);
}

Error TableParser::open_nested(Table from, const Field& field, Table& nested) {
  return open_table(place_of(from, field.id), nested) ? Error() : misplaced(field.name);
}

Error TableParser::read_string(std::size_t at, const Variable& variable, void* value) {
  const std::size_t offset = verifier_.VerifyOffset(at);
  // Alignment is checked first, because the verifier takes the string as a pointer.
  if (offset == 0 || !verifier_.VerifyAlignment(at + offset, sizeof(uoffset_t))) return misplaced(variable.path);
  const auto* string = reinterpret_cast<const flatbuffers::String*>(data_ + at + offset);
  if (!verifier_.VerifyString(string)) return misplaced(variable.path);
  const std::string_view text(string->c_str(), string->size());
  if (text.size() > variable.max_length) {
    return bad(variable.path, fmt::format("has {} bytes, and its limit is {}", text.size(), variable.max_length));
  }
  if (text.size() > text_left_) return bad(variable.path, "repeats too much shared text");
  text_left_ -= text.size();
  if (Error error = admit(variable, memory_of_text(variable, text.size()))) return error;
  if (!is_utf8(text)) return bad(variable.path, "is not UTF-8");
  store_string(variable, value, text);
  return {};
}

bool TableParser::find_vector(std::size_t offset_at, std::size_t stride, std::size_t& first, std::size_t& count) {
  const std::size_t offset = verifier_.VerifyOffset(offset_at);
  if (offset == 0 || !verifier_.VerifyVectorOrString(data_ + offset_at + offset, stride)) return false;
  count = load<uoffset_t>(data_ + offset_at + offset);
  first = offset_at + offset + sizeof(uoffset_t);
  return true;
}

Error TableParser::find_elements(Table from, const Field& field, const Variable& variable, Elements& elements) {
  elements = {};
  if (!has(from, field)) return {};
  const std::size_t stride = field.shape.form >= Shape::Form::String ? sizeof(uoffset_t) : variable.element->size;
  if (!find_vector(place_of(from, field.id), stride, elements.at, elements.count)) return misplaced(variable.path);
  if (field.shape.form == Shape::Form::Union) {
    const std::size_t at = place_of(from, field.id - 1);
    std::size_t types = 0;
    if (at == 0 || !find_vector(at, 1, elements.types_at, types) || types != elements.count) {
      return bad(variable.path, "lacks the type of each member");
    }
  }
  // The schema itself bounds how many vectors there are outside collections.
  if (depth_ != 0) {
    if (elements.count * stride > elements_left_) return bad(variable.path, "repeats too many shared elements");
    elements_left_ -= elements.count * stride;
  }
  return admit(variable, memory_of_elements(variable, elements.count));
}

Error TableParser::admit(const Variable& variable, std::size_t memory) {
  memory_ += memory;
  if (memory_ <= most_memory_) return {};
  return bad(variable.path, fmt::format("takes the message past the limit of {} bytes in memory", most_memory_));
}

Error TableParser::enter_collection(const Variable& variable) {
  if (++depth_ <= kMostDepth) return {};
  return bad(variable.path, fmt::format("is nested more than {} deep", kMostDepth));
}

Error TableParser::read_elements(Table from, TableRef to, const Field& field) {
  const Variable& variable = to.variable(field);
  Elements elements;
  if (Error error = find_elements(from, field, variable, elements); error || elements.count == 0) return error;
  if (elements.count > variable.max_length) {
    return bad(variable.path,
               fmt::format("has {} elements, and its max_length is {}", elements.count, variable.max_length));
  }
  const bool collection = variable.coding == Coding::Collection;
  Error error = collection ? enter_collection(variable) : Error();
  std::size_t index = 0;
  const auto read_next = [&](void* element) { return !(error = read_element(elements, index++, variable, element)); };
  if (!error &&
      !operations_of(variable).fill(variable, address_of(variable, to.value), elements.count, arena_, read_next)) {
    return error ? error : bad(variable.path, "has the same key twice");
  }
  if (collection) leave_collection();
  return error;
}

Error TableParser::open_element(const Elements& elements, std::size_t index, const Variable& variable, Table& entry) {
  return open_table(elements.at + index * sizeof(uoffset_t), entry) ? Error() : misplaced(variable.path);
}

Error TableParser::read_element(const Elements& elements, std::size_t index, const Variable& variable, void* element) {
  const TableRef to(*variable.entry, element);
  if (!variable.entry->bare) {
    Table entry;
    if (Error error = open_element(elements, index, variable, entry)) return error;
    if (Error error = read_table(entry, to)) return error;
    const bool valid = !variable.keyed || has_valid_key(*variable.entry, element);
    return valid ? Error() : bad(variable.path, "has a key that is not finite");
  }
  const Field& field = to.fields.front();
  if (field.shape.form < Shape::Form::String) return read_plain(elements.at + index * field.size, to, field);
  const std::size_t at = elements.at + index * sizeof(uoffset_t);
  if (field.shape.form == Shape::Form::String) return read_string(at, to.variable(field), element);
  return read_member(at, data_[elements.types_at + index], to, field);
}

}  // namespace replicate::impl

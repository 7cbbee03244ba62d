// TableValue::read, which verifies an untrusted FlatBuffer against the schema and copies it into a struct. It runs for
// each message that is received, and for each update or input in the tables encoding.
#include <algorithm>

#include <flatbuffers/flatbuffer_builder.h>
#include <flatbuffers/table.h>
#include <flatbuffers/verifier.h>
#include <fmt/core.h>
#include <boost/container/small_vector.hpp>

#include "base/trim.h"
#include "base/utf8.h"
#include "codec/message/table.h"
#include "codec/value/fields.h"
#include "codec/value/value.h"

namespace replicate::impl {
namespace {

// FlatBuffers' size macros name all three unqualified.
using flatbuffers::soffset_t;
using flatbuffers::uoffset_t;
using flatbuffers::voffset_t;

// Many offsets may name one string, and each is checked and perhaps copied. This bounds that extra work.
constexpr std::size_t kMostSharedText = std::size_t{1} << 20U;

Error bad(std::string_view what, std::string_view why) { return {REP_BAD_PACKET, fmt::format("{} {}", what, why)}; }

// A field that is present, and whose bytes are known to lie inside the buffer.
struct LocatedField {
  std::uint32_t field = 0;
  std::size_t at = 0;     // Where in the buffer its value, its string's offset or its first element lies.
  std::size_t count = 0;  // How many elements it has, if it is a vector.
  std::size_t room = 0;   // Where those elements go, in bytes from the start of the struct.
};

// Reads one table in two passes, so that its memory is allocated once. Positions are kept as numbers, so that no
// pointer is ever formed outside the buffer.
class TableParser {
 public:
  TableParser(const Type& type, Bytes buffer)
      : type_(type),
        data_(buffer.data()),
        verifier_(buffer.data(), buffer.size()),
        text_left_(buffer.size() + kMostSharedText),
        size_(type.layout.size) {}

  // The first pass finds the fields, and adds up in `size` how much memory they need.
  Error locate() {
    const std::size_t root = verifier_.VerifyOffset(0);
    if (root == 0 || !verifier_.VerifyTableStart(data_ + root)) return bad(type_.name, "is not a FlatBuffers table");
    const auto* table = reinterpret_cast<const flatbuffers::Table*>(data_ + root);
    for (std::uint32_t index = 0; index < type_.fields.size(); ++index) {
      const std::size_t offset = table->GetOptionalFieldOffset(flatbuffers::FieldIndexToOffset(type_.fields[index].id));
      if (offset == 0) continue;
      if (Error error = locate_field(found_.emplace_back(LocatedField{index, root + offset}))) return error;
    }
    return {};
  }

  std::size_t size() const { return size_; }

  // The second pass checks each value and copies it. `value` must point to `size` zeroed bytes.
  Error copy(std::uint8_t* value, std::vector<FieldElements>& vectors) {
    std::ranges::copy(type_.layout.defaults, value);
    for (const LocatedField& found : found_) {
      const Field& field = type_.fields[found.field];
      const std::span<const Variable> variables = variables_of(type_, field);
      if (field.shape.vector) {
        std::uint8_t* elements = value + found.room;
        if (Error error = copy_elements(field, found, elements)) return error;
        if (type_.layout.borrowed) {
          store(value + field.offset, rep_list{elements, found.count});
        } else {
          vectors.push_back({found.field, elements, found.count});
        }
      } else if (field.shape.form == Shape::Form::String) {
        if (Error error = copy_string(type_.layout, variables.front(), found.at, value)) return error;
      } else if (Error error = copy_checked(variables, field.offset, found.at, value)) {
        return error;
      }
    }
    return {};
  }

 private:
  Error malformed(const Field& field) const {
    return bad(fmt::format("{}.{}", type_.name, field.name), "is misplaced or cut short");
  }

  Error locate_field(LocatedField& found) {
    const Field& field = type_.fields[found.field];
    if (!field.shape.vector) {
      if (field.shape.form == Shape::Form::String) return {};
      const bool inside =
          verifier_.VerifyAlignment(found.at, field.alignment) && verifier_.Verify(found.at, field.size);
      return inside ? Error{} : malformed(field);
    }

    const Variable& variable = variables_of(type_, field).front();
    const Layout& element = *variable.element;
    const std::size_t stride = field.shape.form == Shape::Form::String ? sizeof(uoffset_t) : element.size;
    const std::size_t offset = verifier_.VerifyOffset(found.at);
    if (offset == 0 || !verifier_.VerifyVectorOrString(data_ + found.at + offset, stride)) return malformed(field);
    found.count = load<uoffset_t>(data_ + found.at + offset);
    if (found.count > variable.max_length) {
      return bad(variable.path,
                 fmt::format("has {} elements, and its max_length is {}", found.count, variable.max_length));
    }
    found.at += offset + sizeof(uoffset_t);
    found.room = round_up(size_, element.alignment);
    size_ = found.room + found.count * element.size;
    return {};
  }

  Error copy_elements(const Field& field, const LocatedField& found, std::uint8_t* to) {
    const Layout& element = *variables_of(type_, field).front().element;
    for (std::size_t i = 0; i < found.count; ++i, to += element.size) {
      Error error = field.shape.form == Shape::Form::String
                        ? copy_string(element, element.variables.front(), found.at + i * sizeof(uoffset_t), to)
                        : copy_checked(element.variables, 0, found.at + i * element.size, to);
      if (error) return error;
    }
    return {};
  }

  // Copies and checks a scalar or a struct, which lies at `at` in the buffer and belongs at `offset` in `value`.
  Error copy_checked(std::span<const Variable> variables, std::size_t offset, std::size_t at,
                     std::uint8_t* value) const {
    for (const Variable& variable : variables) {
      std::memcpy(value + variable.offset, data_ + at + (variable.offset - offset), variable.size);
      if (!admit_value(variable, value)) return bad(variable.path, "has a value that the schema does not allow");
    }
    return {};
  }

  Error copy_string(const Layout& layout, const Variable& variable, std::size_t at, std::uint8_t* value) {
    const std::size_t offset = verifier_.VerifyOffset(at);
    // Alignment is checked first, because the verifier takes the string as a pointer.
    if (offset == 0 || !verifier_.VerifyAlignment(at + offset, sizeof(uoffset_t))) {
      return bad(variable.path, "is misplaced or cut short");
    }
    const auto* string = reinterpret_cast<const flatbuffers::String*>(data_ + at + offset);
    if (!verifier_.VerifyString(string)) return bad(variable.path, "is misplaced or cut short");
    const std::string_view text(string->c_str(), string->size());
    if (text.size() > variable.max_length) {
      return bad(variable.path, fmt::format("has {} bytes, and its limit is {}", text.size(), variable.max_length));
    }
    if (text.size() > text_left_) return bad(variable.path, "repeats too much shared text");
    text_left_ -= text.size();
    if (!is_utf8(text)) return bad(variable.path, "is not UTF-8");
    store_string(layout, variable, value, text);
    return {};
  }

  const Type& type_;
  const std::uint8_t* data_;
  flatbuffers::Verifier verifier_;
  std::size_t text_left_;
  std::size_t size_;
  boost::container::small_vector<LocatedField, 32> found_;
};

}  // namespace

Error TableValue::read(const Type& type, Bytes buffer) {
  vectors_.clear();
  // The verifier asserts the upper limit.
  if (buffer.size() < FLATBUFFERS_MIN_BUFFER_SIZE || buffer.size() >= FLATBUFFERS_MAX_BUFFER_SIZE) {
    return bad(type.name, fmt::format("cannot be {} bytes long", buffer.size()));
  }
  input_.resize(round_up(buffer.size(), sizeof(std::uint64_t)) / sizeof(std::uint64_t));
  trim_scratch(input_);
  std::memcpy(input_.data(), buffer.data(), buffer.size());

  TableParser parser(type, {offset_by(input_.data(), 0), buffer.size()});
  if (Error error = parser.locate()) return error;
  storage_.assign(parser.size(), 0);
  trim_scratch(storage_);
  if (Error error = parser.copy(storage_.data(), vectors_)) {
    vectors_.clear();
    return error;
  }
  return {};
}

}  // namespace replicate::impl

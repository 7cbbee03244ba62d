// TableWriter, which turns a game's struct into a FlatBuffer. It runs for each message that is sent, and for each
// update or input in the tables encoding.
#include <algorithm>

#include <flatbuffers/flatbuffer_builder.h>
#include <fmt/core.h>

#include "base/trim.h"
#include "base/utf8.h"
#include "codec/message/table.h"
#include "codec/value/fields.h"
#include "codec/value/value.h"

namespace replicate::impl {

using flatbuffers::uoffset_t;

// FlatBuffers needs a table's strings and vectors before the table itself. So `add` writes those at once and sets the
// other fields aside, and `finish` writes the table.
//
// Every field that is asked for is written, even at its default. There are two reasons. A reader built by flatc knows
// only the declared default, which may not be a wire value. And a client takes an absent field of an object for one
// that did not change.
struct TableWriter::Builder {
  // A null `clamped_out` means that the values are valid already.
  void begin(const Type& type, std::vector<const Variable*>* clamped_out) {
    // The memory that a large table took is given back when the next table is begun.
    if (out.GetSize() > kKeptScratchBytes) *this = Builder();
    out.Clear();
    added.clear();
    table.assign(type.layout.size, 0);
    clamped = clamped_out;
  }

  void add(const Type& type, const Field& field, const void* value, rep_list elements) {
    const std::span<const Variable> variables = variables_of(type, field);
    uoffset_t child = 0;
    if (field.shape.vector) {
      child = write_vector(field, variables.front(), elements);
    } else if (field.shape.form == Shape::Form::String) {
      child = write_string(type.layout, variables.front(), value).o;
    } else {
      copy_rounded(type.layout, variables, value, table.data());
    }
    added.push_back({&field, child});
  }

  Bytes finish() {
    // Writing the most aligned fields first needs the least padding.
    std::ranges::sort(added, [](const Added& a, const Added& b) {
      return a.alignment() != b.alignment() ? a.alignment() > b.alignment() : a.field->id < b.field->id;
    });
    const uoffset_t start = out.StartTable();
    for (const auto& [field, child] : added) {
      const flatbuffers::voffset_t slot = flatbuffers::FieldIndexToOffset(field->id);
      if (child != 0) {
        out.AddOffset(slot, flatbuffers::Offset<void>(child));
      } else {
        out.Align(field->alignment);
        out.PushBytes(table.data() + field->offset, field->size);
        out.TrackField(slot, out.GetSize());
      }
    }
    out.Finish(flatbuffers::Offset<void>(out.EndTable(start)));
    return {out.GetBufferPointer(), out.GetSize()};
  }

  Bytes write_message(const Type& type, const void* value, std::vector<const Variable*>* clamped_out) {
    begin(type, clamped_out);
    for (const Field& field : type.fields) {
      rep_list elements{};
      if (field.shape.vector) elements = load_elements(type.layout, variables_of(type, field).front(), value);
      add(type, field, value, elements);
    }
    return finish();
  }

 private:
  struct Added {
    const Field* field;
    uoffset_t child;  // The offset of a string or vector, or 0 for a field that lies in the table itself.

    std::size_t alignment() const { return child != 0 ? sizeof(uoffset_t) : field->alignment; }
  };

  // Lists a variable only once, however many elements of a vector were wrong.
  void note_clamped(const Variable& variable) const {
    if (clamped != nullptr && std::ranges::find(*clamped, &variable) == clamped->end()) {
      clamped->push_back(&variable);
    }
  }

  void copy_rounded(const Layout& layout, std::span<const Variable> variables, const void* from, void* to) const {
    copy_variables(variables, from, to);
    if (clamped == nullptr) return;
    for (const Variable& variable : variables) {
      if (round_variable(layout, variable, to) != Fit::Good) note_clamped(variable);
    }
  }

  flatbuffers::Offset<flatbuffers::String> write_string(const Layout& layout, const Variable& variable,
                                                        const void* value) {
    const std::string_view text = load_string(layout, variable, value);
    const std::size_t size = valid_utf8_prefix(text, variable.max_length);
    if (size != text.size()) note_clamped(variable);
    return out.CreateString(size != 0 ? text.data() : "", size);
  }

  uoffset_t write_vector(const Field& field, const Variable& variable, rep_list elements) {
    const Layout& element = *variable.element;
    const std::size_t count = std::min<std::size_t>(elements.size, variable.max_length);
    if (count != elements.size) note_clamped(variable);

    if (field.shape.form == Shape::Form::String) {
      strings.clear();
      for (std::size_t i = 0; i < count; ++i) {
        strings.push_back(write_string(element, element.variables.front(), offset_by(elements.data, i * element.size)));
      }
      return out.CreateVector(strings).o;
    }

    items.assign(count * element.size, 0);
    for (std::size_t at = 0; at < items.size(); at += element.size) {
      copy_rounded(element, element.variables, offset_by(elements.data, at), items.data() + at);
    }
    // StartVector is avoided, because its parameters differ between versions of FlatBuffers.
    out.PreAlign(items.size(), std::max<std::size_t>(element.alignment, sizeof(uoffset_t)));
    if (count != 0) out.PushBytes(items.data(), items.size());
    return out.PushElement(static_cast<uoffset_t>(count));
  }

  flatbuffers::FlatBufferBuilder out;
  std::vector<const Variable*>* clamped = nullptr;
  std::vector<Added> added;
  Buffer table;
  Buffer items;
  std::vector<flatbuffers::Offset<flatbuffers::String>> strings;
};

TableWriter::TableWriter() : builder_(std::make_unique<Builder>()) {}
TableWriter::TableWriter(TableWriter&& other) noexcept = default;
TableWriter& TableWriter::operator=(TableWriter&& other) noexcept = default;
TableWriter::~TableWriter() = default;

Bytes TableWriter::write_message(const Type& type, const void* value, std::vector<const Variable*>& clamped) {
  return builder_->write_message(type, value, &clamped);
}

Bytes TableWriter::write_valid_message(const Type& type, const void* value) {
  return builder_->write_message(type, value, nullptr);
}

Bytes TableWriter::write_fields(const Type& type, const void* value, std::span<const std::uint32_t> fields,
                                std::span<const FieldElements> vectors) {
  builder_->begin(type, nullptr);
  for (const std::uint32_t index : fields) {
    const Field& field = type.fields[index];
    rep_list elements{};
    if (field.shape.vector) {
      const FieldElements* given = find_elements(vectors, index);
      if (given == nullptr) fatal(fmt::format("no elements were given for {}.{}", type.name, field.name));
      elements = {given->data, given->size};
    }
    builder_->add(type, field, value, elements);
  }
  return builder_->finish();
}

}  // namespace replicate::impl

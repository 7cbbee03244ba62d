#include "codec/reflect/json.h"

#include <fmt/core.h>

#include "base/finite.h"
#include "base/utf8.h"
#include "codec/value/fields.h"
#include "codec/value/operations.h"
#include "codec/value/value.h"
#include "schema/names.h"

namespace replicate::impl {
namespace {

template <class T>
void append_number(T number, std::string& out) {
  out += fmt::format("{}", number);
}

// Control characters are escaped, and so are those that break a line or reverse its direction.
bool needs_escape(char32_t point) {
  return is_control(point) || (point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
}

void append_string(std::string_view text, std::string& out) {
  out += '"';
  while (!text.empty()) {
    const auto [point, length] = first_character(text);
    if (length == 0) {
      out += "\\ufffd";
      text.remove_prefix(1);
      continue;
    }
    if (needs_escape(point)) {
      out += fmt::format("\\u{:04x}", static_cast<unsigned>(point));
    } else {
      if (point == '"' || point == '\\') out += '\\';
      out += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  out += '"';
}

// Flags are written as their names with spaces between, as flatc writes them. Returns false if the value has no name.
bool append_enum(const Enum& enumeration, std::int64_t value, std::string& out) {
  if (!enumeration.flags) {
    const Enum::Member* member = find_member(enumeration, value);
    if (member != nullptr) append_string(member->name, out);
    return member != nullptr;
  }
  std::string names;
  auto unnamed = static_cast<std::uint64_t>(value);
  for (const Enum::Member& member : enumeration.members) {
    const auto bits = static_cast<std::uint64_t>(member.value);
    if ((unnamed & bits) == 0) continue;
    if (!names.empty()) names += ' ';
    names += member.name;
    unnamed &= ~bits;
  }
  if (unnamed != 0) return false;
  append_string(names, out);
  return true;
}

template <class Real>
void append_real(Real value, std::string& out) {
  if (!is_finite(value)) {
    out += "null";
  } else {
    append_number(value == 0 ? Real{0} : value, out);  // -0 equals 0, so it must give the same text.
  }
}

void append_scalar(const Shape& shape, const void* at, std::string& out) {
  if (shape.scalar == Scalar::F32) return append_real(load<float>(at), out);
  if (shape.scalar == Scalar::F64) return append_real(load<double>(at), out);
  const std::int64_t value = load_integer(shape.scalar, at);
  if (shape.enumeration != nullptr && append_enum(*shape.enumeration, value, out)) return;
  if (shape.reference) {
    // An id is written as a string, because many readers of JSON keep only 53 bits of a number.
    out += value == 0 ? "null" : fmt::format("\"{}\"", static_cast<std::uint64_t>(value));
  } else if (shape.scalar == Scalar::Bool) {
    out += value != 0 ? "true" : "false";
  } else if (shape.scalar == Scalar::U64) {
    append_number(static_cast<std::uint64_t>(value), out);
  } else {
    append_number(value, out);
  }
}

template <class AppendItem>
void append_array(const void* items, std::size_t count, std::size_t stride, std::string& out, AppendItem append_item) {
  out += '[';
  for (std::size_t i = 0; i < count; ++i) {
    if (i != 0) out += ',';
    append_item(offset_by(items, i * stride));
  }
  out += ']';
}

void append_key(std::string_view name, std::string& out) {
  if (out.back() != '{') out += ',';
  out += fmt::format("\"{}\":", name);
}

// Appends one scalar or struct.
void append_plain(const Shape& shape, const void* at, std::string& out) {
  if (shape.form != Shape::Form::Struct) return append_scalar(shape, at, out);
  out += '{';
  for (const Struct::Member& member : shape.structure->members) {
    append_key(member.name, out);
    const auto append_item = [&](const void* item) { append_plain(member.shape, item, out); };
    if (member.shape.array_length == 0) {
      append_item(offset_by(at, member.offset));
    } else {
      append_array(offset_by(at, member.offset), member.shape.array_length, plain_size(member.shape), out, append_item);
    }
  }
  out += '}';
}

class JsonWriter {
 public:
  JsonWriter(FieldAccess access, std::string& out) : access_(access), out_(out) {}

  void append_table(TableView table) {
    out_ += '{';
    for (const Field& field : table.fields) {
      if (field.access > access_) continue;
      append_key(field.name, out_);
      append_field(table, field);
    }
    out_ += '}';
  }

  void append_element(const Type& type, const void* value) {
    if (type.bare) return append_field({type, value}, type.fields.front());
    append_table({type, value});
  }

 private:
  void append_field(TableView table, const Field& field) {
    if (!has_value(table, field)) {
      out_ += "null";
    } else if (field.shape.vector) {
      append_elements(table.variable(field), table.value);
    } else if (field.shape.form == Shape::Form::Union) {
      const Field& member = *chosen_member(table, field);
      out_ += '{';
      append_key(member.name, out_);
      append_value(table, member);
      out_ += '}';
    } else {
      append_value(table, field);
    }
  }

  void append_value(TableView table, const Field& field) {
    if (field.shape.form == Shape::Form::Table) return append_table(nested_table(table, field));
    const Variable& variable = table.variable(field);
    if (variable.is_string()) return append_string(load_string(variable, table.value), out_);
    const void* at = offset_by(table.value, field.offset);
    if (variable.non_finite == NonFinite::None || is_finite(load_real(variable.scalar, at))) {
      return append_plain(field.shape, at, out_);
    }
    const double value = load_real(variable.scalar, at);
    append_string(is_nan(value) ? "nan" : value > 0 ? "inf" : "-inf", out_);
  }

  void append_elements(const Variable& variable, const void* value) {
    const Operations& operations = operations_of(variable);
    const void* at = address_of(variable, value);
    out_ += '[';
    for (std::size_t i = 0; i < operations.count(at); ++i) {
      if (i != 0) out_ += ',';
      append_element(*variable.entry, operations.element(variable, at, i));
    }
    out_ += ']';
  }

  FieldAccess access_;
  std::string& out_;
};

}  // namespace

void append_json(const Type& type, const void* value, FieldAccess access, std::string& out) {
  JsonWriter(access, out).append_element(type, value);
}

}  // namespace replicate::impl

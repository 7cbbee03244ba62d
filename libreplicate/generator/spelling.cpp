#include "spelling.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include <fmt/core.h>

#include "base/finite.h"
#include "identifiers.h"
#include "schema/names.h"

namespace replicate::generator {
namespace {

using impl::Scalar;
using impl::Shape;

// fmt gives the shortest text that reads back as the same number.
template <class Real>
std::string real_literal(Real value, std::string_view suffix) {
  if (!impl::is_finite(value)) {
    return fmt::format("{}::std::numeric_limits<{}>::{}()", value < 0 ? "-" : "",
                       sizeof(Real) == 4 ? "float" : "double", impl::is_nan(value) ? "quiet_NaN" : "infinity");
  }
  const std::string digits = fmt::format("{}", value);
  return fmt::format("{}{}{}", digits, digits.find_first_of(".e") == std::string::npos ? ".0" : "", suffix);
}

// Every byte that is not plain ASCII is written in octal, so that the compiler's character set does not matter.
std::string string_literal(std::string_view text) {
  if (text.empty()) return "{}";
  std::string literal;
  for (const char c : text) {
    const bool plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && (c != '?' || !literal.ends_with('?'));
    literal += plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  if (text.find('\0') == std::string_view::npos) return '"' + literal + '"';
  return fmt::format("::std::string_view(\"{}\", {})", literal, text.size());
}

std::string string_type(const impl::Variable& variable) {
  if (variable.coding == impl::Coding::DynamicString) return "::replicate::String<>";
  return variable.borrowed ? "::replicate::Text" : fmt::format("::replicate::String<{}>", variable.max_length);
}

}  // namespace

std::int64_t integer_at(Scalar scalar, const std::uint8_t* at) {
  if (scalar == Scalar::I8) return impl::load<std::int8_t>(at);
  if (scalar == Scalar::I16) return impl::load<std::int16_t>(at);
  if (scalar == Scalar::I32) return impl::load<std::int32_t>(at);
  std::int64_t value = 0;
  std::memcpy(&value, at, impl::size_of(scalar));
  return value;
}

std::string_view text_at(const impl::Variable& variable, const std::uint8_t* at) {
  if (variable.coding == impl::Coding::DynamicString) {
    const auto* string = impl::load<const rep_string*>(at);
    return string != nullptr ? std::string_view(string->data, string->size) : "";
  }
  if (variable.borrowed) return {impl::load<rep_text>(at).data, impl::load<rep_text>(at).size};
  return {reinterpret_cast<const char*>(at) + sizeof(std::uint32_t), impl::load<std::uint32_t>(at)};
}

std::string scalar_type(Scalar scalar) {
  constexpr std::array<std::string_view, 11> kTypes{
      "bool",           "::std::int8_t",   "::std::uint8_t", "::std::int16_t",  "::std::uint16_t",
      "::std::int32_t", "::std::uint32_t", "::std::int64_t", "::std::uint64_t", "float",
      "double"};
  return std::string(kTypes[static_cast<std::size_t>(scalar)]);
}

std::string integer_literal(Scalar scalar, std::int64_t value) {
  if (scalar == Scalar::Bool) return value != 0 ? "true" : "false";
  if (scalar == Scalar::U64 && value < 0) return fmt::format("{}U", static_cast<std::uint64_t>(value));
  if (value == std::numeric_limits<std::int64_t>::min()) return "INT64_MIN";
  // Without the suffix, MSVC can take 2147483648 for an unsigned long, which a minus sign leaves positive.
  return std::to_string(value) + (value < -std::numeric_limits<std::int32_t>::max() ? "LL" : "");
}

std::string Spelling::space(std::string_view schema_namespace) const {
  if (!chosen_namespace_.empty()) return chosen_namespace_;
  std::string text = "net";
  for (; !schema_namespace.empty(); schema_namespace = impl::namespace_of(schema_namespace)) {
    const std::string_view part = impl::last_part(schema_namespace);
    text.insert(0, (part == schema_namespace ? top_namespace_identifier(part) : identifier(part)) + "::");
  }
  return text;
}

std::string Spelling::type(std::string_view qualified_name) const {
  return fmt::format("::{}::{}", space(impl::namespace_of(qualified_name)),
                     type_identifier(impl::last_part(qualified_name)));
}

std::string Spelling::type(const Shape& shape) const {
  std::string single = scalar_type(shape.scalar);
  if (shape.form == Shape::Form::String) single = "::replicate::String<>";
  if (shape.table != nullptr) single = type(shape.table->name);
  if (shape.variant != nullptr) single = type(shape.variant->name);
  if (shape.structure != nullptr) single = type(shape.structure->name);
  if (shape.enumeration != nullptr) single = type(shape.enumeration->name);
  if (shape.reference) {
    single = shape.target == 0 ? "::replicate::AnyId"
                               : fmt::format("::replicate::Id<{}>", type(schema_.find(shape.target)->name));
  }
  if (shape.optional) return fmt::format("::replicate::Optional<{}>", single);
  if (shape.boxed) return fmt::format("::replicate::Indirect<{}>", single);
  return shape.array_length == 0 ? single : fmt::format("::std::array<{}, {}>", single, shape.array_length);
}

std::string Spelling::type(const impl::Type& table, const impl::Field& field) const {
  const bool text = field.shape.form == Shape::Form::String;
  if (!text && !field.shape.vector) return type(field.shape);
  const impl::Variable& variable = table.layout.variables[field.first_variable];
  if (!field.shape.vector) return string_type(variable);
  const std::string element = text ? string_type(variable.element->variables.front()) : type(field.shape);
  if (variable.coding == impl::Coding::Vector) {
    return variable.borrowed ? fmt::format("::replicate::List<{}>", element)
                             : fmt::format("::replicate::Vector<{}, {}>", element, variable.max_length);
  }
  if (!variable.keyed) return fmt::format("::replicate::Sequence<{}>", element);
  const Shape& key = variable.entry->fields[variable.entry->key_field].shape;
  return fmt::format("::replicate::Map<{}, {}>", key.form == Shape::Form::String ? "::std::string_view" : type(key),
                     element);
}

std::string Spelling::value(const impl::Type& table, const impl::Field& field) const {
  const std::uint8_t* at = &table.layout.defaults[field.offset];
  if (field.shape.form != Shape::Form::String || field.shape.vector) return value(field.shape, at);
  return string_literal(text_at(table.layout.variables[field.first_variable], at));
}

std::string Spelling::value(const Shape& shape, const std::uint8_t* at) const {
  if (shape.vector || shape.reference || shape.optional || shape.form > Shape::Form::Struct) return "{}";
  if (shape.array_length == 0) return single_value(shape, at);
  const std::uint32_t size = impl::plain_size(shape);
  const impl::Buffer zero(size);
  const std::uint8_t* usual = shape.structure != nullptr ? shape.structure->defaults.data() : zero.data();
  // Every element has the same attributes, and so the same value.
  if (std::memcmp(at, usual, size) == 0) return "{}";
  const std::string element = single_value(shape, at);
  std::string list = element;
  for (std::size_t i = 1; i < shape.array_length; ++i) list.append(", ").append(element);
  return "{{" + list + "}}";
}

std::string Spelling::single_value(const Shape& shape, const std::uint8_t* at) const {
  if (const impl::Struct* structure = shape.structure) {
    if (std::ranges::equal(structure->defaults, impl::Bytes(at, structure->size))) return "{}";
    std::string list;
    for (const auto& member : structure->members)
      list += (list.empty() ? "" : ", ") + value(member.shape, at + member.offset);
    return "{" + list + "}";
  }
  if (shape.scalar == Scalar::F32) return real_literal(impl::load<float>(at), "F");
  if (shape.scalar == Scalar::F64) return real_literal(impl::load<double>(at), "");
  const std::int64_t number = integer_at(shape.scalar, at);
  return shape.enumeration != nullptr ? enum_value(*shape.enumeration, number) : integer_literal(shape.scalar, number);
}

std::string Spelling::enum_value(const impl::Enum& enumeration, std::int64_t value) const {
  if (const auto* member = impl::find_member(enumeration, value)) {
    return type(enumeration.name) + "::" + identifier(member->name);
  }
  return fmt::format("{}{{{}}}", type(enumeration.name), integer_literal(enumeration.scalar, value));
}

}  // namespace replicate::generator

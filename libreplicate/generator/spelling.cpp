#include "spelling.h"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <limits>
#include <set>
#include <sstream>

#include <fmt/core.h>

#include "schema/names.h"

namespace replicate::generator {
namespace {

using impl::Scalar;
using impl::Shape;

// Keywords, then the macros that the standard library or the compiler itself may define.
constexpr std::string_view kTaken =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class compl"
    " concept const consteval constexpr constinit const_cast continue co_await co_return co_yield decltype default"
    " delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long"
    " mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template this"
    " thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile wchar_t"
    " while xor xor_eq EOF INFINITY NAN NULL errno linux stderr stdin stdout unix ";

std::int64_t load_integer(Scalar scalar, const std::uint8_t* at) {
  if (scalar == Scalar::I8) return impl::load<std::int8_t>(at);
  if (scalar == Scalar::I16) return impl::load<std::int16_t>(at);
  if (scalar == Scalar::I32) return impl::load<std::int32_t>(at);
  std::int64_t value = 0;
  std::memcpy(&value, at, impl::size_of(scalar));
  return value;
}

// fmt gives the shortest text that reads back as the same number.
template <class Real>
std::string real_literal(Real value, std::string_view suffix) {
  const std::string digits = fmt::format("{}", value);
  return fmt::format("{}{}{}", digits, digits.find_first_of(".e") == std::string::npos ? ".0" : "", suffix);
}

}  // namespace

std::string identifier(std::string_view name) {
  static const std::set<std::string, std::less<>> taken = [] {
    std::istringstream words{std::string(kTaken)};
    return std::set<std::string, std::less<>>(std::istream_iterator<std::string>(words), {});
  }();
  return std::string(name) + (taken.contains(name) ? "_" : "");
}

bool is_namespace(std::string_view text) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  const std::size_t colons = text.find("::");
  const std::string_view part = text.substr(0, colons);
  if (part.empty() || (part[0] >= '0' && part[0] <= '9') || identifier(part) != part) return false;
  if (part.find_first_not_of(kLetters) != std::string_view::npos) return false;
  return colons == std::string_view::npos || is_namespace(text.substr(colons + 2));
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
  return value == std::numeric_limits<std::int64_t>::min() ? "INT64_MIN" : std::to_string(value);
}

std::string Spelling::space(std::string_view schema_namespace) const {
  if (!chosen_namespace_.empty()) return chosen_namespace_;
  std::string text = "net";
  for (; !schema_namespace.empty(); schema_namespace = impl::namespace_of(schema_namespace)) {
    text.insert(0, identifier(impl::last_part(schema_namespace)) + "::");
  }
  return text;
}

std::string Spelling::type(std::string_view qualified_name) const {
  return fmt::format("::{}::{}", space(impl::namespace_of(qualified_name)),
                     identifier(impl::last_part(qualified_name)));
}

std::string Spelling::type(const Shape& shape) const {
  std::string single = scalar_type(shape.scalar);
  if (shape.structure != nullptr) single = type(shape.structure->name);
  if (shape.enumeration != nullptr) single = type(shape.enumeration->name);
  if (shape.reference) {
    single = shape.target == 0 ? "::replicate::AnyId"
                               : fmt::format("::replicate::Id<{}>", type(schema_.find(shape.target)->name));
  }
  return shape.array_length == 0 ? single : fmt::format("::std::array<{}, {}>", single, shape.array_length);
}

std::string Spelling::type(const impl::Type& table, const impl::Field& field) const {
  const impl::Variable& variable = table.layout.variables[field.first_variable];
  const bool borrowed = table.layout.borrowed;
  std::string element = type(field.shape);
  if (field.shape.form == Shape::Form::String) {
    const impl::Variable& string = field.shape.vector ? variable.element->variables.front() : variable;
    element = borrowed ? "::replicate::Text" : fmt::format("::replicate::String<{}>", string.max_length);
  }
  if (!field.shape.vector) return element;
  return borrowed ? fmt::format("::replicate::List<{}>", element)
                  : fmt::format("::replicate::Vector<{}, {}>", element, variable.max_length);
}

std::string Spelling::value(const Shape& shape, const std::uint8_t* at) const {
  if (shape.vector || shape.reference || shape.form == Shape::Form::String) return "{}";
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
  const std::int64_t number = load_integer(shape.scalar, at);
  return shape.enumeration != nullptr ? enum_value(*shape.enumeration, number) : integer_literal(shape.scalar, number);
}

std::string Spelling::enum_value(const impl::Enum& enumeration, std::int64_t value) const {
  if (const auto* member = impl::find_member(enumeration, value)) {
    return type(enumeration.name) + "::" + identifier(member->name);
  }
  return fmt::format("{}{{{}}}", type(enumeration.name), integer_literal(enumeration.scalar, value));
}

}  // namespace replicate::generator

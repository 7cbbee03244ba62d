#include "csharp/literals.h"

#include <array>

#include <fmt/core.h>

#include "base/finite.h"
#include "portable_text.h"
#include "spelling.h"

namespace replicate::generator::csharp {
namespace {

template <class Real>
std::string real_text(Real value, std::string_view type, char suffix) {
  if (impl::is_finite(value)) return fmt::format("{}{}", value, suffix);
  return fmt::format("{}.{}", type, impl::is_nan(value) ? "NaN" : value < 0 ? "NegativeInfinity" : "PositiveInfinity");
}

}  // namespace

std::string_view scalar_type(impl::Scalar scalar) {
  constexpr std::array<std::string_view, 11> kTypes{"bool", "sbyte", "byte",  "short", "ushort", "int",
                                                    "uint", "long",  "ulong", "float", "double"};
  return kTypes[static_cast<std::size_t>(scalar)];
}

std::string integer_literal(impl::Scalar scalar, std::int64_t value) {
  return scalar == impl::Scalar::U64 ? std::to_string(static_cast<std::uint64_t>(value)) : std::to_string(value);
}

std::string scalar_literal(impl::Scalar scalar, const std::uint8_t* at) {
  if (scalar == impl::Scalar::Bool) return *at != 0 ? "true" : "false";
  if (scalar == impl::Scalar::F32) return real_text(impl::load<float>(at), "float", 'F');
  if (scalar == impl::Scalar::F64) return real_text(impl::load<double>(at), "double", 'D');
  return csharp::integer_literal(scalar, integer_at(scalar, at));
}

std::string string_literal(std::string_view utf8) {
  std::string literal = "\"";
  while (!utf8.empty()) {
    const std::uint32_t character = take_character(utf8);
    const bool plain = character >= ' ' && character <= '~' && character != '"' && character != '\\';
    literal += plain ? std::string(1, static_cast<char>(character)) : fmt::format("\\U{:08X}", character);
  }
  return literal + '"';
}

std::string comment_text(std::string_view utf8) {
  std::string text;
  for (const char c : one_line(utf8))
    text += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string(1, c);
  return text;
}

}  // namespace replicate::generator::csharp

#include "csharp/literals.h"

#include <array>

#include <fmt/core.h>

#include "base/finite.h"
#include "base/utf8.h"
#include "spelling.h"

namespace replicate::generator::csharp {
namespace {

template <class Real>
std::string real_text(Real value, std::string_view type, char suffix) {
  if (impl::is_finite(value)) return fmt::format("{}{}", value, suffix);
  return fmt::format("{}.{}", type, impl::is_nan(value) ? "NaN" : value < 0 ? "NegativeInfinity" : "PositiveInfinity");
}

// Removes the first character from the text. A byte that is not UTF-8 gives U+FFFD.
std::uint32_t take_character(std::string_view& text) {
  const auto first = static_cast<std::uint8_t>(text.front());
  const std::size_t size = first < 0xC0 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
  const std::string_view bytes = text.substr(0, size);
  const bool valid = impl::is_utf8(bytes);
  text.remove_prefix(valid ? size : 1);
  if (!valid) return 0xFFFD;
  std::uint32_t character = size == 1 ? first : first & (0x7FU >> size);
  for (const char byte : bytes.substr(1)) character = character << 6U | (static_cast<std::uint8_t>(byte) & 0x3FU);
  return character;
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
  while (!utf8.empty()) {
    const std::string_view before = utf8;
    const std::uint32_t character = take_character(utf8);
    const bool control = character < ' ' || (character >= 0x7F && character < 0xA0);
    if (control || character == 0x2028 || character == 0x2029 || (character >= 0xFFFD && character <= 0xFFFF)) {
      text += ' ';
    } else if (character == '<' || character == '>' || character == '&') {
      text += character == '<' ? "&lt;" : character == '>' ? "&gt;" : "&amp;";
    } else {
      text += before.substr(0, before.size() - utf8.size());
    }
  }
  return text;
}

std::string base64(impl::Bytes bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); i += 3) {
    std::uint32_t group = 0;
    for (std::size_t k = 0; k < 3; ++k) group = group << 8U | (i + k < bytes.size() ? bytes[i + k] : 0U);
    for (std::size_t k = 0; k < 4; ++k) text += i + k <= bytes.size() ? kDigits[group >> (18 - 6 * k) & 63U] : '=';
  }
  return text;
}

}  // namespace replicate::generator::csharp

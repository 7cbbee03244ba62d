// What paths and the JSON reader share when a caller names fields and enum members in text: the checks, and the errors
// that say what was wrong and what would be right.
#pragma once

#include <algorithm>

#include <fmt/core.h>

#include "base/error.h"
#include "base/utf8.h"
#include "codec/value/value.h"

namespace replicate::impl {

inline Error invalid(std::string_view path, std::string_view why) {
  return {REP_INVALID, fmt::format("{} {}", path, why)};
}

template <class Range>
std::string names_of(const Range& all) {
  std::string known;
  for (const auto& one : all) known += (known.empty() ? "" : ", ") + one.name;
  return all.empty() ? "none" : known;
}

template <class Range>
Error unknown_name(std::string_view path, std::string_view what, std::string_view name, const Range& all) {
  return invalid(path, fmt::format("has no {} \"{}\"; it has {}", what, printable(name, 64), names_of(all)));
}

inline Error check_length(const Variable& string, std::string_view path, std::string_view text) {
  if (text.size() <= string.max_length) return {};
  return invalid(path, fmt::format("has {} bytes, and its limit is {}", text.size(), string.max_length));
}

inline Error check_count(const Variable& vector, std::string_view path, std::size_t count) {
  if (count <= vector.max_length) return {};
  return invalid(path, fmt::format("has {} elements, and its max_length is {}", count, vector.max_length));
}

// Stores the value of a member's name, or for flags, of several names with spaces between. Leaves `to` alone on
// failure.
inline Error read_enum(std::string_view names, const Enum& enumeration, std::string_view path, void* to) {
  std::uint64_t bits = 0;
  for (bool more = !enumeration.flags || !names.empty(); more;) {
    const std::string_view name = enumeration.flags ? names.substr(0, names.find(' ')) : names;
    const auto member = std::ranges::find(enumeration.members, name, &Enum::Member::name);
    if (member == enumeration.members.end()) return unknown_name(path, "value", name, enumeration.members);
    bits |= static_cast<std::uint64_t>(member->value);
    more = name.size() < names.size();
    if (more) names.remove_prefix(name.size() + 1);
  }
  store_integer(enumeration.scalar, to, static_cast<std::int64_t>(bits));
  return {};
}

}  // namespace replicate::impl

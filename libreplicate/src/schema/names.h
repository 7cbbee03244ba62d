// Helpers for a schema's names: qualified names such as "coop.Player", the keywords for kinds and scalars, and the
// members of enums. They are used while a schema is loaded, and later to check and print values.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>

#include "schema/model.h"

namespace replicate::impl {

inline constexpr std::array<std::string_view, 7> kKindNames{"object",  "input",  "hello", "request",
                                                            "command", "effect", "event"};

inline std::string_view name_of(Kind kind) {
  return kind != Kind::Value ? kKindNames[static_cast<std::size_t>(kind)] : "value";
}

inline std::string_view name_of(Scalar scalar) {
  constexpr std::array<std::string_view, 11> kNames{"bool", "byte", "ubyte", "short", "ushort", "int",
                                                    "uint", "long", "ulong", "float", "double"};
  return kNames[static_cast<std::size_t>(scalar)];
}

inline std::string_view last_part(std::string_view name) { return name.substr(name.rfind('.') + 1); }

inline std::string_view namespace_of(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  return name.substr(0, dot == std::string_view::npos ? 0 : dot);
}

inline std::string qualify(std::string_view space, std::string_view name) {
  return space.empty() ? std::string(name) : std::string(space).append(".").append(name);
}

// Finds which of the sorted names in `known` is meant by `name`, written inside the namespace `space`. Like
// FlatBuffers, it tries the innermost namespace first. Returns an empty string if there is no match.
inline std::string resolve(std::string_view name, std::string_view space, std::span<const std::string> known) {
  for (;; space = namespace_of(space)) {
    std::string candidate = qualify(space, name);
    if (std::ranges::binary_search(known, candidate)) return candidate;
    if (space.empty()) return {};
  }
}

// A sort key that orders an enum's members by value, whether the enum is signed or not.
inline std::uint64_t rank_of(const Enum& enumeration, std::int64_t value) {
  return static_cast<std::uint64_t>(value) ^ (enumeration.scalar == Scalar::U64 ? 0 : std::uint64_t{1} << 63U);
}

// Returns null if no member has this value.
inline const Enum::Member* find_member(const Enum& enumeration, std::int64_t value) {
  const auto rank = [&](const Enum::Member& member) { return rank_of(enumeration, member.value); };
  const auto found = std::ranges::lower_bound(enumeration.members, rank_of(enumeration, value), {}, rank);
  return found != enumeration.members.end() && found->value == value ? &*found : nullptr;
}

// A type's key is the 32-bit FNV-1a hash of its name. Keys are sent and saved, so this must not change.
inline rep_type key_of(std::string_view qualified_name) {
  std::uint32_t hash = 2166136261U;
  for (const char c : qualified_name) hash = (hash ^ static_cast<std::uint8_t>(c)) * 16777619U;
  return hash;
}

}  // namespace replicate::impl

// Says where each attribute may stand, and parses attributes' values while the model is built. Each `read_` function
// reports an error and returns nothing if the value is wrong.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "schema/declarations.h"

namespace replicate::impl {

// What an attribute is attached to. A Field belongs to a table, and a Member to a struct.
enum class Site : std::uint8_t { Table, Field, Struct, Member, Enum };

// Reports each of Replicate's attributes that means nothing on `declaration`, or has a value that it does not take.
// `kind` is the kind of the table that is declared, or that holds the field. Without one, any kind will do.
void check_placement(const Declaration& declaration, Site site, std::optional<Kind> kind, Diagnostics& diagnostics);

// An attribute that release 1.0 lacked, so that a game may have one of its own with the same name. A binary schema does
// not say who declared an attribute, so there Replicate's has a reserved name.
struct LaterAttribute {
  std::string_view name;
  std::string_view reserved;
};
inline constexpr std::array<LaterAttribute, 2> kLaterAttributes{
    {{"attached", "replicate_attached"}, {"shared", "replicate_shared"}}};

// A binary schema has no place for a string's default, so the text loader keeps it in this attribute.
inline constexpr std::string_view kDefaultAttribute = "replicate_default";

// Takes the name of an attribute in a binary schema, and returns the name by which the rules know it. That is empty for
// a game's own attributes, and for those of FlatBuffers that make no difference to Replicate.
std::string_view meaning_of(std::string_view name);

inline bool has_value(const Attribute& attribute) { return attribute.value != "0"; }

// Parses a finite decimal number, whatever the locale.
std::optional<double> to_real(std::string_view text);
std::string_view trim(std::string_view text);

std::optional<double> read_positive(const Attribute& attribute, Diagnostics& diagnostics);
std::optional<std::uint32_t> read_count(const Attribute& attribute, std::uint32_t least, std::uint32_t most,
                                        Diagnostics& diagnostics);
// Returns the index of the attribute's value in `choices`.
std::optional<std::size_t> read_choice(const Attribute& attribute, std::initializer_list<std::string_view> choices,
                                       Diagnostics& diagnostics);
// Resolves the attribute's value to one of the sorted names in `known`, starting in the namespace of `owner`. `what`
// describes those names for the error, as in "an input table".
std::optional<std::string> read_name(const Attribute& attribute, std::string_view owner,
                                     std::span<const std::string> known, std::string_view what,
                                     Diagnostics& diagnostics);

}  // namespace replicate::impl

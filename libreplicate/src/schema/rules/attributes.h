// Where each attribute may stand, and how its value is read. A reader that fails reports why and gives nothing.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "schema/declarations.h"

namespace replicate::impl {

enum class Site : std::uint8_t { Table, Field, Struct, Member, Enum };

// Reports those of our attributes that mean nothing on `declaration`. `kind` is that of the table, or the field's
// table.
void check_placement(const Declaration& declaration, Site site, std::optional<Kind> kind, Diagnostics& diagnostics);

// False for a game's own attributes, and for those of FlatBuffers that change nothing here.
bool is_known_attribute(std::string_view name);

inline bool has_value(const Attribute& attribute) { return attribute.value != "0"; }

// A finite decimal number, whatever the locale.
std::optional<double> to_real(std::string_view text);
std::string_view trim(std::string_view text);

std::optional<double> read_positive(const Attribute& attribute, Diagnostics& diagnostics);
std::optional<std::uint32_t> read_count(const Attribute& attribute, std::uint32_t least, std::uint32_t most,
                                        Diagnostics& diagnostics);
// An index into `choices`.
std::optional<std::size_t> read_choice(const Attribute& attribute, std::initializer_list<std::string_view> choices,
                                       Diagnostics& diagnostics);
// Which of the sorted `known` the value names, from inside the namespace of `owner`. `what` is "an input table", say.
std::optional<std::string> read_name(const Attribute& attribute, std::string_view owner,
                                     std::span<const std::string> known, std::string_view what,
                                     Diagnostics& diagnostics);

}  // namespace replicate::impl

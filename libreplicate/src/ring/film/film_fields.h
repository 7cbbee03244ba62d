// Converts between an input table as this release lays it out in memory, and the description of its fields in a film. A
// film describes its own fields, so it stays readable when that layout changes. The film's writer and reader use this
// once for the Start record, and then for each value.
#pragma once

#include <string>
#include <vector>

#include "film_generated.h"
#include "ring/match.h"

namespace replicate::impl::ring {

using FilmFields = flatbuffers::Vector<flatbuffers::Offset<film::Field>>;

// Describes each variable of the input, in their order.
flatbuffers::Offset<FilmFields> describe_fields(flatbuffers::FlatBufferBuilder& builder, const Type& input);
// Finds the input's variable for each of the film's fields, by name. Returns a description of the first difference
// between the two, or an empty string if there is none.
std::string match_fields(const FilmFields& fields, const Type& input, std::vector<const Variable*>& variables);

// Returns a variable's wire value as one number, which is how a film stores it.
std::uint64_t get_field(const Variable& variable, const Input& input);
// Returns false if the number is not a valid value of the variable.
[[nodiscard]] bool set_field(const Variable& variable, std::uint64_t value, Input& input);

}  // namespace replicate::impl::ring

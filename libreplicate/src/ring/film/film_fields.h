// Between an input table as this release lays it out, and as schemas/film.fbs describes it for good.
#pragma once

#include <string>
#include <vector>

#include "film_generated.h"
#include "ring/match.h"

namespace replicate::impl::ring {

using FilmFields = flatbuffers::Vector<flatbuffers::Offset<film::Field>>;

// One for each variable, in their order.
flatbuffers::Offset<FilmFields> describe_fields(flatbuffers::FlatBufferBuilder& builder, const Type& input);
// Finds the variable for each field, by name. Returns the first difference in words, or nothing.
std::string match_fields(const FilmFields& fields, const Type& input, std::vector<const Variable*>& variables);

std::uint64_t get_field(const Variable& variable, const Input& input);
// False if that is no value of the variable.
[[nodiscard]] bool set_field(const Variable& variable, std::uint64_t value, Input& input);

}  // namespace replicate::impl::ring

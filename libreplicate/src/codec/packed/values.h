// Whole values, ids and vectors in the packed encoding. Updates and inputs are made of these, and a ring's messages use
// them too. A reader that meets an invalid value fails its BitReader.
#pragma once

#include <span>

#include "codec/bits.h"
#include "codec/state/vector_record.h"

namespace replicate::impl {

// How many bits it takes to tell `count` things apart.
constexpr unsigned index_bits(std::size_t count) { return count > 1 ? bit_width(count - 1) : 0; }

void write_id(BitWriter& out, rep_id id);
rep_id read_id(BitReader& in);

// These two take any variable that is not indirect. `words` is the wire value of the whole struct or element.
void write_whole(BitWriter& out, const Variable& variable, const Word* words);
void read_whole(BitReader& in, const Variable& variable, Word* words);

// Writes the vector's length and the elements that changed after this tick.
void write_vector(BitWriter& out, const VectorRecord& vector, Stamp since);
// Patches the vector, or only skips it if `field` is null. A vector may grow only by elements
// that are given, so a short packet cannot make a client allocate much.
void read_vector(BitReader& in, const Variable& variable, rep_vector** field);

}  // namespace replicate::impl

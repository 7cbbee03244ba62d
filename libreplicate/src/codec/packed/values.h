// Whole values, ids and vectors in the packed encoding. A reader that meets an invalid value fails its BitReader.
#pragma once

#include <span>

#include "codec/bits.h"
#include "codec/state/change_record.h"

namespace replicate::impl {

// Bits that tell `count` things apart.
constexpr unsigned index_bits(std::size_t count) { return count > 1 ? bit_width(count - 1) : 0; }

void write_id(BitWriter& out, rep_id id);
rep_id read_id(BitReader& in);

// `words` is the whole wire value. Not for vectors.
void write_whole(BitWriter& out, const Variable& variable, const Word* words);
void read_whole(BitReader& in, const Variable& variable, Word* words);

void write_vector(BitWriter& out, const Variable& variable, const VectorRecord& vector, std::span<const Range> runs);
// Patches the vector in `value`, or with a null value only skips. Growth must come with its elements.
void read_vector(BitReader& in, const Variable& variable, void* value);

}  // namespace replicate::impl

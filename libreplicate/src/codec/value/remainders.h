// The precision of predicted numbers beyond that of the wire. The host and an object's owner must go on from the very
// same values after each step. But rounding those to their wire values would change the game: an object that moves less
// than half a step in a tick would never move.
//
// So from wire level 2, both sides round to a 65,536th of a step. The *remainder* is how many of those a number lies
// from its wire value, and the host sends it to the owner. A quaternion has four, and any other rounded number one.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "codec/state/type_codec.h"

namespace replicate::impl {

// The distance between neighbouring wire values, or 0 for a variable that is sent exactly.
double wire_step(const Variable& variable);

// Each of these works on all of a type's predicted variables. `words` is the wire value of the struct `value`.

// Lists the remainders, or nothing if all are 0.
std::vector<std::int16_t> find_remainders(const TypeCodec& type_codec, const Word* words, const void* value);
// `value` must hold the wire values. Remainders that the list lacks count as 0.
void add_remainders(const TypeCodec& type_codec, std::span<const std::int16_t> remainders, void* value);
// Rounds each variable to its wire value, plus its remainder if `keep_remainders`. Either way the result is a value
// that the schema allows.
void round_predicted(const TypeCodec& type_codec, const Word* words, bool keep_remainders, void* value);

}  // namespace replicate::impl

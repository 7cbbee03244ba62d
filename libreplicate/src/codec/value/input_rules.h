// The rules that make sure that a press is never lost and never doubled. A client or a ring follows them as it samples
// the game's input for each step, and a host or a ring when it must drop an input to shorten a queue.
#pragma once

#include "codec/value/misuse_warnings.h"
#include "codec/value/value.h"

namespace replicate::impl {

// Quantises an input. A press stays set until it is released, even if the game sets the input again before its tick.
void latch_input(const Layout& layout, const void* input, Word* words, MisuseWarnings& warnings);
// Turns a wire value into the game's struct. What is absent gets its default, whatever a peer has sent for it.
void decode_input(const Layout& layout, const Word* words, void* input);
// Puts every press back to its default. Call it when a step has taken the input.
void release_presses(const Layout& layout, Word* words);

// Whether `input` can be dropped: the game would still see every press and release if it saw only `neighbour`. Floats
// and angles are analogue, and lose nothing that matters. An integer may be a set of buttons, so it must equal the
// neighbour's, unless `wide_are_axes` is set and it has more than one bit.
bool is_redundant(const Layout& layout, const Word* input, const Word* neighbour, bool wide_are_axes = false);

}  // namespace replicate::impl

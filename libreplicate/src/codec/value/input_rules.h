// What clients, hosts and rings agree on about inputs: a press is never lost and never doubled.
#pragma once

#include "codec/value/clamp_warnings.h"
#include "codec/value/value.h"

namespace replicate::impl {

// Quantises an input. A press stays set until it is released, even if the game sets the input again before its tick.
void latch_input(const Layout& layout, const void* input, Word* words, ClampWarnings& clamp_warnings);
void release_presses(const Layout& layout, Word* words);

// Whether the game would see every press and release if it saw `neighbour` and never `input`. Sticks and angles lose
// nothing that matters. An integer may be a set of buttons, unless `wide_are_sticks` and it has more than one bit.
bool is_redundant(const Layout& layout, const Word* input, const Word* neighbour, bool wide_are_axes = false);

}  // namespace replicate::impl

// The state packet of the predictive encoding. packet_writer.cpp writes it when the host flushes a tick, and
// packet_reader.cpp reads it at the start of a client's frame.
//
//   header                                                                           framing.h
//   0, or 1 basis number(2) place:1 roster, and a predicted delta for each slot      roster.h, delta.h
//   a list of slots, and for each perhaps notes, and then 1 and a predicted delta, or an absolute update    notes.h
//   any number of sections:
//     1 0 fragment                                                                   framing.h
//     1 1 place:1 last:1 offset number(4) length number(6), padding to a byte, the bytes of a codebook
//   0, and zeros to a byte
//
// `basis` is the number of packets between this one and the newest whose fate the host knew. The deltas are predicted
// only from samples that came in that packet or before it. `place` says which of the client's two codebooks is meant.
// A packet without a basis has no predicted deltas.
#pragma once

#include <memory>

#include "codec/state/state_reader.h"
#include "codec/state/state_writer.h"

namespace replicate::impl {

class CommonMasks;

constexpr unsigned kBasisOrder = 2;
constexpr unsigned kPartOffsetOrder = 4;
constexpr unsigned kPartLengthOrder = 6;

std::unique_ptr<StateWriter> make_predictive_writer(const std::vector<TypeCodec>& type_codecs,
                                                    const CommonMasks& masks);
std::unique_ptr<StateReader> make_predictive_reader(const std::vector<TypeCodec>& type_codecs, ObjectStatePool& pool);

}  // namespace replicate::impl

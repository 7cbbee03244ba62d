// What the host remembers of one object's past for the predictive encoding. The host's SampleHistory brings it up to
// date when a step ends, and the encoding reads it when the tick is flushed.
//
// An object whose sample has changed lately has a ring of samples, one for each tick. Any other has only its *resting
// sample*, which lies in its ChangeRecord. While there is a ring, the resting sample is the one from before it began.
#pragma once

#include <algorithm>
#include <cstdint>

#include "codec/state/change_record.h"

namespace replicate::impl {

// A ring never holds more ticks than this.
constexpr std::uint32_t kMostSampleTicks = 128;
// A prediction uses no sample that is more ticks than this older than the client's newest.
constexpr std::uint32_t kMostSpan = 15;

// The rings of neighbouring objects are interleaved, so that one tick's samples lie together and a step writes them in
// order. This is how far apart one ring's samples are, for a type whose sample has this size.
constexpr std::uint32_t ring_stride(std::uint32_t sample_size) { return std::max(sample_size, 64U); }

struct SampleTrack {
  SampleBlock* in_ring(Stamp tick, std::uint32_t stride) const { return ring + std::size_t{tick & ring_mask} * stride; }

  // Whether the ring alone gives the public delta from any tick since `confirmed`, so that the record need not be read.
  bool is_steady(Stamp now, Stamp confirmed) const { return moved == now && steady_since <= confirmed; }
  // A hint that a steady delta is about to be encoded for a client that holds these samples, given as in HeldSamples.
  // It fetches them as if they were of the commonest size.
  void prefetch(Stamp now, Stamp newest, std::uint32_t held) const {
    if (ring == nullptr) return;
    prefetch_memory(in_ring(now, ring_stride(1)));
    for (; held != 0; held &= held - 1) {
      prefetch_memory(in_ring(newest - static_cast<Stamp>(std::countr_zero(held)), ring_stride(1)));
    }
  }

  SampleBlock* ring = nullptr;
  Stamp ring_since = 0;  // The tick of the change with which the ring began.
  Stamp moved = 0;       // The last tick in which the sample changed.
  // Every change after this tick has been to a smooth public variable, and to no discrete one, and needs no hint.
  Stamp steady_since = 0;
  std::uint16_t type = 0;
  std::uint8_t ring_mask = 0;     // One less than the ticks in a ring.
  std::uint8_t last_changes = 0;  // The ChangeKinds of the last edit that changed anything.
};

}  // namespace replicate::impl

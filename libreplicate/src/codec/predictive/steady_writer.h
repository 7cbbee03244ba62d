// Encodes steady deltas, many at a time, from their objects' rings alone. It gives the very bits that DeltaWriter
// would.
//
// Encoding one delta is a long chain of steps that each wait for the last, and it ends in a branch that cannot be
// foreseen. So this does each step for a whole batch before the next, and the processor overlaps the deltas.
#pragma once

#include <span>
#include <vector>

#include "codec/predictive/block_choice.h"

namespace replicate::impl {

class SteadyWriter {
 public:
  explicit SteadyWriter(const std::vector<TypeCodec>& type_codecs) : type_codecs_(&type_codecs) {}

  // A delta that is too long for its request goes to `long_updates`.
  void encode(const Codebook& codebook, std::span<SteadyRequest> requests, Stamp now, BitWriter& long_updates);

 private:
  static constexpr std::size_t kBatch = 64;

  // One delta of the batch, which are all of one type.
  struct Member {
    const SampleBlock* ring = nullptr;
    Stamp newest = 0;  // These two are as in HeldSamples.
    std::uint32_t ticks = 0;
    std::uint32_t later = 0;  // Of the blocks that have been chosen for, the first that the delta holds.
    SteadyRequest* request = nullptr;
  };

  // A block of one delta.
  struct Chosen {
    BlockChoice choice;
    std::uint32_t later = 0;  // The next block that the delta holds.
    Next next = kEnd;
  };

  class Rings;

  void choose(Rings rings, const SampleLayout& layout, std::uint32_t index, const BlockCode& code);
  template <VariableBlock::Kind Kind>
  void try_predictor(Rings rings, const VariableBlock& block, const BlockCode& code, std::uint32_t index,
                     std::size_t count, Chosen* chosen);
  void keep_better(std::size_t count, Chosen* chosen);
  std::size_t keep_undecided(std::size_t count, const Chosen* chosen, std::uint32_t good_enough);
  void write(const Codebook& codebook, const SampleLayout& layout, BitWriter& long_updates);

  const std::vector<TypeCodec>* type_codecs_;
  std::array<Member, kBatch> members_;
  std::size_t count_ = 0;
  std::vector<Chosen> chosen_;                    // By block, and then by member.
  std::array<std::uint8_t, kBatch> undecided_{};  // The members for which the next predictor is to be tried.
  std::array<BlockChoice, kBatch> tried_;         // What a predictor after the first gave for each of those.
};

}  // namespace replicate::impl

// Sorts an object type's variables for the predictive encoding, once, when a host or a client is made.
//
// A *sample* is the values that an object's predictable variables had in one tick, as a list of *components* of up to
// 32 bits. Floats, quaternions and wide integers are predictable, and so is every other member of a struct that holds
// one of those, so that a struct is always of one tick. All other variables are *discrete*, and so are fields that
// would make a sample too large. Those are sent whole, and only when they change.
//
// Both kinds are sent in *blocks*, of up to four components or up to eight discrete variables. The blocks are in the
// order of access, so each viewer sees a prefix of them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/machine.h"
#include "codec/value/value.h"

namespace replicate::impl {

constexpr std::uint32_t kBlockComponents = 4;
constexpr std::uint32_t kBlockVariables = 8;

// One block's part of a sample. Each component is shifted up to the top of its word, so that ordinary arithmetic on the
// word wraps round as the component does. The words beyond the block's count are 0.
using SampleBlock = std::array<Word, kBlockComponents>;

inline bool differs(const SampleBlock& a, const SampleBlock& b) { return differing_bytes(&a, &b) != 0; }

struct VariableBlock {
  enum class Kind : std::uint8_t {
    Numbers,
    Quaternion,  // The components are the index of the largest member, and the other three members.
    Discrete,
  };

  // Takes the block's components from an object's wire value.
  SampleBlock gather(const Word* wire) const {
    if (kind == Kind::Quaternion) [[unlikely]] {
      const auto value = load<std::uint64_t>(wire + words[0]);
      const auto member = [&](unsigned i) { return static_cast<Word>(value >> (2 + i * (32 - shifts[1]))) * units[1]; };
      return {static_cast<Word>(value) * units[0], member(0), member(1), member(2)};
    }
    return {wire[words[0]] * units[0], wire[words[1]] * units[1], wire[words[2]] * units[2], wire[words[3]] * units[3]};
  }
  // The reverse of `gather`.
  void scatter(const SampleBlock& components, Word* wire) const;

  Kind kind = Kind::Discrete;
  std::uint8_t count = 0;                                  // Of components, or of discrete variables.
  std::array<std::uint8_t, kBlockComponents> shifts{};     // 32 less each component's bits.
  std::uint32_t place = 0;                                 // The index of its SampleBlock in a sample.
  SampleBlock units{};                                     // 1 << shift for each component, and 0 beyond the count.
  SampleBlock under_halves{};                              // The greatest number below half of each unit.
  std::array<std::uint32_t, kBlockComponents> words{};     // Where each component is in the wire value.
  std::array<std::uint32_t, kBlockVariables> variables{};  // The variable of each component, or each discrete one.
};

struct SampleLayout {
  static constexpr std::uint32_t kSampled = UINT32_MAX;

  // A reference that is part of the sample. Its id is two words: the object's index, and then its generation. These
  // members say where the first of them is.
  struct SampledReference {
    std::uint32_t word = 0;       // In the wire value.
    std::uint32_t place = 0;      // Which SampleBlock of the sample holds it.
    std::uint32_t component = 0;  // Within that SampleBlock.
  };

  explicit SampleLayout(const Type& type);

  // Fills a sample from an object's wire value. It must be the very sample that a client takes from a full update, in
  // which any id of generation 0 arrives as 0.
  void gather(const Word* wire, SampleBlock* sample) const {
    SampleBlock* next = sample;
    for (const std::uint32_t block : sampled) *next++ = blocks[block].gather(wire);
    for (const SampledReference& reference : references) {
      const Word generation = wire[reference.word + 1];
      if (generation == 0) sample[reference.place][reference.component] = 0;
    }
  }
  // How many SampleBlock a sample has.
  std::uint32_t size() const { return static_cast<std::uint32_t>(sampled.size()); }

  std::vector<VariableBlock> blocks;   // The first is always there, and is public. It is empty if no variable is.
  std::vector<std::uint32_t> sampled;  // The blocks that are not discrete, in the order of their places.
  std::vector<SampledReference> references;
  // For each discrete variable, its block's index times kBlockVariables plus its own index there. kSampled for others.
  std::vector<std::uint32_t> discrete_at;
  std::array<std::uint32_t, 3> visible{};  // For each FieldAccess but Host, how many blocks it sees.
  std::uint32_t public_sampled = 0;        // So many of the first blocks are public and not discrete.
  // The index, within the blocks of the whole schema, of this type's first. A codebook has a code for each of those.
  std::uint32_t first_block = 0;
};

}  // namespace replicate::impl

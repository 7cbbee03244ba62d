// One way to send a block of components: measured from one predictor, or from the baseline itself. DeltaWriter and
// SteadyWriter each size up a few of these for a block, and write the shortest.
#pragma once

#include "codec/packed/update_builder.h"
#include "codec/predictive/codebook.h"

namespace replicate::impl {

struct BlockChoice {
  // A choice is always set in place, because copying one that has just been made would stall on those stores.
  void set(const BlockCode& code, const Difference& found, Next next, std::uint32_t predictor) {
    const auto& tallies = code.tallies[predictor != 0 ? 1 : 0];
    const auto all_widths = std::bit_cast<std::uint32_t>(found.widths);
    std::uint32_t tally = 0;
    for (std::size_t i = 0; i < kBlockComponents; ++i) tally += tallies[i][all_widths >> 8 * i & 255U];
    const BlockHead made = BlockHead::of(tally % 256, next, predictor);
    const std::uint32_t total = code.head_sizes[made.symbol] + tally / 256;
    shifted = found.shifted.words();
    widths = found.widths;
    head = made;
    size = total;
  }

  template <class Out>
  void write_parts(Out& out, const VariableBlock& block, const BlockCode& code) const {
    const CodeWord word = code.head_word(block, head);
    out.put(word.bits, word.size);
    const auto& codes = code.residual_codes[BlockCode::context_of(head)];
    for (std::size_t i = 0; i < kBlockComponents; ++i) {
      const ResidualCode& residual = codes[i][widths[i]];
      const std::uint32_t negative = shifted[i] >> 31U;
      const std::uint64_t magnitude = ((shifted[i] ^ (0 - negative)) + negative) >> block.shifts[i];
      out.put(residual.offset + (2 * magnitude + negative) * residual.scale, residual.size);
    }
  }
  void write(UpdateBuilder& out, const VariableBlock& block, const BlockCode& code) const {
    WordBuilder word;
    write_parts(word, block, code);
    if (word.size > kMaxBits) [[unlikely]]
      return write_parts(out, block, code);
    out.put(word.bits, word.size);
  }

  SampleBlock shifted{};  // These two are as in Difference.
  Widths widths{};
  BlockHead head;
  std::uint32_t size = 0;  // Of the whole block. It is a guess if the head has no word of its own.
};

}  // namespace replicate::impl

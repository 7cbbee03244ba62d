// The grammar of a predicted delta. DeltaWriter writes it when the host flushes a tick, and DeltaParser reads it, both
// for a client and for the bandwidth profiler. codec/state/sample_layout.h explains samples and blocks.
//
//   delta    [the head of hints, and hints]  the type's first block, and each later one that has changed
//   block    head  residuals or values  [blocks skipped, less one, number(1)]
//
// A *head* is one symbol of the block's prefix code, and says three things:
//
//   bits 0-7    For components: two bits for each, which are the width of its residual, or kWide for that or more.
//               For discrete variables: a bit for each that follows, whole.
//   bits 8-9    What follows this block: a Next.
//   bits 10-11  For components: which of the block's predictors they are measured from. With 0, they are measured from
//               the client's newest acknowledged sample itself, which is also what a block that is left out has.
//
// A residual's *width* is the number of significant bits in its magnitude. If the head leaves that open, a symbol gives
// it, less kWide. Then come the sign, and the bits of the magnitude below its highest.
#pragma once

#include <cstdint>

#include "codec/predictive/predictor.h"
#include "codec/predictive/prefix_code.h"
#include "codec/state/state_packet.h"

namespace replicate::impl {

constexpr unsigned kWide = 3;
constexpr unsigned kWidths = 33;
// The fixed code of a width's symbol, and of the hints' symbol, is a number of this order.
constexpr unsigned kFixedOrder = 2;

enum Next : std::uint8_t {
  kEnd,
  kNextBlock,
  kLaterBlock,
  kHintsFirst,  // This head has nothing else. The hints follow it, and then the first block's real head.
};

// What follows block `index`, if the next one that the delta holds is `later`, or else `later` is `end`.
constexpr Next next_of(std::uint32_t index, std::uint32_t later, std::uint32_t end) {
  return later == end ? kEnd : later == index + 1 ? kNextBlock : kLaterBlock;
}

struct BlockHead {
  static constexpr BlockHead of(std::uint32_t contents, Next next, std::uint32_t predictor = 0) {
    return {contents | std::uint32_t{next} << 8U | predictor << 10U};
  }
  static constexpr BlockHead of(const Widths& widths, Next next, std::uint32_t predictor) {
    std::uint32_t contents = 0;
    for (std::size_t i = 0; i < widths.size(); ++i) contents |= std::min<std::uint32_t>(widths[i], kWide) << 2 * i;
    return of(contents, next, predictor);
  }

  constexpr std::uint32_t contents() const { return symbol & 255U; }
  constexpr std::uint32_t width(std::size_t component) const { return symbol >> 2 * component & 3U; }
  constexpr Next next() const { return static_cast<Next>(symbol >> 8U & 3U); }
  constexpr std::uint32_t predictor() const { return symbol >> 10U; }

  std::uint32_t symbol = 0;
};

constexpr BlockHead kHintsHead = BlockHead::of(0, kHintsFirst);

// The fixed code of a head begins with its Next as a `count`: that many ones, and then a zero unless it is the highest
// that may stand there. The head of hints ends there, and that of discrete variables has its bits. That of components
// has its predictor with the lowest bit flipped, as a count, and then a 0 if every residual is 0, or else a 1 and each
// component's two bits as a count.
CodeWord fixed_head(const VariableBlock& block, BlockHead head);
BlockHead read_fixed_head(BitReader& in, const VariableBlock& block);

// Hints are one symbol. It is 0 if rests:1, and woke, teleported and ticket as number(0) each, follow it. Otherwise it
// is 2 * woke + rests, and the other two are 0.
constexpr std::uint32_t symbol_of(const InterpolationHints& hints) {
  constexpr std::uint32_t kLongestWoke = 256;
  return hints.woke >= kLongestWoke || (hints.teleported | hints.ticket) != 0 ? 0
                                                                              : 2 * hints.woke + (hints.rests ? 1 : 0);
}

}  // namespace replicate::impl

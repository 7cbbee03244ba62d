// The predictors and prefix codes with which deltas are written, for every block of the schema. Each connection starts
// with the default codebook, which has one plain predictor and only the fixed codes. The host's CodebookLearner makes
// better ones while the game runs, and each client's Recipient delivers them. A codebook never changes once it is made.
//
// On the wire, a codebook is a count of blocks as number(2), and for each of those:
//
//   the blocks skipped since the last, in the order of the whole schema, as number(2)
//   the code of its heads, and that of the hints
//   for a block of components: predictors:2, each one's span:4 and a rule:3 for each component, and then the code of
//   each component's widths, first for predictor 0 and then for the others
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "codec/predictive/delta.h"
#include "codec/state/type_codec.h"

namespace replicate::impl {

constexpr std::size_t kMostPredictors = 3;

// How a residual of one width is written, after the head. With twice its magnitude plus its sign as x, the bits are
// `offset` + x * `scale`. That gives the width's symbol, and after it x without its highest bit.
struct ResidualCode {
  std::uint64_t offset = 0;
  std::uint32_t scale = 1;
  std::uint32_t size = 0;
};

struct BlockCode {
  // Fills the tables at the end. The host calls it once the codes are set.
  BlockCode& prepare();
  void write(BitWriter& out, const VariableBlock& block) const;
  static BlockCode read(BitReader& in, const VariableBlock& block);

  CodeWord head_word(const VariableBlock& block, BlockHead head) const {
    return heads.encode(head.symbol, [&] { return fixed_head(block, head); });
  }
  CodeWord hints_word(std::uint32_t symbol) const {
    return hints.encode(symbol, [&] { return number_word(symbol, kFixedOrder); });
  }
  // How many bits a block of components takes with this head.
  std::uint32_t size_of(const VariableBlock& block, BlockHead head, const Widths& component_widths) const {
    std::uint32_t size = head_word(block, head).size;
    for (std::size_t i = 0; i < kBlockComponents; ++i) size += tallies[context_of(head)][i][component_widths[i]] / 256U;
    return size;
  }
  // Which of the two sets of codes for widths goes with this head.
  static std::size_t context_of(BlockHead head) { return head.predictor() != 0 ? 1 : 0; }

  std::uint32_t predictor_count = 1;
  // The host tries no further predictor for a block that takes no more bits than this. Clients need not know it.
  std::uint32_t good_enough = 0;
  // A head's predictor 1 is the first of these.
  std::array<SamplePredictor, kMostPredictors> predictors{
      SamplePredictor(2, {kLinearRule, kLinearRule, kLinearRule, kLinearRule})};
  PrefixCode heads;
  PrefixCode hints;  // Only a type's first block uses it.
  std::array<std::array<PrefixCode, kBlockComponents>, 2> widths;
  // By context, component and width.
  std::array<std::array<std::array<ResidualCode, kWidths>, kBlockComponents>, 2> residual_codes{};
  // By the same: the residual's whole size times 256, plus its bits in the head. Those of a block can simply be added.
  std::array<std::array<std::array<std::uint16_t, kWidths>, kBlockComponents>, 2> tallies{};
  // By symbol. A head that has no word of its own is given a typical size.
  std::array<std::uint8_t, PrefixCode::kAlphabet> head_sizes{};
};

class Codebook {
 public:
  // The code of each block of the schema, or null where it has the default.
  using Codes = std::vector<std::shared_ptr<const BlockCode>>;

  // Makes the default codebook, which suits any schema.
  Codebook();
  // Makes one for a host to write with. No two of a host's codebooks may have the same number, and none has 0.
  Codebook(const std::vector<TypeCodec>& type_codecs, Codes codes, std::uint32_t number);
  // Makes one for a client to read with. Fails `in` if it is malformed.
  Codebook(const std::vector<TypeCodec>& type_codecs, BitReader& in);

  // The most bytes that a codebook for these types may take.
  static std::size_t most_bytes(const std::vector<TypeCodec>& type_codecs);
  static std::size_t count_blocks(const std::vector<TypeCodec>& type_codecs);
  static const BlockCode& default_code();

  // `block` is an index within the blocks of the whole schema.
  const BlockCode& operator[](std::size_t block) const {
    return block < codes_.size() && codes_[block] ? *codes_[block] : *default_;
  }
  std::uint32_t number() const { return number_; }
  // A bit for each age of sample that any of its predictors looks for, as in HeldSamples::ticks.
  std::uint16_t ages() const { return ages_; }
  Bytes bytes() const { return bytes_; }

 private:
  Codes codes_;
  const BlockCode* default_ = &default_code();
  std::uint32_t number_ = 0;
  std::uint16_t ages_ = default_->predictors[0].ages();
  Buffer bytes_;
};

}  // namespace replicate::impl

#include "codec/predictive/delta.h"

namespace replicate::impl {
namespace {

constexpr CodeWord count_word(std::uint32_t count, std::uint32_t highest) {
  return {(1U << count) - 1, std::min(count + 1, highest)};
}

std::uint32_t read_count(BitReader& in, std::uint32_t highest) {
  std::uint32_t count = 0;
  while (count < highest && in.get_bit()) ++count;
  return count;
}

}  // namespace

CodeWord fixed_head(const VariableBlock& block, BlockHead head) {
  CodeWord word = count_word(head.next(), kHintsFirst);
  if (head.next() == kHintsFirst) return word;
  if (block.kind == VariableBlock::Kind::Discrete) return word.then({head.contents(), block.count});
  word = word.then(count_word(head.predictor() ^ 1U, 3)).then({head.contents() != 0 ? 1U : 0U, 1});
  for (std::size_t i = 0; i < block.count && head.contents() != 0; ++i)
    word = word.then(count_word(head.width(i), kWide));
  return word;
}

BlockHead read_fixed_head(BitReader& in, const VariableBlock& block) {
  const auto next = static_cast<Next>(read_count(in, kHintsFirst));
  if (next == kHintsFirst) return kHintsHead;
  if (block.kind == VariableBlock::Kind::Discrete) return BlockHead::of(in.get32(block.count), next);
  const std::uint32_t predictor = read_count(in, 3) ^ 1U;
  std::uint32_t contents = 0;
  if (in.get_bit()) {
    for (std::size_t i = 0; i < block.count; ++i) contents |= read_count(in, kWide) << 2 * i;
  }
  return BlockHead::of(contents, next, predictor);
}

}  // namespace replicate::impl

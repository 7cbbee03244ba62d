// The one reader of the grammar in delta.h. It takes a predicted delta apart, and leaves its meaning to a visitor. A
// client's DeltaReader applies it at the start of a frame, and the host counts its bits for the bandwidth profiler.
#pragma once

#include "codec/predictive/codebook.h"

namespace replicate::impl {

class DeltaParser {
 public:
  DeltaParser(BitReader& in, const Codebook& codebook, const SampleLayout& layout)
      : in_(&in), codebook_(&codebook), layout_(&layout) {}

  // Reads one delta, and returns its hints. Fails the reader if the delta is malformed. The visitor has three
  // functions:
  //
  //   residual(variable, bits)                 That many bits have been read for a component of this variable.
  //   components(block, predictor, residuals)  The predictor is null if the residuals are from the baseline itself.
  //   discrete(variable)                       It must take the variable's whole value, or a patch, from the reader.
  template <class Visitor>
  InterpolationHints parse(Visitor& visitor) {
    InterpolationHints hints;
    BlockHead head = read_head(0);
    if (head.symbol == kHintsHead.symbol) {
      hints = read_hints();
      head = read_head(0);
    }
    for (std::size_t index = 0; in_->ok(); head = read_head(index)) {
      const VariableBlock& block = layout_->blocks[index];
      if (block.kind == VariableBlock::Kind::Discrete) {
        read_discrete(block, head, visitor);
      } else {
        read_components(block, code_of(index), head, visitor);
      }
      if (head.next() == kEnd) break;
      const std::uint64_t next = index + (head.next() == kLaterBlock ? std::uint64_t{in_->get_number(1)} + 2 : 1);
      index =
          head.next() != kHintsFirst && next < layout_->blocks.size() ? static_cast<std::size_t>(next) : in_->fail();
    }
    return hints;
  }

 private:
  const BlockCode& code_of(std::size_t index) const { return (*codebook_)[layout_->first_block + index]; }

  BlockHead read_head(std::size_t index) {
    const std::uint32_t symbol = code_of(index).heads.decode(*in_);
    return symbol != PrefixCode::kEscape ? BlockHead{symbol} : read_fixed_head(*in_, layout_->blocks[index]);
  }

  std::uint32_t read_symbol(const PrefixCode& code) {
    const std::uint32_t symbol = code.decode(*in_);
    return symbol != PrefixCode::kEscape ? symbol : in_->get_number(kFixedOrder);
  }

  InterpolationHints read_hints() {
    const std::uint32_t symbol = read_symbol(code_of(0).hints);
    if (symbol != 0) return {.rests = symbol % 2 != 0, .woke = symbol / 2};
    return {in_->get_bit(), in_->get_number(0), in_->get_number(0), in_->get_number(0)};
  }

  template <class Visitor>
  void read_discrete(const VariableBlock& block, BlockHead head, Visitor& visitor) {
    if (head.contents() >> block.count != 0 || head.predictor() != 0) in_->fail();
    for (std::uint32_t mask = head.contents(); mask != 0 && in_->ok(); mask &= mask - 1) {
      visitor.discrete(block.variables[static_cast<std::size_t>(std::countr_zero(mask))]);
    }
  }

  template <class Visitor>
  void read_components(const VariableBlock& block, const BlockCode& code, BlockHead head, Visitor& visitor) {
    if (head.contents() >> 2 * block.count != 0 || head.predictor() > code.predictor_count) in_->fail();
    Residuals residuals{};
    for (std::size_t i = 0; i < block.count; ++i) {
      std::uint64_t width = head.width(i);
      if (width == 0) continue;
      const std::size_t before = in_->remaining();
      if (width == kWide) width += read_symbol(code.widths[BlockCode::context_of(head)][i]);
      if (width >= kWidths) width = in_->fail();
      const std::uint64_t bits = in_->get(static_cast<unsigned>(width));
      const auto magnitude = static_cast<std::uint32_t>((std::uint64_t{1} << width | bits) >> 1U);
      residuals[i] = static_cast<std::int32_t>(bits % 2 != 0 ? 0 - magnitude : magnitude);
      visitor.residual(block.variables[i], before - in_->remaining());
    }
    if (in_->ok())
      visitor.components(block, head.predictor() != 0 ? &code.predictors[head.predictor() - 1] : nullptr, residuals);
  }

  BitReader* in_;
  const Codebook* codebook_;
  const SampleLayout* layout_;
};

}  // namespace replicate::impl

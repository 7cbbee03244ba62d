#include "codec/predictive/codebook.h"

namespace replicate::impl {
namespace {

// `index` is within the blocks of the whole schema, and must be below their count.
const VariableBlock& block_at(const std::vector<TypeCodec>& type_codecs, std::size_t index) {
  const auto first_block = [](const TypeCodec& type_codec) { return type_codec.samples.first_block; };
  const SampleLayout& layout = std::prev(std::ranges::upper_bound(type_codecs, index, {}, first_block))->samples;
  return layout.blocks[index - layout.first_block];
}

}  // namespace

BlockCode& BlockCode::prepare() {
  for (std::size_t context = 0; context < widths.size(); ++context) {
    for (std::size_t i = 0; i < kBlockComponents; ++i) {
      for (std::uint32_t width = 0; width < kWidths; ++width) {
        const auto fixed = [&] { return number_word(width - kWide, kFixedOrder); };
        const CodeWord word = width >= kWide ? widths[context][i].encode(width - kWide, fixed) : CodeWord();
        const std::uint64_t highest_bit = width != 0 ? std::uint64_t{1} << (width + word.size) : 0;
        residual_codes[context][i][width] = {word.bits - highest_bit, 1U << word.size, word.size + width};
        tallies[context][i][width] =
            static_cast<std::uint16_t>((word.size + width) << 8U | std::min(width, kWide) << 2 * i);
      }
    }
  }
  for (std::uint32_t symbol = 0; symbol < (predictor_count + 1) * BlockHead::of(0, kEnd, 1).symbol; ++symbol) {
    head_sizes[symbol] = static_cast<std::uint8_t>(heads.encode(symbol, [] { return CodeWord{.size = 11}; }).size);
  }
  return *this;
}

void BlockCode::write(BitWriter& out, const VariableBlock& block) const {
  heads.write(out);
  hints.write(out);
  if (block.kind == VariableBlock::Kind::Discrete) return;
  out.put(predictor_count, 2);
  for (const SamplePredictor& predictor : std::span(predictors).first(predictor_count)) {
    out.put(predictor.span, 4);
    for (const Rule rule : std::span(predictor.rules).first(block.count)) out.put(rule, 3);
  }
  for (const auto& context : widths) {
    for (const PrefixCode& code : std::span(context).first(block.count)) code.write(out);
  }
}

BlockCode BlockCode::read(BitReader& in, const VariableBlock& block) {
  BlockCode code;
  code.heads = PrefixCode::read(in);
  code.hints = PrefixCode::read(in);
  if (block.kind == VariableBlock::Kind::Discrete) return code;
  code.predictor_count = in.get32(2);
  for (SamplePredictor& predictor : std::span(code.predictors).first(code.predictor_count)) {
    const std::uint32_t span = in.get32(4);
    std::array<Rule, kBlockComponents> rules{};
    for (Rule& rule : std::span(rules).first(block.count)) rule = static_cast<Rule>(in.get(3));
    if (span == 0 || std::ranges::max(rules) >= kRules) in.fail();
    predictor = SamplePredictor(span, rules);
  }
  for (auto& context : code.widths) {
    for (PrefixCode& widths : std::span(context).first(block.count)) widths = PrefixCode::read(in);
  }
  return code;
}

const BlockCode& Codebook::default_code() {
  static const BlockCode code = BlockCode().prepare();
  return code;
}

std::size_t Codebook::count_blocks(const std::vector<TypeCodec>& type_codecs) {
  return type_codecs.empty() ? 0 : type_codecs.back().samples.first_block + type_codecs.back().samples.blocks.size();
}

// A block's codes have at most kMostSymbols heads and as many hints, and far fewer widths, of under four bytes each.
std::size_t Codebook::most_bytes(const std::vector<TypeCodec>& type_codecs) {
  return (count_blocks(type_codecs) + 1) * 8192;
}

Codebook::Codebook() = default;

Codebook::Codebook(const std::vector<TypeCodec>& type_codecs, Codes codes, std::uint32_t number)
    : codes_(std::move(codes)), number_(number) {
  BitWriter out;
  out.put_number(static_cast<std::uint32_t>(std::ssize(codes_) - std::ranges::count(codes_, nullptr)), 2);
  for (std::uint32_t index = 0, next = 0; index < codes_.size(); ++index) {
    if (!codes_[index]) continue;
    const BlockCode& code = *codes_[index];
    out.put_number(index - std::exchange(next, index + 1), 2);
    code.write(out, block_at(type_codecs, index));
    for (const SamplePredictor& predictor : std::span(code.predictors).first(code.predictor_count))
      ages_ |= predictor.ages();
  }
  const Bytes bytes = out.finish();
  bytes_.assign(bytes.begin(), bytes.end());
}

Codebook::Codebook(const std::vector<TypeCodec>& type_codecs, BitReader& in) {
  for (std::uint32_t count = in.get_number(2); count > 0 && in.ok(); --count) {
    const std::uint64_t index = std::uint64_t{codes_.size()} + in.get_number(2);
    if (index >= count_blocks(type_codecs)) in.fail();
    if (!in.ok()) return;
    codes_.resize(static_cast<std::size_t>(index));
    codes_.push_back(std::make_shared<BlockCode>(BlockCode::read(in, block_at(type_codecs, codes_.size()))));
  }
  if (!in.at_end()) in.fail();
}

}  // namespace replicate::impl

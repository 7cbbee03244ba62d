#include "codec/predictive/prefix_code.h"

#include <numeric>

#include "common/sort.h"

namespace replicate::impl {
namespace {

// Huffman's method, for weights in rising order. The sums that it makes rise too, so the two lightest nodes are always
// at the fronts of two queues, which share one array here. Returns the length of each weight's word.
std::vector<unsigned> huffman_lengths(std::vector<double> weights) {
  const std::size_t leaves = weights.size();
  std::vector<std::size_t> parents(2 * leaves - 1);
  for (std::size_t leaf = 0, sum = leaves; weights.size() < parents.size();) {
    double total = 0;
    for (int i = 0; i < 2; ++i) {
      const bool takes_leaf = leaf < leaves && (sum == weights.size() || weights[leaf] <= weights[sum]);
      const std::size_t node = takes_leaf ? leaf++ : sum++;
      parents[node] = weights.size();
      total += weights[node];
    }
    weights.push_back(total);
  }
  std::vector<unsigned> lengths(parents.size());
  for (std::size_t node = parents.size() - 1; node-- > 0;) lengths[node] = lengths[parents[node]] + 1;
  lengths.resize(leaves);
  return lengths;
}

std::uint32_t reversed(std::uint32_t bits, unsigned count) {
  std::uint32_t result = 0;
  for (unsigned i = 0; i < count; ++i) result = result << 1U | (bits >> i & 1U);
  return result;
}

}  // namespace

// To keep the words within kLongest bits, the lowest weights are raised until they do.
PrefixCode::PrefixCode(const Weights& weights) {
  if (weights.size() < 2) return;
  std::vector<std::pair<double, std::uint32_t>> rising;
  for (const auto& [symbol, weight] : weights) rising.emplace_back(weight, symbol);
  common::sort_by(rising);
  std::vector<double> raised;
  raised.reserve(rising.size());
  for (const auto& [weight, symbol] : rising) raised.push_back(weight);
  std::vector<unsigned> lengths = huffman_lengths(raised);
  for (double least = std::accumulate(raised.begin(), raised.end(), 0.0) / (2U << kLongest);
       std::ranges::max(lengths) > kLongest; least *= 2) {
    for (double& weight : raised) weight = std::max(weight, least);
    lengths = huffman_lengths(raised);
  }
  for (std::size_t i = 0; i < rising.size(); ++i) {
    by_length_.push_back({static_cast<std::uint16_t>(lengths[i]), static_cast<std::uint16_t>(rising[i].second)});
  }
  prepare_to_decode();

  words_.resize(std::next(weights.rbegin())->first + 1);
  std::uint32_t next = 0;
  unsigned length = 0;
  for (const Entry entry : by_length_) {
    next <<= entry.length - std::exchange(length, entry.length);
    const CodeWord word{reversed(next++, length), length};
    if (entry.symbol == kEscape) {
      escape_ = word;
    } else {
      words_[entry.symbol] = static_cast<std::uint16_t>(word.bits << 4U | word.size);
    }
  }
}

void PrefixCode::prepare_to_decode() {
  if (by_length_.empty()) return;
  common::sort_by(by_length_);
  by_first_bits_.assign(std::size_t{1} << std::min<unsigned>(by_length_.back().length, kFirstBits), {kLongest, 0});
  std::uint32_t next = 0;
  unsigned length = 0;
  for (const Entry entry : by_length_) {
    ++counts_[entry.length];
    next <<= entry.length - std::exchange(length, entry.length);
    if (length > kFirstBits || next >> length != 0) continue;
    for (std::size_t bits = reversed(next++, length); bits < by_first_bits_.size(); bits += std::size_t{1} << length) {
      by_first_bits_[bits] = entry;
    }
  }
}

std::uint32_t PrefixCode::decode_long_word(BitReader& in) const {
  auto bits = static_cast<std::uint32_t>(in.look(kLongest));
  std::uint32_t rank = 0;
  std::uint32_t shorter = 0;
  for (unsigned length = 1; length <= kLongest; ++length, bits >>= 1U) {
    rank = 2 * rank + (bits & 1U);
    if (rank < counts_[length]) {
      in.get(length);
      return by_length_[shorter + rank].symbol;
    }
    rank -= counts_[length];
    shorter += counts_[length];
  }
  return in.fail();
}

void PrefixCode::write(BitWriter& out) const {
  out.put_number(by_length_.empty() ? 0 : static_cast<std::uint32_t>(by_length_.size() - 1), 1);
  if (by_length_.empty()) return;
  out.put(escape_.size, 4);
  for (std::uint32_t symbol = 0, next = 0; symbol < words_.size(); ++symbol) {
    if (words_[symbol] == 0) continue;
    out.put_number(symbol - std::exchange(next, symbol + 1), 0);
    out.put(words_[symbol] & 15U, 4);
  }
}

// Lengths that are too short for so many words need no check. The surplus words can never be decoded.
PrefixCode PrefixCode::read(BitReader& in) {
  PrefixCode code;
  const std::uint32_t count = in.get_number(1);
  if (count > kMostSymbols) in.fail();
  const auto add = [&](std::uint64_t symbol) {
    const std::uint32_t length = in.get32(4);
    if (length == 0 || length > kLongest) in.fail();
    if (in.ok()) code.by_length_.push_back({static_cast<std::uint16_t>(length), static_cast<std::uint16_t>(symbol)});
  };
  if (count != 0) add(kEscape);
  for (std::uint64_t i = 0, symbol = 0; i < count && in.ok(); ++i, ++symbol) {
    symbol += in.get_number(0);
    if (symbol >= kAlphabet) in.fail();
    add(symbol);
  }
  code.prepare_to_decode();
  return code;
}

}  // namespace replicate::impl

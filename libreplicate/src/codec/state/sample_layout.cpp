#include "codec/state/sample_layout.h"

#include <span>
#include <utility>

namespace replicate::impl {
namespace {

// A narrower integer is more often a state or a count than a measure, and is cheap to send whole.
constexpr unsigned kLeastPredictableBits = 9;
// An object keeps up to 128 samples once any part of its sample has changed, so a sample must stay small. A long array
// of integers is likely to be a map or an inventory, of which little changes at a time.
constexpr std::size_t kMostSampledVariables = 256;
constexpr std::size_t kMostSampledIntegers = 16;

bool is_real(const Variable& variable) {
  return variable.coding == Coding::Exact || variable.coding == Coding::Quantised || variable.coding == Coding::Angle ||
         variable.coding == Coding::Quaternion;
}

bool is_predictable(const Variable& variable) {
  if (variable.coding == Coding::Integer) {
    return variable.enumeration == nullptr && variable.words == 1 && variable.bits >= kLeastPredictableBits;
  }
  return is_real(variable);
}

bool is_sampled(std::span<const Variable> field, std::size_t sampled_so_far) {
  return sampled_so_far + field.size() <= kMostSampledVariables &&
         std::ranges::any_of(field, field.size() <= kMostSampledIntegers ? is_predictable : is_real);
}

void add_component(VariableBlock& block, std::uint32_t variable, std::uint32_t word, unsigned bits) {
  block.shifts[block.count] = static_cast<std::uint8_t>(32 - bits);
  block.units[block.count] = Word{1} << (32 - bits);
  block.under_halves[block.count] = (block.units[block.count] - 1) / 2;
  block.words[block.count] = word;
  block.variables[block.count++] = variable;
}

// Collects the blocks of one level of access.
class BlockSorter {
 public:
  explicit BlockSorter(const Type& type) : variables_(type.layout.variables) {}

  void add_discrete(std::uint32_t index) {
    if (discrete_.empty() || discrete_.back().count == kBlockVariables) discrete_.emplace_back();
    discrete_.back().variables[discrete_.back().count++] = index;
  }

  // The members of one innermost struct start a new block unless they all fit the last one.
  void add_sampled(std::uint32_t first, std::uint32_t end) {
    for (std::uint32_t index = first; index < end;) {
      std::uint32_t stop = index;
      std::uint32_t words = 0;
      for (; stop < end && variables_[stop].cluster == variables_[index].cluster; ++stop) {
        if (variables_[stop].coding != Coding::Quaternion) words += variables_[stop].words;
      }
      if (words != 0 && !numbers_.empty() && numbers_.back().count + words > kBlockComponents) open_ = false;
      for (; index < stop; ++index) add_sampled(index);
    }
  }

  // The blocks that hold smooth variables go first, because a delta that has only the first block is the shortest.
  void append_to(std::vector<VariableBlock>& blocks) {
    numbers_.insert(numbers_.end(), quaternions_.begin(), quaternions_.end());
    std::ranges::stable_partition(numbers_,
                                  [&](const VariableBlock& block) { return variables_[block.variables[0]].smooth; });
    blocks.insert(blocks.end(), numbers_.begin(), numbers_.end());
    blocks.insert(blocks.end(), discrete_.begin(), discrete_.end());
  }

 private:
  void add_sampled(std::uint32_t index) {
    const Variable& variable = variables_[index];
    if (variable.coding == Coding::Quaternion) {
      VariableBlock& block = quaternions_.emplace_back(VariableBlock{.kind = VariableBlock::Kind::Quaternion});
      add_component(block, index, variable.word, 2);
      while (block.count < kBlockComponents) add_component(block, index, variable.word, variable.bits);
      return;
    }
    const bool fills_words = variable.coding == Coding::Exact || variable.coding == Coding::Reference;
    const unsigned bits = fills_words ? 32 * variable.words : variable.bits;
    for (unsigned word = 0; 32 * word < bits; ++word) {
      if (!std::exchange(open_, true) || numbers_.back().count == kBlockComponents) {
        numbers_.push_back({.kind = VariableBlock::Kind::Numbers});
      }
      add_component(numbers_.back(), index, variable.word + word, std::min(bits - 32 * word, 32U));
    }
  }

  std::span<const Variable> variables_;
  std::vector<VariableBlock> numbers_;
  bool open_ = false;  // The last of `numbers_` may take more components.
  std::vector<VariableBlock> quaternions_;
  std::vector<VariableBlock> discrete_;
};

void list_references(const Type& type, const VariableBlock& block, std::vector<SampleLayout::SampledReference>& list) {
  for (std::uint32_t i = 0; i < block.count; ++i) {
    const Variable& variable = type.layout.variables[block.variables[i]];
    if (variable.coding == Coding::Reference && block.words[i] == variable.word) {
      list.push_back({variable.word, block.place, i});
    }
  }
}

}  // namespace

void VariableBlock::scatter(const SampleBlock& components, Word* wire) const {
  if (kind == Kind::Numbers) {
    for (std::uint32_t i = 0; i < count; ++i) wire[words[i]] = components[i] >> shifts[i];
    return;
  }
  std::uint64_t value = 0;
  for (std::uint32_t i = count; i-- > 0;) value = value << (32 - shifts[i]) | components[i] >> shifts[i];
  store(wire + words[0], value);
}

SampleLayout::SampleLayout(const Type& type) : discrete_at(type.visible_to(FieldAccess::Owner), kSampled) {
  std::uint32_t index = 0;
  std::size_t sampled_so_far = 0;
  for (std::size_t access = 0; access < visible.size(); ++access) {
    BlockSorter sorter(type);
    while (index < type.visible[access]) {
      const std::uint32_t end = index + type.layout.variables[index].field_count;
      if (is_sampled(std::span(type.layout.variables).subspan(index, end - index), sampled_so_far)) {
        sampled_so_far += end - index;
        sorter.add_sampled(std::exchange(index, end), end);
      }
      for (; index < end; ++index) sorter.add_discrete(index);
    }
    sorter.append_to(blocks);
    if (blocks.empty()) blocks.emplace_back();
    visible[access] = static_cast<std::uint32_t>(blocks.size());
  }
  for (std::uint32_t i = 0; i < blocks.size(); ++i) {
    VariableBlock& block = blocks[i];
    if (block.kind == VariableBlock::Kind::Discrete) {
      for (std::uint32_t k = 0; k < block.count; ++k) discrete_at[block.variables[k]] = i * kBlockVariables + k;
    } else {
      block.place = size();
      sampled.push_back(i);
      list_references(type, block, references);
      if (i < visible[0]) ++public_sampled;
    }
  }
}

}  // namespace replicate::impl

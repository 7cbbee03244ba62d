#include "codec/state/vector_record.h"

#include "base/trim.h"

namespace replicate::impl {
namespace {

// A vector's lists keep this much memory, however far they shrink.
constexpr std::size_t kKeptRecordBytes = 4096;

}  // namespace

// A new element has a stamp of 0. It starts from the defaults, which it keeps for any value that is refused.
bool VectorRecord::update_element(const Layout& layout, const void* value, std::uint32_t index,
                                  ClampedFields* clamped) {
  Word* words = words_.data() + std::size_t{index} * layout.words;
  bool changed = stamps_[index] == 0;
  for (const Variable& member : layout.variables) {
    if (stamps_[index] == 0) quantise(member, layout.defaults.data(), words);
    Fit fit = Fit::Good;
    changed = requantise(member, value, words, fit) || changed;
    if (fit != Fit::Good && clamped != nullptr) clamped->push_back(&member);
  }
  return changed;
}

FieldAccess VectorRecord::find_changes(const void* value, const Commit& commit) {
  const Layout& layout = *variable().element;
  VectorStorage* storage = vector_at(offset_by(value, variable().offset));
  const std::size_t held = storage != nullptr ? storage->bytes.size() / layout.size : 0;
  if (held > variable().max_length && commit.clamped != nullptr) commit.clamped->push_back(&variable());
  const auto length = static_cast<std::uint32_t>(std::min<std::size_t>(held, variable().max_length));
  std::vector<Range> differences;
  if (commit.depth != 0) {
    differences = possible_differences(vector_at(snapshot_.at()), storage);
    snapshot_.take(value);
  }
  std::vector<Range>& edited = commit.depth == 0 && storage != nullptr ? storage->edited : differences;
  bool changed = length != size();
  if (length > size()) edited.push_back({size(), length - size()});
  if (changed) resize(layout, length);
  for (const Range range : edited) {
    for (std::uint32_t i = range.first; storage != nullptr && i < std::min(length, range.end()); ++i) {
      if (!update_element(layout, &storage->bytes[std::size_t{i} * layout.size], i, commit.clamped)) continue;
      set_stamp(i, commit.now);
      changed = true;
    }
  }
  edited.clear();
  trim(edited, kKeptRecordBytes);
  return changed ? FieldAccess::Public : FieldAccess::Host;
}

// Also gives the tree of stamps as many levels as the new length needs.
void VectorRecord::resize(const Layout& layout, std::uint32_t length) {
  words_.resize(std::size_t{length} * layout.words);
  stamps_.resize(length);
  trim(words_, kKeptRecordBytes);
  trim(stamps_, kKeptRecordBytes);
  std::size_t level = 0;
  for (std::size_t below = length; below > kBlock; below = levels_[level++].size()) {
    if (level == levels_.size()) {
      // What was the top block is the first of several now. The others hold only new elements, which have no stamp yet.
      const Stamp newest = std::ranges::max(std::span(level == 0 ? stamps_ : levels_.back()).first(kBlock));
      levels_.push_back({newest});
    }
    levels_[level].resize((below + kBlock - 1) / kBlock);
    trim(levels_[level], kKeptRecordBytes);
  }
  levels_.resize(level);
}

void VectorRecord::set_stamp(std::uint32_t index, Stamp now) {
  stamps_[index] = now;
  for (std::vector<Stamp>& level : levels_) level[index /= kBlock] = now;
}

// Descends into those entries of one block that are later than `since`. Level 0 is the elements' own stamps.
void VectorRecord::list_changes(std::size_t level, std::uint32_t block, Stamp since, std::vector<Range>& runs) const {
  const std::vector<Stamp>& stamps = level == 0 ? stamps_ : levels_[level - 1];
  const std::size_t end = std::min<std::size_t>(stamps.size(), (block + 1) * kBlock);
  for (std::uint32_t i = block * kBlock; i < end; ++i) {
    if (stamps[i] <= since) continue;
    if (level > 0) {
      list_changes(level - 1, i, since, runs);
    } else if (runs.empty() || !runs.back().extend({i, 1})) {
      runs.push_back({i, 1});
    }
  }
}

void VectorRecord::changed_since(Stamp since, std::vector<Range>& runs) const {
  runs.clear();
  list_changes(levels_.size(), 0, since, runs);
}

void VectorRecord::restart_stamps() {
  VariableRecord::restart_stamps();
  std::ranges::fill(stamps_, 1);
  for (std::vector<Stamp>& level : levels_) std::ranges::fill(level, 1);
}

}  // namespace replicate::impl

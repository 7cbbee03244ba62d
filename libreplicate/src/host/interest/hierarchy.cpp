#include "host/interest/hierarchy.h"

#include "base/trim.h"

namespace replicate::impl {

// Makes the parent's rank lower than the object's. Either the parent and its ancestors get lower ranks, or the object
// and its descendants get higher ones. Both sets are searched side by side until one ends, so the cost is that of the
// smaller. Returns false if the object turns out to be one of those ancestors.
bool Hierarchy::rank_below(Index parent, Index object) {
  Index above = parent;
  subtree_.assign(1, object);
  for (std::size_t next = 0; next < subtree_.size() && above != kNoIndex; ++next) {
    for (const Index child : children(subtree_[next])) {
      if (above == object) return false;
      above = this->parent(above);
      if (above == kNoIndex) break;
      subtree_.push_back(child);
    }
  }
  if (above == object) return false;
  if (above == kNoIndex) {
    for (std::int64_t limit = rank(object); parent != kNoIndex && rank(parent) >= limit;
         parent = this->parent(parent)) {
      nodes_[parent].rank = --limit;
    }
    return true;
  }
  const std::int64_t raise = rank(parent) + 1 - rank(object);
  for (const Index each : subtree_) nodes_[each].rank += raise;
  return true;
}

bool Hierarchy::link(Index object, Index parent) {
  const bool ranked = rank(parent) < rank(object) || rank_below(parent, object);
  subtree_.clear();
  trim(subtree_);
  if (!ranked) return false;
  std::vector<Index>& siblings = nodes_[parent].children;
  const auto position = static_cast<std::uint32_t>(siblings.size());
  siblings.push_back(object);
  Node& child = nodes_[object];
  child.parent = parent;
  child.child_at = position;
  return true;
}

void Hierarchy::unlink(Index object) {
  const Index parent = this->parent(object);
  if (parent == kNoIndex) return;
  Node& child = nodes_.at(object);
  std::vector<Index>& siblings = nodes_.at(parent).children;
  nodes_.at(siblings.back()).child_at = child.child_at;
  siblings[child.child_at] = siblings.back();
  siblings.pop_back();
  trim(siblings);
  child.parent = kNoIndex;
  for (const Index each : {object, parent}) {
    if (this->parent(each) == kNoIndex && children(each).empty()) nodes_.erase(each);
  }
  trim_table(nodes_);
}

}  // namespace replicate::impl

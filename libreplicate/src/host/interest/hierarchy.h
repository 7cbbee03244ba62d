#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "host/objects/store.h"

namespace replicate::impl {

// The forest that the objects' `parent` fields make. It has no loops, and a parent's rank is below its children's, so
// objects that are taken in order of rank come after their ancestors.
class Hierarchy {
 public:
  // False, doing nothing, if that would close a loop. The object must have no parent.
  bool link(Index object, Index parent);
  void unlink(Index object);

  Index parent(Index object) const { return node(object).parent; }
  std::span<const Index> children(Index object) const { return node(object).children; }
  std::int64_t rank(Index object) const { return node(object).rank; }

 private:
  struct Node {
    Index parent = kNoIndex;
    std::uint32_t child_at = 0;  // Its place among the parent's children.
    std::int64_t rank = 0;
    std::vector<Index> children;
  };

  const Node& node(Index object) const {
    if (nodes_.empty()) return alone_;
    const auto found = nodes_.find(object);
    return found != nodes_.end() ? found->second : alone_;
  }
  bool rank_below(Index parent, Index object);

  boost::unordered_flat_map<Index, Node> nodes_;  // Only for objects with a parent or a child.
  Node alone_;
  std::vector<Index> subtree_;  // Scratch.
};

}  // namespace replicate::impl

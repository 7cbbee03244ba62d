// The forest that the objects' `parent` fields make. The host updates it at the end of a step. Relevance reads it when
// the tick is flushed, because a child follows its parent into and out of views.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "host/objects/store.h"

namespace replicate::impl {

// The forest has no loops. Every object has a rank, and a parent's is lower than its children's. So objects that are
// taken in order of rank come after their ancestors.
class Hierarchy {
 public:
  // The object must have no parent. Returns false, and does nothing, if the link would close a loop.
  bool link(Index object, Index parent);
  void unlink(Index object);

  Index parent(Index object) const { return node(object).parent; }
  std::span<const Index> children(Index object) const { return node(object).children; }
  std::int64_t rank(Index object) const { return node(object).rank; }

 private:
  struct Node {
    Index parent = kNoIndex;
    std::uint32_t child_at = 0;  // Its index in its parent's `children`.
    std::int64_t rank = 0;
    std::vector<Index> children;
  };

  const Node& node(Index object) const {
    if (nodes_.empty()) return alone_;
    const auto found = nodes_.find(object);
    return found != nodes_.end() ? found->second : alone_;
  }
  bool rank_below(Index parent, Index object);

  boost::unordered_flat_map<Index, Node> nodes_;  // Only an object with a parent or a child has a node.
  Node alone_;                                    // This stands in for the node of every other object.
  std::vector<Index> subtree_;                    // Scratch.
};

}  // namespace replicate::impl

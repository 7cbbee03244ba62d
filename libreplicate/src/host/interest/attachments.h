// The host's side of `attached` objects, whose fields give their poses relative to their parents. At the end of a step
// it gives the spatial index their positions in the world, so that distances and viewpoints are measured from there.
#pragma once

#include <vector>

#include "codec/value/pose.h"
#include "host/interest/hierarchy.h"
#include "host/interest/spatial_index.h"

namespace replicate::impl {

class Attachments {
 public:
  Attachments(const Schema& schema, Store& store, const Hierarchy& hierarchy, SpatialIndex& spatial_index,
              bool y_is_up);

  // Call this before the step's changes are committed. Each object that is attached to one that the step destroyed is
  // edited to have no parent, and to stand where it stood in the world.
  void detach_from_destroyed();
  // Call this once the hierarchy is up to date. It moves the attached objects that changed, or whose ancestors did.
  void place();
  void trim() { trim_scratch(moved_); }

  // The object that this one is attached to if its struct is `value`, or kNoIndex.
  Index parent(const Type& type, const void* value) const;
  // Writes the pose in the world of an attached object into its struct, which may be a copy. value_of(ancestor) gives
  // the struct of each ancestor.
  template <class ValueOf>
  void compose(const Type& type, void* value, ValueOf value_of) const {
    Pose pose = read_pose(type, value, y_is_up_);
    Index ancestor = parent(type, value);
    for (unsigned count = 0; ancestor != kNoIndex && count < kMostAttachedAncestors; ++count) {
      const void* its_value = value_of(ancestor);
      pose = impl::compose(read_pose(store_->type(ancestor), its_value, y_is_up_), pose);
      ancestor = parent(store_->type(ancestor), its_value);
    }
    write_pose(type, pose, y_is_up_, value);
  }

 private:
  void compose_present(Index object, void* value) const;

  Store* store_;
  const Hierarchy* hierarchy_;
  SpatialIndex* spatial_index_;
  bool y_is_up_;
  bool in_use_;               // Some type is attached.
  std::vector<Index> moved_;  // The objects that the step spawned or edited, and then those attached to them.
  // Scratch.
  BitSet listed_;
  Buffer value_;
  SpatialIndex::Moves moves_;
};

}  // namespace replicate::impl

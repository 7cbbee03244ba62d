// Places `attached` objects in the world, whenever the game asks for one's shown value. An object's pose is composed
// with its parent's as that is drawn, so the two stay together on whichever timelines they are.
//
// When the parent changes, the object would jump: from a door to a seat, or from one timeline to another. So it starts
// where it was last drawn, and is eased to its new place.
#pragma once

#include <optional>

#include <boost/unordered/unordered_flat_map.hpp>

#include "base/time.h"
#include "codec/value/pose.h"

namespace replicate::impl {

class AttachedPoses {
 public:
  // Returns a copy of the struct `value` that has the object's pose in the world. It lasts until the next frame.
  // `parent` is the pose of the object that its parent field names, or of the world itself if that names none. It is
  // empty if the client does not show the parent, and the object then stays where it was.
  const void* place(rep_id id, const Type& type, const void* value, const std::optional<Pose>& parent, Time now,
                    Time teleported_at);
  // The pose that `place` has just given an object. Its struct may be unable to hold all of that pose's rotation.
  const Pose& pose(rep_id id) const { return drawn_.at(id).pose; }
  void forget(rep_id id) { drawn_.erase(id); }
  // Call this at the start of a frame, since it frees what `place` has returned.
  void forget_undrawn(Time now);

  bool y_is_up = false;

 private:
  struct Drawn {
    std::optional<rep_id> parent;  // Empty while the parent is missing.
    bool placed = false;           // It has been drawn with its parent.
    Pose pose;
    Time at = INT64_MIN;
    Time teleported_at = INT64_MIN;  // The last teleport that was drawn.
    Pose offset;                     // What is being eased away.
    Time eased_at = INT64_MIN;       // When that is done.
    Buffer value;
  };

  boost::unordered_flat_map<rep_id, Drawn> drawn_;
};

}  // namespace replicate::impl

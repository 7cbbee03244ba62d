#include "client/replicas/attached_poses.h"

#include "base/trim.h"

namespace replicate::impl {
namespace {

constexpr Time kAttachSpan = 300 * kMillisecond;
// An object that has not been drawn for this long has no place on the screen to be eased from.
constexpr Time kLongestUndrawn = 500 * kMillisecond;

}  // namespace

const void* AttachedPoses::place(rep_id id, const Type& type, const void* value, const std::optional<Pose>& parent,
                                 Time now, Time teleported_at) {
  Drawn& drawn = drawn_[id];
  const std::optional<rep_id> named = parent ? std::optional(parent_of(type, value)) : std::nullopt;
  const Pose target = compose(parent.value_or(Pose()), read_pose(type, value, y_is_up));
  // The game may look both before and after the step of a teleport, in one frame.
  if (teleported_at >= drawn.at && teleported_at > drawn.teleported_at) {
    drawn.teleported_at = teleported_at;
    drawn.eased_at = INT64_MIN;
  } else if (named != drawn.parent && drawn.placed) {
    drawn.offset = offset_between(target, drawn.pose);
    drawn.eased_at = now + kAttachSpan;
  }
  if (parent || !drawn.placed) {
    drawn.pose = now < drawn.eased_at
                     ? shift(target, drawn.offset, seconds(drawn.eased_at - now) / seconds(kAttachSpan))
                     : target;
  }
  drawn.placed = drawn.placed || parent.has_value();
  drawn.parent = named;
  drawn.at = now;
  drawn.value.assign(offset_by(value, 0), offset_by(value, type.layout.size));
  write_pose(type, drawn.pose, y_is_up, drawn.value.data());
  return drawn.value.data();
}

void AttachedPoses::forget_undrawn(Time now) {
  if (drawn_.empty()) return;
  boost::unordered::erase_if(drawn_, [&](const auto& each) { return now - each.second.at > kLongestUndrawn; });
  trim_table(drawn_);
}

}  // namespace replicate::impl

#include "host/objects/change_tracker.h"

namespace replicate::impl {

void ChangeTracker::begin_step(Stamp now, bool bound_travel) {
  now_ = now;
  bound_travel_ = bound_travel;
  masks_.limit_leads();
}

void ChangeTracker::commit_spawn(Index object, ClampedFields& clamped) {
  store_->commit_spawn(object, now_, clamped);
  samples_.add(object, now_);
}

void ChangeTracker::commit_teleports(std::span<const Index> objects) {
  for (const Index object : objects) {
    if (!store_->committed(object)) continue;
    RecordHead& head = store_->record(object).head();
    head.teleported = head.marked = store_->track(object).steady_since = now_;
  }
}

void ChangeTracker::start_rings(Findings& findings) {
  for (const Index object : findings.lacking_rings) samples_.start_ring(object, now_);
  findings.lacking_rings.clear();
}

// An object that stops changing would simply send nothing, and a client would carry its motion on. So it gets one empty
// update, which says that it has stopped.
void ChangeTracker::end_step() {
  for (const Index object : were_moving_) {
    if (store_->changed(object) + 1 == now_ && store_->alive(object)) store_->force_dirty(object, now_);
  }
  were_moving_.swap(moving_);
  moving_.clear();
  samples_.sweep(now_);
}

void ChangeTracker::commit_destroyed(Index object) const {
  // What a game leaves in an object that it destroys is not worth a warning.
  ClampedFields ignored;
  Changes changes;
  store_->commit_edit(object, now_, false, ignored, changes);
}

void ChangeTracker::restart_stamps() {
  store_->restart_stamps();
  samples_.restart_stamps();
}

}  // namespace replicate::impl

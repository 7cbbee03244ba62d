#include "sim/property/one_moment/companions.h"

namespace one_moment {
namespace {

// The last tick up to this one in which the object was at rest, or else that of its spawn.
rep::Tick start_of_motion(const Biography& biography, rep::Tick tick) {
  while (tick > biography.born && biography.at(tick - 1).odometer + 1 == biography.at(tick).odometer) --tick;
  return tick;
}

}  // namespace

void Companions::check() {
  for (auto& [id, track] : *tracks_) {
    check_parents_time(id, track);
    check_group(id, track);
  }
}

// A child can come to a parent that is at another time, or set off with a lag that a moving parent must slow down for.
// Then the gap must close, and it must never open by itself. A child that is in another group goes with that group.
void Companions::check_parents_time(rep_id id, Track& track) {
  const auto parent = tracks_->find(track.present.body.parent.bits);
  if (parent == tracks_->end() || !track.present.time || !parent->second.present.time) return;
  const Biography& child = model_->objects.at(id);
  const Biography& above = model_->objects.at(parent->first);
  if ((child.group != 0 && child.group != above.group) || is_regrouping(child) || is_regrouping(above)) return;
  const double gap = std::abs(*track.present.time - *parent->second.present.time);
  track.present.gap = gap;
  ++(gap <= kTolerance ? model_->tally.in_step : model_->tally.closing);
  if (gap > kTolerance && set_off_together(id, track, parent->second)) {
    model_->failures.add("{} is drawn {:.2f} ticks from its parent {}, with which it set off", model_->name(id), gap,
                         model_->name(parent->first));
  }
  if (gap <= kTolerance || !track.last.gap || track.reparented_at == model_->now) return;
  // An object whose lag has grown at once waits where it is.
  if (*track.present.time == *track.last.time) return;
  // The parent may be catching up with its own parent as fast.
  const bool hurries = *track.present.time - *track.last.time > 1.3 * passed_;
  if (gap > *track.last.gap + (hurries ? kTolerance : -0.001)) {
    model_->failures.add("{} is drawn at tick {:.2f} and its parent {} at {:.2f}, after a gap of {:.2f}",
                         model_->name(id), *track.present.time, model_->name(parent->first),
                         *parent->second.present.time, *track.last.gap);
  }
}

// Whether the two began to move in one tick, after a long rest or as new objects, on a link that delays neither.
bool Companions::set_off_together(rep_id id, const Track& track, const Track& parents) const {
  const Setting& setting = model_->setting;
  const Biography& child = model_->objects.at(id);
  const Biography& parent = model_->objects.at(track.present.body.parent.bits);
  if (!setting.steady_link || setting.tight_budget || setting.groups || parents.present.body.parent) return false;
  // A grandchild may make the child later still, and the parent then has to slow down.
  const auto is_grandchild = [&](const auto& each) { return each.second.states.back().parent.bits == id; };
  if (std::ranges::any_of(model_->objects, is_grandchild)) return false;
  const rep::Tick start = start_of_motion(child, track.present.body.stamp);
  const auto before = start - std::min(start, static_cast<rep::Tick>(model_->ticks(kMostLag)));
  const auto had_rested = [&](const Biography& each, const Body& body) {
    return start_of_motion(each, body.stamp) == start && same(each.at(before), each.at(start)) &&
           each.at(start).parent == body.parent && each.seen_since(player_, before);
  };
  return had_rested(child, track.present.body) && had_rested(parent, parents.present.body);
}

// No member of a group is shown with a change unless the others have theirs of that tick.
void Companions::check_group(rep_id id, const Track& track) {
  const Biography& biography = model_->objects.at(id);
  const rep::Tick tick = track.present.body.stamp;
  const auto is_member = [&](const Biography& each, const Track& its) {
    return each.group == biography.group && each.regrouped <= tick &&
           each.seen_since(player_, its.present.body.stamp) && each.destroyed == 0 && !is_regrouping(each) &&
           !its.present.predicted;
  };
  if (biography.group == 0 || !is_member(biography, track)) return;
  for (const auto& [other, its] : *tracks_) {
    const Biography& mate = model_->objects.at(other);
    if (is_member(mate, its) && its.present.body.stamp < mate.at(tick).stamp) {
      model_->failures.add("{} is drawn as of tick {}, but {} of its group as of {}", model_->name(id), tick,
                           model_->name(other), its.present.body.stamp);
    }
  }
}

}  // namespace one_moment

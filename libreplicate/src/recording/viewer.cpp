#include "recording/viewer.h"

namespace replicate::impl {

const RecordedPlayer* Viewer::player() const {
  const auto found = world_->players().find(perspective_.player);
  return perspective_.player != 0 && found != world_->players().end() ? &found->second : nullptr;
}

bool Viewer::is_in_space(std::uint64_t space) const {
  return space == perspective_.space || space == REP_ALL_SPACES || perspective_.space == REP_ALL_SPACES;
}

Viewer::Sight Viewer::sight_of(const RecordedObject& object) const {
  const RecordedRules& rules = object.rules;
  const bool as_player = perspective_.player != 0;
  const unsigned secret = RecordedRules::kRestricted | (as_player ? 0 : RecordedRules::kHidden);
  if (!(as_player ? world_->is_in_view(object) : is_in_space(rules.space))) return {};
  if (!perspective_.with_private && (rules.flags & secret) != 0) return {};
  if (perspective_.allow && !perspective_.allow(object.type().key, object.id)) return {};
  const bool owned = as_player && rules.owner == perspective_.player;
  if (!perspective_.with_private) return {FieldAccess::Public, owned};
  if (owned || !as_player) return {FieldAccess::Owner, owned};
  return {rules.team != 0 && rules.team == player_.team ? FieldAccess::Team : FieldAccess::Public};
}

bool Viewer::shows(const RecordedMessage& message) const {
  using Scope = RecordedMessage::Scope;
  const bool as_player = perspective_.player != 0;
  if (as_player && std::ranges::count(message.recipients, perspective_.player) == 0) return false;
  if (!as_player || !perspective_.with_private) {
    if (message.scope == Scope::Private) return false;
    if (message.scope == Scope::Watchers ? !shown_.contains(message.target)
                                         : !as_player && !is_in_space(message.target))
      return false;
  }
  return !perspective_.allow || perspective_.allow(message.type->key, 0);
}

// A removed object is shown once more with its last values, unless it was taken out of sight in the same tick.
void Viewer::show_object(std::uint32_t slot, RecordedObject& object, Target& target) {
  const Sight before = sights_[slot];
  const bool was_shown = before.access != FieldAccess::Host;
  const bool present = object.fate == RecordedObject::Fate::Present;
  const Sight sight = present || was_shown ? sight_of(object) : Sight();
  const bool shown = sight.access != FieldAccess::Host;
  if (shown && (sight != before || object.changed)) target.show(slot, object, before, sight);
  if (shown && !was_shown) shown_.insert(object.id);
  if (was_shown && !(shown && present)) leaving_.push_back(slot);
  sights_[slot] = present ? sight : Sight();
}

std::size_t Viewer::show_frame(Target& target) {
  if (const RecordedPlayer* present = player()) player_ = *present;
  sights_.resize(world_->extent());
  const bool whole = !std::exchange(started_, true) || world_->watched_changed();
  if (whole) {
    for (std::uint32_t slot = 0; slot < world_->extent(); ++slot) {
      if (RecordedObject* object = world_->find(slot)) show_object(slot, *object, target);
    }
  } else {
    for (const std::uint32_t slot : world_->touched()) show_object(slot, *world_->find(slot), target);
  }
  for (const RecordedMessage& message : world_->messages()) {
    if (shows(message)) target.show(message);
  }
  for (const std::uint32_t slot : leaving_) {
    target.remove(slot, *world_->find(slot));
    shown_.erase(world_->find(slot)->id);
  }
  leaving_.clear();
  return whole ? world_->extent() : world_->touched().size();
}

}  // namespace replicate::impl

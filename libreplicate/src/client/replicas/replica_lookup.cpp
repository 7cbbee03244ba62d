// The game's reads of Replicas: finding an object on a timeline, and loops over objects.
//
// A shown value is made in three stages. It is interpolated or predicted. A transition between those two may add an
// offset. And an attached object is then placed on its parent.
#include "client/replicas/replicas.h"

namespace replicate::impl {
namespace {

bool is_of(const TypeCodec& type_codec, rep_type type) { return type == 0 || type_codec.type->key == type; }

// Returns the next object of the cursor's types among the list's first `end`, or null if there is none.
template <class Object>
PredictedObject* next_in(PredictedList<Object>& list, std::size_t end, Replicas::Cursor& cursor) {
  while (true) {
    std::size_t place = cursor.next;
    if (cursor.end_type - cursor.first_type == 1) {
      const std::span<const std::uint32_t> places = list.places_of(cursor.first_type);
      place = place < places.size() ? places[place] : SIZE_MAX;
    }
    if (place >= std::min(end, list.all().size())) return nullptr;
    ++cursor.next;
    if (list.all()[place].id != 0) return &list.all()[place];
  }
}

}  // namespace

Replicas::Drawn Replicas::draw(PredictedObject& object) const {
  return {&object.present.type_codec(), object.shown_value(step_phase, render_time_.now), object.teleported_at};
}

// The value is null for an object that is read in place and that the host has already destroyed.
Replicas::Drawn Replicas::draw(std::uint32_t slot, const SharedWorld* world) {
  const auto& [type_codec, state] = playout.table().held()[slot];
  ObjectTimeline& timeline = playout.timelines()[slot];
  if (!state) return {type_codec, world != nullptr ? world->find(timeline.id) : nullptr, timeline.teleported_at};
  Drawn drawn{type_codec, state.value(), timeline.teleported_at};
  Predictor::Object* predicted = timeline.predicted ? predictor.find(timeline.id) : nullptr;
  if (predicted != nullptr && !predicted->entering) {
    drawn = draw(*predicted);
  } else if (interpolation) {
    drawn.value = playout.timelines().shown_value(timeline, state, render_time_, *stats_);
  }
  drawn.value = transitions_.apply(timeline.id, *type_codec, drawn.value, render_time_.now, drawn.teleported_at);
  return drawn;
}

Replicas::Drawn Replicas::find_drawn(rep_id id, const SharedWorld* world) {
  if (PredictedObject* spawn = predicted_spawns.find(id)) return draw(*spawn);
  if (const std::uint32_t slot = playout.table().find(id); slot != kNotHeld) return draw(slot, world);
  const ObjectState vanished = notices.find_vanished(id);
  return vanished ? Drawn{&vanished.type_codec(), vanished.value()} : Drawn();
}

void* Replicas::place(rep_id id, const Drawn& drawn, const SharedWorld* world, unsigned depth) {
  if (drawn.value == nullptr || !drawn.type_codec->type->attached) return const_cast<void*>(drawn.value);
  const Type& type = *drawn.type_codec->type;
  const rep_id parent_id = parent_of(type, drawn.value);
  std::optional<Pose> parent_pose = Pose();
  if (parent_id != 0 && depth < kMostAttachedAncestors) {
    const Drawn parent = find_drawn(parent_id, world);
    if (parent.value == nullptr) {
      parent_pose.reset();
    } else if (may_be_parent(type, *parent.type_codec->type)) {
      const Type& parent_type = *parent.type_codec->type;
      place(parent_id, parent, world, depth + 1);
      parent_pose = parent_type.attached ? attached_poses_.pose(parent_id)
                                         : read_pose(parent_type, parent.value, attached_poses_.y_is_up);
    }
  }
  return const_cast<void*>(
      attached_poses_.place(id, type, drawn.value, parent_pose, render_time_.now, drawn.teleported_at));
}

void* Replicas::latest_value(std::uint32_t slot, const SharedWorld* world) const {
  if (const ObjectState& state = latest.state(slot)) return state.value();
  return world != nullptr ? const_cast<void*>(world->find(latest.info(slot).id)) : nullptr;
}

// A message may name an object whose removal has arrived, and has yet to be shown.
void* Replicas::find_latest(rep_id id, rep_type type, const SharedWorld* world) {
  if (const std::uint32_t slot = latest.find(id); slot != kNotHeld) {
    return is_of(*latest.held()[slot].type_codec, type) ? latest_value(slot, world) : nullptr;
  }
  if (!notices.handling_message()) return nullptr;
  const std::uint32_t slot = playout.table().find(id);
  const ObjectState state = slot != kNotHeld ? playout.table().state(slot) : notices.find_vanished(id);
  return state && is_of(state.type_codec(), type) ? state.value() : nullptr;
}

void* Replicas::find(rep_timeline on, rep_id id, rep_type type, const SharedWorld* world) {
  if (on == REP_TIMELINE_SHOWN) {
    const Drawn drawn = find_drawn(id, world);
    return drawn.value != nullptr && is_of(*drawn.type_codec, type) ? place(id, drawn, world) : nullptr;
  }
  if (on != REP_TIMELINE_PREDICTED) return find_latest(id, type, world);
  PredictedObject* object = predicted_spawns.find(id);
  if (object == nullptr) object = predictor.find(id);
  return object != nullptr && is_of(object->present.type_codec(), type) ? object->present.value() : nullptr;
}

void* Replicas::next(Cursor& cursor, rep_id& id, rep_type& key, const SharedWorld* world) {
  const bool shown = cursor.timeline == REP_TIMELINE_SHOWN;
  const ReplicaTable& from = shown ? playout.table() : latest;
  while (cursor.timeline != REP_TIMELINE_PREDICTED && cursor.type < cursor.end_type) {
    const std::vector<std::uint32_t>& slots = from.slots_of(cursor.type, cursor.owned_only);
    if (cursor.next >= slots.size()) {
      ++cursor.type;
      cursor.next = 0;
      continue;
    }
    const std::uint32_t slot = slots[cursor.next++];
    id = from.info(slot).id;
    key = (*type_codecs_)[cursor.type].type->key;
    if (void* value = shown ? place(id, draw(slot, world), world) : latest_value(slot, world)) return value;
  }
  return cursor.timeline != REP_TIMELINE_LATEST ? next_predicted(cursor, id, key, world) : nullptr;
}

void* Replicas::next_predicted(Cursor& cursor, rep_id& id, rep_type& key, const SharedWorld* world) {
  const bool stepping = cursor.timeline == REP_TIMELINE_PREDICTED;
  const auto is_wanted = [&](const PredictedObject& object) {
    return !cursor.owned_only || latest.info(latest.find(object.id)).access == FieldAccess::Owner;
  };
  PredictedObject* object = nullptr;
  if (stepping && !cursor.in_spawns) {
    do {
      object = next_in(predictor.list(), SIZE_MAX, cursor);
    } while (object != nullptr && !is_wanted(*object));
  }
  // A spawn has no state on the host to go back to, so a replay leaves it where it is.
  if (object == nullptr && !(stepping && replaying)) {
    if (!std::exchange(cursor.in_spawns, true)) cursor.next = 0;
    object = next_in(predicted_spawns.list(), cursor.spawns, cursor);
  }
  if (object == nullptr) return nullptr;
  id = object->id;
  key = object->present.type_codec().type->key;
  return stepping ? object->present.value() : place(id, draw(*object), world);
}

}  // namespace replicate::impl

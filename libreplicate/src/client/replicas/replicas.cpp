#include "client/replicas/replicas.h"

namespace replicate::impl {
namespace {

// The most lags that a message carries. Those with the least lag are chosen: the nearest objects are sent most often,
// and are the most likely to be aimed at.
constexpr std::size_t kMostLags = 32;

bool is_of(const TypeCodec& type_codec, rep_type type) { return type == 0 || type_codec.type->key == type; }

// Returns the next object of the cursor's types among the list's first `end`, or null if there is none.
template <class Object>
PredictedObject* next_in(PredictedList<Object>& list, std::size_t end, Replicas::Cursor& cursor) {
  std::size_t place = cursor.next;
  if (cursor.end_type - cursor.first_type == 1) {
    const std::span<const std::uint32_t> places = list.places_of(cursor.first_type);
    place = place < places.size() ? places[place] : SIZE_MAX;
  }
  if (place >= std::min(end, list.all().size())) return nullptr;
  ++cursor.next;
  return &list.all()[place];
}

}  // namespace

Replicas::Replicas(const std::vector<TypeCodec>& type_codecs, rep_client_stats& stats, Log log)
    : pool(type_codecs),
      notices(log),
      latest(type_codecs.size()),
      predicted_spawns(pool, notices),
      playout(type_codecs.size(), notices),
      predictor(pool, stats),
      type_codecs_(&type_codecs),
      stats_(&stats) {}

void Replicas::apply(Update&& update, rep_tick tick, std::uint32_t consumed) {
  const bool known = latest.holds(update.slot);
  const rep_id id = known ? latest.info(update.slot).id : update.id;
  if (!known) predicted_spawns.match(update);
  latest.apply(update);
  predictor.receive(latest, update, id, consumed);
  playout.add(tick, std::move(update), render_time_);
}

void Replicas::show(const RenderTime& render_time) {
  render_time_ = render_time;
  const auto tick = interpolation ? static_cast<rep_tick>(std::max(render_time.shown, 0.0)) : UINT64_MAX;
  playout.advance(tick, [&](const Update& update, InterpolationBuffer* buffer) {
    PredictedSpawns::Object* spawn = predicted_spawns.find_matched(update.id);
    if (spawn == nullptr) return;
    // The host's object takes over from where the predicted spawn is drawn. The spawn is ahead of it by the spawn's
    // age. That lead is given up more slowly than time passes, so the object never moves backward.
    const Time span = render_time.now - spawn->spawned_at + 50 * kMillisecond;
    if (buffer != nullptr)
      buffer->blend_from(spawn->shown_value(step_phase, render_time.now), update.state, render_time, span);
    predicted_spawns.replace(*spawn);
  });
  predicted_spawns.expire(render_time.now);
  predictor.list().close_gaps();
}

void Replicas::clear(rep_tick tick) {
  predicted_spawns.clear();
  playout.clear(tick);
  predictor = Predictor(pool, *stats_);
  latest = ReplicaTable(type_codecs_->size());
  replaying = false;
}

void* Replicas::value_of(rep_timeline on, PredictedObject& object) const {
  return on == REP_TIMELINE_PREDICTED ? object.present.value()
                                      : const_cast<void*>(object.shown_value(step_phase, render_time_.now));
}

// Returns null for an object that is read in place and that the host has already destroyed.
void* Replicas::value_of(rep_timeline on, std::uint32_t slot, const SharedWorld* world) {
  const ReplicaTable::SlotInfo& info = table(on).info(slot);
  const ObjectState& state = table(on).held()[slot].state;
  if (!state) return world != nullptr ? const_cast<void*>(world->find(info.id)) : nullptr;
  if (on == REP_TIMELINE_LATEST) return state.value();
  if (PredictedObject* own = prediction && info.access == FieldAccess::Owner ? predictor.find(info.id) : nullptr)
    return value_of(on, *own);
  return interpolation ? const_cast<void*>(playout.shown_value(slot, render_time_, *stats_)) : state.value();
}

void* Replicas::find(rep_timeline on, rep_id id, rep_type type, const SharedWorld* world) {
  PredictedObject* predicted = on != REP_TIMELINE_LATEST ? predicted_spawns.find(id) : nullptr;
  if (predicted == nullptr && on == REP_TIMELINE_PREDICTED) predicted = predictor.find(id);
  if (predicted != nullptr) return is_of(predicted->present.type_codec(), type) ? value_of(on, *predicted) : nullptr;
  const std::uint32_t slot = on != REP_TIMELINE_PREDICTED ? table(on).find(id) : kNotHeld;
  return slot != kNotHeld && is_of(*table(on).held()[slot].type_codec, type) ? value_of(on, slot, world) : nullptr;
}

void* Replicas::next(Cursor& cursor, rep_id& id, rep_type& key, const SharedWorld* world) {
  const ReplicaTable& from = table(cursor.timeline);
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
    if (void* value = value_of(cursor.timeline, slot, world)) return value;
  }
  return cursor.timeline != REP_TIMELINE_LATEST ? next_predicted(cursor, id, key) : nullptr;
}

void* Replicas::next_predicted(Cursor& cursor, rep_id& id, rep_type& key) {
  const bool stepping = cursor.timeline == REP_TIMELINE_PREDICTED;
  PredictedObject* object = stepping && !cursor.in_spawns ? next_in(predictor.list(), SIZE_MAX, cursor) : nullptr;
  // A spawn has no state on the host to go back to, so a replay leaves it where it is.
  if (object == nullptr && !(stepping && replaying)) {
    if (!std::exchange(cursor.in_spawns, true)) cursor.next = 0;
    object = next_in(predicted_spawns.list(), cursor.spawns, cursor);
  }
  if (object == nullptr) return nullptr;
  id = object->id;
  key = object->present.type_codec().type->key;
  return value_of(cursor.timeline, *object);
}

std::vector<envelope::Lag> Replicas::lags() const { return playout.lags(interpolation ? kMostLags : 0); }

}  // namespace replicate::impl

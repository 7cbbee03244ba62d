#include "client/replicas.h"

namespace replicate::impl {
namespace {

// The nearest objects are sent most often, so these are the ones most likely to be aimed at.
constexpr std::size_t kMostLags = 32;

bool is_of(const TypeCodec& type_codec, rep_type type) { return type == 0 || type_codec.type->key == type; }

// Moves the cursor on through those of the list's first `end` objects that it is for. Null at the end.
template <class Object>
Simulated* next_in(SimulatedList<Object>& list, std::size_t end, Replicas::Cursor& cursor) {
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
      provisionals(pool, notices),
      timeline(type_codecs.size(), notices),
      predictor(pool, stats),
      type_codecs_(&type_codecs),
      stats_(&stats) {}

void Replicas::apply(Update&& update, rep_tick tick, std::uint32_t consumed) {
  const bool known = latest.holds(update.slot);
  const rep_id id = known ? latest.label(update.slot).id : update.id;
  if (!known) provisionals.claim(update);
  latest.apply(update);
  predictor.receive(latest, update, id, consumed);
  timeline.add(tick, std::move(update), moment_);
}

void Replicas::show(const Moment& moment) {
  moment_ = moment;
  const auto tick = interpolation ? static_cast<rep_tick>(std::max(moment.shown, 0.0)) : UINT64_MAX;
  timeline.advance(tick, [&](const Update& update, Trail* trail) {
    Provisionals::Object* spawn = provisionals.predecessor_of(update.id);
    if (spawn == nullptr) return;
    // The spawn is ahead by its age. Giving that up no faster than time passes never moves it backward.
    const Time span = moment.now - spawn->born_at + 50 * kMillisecond;
    if (trail != nullptr) trail->ease_from(spawn->draw(step_phase, moment.now), update.state, moment, span);
    provisionals.give_way(*spawn);
  });
  provisionals.expire(moment.now);
  predictor.list().close_gaps();
}

void Replicas::clear(rep_tick tick) {
  provisionals.clear();
  timeline.clear(tick);
  predictor = Predictor(pool, *stats_);
  latest = Shelf(type_codecs_->size());
  replaying = false;
}

void* Replicas::value_of(rep_timeline on, Simulated& object) const {
  return on == REP_TIMELINE_PREDICTED ? object.present.value()
                                      : const_cast<void*>(object.draw(step_phase, moment_.now));
}

// Null for an object that is read in place and already destroyed.
void* Replicas::value_of(rep_timeline on, std::uint32_t slot, const SharedWorld* world) {
  const Shelf::Label& label = shelf(on).label(slot);
  const ObjectState& state = shelf(on).held()[slot].state;
  if (!state) return world != nullptr ? const_cast<void*>(world->find(label.id)) : nullptr;
  if (on == REP_TIMELINE_LATEST) return state.value();
  if (Simulated* own = prediction && label.access == FieldAccess::Owner ? predictor.find(label.id) : nullptr)
    return value_of(on, *own);
  return interpolation ? const_cast<void*>(timeline.draw(slot, moment_, *stats_)) : state.value();
}

void* Replicas::find(rep_timeline on, rep_id id, rep_type type, const SharedWorld* world) {
  Simulated* simulated = on != REP_TIMELINE_LATEST ? provisionals.find(id) : nullptr;
  if (simulated == nullptr && on == REP_TIMELINE_PREDICTED) simulated = predictor.find(id);
  if (simulated != nullptr) return is_of(simulated->present.type_codec(), type) ? value_of(on, *simulated) : nullptr;
  const std::uint32_t slot = on != REP_TIMELINE_PREDICTED ? shelf(on).find(id) : kNotHeld;
  return slot != kNotHeld && is_of(*shelf(on).held()[slot].type_codec, type) ? value_of(on, slot, world) : nullptr;
}

void* Replicas::next(Cursor& cursor, rep_id& id, rep_type& key, const SharedWorld* world) {
  const Shelf& from = shelf(cursor.timeline);
  while (cursor.timeline != REP_TIMELINE_PREDICTED && cursor.type < cursor.end_type) {
    const std::vector<std::uint32_t>& members = from.members(cursor.type, cursor.owned_only);
    if (cursor.next >= members.size()) {
      ++cursor.type;
      cursor.next = 0;
      continue;
    }
    const std::uint32_t slot = members[cursor.next++];
    id = from.label(slot).id;
    key = (*type_codecs_)[cursor.type].type->key;
    if (void* value = value_of(cursor.timeline, slot, world)) return value;
  }
  return cursor.timeline != REP_TIMELINE_LATEST ? next_simulated(cursor, id, key) : nullptr;
}

void* Replicas::next_simulated(Cursor& cursor, rep_id& id, rep_type& key) {
  const bool stepping = cursor.timeline == REP_TIMELINE_PREDICTED;
  Simulated* object = stepping && !cursor.in_spawns ? next_in(predictor.list(), SIZE_MAX, cursor) : nullptr;
  // A spawn has no state on the host to go back to, so a replay leaves it where it is.
  if (object == nullptr && !(stepping && replaying)) {
    if (!std::exchange(cursor.in_spawns, true)) cursor.next = 0;
    object = next_in(provisionals.list(), cursor.spawns, cursor);
  }
  if (object == nullptr) return nullptr;
  id = object->id;
  key = object->present.type_codec().type->key;
  return value_of(cursor.timeline, *object);
}

std::vector<envelope::Lag> Replicas::lags() const { return timeline.lags(interpolation ? kMostLags : 0); }

}  // namespace replicate::impl

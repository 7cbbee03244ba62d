#include "host/replication/annotator.h"

#include "codec/value/remainders.h"

namespace replicate::impl {
namespace {

// The wire values of an owner's inputs, in the viewer's schema. `type` is in the host's. Both clients may have older
// schemas, and different ones.
std::vector<std::vector<Word>> shared_inputs(const Connection& owner, const Connection& viewer, rep_id id,
                                             const Type& type) {
  if (lacks(owner, type)) return {};
  const OlderSchema* from = owner.join.older;
  const OlderSchema* to = viewer.join.older;
  const Type& sent = from != nullptr ? from->outward.find(type)->target() : type;
  std::vector<std::vector<Word>> inputs = owner.inputs.present_and_waiting(id, sent, kMostSharedInputs);
  if (from == to) return inputs;
  for (std::vector<Word>& words : inputs) {
    if (from != nullptr) words = from->inward.find(sent)->convert_words(words.data());
    if (to != nullptr) words = to->outward.find(type)->convert_words(words.data());
  }
  return inputs;
}

}  // namespace

EncodedUpdate Annotator::encode(Connection& connection, SlotIndex slot, UpdateCache& cache, DeltaSpec spec) const {
  const Slot& state = connection.view[slot];
  if (state.has(Slot::kLeaving)) return encode_removal(connection, slot, cache);
  const bool full = spec.base == 0;
  if (full && state.has(Slot::kOwner)) spec.ticket = (*visibility_)[state.object].ticket;
  spec.may_hold = full && connection.sending.level_2 && state.has(Slot::kEverSent) &&
                  store_->record(state.object).head().teleported > connection.view.detail(slot).entered;
  const EncodedUpdate update = spec.ticket != 0 || spec.may_hold
                                   ? cache.writer().encode(store_->record(state.object), store_->id(state.object), spec)
                                   : cache.get(state.object, spec);
  if (!connection.sending.level_2) return update;

  UpdateNotes notes;
  if (full) note_entry(connection, slot, cache.now(), notes);
  if (spec.ticket != 0) notes.spawn_index = (*visibility_)[state.object].spawn_index;
  // A change of group makes an update required.
  if (full ? state.has(Slot::kGrouped) : state.has(Slot::kRequired) && connection.view.detail(slot).regrouped) {
    notes.group = connection.view.detail(slot).group;
  }
  if (state.has(Slot::kPredicted)) note_prediction(connection, slot, cache.now(), notes);
  return notes != UpdateNotes() ? cache.writer().annotate(update, notes, store_->type(state.object).input) : update;
}

EncodedUpdate Annotator::encode_removal(Connection& connection, SlotIndex slot, UpdateCache& cache) const {
  StateWriter& writer = cache.writer();
  const bool destroyed = connection.view[slot].has(Slot::kDestroyed);
  if (!connection.sending.level_2) return writer.encode_removal(destroyed);

  SlotDetail& detail = connection.view.detail(slot);
  UpdateNotes notes;
  if (destroyed) {
    detail.events = connection.queues.events_before_removal(detail.left, detail.events);
    // The stamps may have started again since.
    notes.age = cache.now() - std::min(detail.left, cache.now());
  }
  if (detail.events != 0) notes.events = detail.events;
  const LastValues* last = connection.view.last_values(slot);
  // A bare removal that has missed its send is too late to be shown in its tick, and there may be a flood of them.
  if (last == nullptr && !notes.events && notes.age >= settings_->send_interval) notes.age = 0;
  const EncodedUpdate removal =
      last != nullptr
          ? writer.encode_last(
                last->object->record(),
                {.base = last->base, .confirmed = last->confirmed, .access = last->access, .may_hold = true},
                detail.left)
          : writer.encode_removal(destroyed);
  return notes != UpdateNotes() ? writer.annotate(removal, notes, nullptr) : removal;
}

void Annotator::note_entry(Connection& connection, SlotIndex slot, Stamp now, UpdateNotes& notes) const {
  View& view = connection.view;
  const Index object = view[slot].object;
  if (view[slot].has(Slot::kRateLimited) && !store_->type_codec(object).smooth.empty()) {
    notes.interval = settings_->ticks_between_updates(store_->original_type(object));
    notes.moving = now - store_->track(object).moved < settings_->send_interval;
  }
  const Index parent = visibility_->hierarchy().parent(object);
  if (store_->type(object).parent < 0) return;
  if (parent == kNoIndex || (view[slot].has(Slot::kKnown) && !view.detail(slot).awaits_parent)) return;
  const rep_id id = store_->id(parent);
  notes.awaits_parent = view.holds(id) ? view.is_on_its_way(id) : connection.interest.returning.contains(id);
  if (!notes.awaits_parent) return;
  view.detail(slot).awaits_parent = true;
  connection.sending.awaited.add(id);
}

void Annotator::note_prediction(Connection& connection, SlotIndex slot, Stamp now, UpdateNotes& notes) const {
  View& view = connection.view;
  const Slot& state = view[slot];
  const ChangeRecord record = store_->record(state.object);
  if (state.has(Slot::kOwner)) {
    notes.remainders = view.unconfirmed_remainders(
        slot, find_remainders(record.type_codec(), record.words(), record.committed_value()), now);
    return;
  }
  // A client can read inputs only for an object that it surely holds.
  const Type* input = record.type_codec().type->input;
  if (input == nullptr || !input->shared || !state.has(Slot::kKnown)) return;
  if (const Connection* owner = visibility_->owner_of(state.object); owner != nullptr && owner->state.in_game()) {
    notes.inputs =
        shared_inputs(*owner, connection, store_->id(state.object), *store_->original_type(state.object).input);
  }
}

}  // namespace replicate::impl

#include "recording/feed.h"

#include "recording/states.h"

using namespace replicate::impl;

rep_feed::rep_feed(std::shared_ptr<Recording> recording, rep_world& world, Time delay)
    : recording_(std::move(recording)),
      world_(&world),
      delay_(static_cast<rep_tick>(std::ceil(seconds(delay) * world.settings.config.tick_rate))),
      reader_(recording_, world.schema) {
  world.moves_children = false;
}

// It takes one frame in each step, however unevenly they are recorded, unless it has fallen a second behind. Once the
// recording has ended, it plays on to the end at the same delay.
void rep_feed::step() {
  if (!world_->in_step) fatal("a feed must be stepped within a step of its own host");
  if (world_->store.destroyed().empty()) freed_.clear();
  for (const std::uint32_t slot : std::exchange(waiting_, {})) put(slot);
  if (recording_->empty()) return;
  const rep_tick last = recording_->last_tick();
  const rep_tick present = last + (recording_->closed ? ++steps_since_close_ : 0);
  const rep_tick due = std::min(present - std::min(present, delay_), last);
  if (reader_.tick() >= due) return;
  if (reader_.tick() != 0 && reader_.has_next() && due <= reader_.tick() + world_->settings.config.tick_rate) {
    fatal_if(reader_.next());
    apply_frame();
  } else if (due >= recording_->first_tick()) {
    jump_to(due);
  }
}

void rep_feed::jump_to(rep_tick tick) {
  fatal_if(reader_.seek(tick, 0));
  waiting_.clear();
  const FrameReader& recorded = reader_.world();
  boost::unordered_flat_set<rep_id> ids;
  for (std::uint32_t slot = 0; slot < recorded.extent(); ++slot) {
    if (recorded.find(slot) != nullptr && recorded.find(slot)->fate == RecordedObject::Fate::Present)
      ids.insert(recorded.find(slot)->id);
  }
  for (Index object = 0; object < world_->store.extent(); ++object) {
    if (!world_->store.alive(object)) continue;
    const rep_id id = world_->store.id(object);
    rep_world_teleport(world_, id);
    if (!ids.contains(id)) destroy(id);
  }
  for (std::uint32_t slot = 0; slot < recorded.extent(); ++slot) put(slot);
  for (const RecordedMessage& message : recorded.messages()) send(message);
}

void rep_feed::apply_frame() {
  const FrameReader& recorded = reader_.world();
  for (const std::uint32_t slot : recorded.touched()) put(slot);
  for (const RecordedMessage& message : recorded.messages()) send(message);
  for (const std::uint32_t slot : recorded.touched()) {
    if (recorded.find(slot)->fate != RecordedObject::Fate::Present) destroy(recorded.find(slot)->id);
  }
}

void rep_feed::destroy(rep_id id) {
  if (rep_world_destroy_object(world_, id)) freed_.insert(index_of(id));
}

void rep_feed::put(std::uint32_t slot) {
  RecordedObject* recorded = reader_.world().find(slot);
  if (recorded == nullptr) return;
  Store& store = world_->store;
  const rep_id id = recorded->id;
  if (store.find(id) == kNoIndex) {
    if (recorded->fate != RecordedObject::Fate::Present) return;
    if (freed_.contains(index_of(id))) return waiting_.push_back(slot);
    if (index_of(id) < store.capacity() && store.alive(index_of(id))) fatal("a game must not spawn in a feed's world");
    world_->visibility.add(store.spawn_with_id(id, recorded->type(), nullptr), recorded->rules.space);
  }
  assign_recorded(recorded->type().layout, recorded->value(), rep_world_edit(world_, id, 0));
  if (recorded->teleported) rep_world_teleport(world_, id);
  world_->visibility.set_space_alone(index_of(id), recorded->rules.space);
  // An object that follows a parent which only the host sees has no parent here, and so must be hidden itself.
  const std::uint8_t flags = recorded->rules.flags;
  const bool secret = (flags & (RecordedRules::kHidden | RecordedRules::kRestricted)) != 0;
  const rep_visibility shown = (flags & RecordedRules::kShown) != 0 ? REP_VISIBILITY_SHOWN : REP_VISIBILITY_AUTOMATIC;
  rep_world_set_visibility(world_, id, 0, secret ? REP_VISIBILITY_HIDDEN : shown);
}

void rep_feed::send(const RecordedMessage& message) {
  using enum RecordedMessage::Scope;
  if (message.scope == Private) return;
  TableValue value;
  BitReader in(message.body);
  fatal_if(value.unpack(*message.type, in, SIZE_MAX));
  const rep_scope in_space = message.scope == Nearby ? REP_TO_NEARBY_IN_SPACE : REP_TO_SPACE;
  const rep_recipients to{message.scope == Watchers ? REP_TO_WATCHERS : in_space, message.target, 0};
  rep_world_send(world_, &to, message.type->key, value.get());
}

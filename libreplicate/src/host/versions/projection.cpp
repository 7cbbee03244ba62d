#include "host/versions/projection.h"

#include "host/interest/visibility_rules.h"

namespace replicate::impl {

Projection::Projection(const Store& world, const Converter& outward, const VisibilityRules& visibility,
                       const HostSettings& settings, Stamp now)
    : world_(&world),
      outward_(&outward),
      visibility_(&visibility),
      settings_(&settings),
      type_codecs_(make_type_codecs(outward.target())),
      store_(type_codecs_, &world),
      tracker_(store_, type_codecs_, settings.config.tick_rate),
      now_(now),
      workers_(settings.workers.count()) {
  tracker_.begin_step(now, false);
  store_.match_capacity();
  for (Index object = 0; object < world.extent(); ++object) {
    if (world.committed(object)) add(object);
  }
  store_.forget_spawned();
}

// Does nothing for an object whose type the older schema lacks.
void Projection::add(Index object) {
  const Conversion* conversion = outward_->find(world_->type(object));
  if (conversion == nullptr) return;
  store_.spawn_copy(object, conversion->target());
  // A value that could not be sent, such as NaN, has left the one before it on the wire.
  const ChangeRecord record = world_->record(object);
  const void* value = world_->value(object);
  Buffer sent(offset_by(value, 0), offset_by(value, conversion->source().layout.size));
  for (const VariableCodec& variable_codec : record.type_codec().variables) {
    const Variable& variable = *variable_codec.variable;
    if (!variable.indirect() && fit_of(variable, value) == Fit::Refused)
      dequantise(variable, record.words(), sent.data());
  }
  LastConverted* last = conversion->converts_in_part() ? &converted_[object] : nullptr;
  conversion->convert_object(sent.data(), record, now_, last, store_.value(object));
  // The world has warned of these values already.
  ClampedFields ignored;
  tracker_.commit_spawn(object, ignored);
}

void Projection::convert_changes(Index object) {
  const Conversion& conversion = *outward_->find(world_->type(object));
  LastConverted* last = conversion.converts_in_part() ? &converted_.find(object)->second : nullptr;
  conversion.convert_object(world_->value(object), world_->record(object), now_, last, store_.value(object));
}

void Projection::begin_step(Stamp now, bool bound_travel, std::span<const Index> teleported) {
  now_ = now;
  tracker_.begin_step(now, bound_travel);
  store_.match_capacity();
  for (const Index object : world_->destroyed()) {
    if (store_.alive(object)) store_.destroy(object);
  }
  for (const Index object : world_->spawned()) {
    if (world_->alive(object)) add(object);
  }
  store_.forget_spawned();
  tracker_.commit_teleports(teleported);
}

void Projection::commit_edits(std::span<const Index> objects, std::span<const Changes> in_world) {
  constexpr std::size_t kBatch = ChangeTracker::kBatch;
  edited_.clear();
  for (std::size_t i = 0; i < objects.size(); ++i) {
    if (!store_.alive(objects[i])) continue;
    // The remainder of a predicted number can change while its wire value does not.
    if (in_world[i].access != FieldAccess::Host || !store_.type_codec(objects[i]).predicted.empty())
      edited_.push_back(objects[i]);
  }
  changes_.resize(edited_.size());
  const auto commit = [&](std::size_t i, Worker& worker) {
    convert_changes(edited_[i]);
    tracker_.commit_edit(edited_[i], worker.findings, changes_[i]);
  };
  settings_->workers.for_each((edited_.size() + kBatch - 1) / kBatch, 2, [&](std::uint32_t worker, std::size_t batch) {
    for (std::size_t i = batch * kBatch; i < std::min(edited_.size(), (batch + 1) * kBatch); ++i) {
      // Converting an object takes shares of its collections, which another object's record may have too.
      if (world_->type_codec(edited_[i]).movable.empty()) {
        commit(i, workers_[worker]);
      } else {
        workers_[worker].findings.put_off.push_back(i);
      }
    }
  });
  for (Worker& worker : workers_) {
    for (const std::size_t i : std::exchange(worker.findings.put_off, {})) commit(i, worker);
    worker.findings.clamped.clear();
    tracker_.start_rings(worker.findings);
  }
  tracker_.finish_edits(edited_, changes_, [&](Index object, const Changes& changes) {
    if (wakes_slots(changes)) wake_watchers(object);
  });
}

// The world does not wake the watchers of an object that it sees changing in every tick. But those changes may all have
// been to fields that the older schema lacks.
void Projection::wake_watchers(Index object) const {
  for (const auto& [connection, slot] : (*visibility_)[object].watchers) {
    if (&sent_from(*connection, *world_) == &store_) connection->view.wake(slot);
  }
}

void Projection::commit_destroyed(Index object) {
  if (!store_.committed(object)) return;
  convert_changes(object);
  tracker_.commit_destroyed(object);
}

void Projection::release_destroyed() {
  for (const Index object : store_.destroyed()) {
    converted_.erase(object);
    store_.release(object);
  }
  store_.destroyed().clear();
}

void Projection::trim() {
  trim_scratch(edited_, changes_);
  trim_table(converted_);
  for (Worker& worker : workers_) trim_scratch(worker.findings.lacking_rings);
  store_.trim();
  tracker_.trim();
}

}  // namespace replicate::impl

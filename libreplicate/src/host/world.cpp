#include "host/world.h"

#include "codec/value/remainders.h"
#include "host/replication/acknowledgements.h"
#include "host/versions/projection.h"

using namespace replicate::impl;

namespace {

// Stamps start again before they need a 32nd bit: after two years at 30 ticks a second.
constexpr Stamp kLastStamp = INT32_MAX;
// Stamps start here, so that the update cache can round any age up without reaching 0.
constexpr Stamp kFirstStamp = 128;
// A projection outlasts its last client by so many seconds, so that one who keeps joining cannot have it made each
// time.
constexpr std::uint32_t kSecondsUnused = 5;

}  // namespace

rep_world::rep_world(const rep_schema& given, const rep_host_config* config)
    : schema_handle(given),
      schema(given.model),
      settings(config),
      type_codecs(make_type_codecs(*schema)),
      warnings(settings.log),
      store(type_codecs),
      older_schemas(make_older_schemas(schema_handle)),
      notices(settings.log),
      connections(settings, notices, stats),
      metering(*schema, older_schemas, connections),
      visibility(store, connections),
      spatial_index(*schema, store, settings.config.axes, *settings.kernels),
      relevance(store, visibility, spatial_index, connections, settings),
      attachments(*schema, store, visibility.hierarchy(), spatial_index, settings.y_is_up()),
      router(*schema, older_schemas, store, visibility, spatial_index, connections, settings, observers),
      travels(visibility, relevance, router, connections, settings),
      users(store, visibility, travels, connections, settings),
      handshake(*schema, older_schemas, settings, connections, notices, stats),
      requests(*schema, settings, connections, notices, router, stats),
      notice_reader(notices, connections, requests),
      history(store, settings.rewind_ticks()),
      tracker(store, type_codecs, settings.config.tick_rate),
      tick(settings.config.first_tick - 1),
      stamp(std::max<Stamp>(tick & kLastStamp, kFirstStamp)),
      workers_(settings.workers.count()),
      has_movable_(std::ranges::any_of(type_codecs, [](const TypeCodec& each) { return !each.movable.empty(); })) {
  connections.on_register([this](Connection& connection) { users.claim(connection); });
}

rep_world::~rep_world() {
  while (!observers.empty()) observers.back()->end_world();
}

const void* rep_world::find(rep_id id) const {
  const Index object = store.find(id);
  return object != kNoIndex ? store.value(object) : nullptr;
}

void rep_world::begin_step() {
  begin_tick();
  for (const auto& connection : connections.all()) {
    // This step is the game's chance to hand over what the connection owned, whether it polls or not.
    ConnectionTable::mark_reported(*connection);
    if (connection->state.in_game()) connection->inputs.consume();
  }
  notice_reader.retry_waiting();
}

void rep_world::pass_tick() {
  begin_tick();
  end_step();
}

void rep_world::begin_tick() {
  if (stamp == kLastStamp) {
    tracker.restart_stamps();
    for (Projection* projection : projections_) projection->restart_stamps();
    for (const auto& connection : connections.all()) restart_stamps(*connection);
    stamp = 1;
  }
  ++stamp;
  ++tick;
  ++stats.ticks;
  in_step = true;
}

void rep_world::end_step() {
  if (!std::exchange(in_step, false)) return;
  history.end_step();
  release_connections();
  users.destroy_unclaimable();
  commit(moves_children);
  if (tick % kTicksBetweenTrims == 0) trim();
}

// The links of a loaded world are not new, so they move no child into its parent's space.
void rep_world::commit_loaded(rep_tick saved_tick) {
  tick = saved_tick;
  stamp = kFirstStamp;
  commit(false);
}

void rep_world::end_loaded_step() {
  ++stamp;
  in_step = true;
  end_step();
}

void rep_world::commit(bool move_children) {
  attachments.detach_from_destroyed();
  const bool bound_travel = std::ranges::any_of(connections.all(), [](const auto& connection) {
    return connection->join.encoding != nullptr && connection->join.encoding->bounds_travel;
  });
  tracker.begin_step(stamp, bound_travel);
  for (const Index object : store.spawned()) {
    if (store.alive(object)) commit_spawn(object);
  }
  tracker.commit_teleports(teleported);
  for (Projection* projection : projections_) projection->begin_step(stamp, bound_travel, teleported);
  for (WorldObserver* observer : observers) observer->note_spawns(store.spawned());
  store.forget_spawned();
  teleported.clear();
  commit_edits(store.take_edited());
  if (settings.config.check_edits) check_edits();
  tracker.end_step();
  for (Projection* projection : projections_) projection->end_step();
  place_destroyed();
  for (WorldObserver* observer : observers) observer->end_edits();
  remove_destroyed();
  update_projections();
  visibility.link_parents(move_children);
  attachments.place();
  visibility.close_gaps();
  travels.end_step();
  for (WorldObserver* observer : observers) observer->end_step();
  relevance.end_step();
  router.seal();
}

// Who is given an object's last values depends on where it ended.
void rep_world::place_destroyed() {
  if (store.destroyed().empty()) return;
  SpatialIndex::Moves& moves = workers_.front().moves;
  for (const Index object : store.destroyed()) {
    if (store.committed(object) && attachments.parent(store.type(object), store.value(object)) == kNoIndex)
      spatial_index.move(object, store.value(object), moves);
  }
  spatial_index.finish_moves(moves);
}

void rep_world::remove_destroyed() {
  if (store.destroyed().empty()) return;
  for (const Index object : store.destroyed()) {
    if (!store.committed(object) || visibility[object].watchers.empty()) continue;
    tracker.commit_destroyed(object);
    for (Projection* projection : projections_) projection->commit_destroyed(object);
    relevance.keep_last_values(object);
  }
  for (const Index object : store.destroyed()) {
    if (store.type(object).history) history.forget(object);
    relevance.remove(object, stamp);
    users.stop_keeping(object);
    store.release(object);
  }
  store.destroyed().clear();
  for (Projection* projection : projections_) projection->release_destroyed();
}

// Makes a projection for each older schema that has its first player, and drops those that are no longer used. A view
// is filled only after the end of a step, so no client is sent anything before its projection is there.
void rep_world::update_projections() {
  projections_.clear();
  for (const auto& older : older_schemas) {
    const auto plays = [&](const std::unique_ptr<Connection>& connection) {
      return connection->join.older == older.get() && connection->state.has_joined();
    };
    const bool used = older->connections != 0 && std::ranges::any_of(connections.all(), plays);
    older->unused_ticks = used || !older->projection ? 0 : older->unused_ticks + 1;
    if (used && !older->projection)
      older->projection = std::make_shared<Projection>(store, older->outward, visibility, settings, stamp);
    if (older->unused_ticks > kSecondsUnused * settings.config.tick_rate) older->projection.reset();
    older->store = older->projection ? &older->projection->store() : nullptr;
    if (older->projection) projections_.push_back(older->projection.get());
  }
}

// Lists that are filled in every step keep the memory of their largest until this gives it back.
void rep_world::trim() {
  trim_scratch(teleported, changes_, woken_);
  for (Worker& worker : workers_) {
    trim_scratch(worker.findings.lacking_rings, worker.moves.changing_cell, worker.moves.leaving_anchor,
                 worker.moves.pending.reports);
  }
  store.trim();
  tracker.trim();
  for (Projection* projection : projections_) projection->trim();
  visibility.trim();
  attachments.trim();
  spatial_index.trim();
  router.trim();
}

// Takes out of the world each ending connection that the game has had its chance to react to, and destroys the objects
// that it still owns, unless they are kept for its user.
void rep_world::release_connections() {
  for (const auto& connection : connections.all()) {
    if (!ConnectionTable::release(*connection)) continue;
    users.release(*connection);
    relevance.remove(*connection);
    for (const rep_id id : connection->interest.owned.ids) {
      if (store.find(id) != kNoIndex) store.destroy(index_of(id));
    }
  }
}

void rep_world::commit_spawn(Index object) {
  tracker.commit_spawn(object, workers_.front().findings.clamped);
  round_predicted(object);
  spatial_index.add(object, visibility[object].space);
  if (store.type(object).history) history.take_snapshot(object, tick, false);
  if (store.type(object).parent >= 0) visibility.read_parent(object);
}

// The owner predicts from the values that it is sent, so the host must carry on from the same ones.
inline void rep_world::round_predicted(Index object) {
  const TypeCodec& type_codec = store.type_codec(object);
  if (type_codec.predicted.empty() || visibility[object].owner == 0) return;
  const ChangeRecord record = store.record(object);
  replicate::impl::round_predicted(type_codec, record.words(), visibility[object].owner_rounds == 0,
                                   store.value(object));
  for (const Variable* variable : type_codec.predicted) {
    std::memcpy(offset_by(record.committed_value(), variable->offset), offset_by(store.value(object), variable->offset),
                variable->size);
  }
}

// The part of committing an edit that touches nothing but the object, and so can run on a worker.
inline void rep_world::commit_edit(Index object, Worker& worker, Changes& changes) {
  if (!store.alive(object)) {
    changes = {};
    return;
  }
  tracker.commit_edit(object, worker.findings, changes);
  round_predicted(object);
  if (!changes.needs_post_commit || !store.type(object).attached)
    spatial_index.move(object, store.value(object), worker.moves);
}

// The rest of committing an edit. An object that simply keeps moving does not need it.
void rep_world::post_commit(Index object, const Changes& changes) {
  const Type& type = store.type(object);
  if (type.parent >= 0) visibility.read_parent(object);
  if (changes.access == FieldAccess::Host) return;
  if (type.history) history.take_snapshot(object, tick, store.record(object).head().teleported == stamp);
  if (!wakes_slots(changes)) return;
  prefetch_memory(&visibility[object].watchers);
  woken_.push_back(object);
}

// The first pass prefetches for the second, so that their cache misses overlap.
void rep_world::wake_watchers() {
  for (const Index object : woken_) prefetch_memory(visibility[object].watchers.data());
  for (const Index object : woken_) {
    for (const Watcher& watcher : visibility[object].watchers) watcher.connection->view.wake(watcher.slot);
  }
  woken_.clear();
}

// Workers quantise the objects and move them in the spatial index, in batches. This thread then does whatever touches
// shared state, in the order of the edits, so that the result does not depend on the workers.
void rep_world::commit_edits(std::span<const Index> objects) {
  constexpr std::size_t kBatch = ChangeTracker::kBatch;
  constexpr std::size_t kAhead = 8;
  constexpr std::size_t kEditsThatStayCached = 2048;
  changes_.resize(objects.size());
  const std::size_t batches = (objects.size() + kBatch - 1) / kBatch;
  const bool may_share = workers_.size() > 1 && has_movable_;
  settings.workers.for_each(batches, 2, [&](std::uint32_t worker, std::size_t batch) {
    Worker& mine = workers_[worker];
    const std::size_t end = std::min(objects.size(), (batch + 1) * kBatch);
    for (std::size_t i = batch * kBatch; i < end; ++i) {
      if (i + 2 * kAhead < end && objects.size() > kEditsThatStayCached) {
        spatial_index.prefetch(objects[i + 2 * kAhead]);
        store.prefetch_all(objects[i + kAhead]);
        store.track(objects[i + kAhead]).prefetch(stamp, 0, 0);
      }
      if (may_share && store.alive(objects[i]) && store.record(objects[i]).changes_shares(store.value(objects[i]))) {
        mine.findings.put_off.push_back(i);
      } else {
        commit_edit(objects[i], mine, changes_[i]);
      }
    }
    spatial_index.move_anchors(mine.moves);
  });
  for (Worker& worker : workers_) {
    for (const std::size_t i : std::exchange(worker.findings.put_off, {})) commit_edit(objects[i], worker, changes_[i]);
    spatial_index.move_anchors(worker.moves);
    spatial_index.collect(worker.moves);
    for (const Variable* variable : worker.findings.clamped) warnings.note(*variable);
    worker.findings.clamped.clear();
    tracker.start_rings(worker.findings);
  }
  spatial_index.finish_moves();
  spatial_index.note_touched(objects);
  tracker.finish_edits(objects, changes_, [&](Index object, const Changes& changes) { post_commit(object, changes); });
  wake_watchers();
  for (Projection* projection : projections_) projection->commit_edits(objects, changes_);
  for (WorldObserver* observer : observers) observer->note_edits(objects, changes_);
}

// A debugging aid, switched on by the configuration. It compares every object, to find writes that were made without
// `edit`.
void rep_world::check_edits() {
  for (Index object = 0; object < store.extent(); ++object) {
    if (!store.alive(object)) continue;
    const ChangeRecord record = store.record(object);
    if (record.head().changed.back() == stamp) continue;
    commit_edits({&object, 1});
    for (std::size_t i = 0; i < record.type_codec().variables.size(); ++i) {
      const Variable* variable = record.type_codec().variables[i].variable;
      if (record.stamps()[i] != stamp || !stale_writes_.insert(variable).second) continue;
      settings.log.warn(variable->path + " was written without a call to edit in that step. A pointer to an object " +
                        "lasts only until the step ends.");
    }
  }
}

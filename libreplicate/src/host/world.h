// The world that the game changes in its steps, with every part of the host that those changes concern. The functions
// of c/world.h act on the parts directly.
//
// During a step, an edit only lists its object. `end_step` then commits the step: it compares each listed object with
// its last state, stamps the fields that changed, wakes the object's slots in the views that hold it, and has the
// spatial index and Relevance work out whose views may have to change. Each Projection follows the same steps.
#pragma once

#include <memory>
#include <set>
#include <string>

#include "host/inspection/metering.h"
#include "host/interest/attachments.h"
#include "host/interest/relevance.h"
#include "host/messages/message_router.h"
#include "host/messages/notice_reader.h"
#include "host/objects/change_tracker.h"
#include "host/objects/rewind_history.h"
#include "host/replication/travels.h"
#include "host/saves/users.h"
#include "host/session/connection_table.h"
#include "host/world_observer.h"

struct rep_world final : replicate::impl::SharedWorld {
  rep_world(const rep_schema& given, const rep_host_config* config);
  ~rep_world() override;

  const void* find(rep_id id) const override;

  void begin_step();
  // Commits the step, if one is in progress.
  void end_step();
  // Runs a tick in which the game has no step.
  void pass_tick();
  // These two are for loading a save. The first takes the save's tick, and commits the objects that have been put into
  // the store. The second ends the step that was in progress when the save was made.
  void commit_loaded(rep_tick saved_tick);
  void end_loaded_step();
  // The tick to which the game's calls belong at this moment. Between steps it is the next one.
  rep_tick open_tick() const { return in_step ? tick : tick + 1; }

  rep_schema schema_handle;
  std::shared_ptr<const replicate::impl::Schema> schema;
  replicate::impl::HostSettings settings;
  std::vector<replicate::impl::TypeCodec> type_codecs;
  rep_host_stats stats{};
  replicate::impl::MisuseWarnings warnings;
  replicate::impl::Store store;
  replicate::impl::OlderSchemas older_schemas;
  replicate::impl::WorldNotices notices;
  replicate::impl::ConnectionTable connections;
  replicate::impl::Metering metering;
  replicate::impl::VisibilityRules visibility;
  replicate::impl::SpatialIndex spatial_index;
  replicate::impl::Relevance relevance;
  replicate::impl::Attachments attachments;
  replicate::impl::WorldObservers observers;
  replicate::impl::MessageRouter router;
  replicate::impl::Travels travels;
  replicate::impl::Users users;
  replicate::impl::Handshake handshake;
  replicate::impl::RequestHandler requests;
  replicate::impl::NoticeReader notice_reader;
  replicate::impl::RewindHistory history;
  replicate::impl::ChangeTracker tracker;
  std::vector<replicate::impl::Index> teleported;  // The objects that were teleported in this step.

  rep_tick tick;
  replicate::impl::Stamp stamp;  // The same tick, as change records count.
  bool in_step = false;
  bool paused = false;
  bool loaded = false;
  bool moves_children = true;  // A new child moves to its parent's space. A feed gives every space itself.
  replicate::impl::Buffer save_data;
  std::string json;  // The text that rep_world_json returned last.

 private:
  struct alignas(replicate::impl::kCacheLine) Worker {
    replicate::impl::ChangeTracker::Findings findings;
    replicate::impl::SpatialIndex::Moves moves;
  };

  void begin_tick();
  void commit(bool move_children);
  void release_connections();
  void commit_spawn(replicate::impl::Index object);
  void commit_edits(std::span<const replicate::impl::Index> objects);
  void commit_edit(replicate::impl::Index object, Worker& worker, replicate::impl::Changes& changes);
  void post_commit(replicate::impl::Index object, const replicate::impl::Changes& changes);
  void wake_watchers();
  void round_predicted(replicate::impl::Index object);
  void place_destroyed();
  void remove_destroyed();
  void check_edits();
  void update_projections();
  void trim();

  std::vector<Worker> workers_;
  bool has_movable_;                                         // Some object type has a collection or a dynamic string.
  std::vector<replicate::impl::Projection*> projections_;    // Of those older schemas that have one.
  std::vector<replicate::impl::Changes> changes_;            // What each edit of the step changed.
  std::vector<replicate::impl::Index> woken_;                // Edited objects whose slots may be asleep.
  std::set<const replicate::impl::Variable*> stale_writes_;  // The variables that `check_edits` has warned of.
};

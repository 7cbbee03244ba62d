#pragma once

#include <optional>

#include <replicate/c/inspect.h>

#include "host/interest/spatial_index.h"
#include "host/interest/visibility_rules.h"
#include "host/session/connection_table.h"

namespace replicate::impl {

// Keeps each connection's view equal to what it may see. Only objects for which something happened are looked at.
class Relevance {
 public:
  enum class Verdict : std::uint8_t { Out, Boundary, In };

  struct Judgement {
    Verdict verdict = Verdict::Out;
    // REP_RELEVANCE_TOO_FAR also stands for the lack of a viewpoint or a position.
    rep_relevance why = REP_RELEVANCE_TOO_FAR;
    Index subject = kNoIndex;  // The object, or the ancestor that it follows.
  };

  // What one worker's calls of `update` work with, and leave to be done.
  struct Scratch {
    struct Watch {
      Index object = 0;
      bool entered = false;  // Otherwise it has left the view.
      Watcher watcher;
    };

    std::vector<Watch> watches;
    std::vector<std::pair<std::int64_t, Index>> children;  // To be checked: a heap with the lowest rank on top.
    BitSet seen;
    std::vector<BoundaryObject> boundary;  // New to it, by rising object.
  };

  Relevance(const Store& store, VisibilityRules& visibility, SpatialIndex& spatial_index,
            const ConnectionTable& connections, const HostSettings& settings)
      : store_(&store),
        visibility_(&visibility),
        spatial_index_(&spatial_index),
        connections_(&connections),
        workers_(settings.workers),
        remembered_(static_cast<Stamp>(settings.rewind_ticks())) {}

  // These three are for the end of a step.
  void remove(Index object);
  void remove(Connection& connection);
  void end_step();

  // Brings one view up to date with the last step. Workers may do so at once for different connections, so the objects'
  // lists of watchers are left to `apply`.
  void update(Connection& connection, Stamp now, Scratch& scratch) const;
  void apply(Scratch& scratch);

  // These are for an object that is committed.
  Judgement judge(const Connection& connection, Index object) const;
  FieldAccess access(const Connection& connection, Index object) const;
  Override override_for(const Connection& connection, Index object) const;
  // Whether an object with a history was in the view at a time within reach of a rewind.
  static bool saw(const Connection& connection, rep_id id, Stamp then);

 private:
  // The narrowest of the game's settings that applies.
  struct Ruling {
    rep_visibility visibility;
    rep_relevance if_shown;
    rep_relevance if_hidden;
  };

  Ruling ruling_for(const Connection& connection, Index object) const;
  void recheck_for_all(Index object);
  void place_viewpoints();
  void introduce(Connection& connection);
  std::optional<Judgement> judge_alone(const Connection& connection, Index object, bool has_parent) const;
  Judgement judge_by_distance(const Connection& connection, Index object) const;
  void recheck_returning(Interest& interest) const;
  void check_later(Index child, Scratch& scratch) const;
  void check(Connection& connection, Index object, Index parent, Stamp now, Scratch& scratch) const;
  void describe(Connection& connection, Index object, SlotIndex slot) const;
  void unwatch(Watcher watcher, Index object);

  const Store* store_;
  VisibilityRules* visibility_;
  SpatialIndex* spatial_index_;
  const ConnectionTable* connections_;
  Workers workers_;
  Stamp remembered_;                   // For how many ticks a glimpse matters.
  std::vector<std::uint8_t> settled_;  // By connection: a worker has placed its viewpoints.
};

}  // namespace replicate::impl

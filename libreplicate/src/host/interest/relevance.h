// Decides which objects each client may see, and keeps its view equal to that.
//
// It never goes through all objects. At the end of a step it collects, for each connection, the objects whose relevance
// may have changed: VisibilityRules lists those that the game's calls concern, and the grid reports those that may have
// crossed the edge of a viewpoint's range. At the start of the send, it judges only those.
#pragma once

#include <optional>

#include <replicate/c/inspect.h>

#include "host/interest/spatial_index.h"
#include "host/interest/visibility_rules.h"
#include "host/session/connection_table.h"

namespace replicate::impl {

class Relevance {
 public:
  // Only so many ancestors of a destroyed object are asked whether the same step hid them, so that destroying a long
  // chain does not cost the square of its length.
  static constexpr int kMostAncestors = 32;

  // Boundary is Out for an object that is near enough to be measured whenever something moves.
  enum class Verdict : std::uint8_t { Out, Boundary, In };

  struct Judgement {
    Verdict verdict = Verdict::Out;
    // REP_RELEVANCE_TOO_FAR also stands for the lack of a viewpoint or a position.
    rep_relevance why = REP_RELEVANCE_TOO_FAR;
    Index subject = kNoIndex;  // The object that decided: this one, or the ancestor that it follows.
  };

  // One worker's memory for `update`, with what it leaves for `apply` to do.
  struct Scratch {
    struct Watch {
      Index object = 0;
      bool entered = false;  // Otherwise it has left the view.
      Watcher watcher;
    };

    std::vector<Watch> watches;
    // The children that are yet to be checked, as a heap with the lowest rank on top.
    std::vector<std::pair<std::int64_t, Index>> children;
    BitSet seen;
    std::vector<BoundaryObject> boundary;  // The connection's new boundary objects, in rising order.
  };

  Relevance(const Store& store, VisibilityRules& visibility, SpatialIndex& spatial_index,
            const ConnectionTable& connections, const HostSettings& settings)
      : store_(&store),
        visibility_(&visibility),
        spatial_index_(&spatial_index),
        connections_(&connections),
        workers_(settings.workers),
        remembered_(static_cast<Stamp>(settings.rewind_ticks())) {}

  // These six are for the end of a step. Call the first for every destroyed object before any is removed, and once its
  // last changes have been committed.
  void keep_last_values(Index object);
  void remove(Index object, Stamp now);
  void remove(Connection& connection);
  // Has a view emptied of all that is not in all spaces, or filled with the space in which its client has arrived.
  void depart(Connection& connection);
  void arrive(Connection& connection);
  void end_step();

  // Brings one view up to date with the last step. Workers may do so at once for different connections, so the objects'
  // lists of watchers are left to `apply`.
  void update(Connection& connection, Stamp now, Scratch& scratch) const;
  void apply(Scratch& scratch);

  // These three take an object that was there when the last step ended. For `access`, the client's schema must have
  // its type.
  Judgement judge(const Connection& connection, Index object) const;
  FieldAccess access(const Connection& connection, Index object) const;
  Override override_for(const Connection& connection, Index object) const;
  // For lag compensation: whether an object with a history was in the view at a tick that a rewind can reach.
  static bool saw(const Connection& connection, rep_id id, Stamp then);
  // Whether a watcher of an object that this step has destroyed would see it where and as it ended.
  bool may_still_see(const Connection& connection, Index object) const;

 private:
  // The narrowest of the game's visibility settings that applies: the connection's, its team's, or the one for all.
  struct Ruling {
    rep_visibility visibility;
    rep_relevance if_shown;
    rep_relevance if_hidden;
  };

  Ruling ruling_for(const Connection& connection, Index object) const;
  void recheck_in_space(Index object);
  void recheck_for_all(Index object);
  void place_viewpoints();
  void introduce(Connection& connection);
  std::optional<Judgement> judge_alone(const Connection& connection, Index object, bool has_parent) const;
  Judgement judge_by_distance(const Connection& connection, Index object) const;
  void recheck_returning(Interest& interest) const;
  void check_later(Index child, Scratch& scratch) const;
  void check(Connection& connection, Index object, Index parent, Stamp now, Scratch& scratch) const;
  void update_slot(Connection& connection, Index object, SlotIndex slot, Stamp now) const;
  void order_after_parent(Connection& connection, Index object, SlotIndex slot) const;
  void unwatch(Watcher watcher, Index object);

  const Store* store_;
  VisibilityRules* visibility_;
  SpatialIndex* spatial_index_;
  const ConnectionTable* connections_;
  Workers workers_;
  Stamp remembered_;                  // For how many ticks it matters that an object was in view.
  std::vector<std::uint8_t> placed_;  // For each connection, whether a worker has finished placing its viewpoints.
};

}  // namespace replicate::impl

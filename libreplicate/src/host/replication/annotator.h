// Encodes whatever in an update is for one client alone: removals, the ticket of a predicted spawn, and the notes of
// wire level 2. UpdateCollector calls it for the slots on the slow path, as the scheduler chooses.
#pragma once

#include "host/interest/visibility_rules.h"
#include "host/replication/update_cache.h"

namespace replicate::impl {

class Annotator {
 public:
  Annotator(const Store& store, const VisibilityRules& visibility, const HostSettings& settings)
      : store_(&store), visibility_(&visibility), settings_(&settings) {}

  // Returns the slot's update or removal. `spec` needs no ticket and no track.
  EncodedUpdate encode(Connection& connection, SlotIndex slot, UpdateCache& cache, DeltaSpec spec) const;

 private:
  EncodedUpdate encode_removal(Connection& connection, SlotIndex slot, UpdateCache& cache) const;
  void note_entry(Connection& connection, SlotIndex slot, Stamp now, UpdateNotes& notes) const;
  void note_prediction(Connection& connection, SlotIndex slot, Stamp now, UpdateNotes& notes) const;

  const Store* store_;
  const VisibilityRules* visibility_;
  const HostSettings* settings_;
};

}  // namespace replicate::impl

// The world as the clients of one older schema know it. It is a second Store, with the world's indices and ids, whose
// objects have the older layout. Those clients are sent their updates from it, so no encoding knows of older schemas.
//
// As the world commits a step, it passes each spawn, edit and destruction on to the projection, which converts the
// object and commits it again. So a change that the older schema cannot express is no change here, and sends nothing.
#pragma once

#include <span>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "codec/convert/converter.h"
#include "host/objects/change_tracker.h"
#include "host/settings.h"

namespace replicate::impl {

class VisibilityRules;

class Projection {
 public:
  // Copies the world, whose step has just been committed with the stamp `now`.
  Projection(const Store& world, const Converter& outward, const VisibilityRules& visibility,
             const HostSettings& settings, Stamp now);

  // The world calls each of these once it has done the same itself. `begin_step` takes the world's lists of spawned and
  // destroyed objects.
  void begin_step(Stamp now, bool bound_travel, std::span<const Index> teleported);
  void commit_edits(std::span<const Index> objects, std::span<const Changes> in_world);
  void end_step() { tracker_.end_step(); }
  void commit_destroyed(Index object);
  void release_destroyed();
  void restart_stamps() { tracker_.restart_stamps(); }
  void trim();

  const std::vector<TypeCodec>& type_codecs() const { return type_codecs_; }
  const Store& store() const { return store_; }
  const ChangeTracker& tracker() const { return tracker_; }

 private:
  struct alignas(kCacheLine) Worker {
    ChangeTracker::Findings findings;
  };

  void add(Index object);
  void convert_changes(Index object);
  void wake_watchers(Index object) const;

  const Store* world_;
  const Converter* outward_;
  const VisibilityRules* visibility_;
  const HostSettings* settings_;
  std::vector<TypeCodec> type_codecs_;
  Store store_;
  ChangeTracker tracker_;
  Stamp now_;
  boost::unordered_flat_map<Index, LastConverted> converted_;  // For each object that has vectors or collections.
  std::vector<Worker> workers_;
  std::vector<Index> edited_;
  std::vector<Changes> changes_;
};

}  // namespace replicate::impl

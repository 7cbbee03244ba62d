// Works out, as a step is committed, all that the encodings need to know of a store's objects: their change records,
// their samples, the commonest masks, and which of them have stopped moving. The world has one for its own store, and
// each Projection has one for its copy.
#pragma once

#include <span>
#include <vector>

#include "codec/state/common_masks.h"
#include "host/objects/sample_history.h"

namespace replicate::impl {

// A step calls these functions in the order in which they are declared.
class ChangeTracker {
 public:
  // A worker commits this many edits at a time.
  static constexpr std::size_t kBatch = 512;

  // What one worker finds while it commits edits.
  struct Findings {
    ClampedFields clamped;
    std::vector<Index> lacking_rings;  // Objects whose samples have changed after a long rest.
    std::vector<std::size_t> put_off;  // The places of the edits that it leaves to the calling thread.
  };

  ChangeTracker(Store& store, const std::vector<TypeCodec>& type_codecs, std::uint32_t tick_rate)
      : store_(&store), masks_(type_codecs.size()), samples_(store, type_codecs, tick_rate) {}

  // `bound_travel` says that some client is sent the low bits of smooth numbers, so their travel must be bounded.
  void begin_step(Stamp now, bool bound_travel);
  void commit_spawn(Index object, ClampedFields& clamped);
  void commit_teleports(std::span<const Index> objects);
  // A worker may call it, unless ChangeRecord::changes_shares.
  void commit_edit(Index object, Findings& findings, Changes& changes) const {
    SampleTrack& track = store_->track(object);
    const ChangeRecord record = store_->record(object);
    store_->commit_edit(object, now_, bound_travel_, findings.clamped, changes);
    if (!SampleHistory::note_edit(track, record, changes, now_)) findings.lacking_rings.push_back(object);
  }
  void start_rings(Findings& findings);
  // Takes what each edit changed, and calls post_commit(object, changes) for each object that did more than keep
  // moving, or whose type asks for that.
  template <class PostCommit>
  void finish_edits(std::span<const Index> objects, std::span<const Changes> all_changes, PostCommit post_commit);
  void end_step();
  // Commits the last values of an object that the step has destroyed.
  void commit_destroyed(Index object) const;

  // The objects that moved in the last step and in the one before it.
  std::span<const Index> moving() const { return were_moving_; }
  const CommonMasks& masks() const { return masks_; }
  // Moves all history to tick 1, when the stamps are about to run out.
  void restart_stamps();
  void trim() { trim_scratch(were_moving_, moving_); }

 private:
  Store* store_;
  CommonMasks masks_;
  SampleHistory samples_;
  Stamp now_ = 0;
  bool bound_travel_ = false;
  // The objects that had been moving for two ticks or more as of the last step. `moving_` is the same for this step.
  std::vector<Index> were_moving_;
  std::vector<Index> moving_;
};

// An object whose public variables changed in the last tick too has all of its slots awake already.
inline bool wakes_slots(const Changes& changes) {
  return changes.access != FieldAccess::Host && (changes.access != FieldAccess::Public || changes.woke);
}

template <class PostCommit>
void ChangeTracker::finish_edits(std::span<const Index> objects, std::span<const Changes> all_changes,
                                 PostCommit post_commit) {
  const std::size_t moving_before = moving_.size();
  moving_.resize(moving_before + objects.size());
  Index* moving = moving_.data() + moving_before;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const Changes& changes = all_changes[i];
    const bool steady = changes.access == FieldAccess::Public && !changes.woke;
    if (steady && changes.has(kSmoothChange)) *moving++ = objects[i];
    if (changes.access == FieldAccess::Public) masks_.vote(changes.type, changes.mask);
    if ((!steady || changes.needs_post_commit) && store_->alive(objects[i])) post_commit(objects[i], changes);
  }
  moving_.resize(static_cast<std::size_t>(moving - moving_.data()));
}

}  // namespace replicate::impl

// Lets something outside the host, such as a recorder, follow a world. The world calls these functions on the game's
// thread, in the order in which they are declared: the first four as it commits a step, and the next three in a send.
#pragma once

#include <span>
#include <vector>

#include <replicate/c/world.h>

#include "codec/message/outgoing_message.h"
#include "host/objects/store.h"

namespace replicate::impl {

class WorldObserver {
 public:
  // Some of the objects may have been destroyed again.
  virtual void note_spawns(std::span<const Index> objects) = 0;
  virtual void note_edits(std::span<const Index> objects, std::span<const Changes> changes) = 0;
  // The objects that the step has destroyed are still in the store.
  virtual void end_edits() = 0;
  // VisibilityRules still lists the objects whose rules the step has changed.
  virtual void end_step() = 0;

  // An object has entered a connection's view, or has left it without being destroyed.
  virtual void note_sight(rep_connection connection, Index object, bool entered) = 0;
  // For everyone and for those nearby, `to` has the scope that names a space.
  virtual void note_message(const rep_recipients& to, const OutgoingMessage& message,
                            std::span<const rep_connection> recipients) = 0;
  virtual void end_send() = 0;

  // The host is being destroyed. The observer must take itself off the world's list.
  virtual void end_world() = 0;

 protected:
  WorldObserver() = default;
  WorldObserver(const WorldObserver&) = default;
  WorldObserver& operator=(const WorldObserver&) = default;
  ~WorldObserver() = default;
};

using WorldObservers = std::vector<WorldObserver*>;

}  // namespace replicate::impl

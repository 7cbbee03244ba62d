// The interface between replicate-bench and a scene's game, which hides the types of its schema. In each tick the
// benchmark calls `advance`, `dispatch` and `write`. Only the last two count as the host's time.
#pragma once

#include <cstdint>

#include <replicate/client.h>
#include <replicate/world.h>

#include "bench/staleness.h"

namespace bench {

class Game {
 public:
  virtual ~Game() = default;

  virtual const replicate::Schema& schema() const = 0;
  virtual void populate(replicate::World world) = 0;
  virtual replicate::AnyId avatar(std::uint32_t client) const = 0;

  // Plays one tick on the game's own copy of the truth.
  virtual void advance() = 0;
  // Puts that tick's changes in the world.
  virtual void write(replicate::World world) = 0;

  virtual void dispatch(replicate::World world) const = 0;

  // Counts the wrong replicas of the client that owns this avatar, as Audit does.
  virtual std::uint64_t mismatches(const replicate::Client& client, std::uint32_t avatar) const = 0;
  // Shows `staleness` each moving object in that client's view.
  virtual void observe(const replicate::Client& client, std::uint32_t avatar, Staleness& staleness) const = 0;
};

}  // namespace bench

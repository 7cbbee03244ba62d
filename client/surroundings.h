// The objects that a bot holds at one moment, as seen from one of its own. A bot makes one for each input or message,
// so that its random references and positions make some sense in the game.
#pragma once

#include <array>
#include <optional>

#include <replicate/client.h>

#include "client/random.h"
#include "client/schema_index.h"

namespace replicate::client {

using Position = std::array<double, 3>;

// A Surroundings is valid until the client next receives.
class Surroundings {
 public:
  Surroundings(const SchemaIndex& index, Client& client, Random& random);

  // The position of one of the bot's objects, or nothing if it owns none that has a position.
  const std::optional<Position>& here() const { return here_; }
  // Whether the bot holds an object of this type. The type 0 means any.
  bool holds(rep_type type) const;
  // Picks an object of this type for a reference. That is mostly one of the bot's own or the nearest, and now and then
  // any other, or none.
  rep_id choose(rep_type type, Random& random) const;

 private:
  template <class Visit>
  void for_each(rep_type type, bool owned_only, Visit visit) const;
  std::optional<Position> position_of(rep_id id, const void* value) const;
  rep_id nearest(rep_type type) const;

  const SchemaIndex& index_;
  Client& client_;
  std::optional<Position> here_;
};

}  // namespace replicate::client

#pragma once

#include <array>
#include <optional>

#include <replicate/client.h>

#include "client/random.h"
#include "client/schema_index.h"

namespace replicate::client {

using Position = std::array<double, 3>;

// What a bot holds at one moment, as seen from one of its own objects. It lasts until the client next receives.
class Surroundings {
 public:
  Surroundings(const SchemaIndex& index, Client& client, Random& random);

  // Nothing if the bot owns no object with a position.
  const std::optional<Position>& here() const { return here_; }
  // Whether it holds an object of this type, or of any for 0.
  bool holds(rep_type type) const;
  // Mostly the bot's own or the nearest; now and then any, or none.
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

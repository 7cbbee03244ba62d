// What one client is told with an update from wire level 2, beyond the object's values. An update itself is encoded
// once for many clients, whereas the host makes notes for each, and only for the few updates that need any. The table
// Notes in protocol.fbs describes each member.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "codec/value/value.h"

namespace replicate::impl {

// The most shared inputs that one update has.
constexpr std::uint32_t kMostSharedInputs = 4;

struct UpdateNotes {
  bool operator==(const UpdateNotes&) const = default;

  std::optional<std::uint32_t> group;

  // For a full update.
  std::uint32_t interval = 0;
  bool moving = false;
  bool awaits_parent = false;
  std::uint32_t spawn_index = 0;

  // For a removal. Only that of a destroyed object has an age.
  std::uint32_t age = 0;
  std::optional<std::uint32_t> events;

  // For an object that the client predicts. codec/value/remainders.h explains the first.
  std::vector<std::int16_t> remainders;
  std::vector<std::vector<Word>> inputs;  // Wire values of the input type that controls the object.
};

}  // namespace replicate::impl

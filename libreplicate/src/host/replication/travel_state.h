// How far one client has come on its way to another space. It belongs to Travels, whose header explains the stages.
#pragma once

#include <optional>
#include <vector>

#include "codec/message/envelope.h"

namespace replicate::impl {

struct TravelState {
  // With Called, the step in which the game called `travel` has not ended, or the client has not joined yet.
  enum class Stage : std::uint8_t { None, Called, Leaving, Announced, Echoed };

  Stage stage = Stage::None;
  bool saw_a_space = false;     // It is false for a client that travels as it joins.
  std::vector<rep_id> leaving;  // What was in view at the departure, and may not have gone yet.
  // The Travel whose echo is awaited. A client that travels on meanwhile is sent the next only after that.
  std::optional<envelope::Travel> unanswered;
  rep_tick emptied_at = 0;  // The tick in which the last removal was found to be acknowledged, or 0.
};

}  // namespace replicate::impl

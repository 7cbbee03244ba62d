// What RequestHandler keeps for one connection: its requests and commands, from their arrival until the game's verdict.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "base/time.h"
#include "codec/message/envelope.h"
#include "link/reliability/replay_window.h"
#include "schema/model.h"

namespace replicate::impl {

// A request or a command that the game has not answered yet.
struct PendingRequest {
  const Type* type = nullptr;  // In the client's schema.
  Time deadline = 0;           // The host then refuses it as unanswered.
  Time timer_at = 0;  // When to tell the client that the verdict is still to come. After that, it is the deadline.
  bool read = false;  // The game has polled it.
  // For lag compensation: the time, in ticks, that the client says it was showing when it sent the message.
  double shown = 0;
  std::vector<envelope::Lag> lags = {};  // The objects that it was showing at an earlier time than that.
  // The game does not get the message until the step that consumes this input frame, or until `wait_until`.
  std::optional<std::uint16_t> frame = {};
  Time wait_until = 0;
};

struct RequestState {
  // Returns how many objects of this type have been spawned for the ticket so far, and counts one more.
  std::uint32_t count_spawn(rep_ticket ticket, rep_type type) {
    constexpr std::size_t kMostRemembered = 256;
    const std::uint32_t earlier = spawned[{ticket, type}]++;
    if (spawned.size() > kMostRemembered) spawned.erase(spawned.begin());
    return earlier;
  }

  ReplayWindow seen;            // Requests travel unreliably, so the link may repeat or reorder them.
  rep_ticket last_command = 0;  // Commands come in order, so their tickets must rise.
  std::map<rep_ticket, PendingRequest> pending;
  std::set<std::pair<Time, rep_ticket>> timers;                      // Each of `pending`, by its `timer_at`.
  std::size_t unread_bytes = 0;                                      // Of the messages that the game has not polled.
  std::map<std::pair<rep_ticket, rep_type>, std::uint32_t> spawned;  // For the newest tickets.
};

}  // namespace replicate::impl

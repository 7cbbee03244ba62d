// Pausing, draining and stopping a running server. The inspector, the game and signals ask for these, and the tick loop
// acts on them between ticks. Only the tick thread may use it.
#pragma once

#include <optional>
#include <string>

#include <replicate/host.h>

#include "cli/process.h"

namespace replicate::server {

class Controls {
 public:
  explicit Controls(Host& host) : host_(host) {}

  // Takes effect from the next tick.
  void set_paused(bool paused);
  bool paused() const { return paused_; }

  // Refuses new clients from now on. The tick loop stops when the last client has left, or after `length`.
  void drain(Time length);
  // Returns nothing unless the server is draining.
  std::optional<Time> drain_left() const;

  // Ends the run after this tick. Clients are told the first reason given.
  void stop(std::string reason);
  const std::optional<std::string>& stop_reason() const { return stop_reason_; }

 private:
  Host& host_;
  bool paused_ = false;
  std::optional<Time> drained_at_;
  std::optional<std::string> stop_reason_;
};

constexpr const char* kShuttingDown = "the server is shutting down";

}  // namespace replicate::server

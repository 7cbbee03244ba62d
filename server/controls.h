#pragma once

#include <optional>
#include <string>

#include <replicate/host.h>

#include "cli/process.h"

namespace replicate::server {

// What the operator, the game and signals can do to a running server. For the tick thread alone.
class Controls {
 public:
  explicit Controls(Host& host) : host_(host) {}

  // From the next tick.
  void set_paused(bool paused);
  bool paused() const { return paused_; }

  // Refuses new clients, and stops when the last has left or the time is up.
  void drain(Time length);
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

#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "server/agones/allocation.h"
#include "server/agones/player_counter.h"
#include "server/agones/sidecar.h"
#include "server/monitoring/server_stats.h"

namespace replicate::server::agones {

// Decides what Agones is told or asked and when, and does it. Its calls block, so they are not for the tick thread.
class Lifecycle {
 public:
  // `allocation_timeout` is how long the players of an allocation have to join.
  Lifecycle(std::uint16_t port, Time allocation_timeout)
      : port_(port), allocation_(allocation_timeout), players_(allocation_timeout) {}

  // Makes the request that has been due the longest, if any is.
  void advance(const ServerStats& stats);
  // Tries until the deadline, by cli::now(), to report the end.
  void shut_down(Time deadline) const;
  // As in Reporter.
  std::optional<Time> players_expected_until() const;

 private:
  enum Topic : std::uint8_t { kHealth, kReady, kReadState, kAllocate, kReadPlayers, kWritePlayers, kTopics };

  struct Schedule {
    Time due{};
    int failures = 0;     // In a row.
    bool warned = false;  // Of the present run of refusals.
    bool accepted = false;
  };

  void watch_ticks(const ServerStats& stats);
  bool wanted(Topic topic, const ServerStats& stats) const;
  void read_state(const ServerStats& stats);
  void allocate();
  void read_players(const ServerStats& stats);
  void write_players(const ServerStats& stats);

  bool report(Topic topic, const Request& request);
  // Sets when the topic is next due, logs a failure, and returns `succeeded`.
  bool record_result(Topic topic, const Request& request, const Reply& reply, bool succeeded);
  void note_answer(const Reply& reply);
  void note_refusal(Topic topic, const Request& request, const Reply& reply);

  std::uint16_t port_;
  std::array<Schedule, kTopics> schedules_{};
  bool ticking_ = false;
  bool stalled_ = false;
  bool silent_ = false;  // The last request got no answer.
  Allocation allocation_;
  bool state_asked_since_join_ = false;
  PlayerCounter players_;
  std::optional<std::int64_t> players_difference_;  // From the last read, until it is sent.
  int counter_refusals_ = 0;                        // Before the first acceptance.
};

}  // namespace replicate::server::agones

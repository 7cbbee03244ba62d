// Decides what to tell or ask the Agones sidecar and when, and makes the requests. Reporter's thread advances it about
// ten times a second. Its calls block, so the tick thread must not make them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "server/agones/allocation.h"
#include "server/agones/player_counter.h"
#include "server/agones/sidecar.h"
#include "server/monitoring/server_stats.h"

namespace replicate::server::agones {

class Lifecycle {
 public:
  // `allocation_timeout` is how long the players of an allocation have to join.
  Lifecycle(std::uint16_t port, Time allocation_timeout)
      : port_(port), allocation_(allocation_timeout), players_(allocation_timeout) {}

  // Makes the request that has been due the longest, if any is. It makes none while the server is not ticking.
  void advance(const ServerStats& stats);
  // Reports the shutdown, and retries until the deadline, which is by cli::now().
  void shut_down(Time deadline) const;
  // See Reporter::players_expected_until.
  std::optional<Time> players_expected_until() const;

 private:
  // The kinds of request. Each has a Schedule of its own.
  enum Topic : std::uint8_t { kHealth, kReady, kReadState, kAllocate, kReadPlayers, kWritePlayers, kTopics };

  struct Schedule {
    Time due{};
    int failures = 0;       // How many requests in a row have failed.
    bool warned = false;    // Whether the present run of refusals has been logged.
    bool accepted = false;  // Whether a request has ever succeeded.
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
  bool stalled_ = false;  // Whether the log has said that ticks stopped, and not yet that they run again.
  bool silent_ = false;   // Whether the last request got no answer.
  Allocation allocation_;
  bool state_asked_since_join_ = false;
  PlayerCounter players_;
  // The change to the counter that the last read called for, until it is sent.
  std::optional<std::int64_t> players_difference_;
  // How often reading the counter was refused before it first succeeded.
  int counter_refusals_ = 0;
};

}  // namespace replicate::server::agones

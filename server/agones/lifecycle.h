#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "server/agones/sidecar.h"
#include "server/vitals.h"

namespace replicate::server::agones {

// Decides what Agones is told and when, and tells it. Its calls block, so they are not for the tick thread.
class Lifecycle {
 public:
  explicit Lifecycle(std::uint16_t port) : port_(port) {}

  // Makes the request that has been due the longest, if any is.
  void advance(const Vitals& vitals);
  // Tries until the deadline, by cli::now(), to report the end.
  void shut_down(Time deadline) const;

 private:
  enum Topic : std::uint8_t { kHealth, kReady, kAllocate, kPlayers, kTopics };

  struct Duty {
    Time due{};
    int failures = 0;  // In a row.
    bool unanswered = false;
    bool warned = false;  // Of the present run of refusals.
    bool accepted = false;
  };

  void watch_ticks(const Vitals& vitals);
  bool wanted(Topic topic, const Vitals& vitals) const;
  void report(Topic topic, const Request& request);
  void note_answer(Duty& duty, const Reply& reply);
  void note_acceptance(Topic topic, const Request& request);
  void note_refusal(Topic topic, const Request& request, const Reply& reply);

  std::uint16_t port_;
  std::array<Duty, kTopics> duties_{};
  bool ticking_ = false;
  bool stalled_ = false;
  std::string players_;  // The counter as the sidecar last took it; empty if it may have lost it.
  Time players_at_{};
  int counter_refusals_ = 0;  // Before the first acceptance.
};

}  // namespace replicate::server::agones

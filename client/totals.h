// Sums the figures of all the tool's clients, and formats them. The main loop does so once a second for the live line,
// and at the end for the summary.
#pragma once

#include <cstdint>
#include <string>

#include "client/session.h"

namespace replicate::client {

struct Totals {
  std::uint64_t sessions = 0;
  std::uint64_t joined = 0;
  std::uint64_t ready = 0;        // Clients that became ready at some time.
  std::uint64_t dropped = 0;      // Clients that joined, and lost the connection early.
  std::uint64_t turned_away = 0;  // Clients that failed to join.
  // The clients that are connected at present. `objects`, `loss` and `round_trip` are sums over these alone.
  std::uint64_t connected = 0;
  std::uint64_t objects = 0;
  double loss = 0;
  Time round_trip{};
  std::uint64_t resumed = 0;
  std::uint64_t full = 0;
  std::uint64_t delta = 0;
  std::uint64_t resyncs = 0;
  std::uint64_t accepted = 0;
  std::uint64_t refused = 0;
  std::uint64_t unknown = 0;
  std::uint64_t bytes_in = 0;
  std::uint64_t bytes_out = 0;

  void add(const Session& session);
};

std::string json_line(const Totals& totals);
std::string summary_line(const Totals& totals);
// Gives the rates of an average client over `period`. `before` is the totals at the start of that period.
std::string live_line(const Totals& totals, const Totals& before, Time period);

}  // namespace replicate::client

// Works out the right value of Agones's `players` counter, which both the server and allocations change. Lifecycle
// calls it about once a second, on the Agones thread.
//
// An allocation reserves seats by raising the count, before its players join. The count should therefore be the clients
// who are connected plus the seats that are still reserved. The server reads the counter, takes any rise that it did
// not make for a reservation, and sends the difference to the right count. Agones adds a difference to whatever the
// count is by then, so a reservation that is made between the read and the write survives.
#pragma once

#include <cstdint>
#include <deque>

#include "server/monitoring/server_stats.h"

namespace replicate::server::agones {

struct Counter {
  std::int64_t count = 0;
  std::int64_t capacity = 0;
};

class PlayerCounter {
 public:
  // A seat stays reserved until a client joins, or for `timeout`.
  explicit PlayerCounter(Time timeout) : timeout_(timeout) {}

  // Takes the counter as the sidecar has it, and returns what it should be.
  Counter reconcile(Counter read, const ServerStats& stats, Time now);
  // Call it when the sidecar has added `difference` to the count, or when it did not answer and may have.
  void note_write(std::int64_t difference, bool confirmed);
  // When the last reserved seat expires. It is in the past if there is none.
  Time reserved_until() const { return reservations_.empty() ? Time{} : reservations_.back().expiry; }

 private:
  struct Reservation {
    std::int64_t seats = 0;
    Time expiry{};
  };

  Time timeout_;
  std::deque<Reservation> reservations_;  // The oldest is first.
  std::int64_t expected_count_ = 0;       // What the next read gives if nobody else writes.
  std::uint64_t joined_ = 0;              // How many clients had ever joined, at the last read.
};

}  // namespace replicate::server::agones

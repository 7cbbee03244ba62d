#include "server/agones/player_counter.h"

#include <algorithm>
#include <utility>

namespace replicate::server::agones {

Counter PlayerCounter::reconcile(Counter read, const ServerStats& stats, Time now) {
  // A rise that we did not make is a reservation. A fall cancels none, because a sidecar also shows a fall when it has
  // restarted and lost our last write.
  if (read.count > expected_count_) reservations_.push_back({read.count - expected_count_, now + timeout_});
  expected_count_ = read.count;

  // The counter does not say for whom a seat is reserved, so each client that joins takes the oldest.
  auto arrivals = static_cast<std::int64_t>(stats.host.joined - std::exchange(joined_, stats.host.joined));
  for (Reservation& reservation : reservations_) {
    const std::int64_t taken = std::min(arrivals, reservation.seats);
    reservation.seats -= taken;
    arrivals -= taken;
  }
  std::erase_if(reservations_, [&](const Reservation& one) { return one.seats == 0 || one.expiry <= now; });

  // The sidecar refuses a count above the capacity.
  const std::int64_t capacity = stats.max_clients;
  std::int64_t count = std::min<std::int64_t>(stats.host.connections, capacity);
  for (const Reservation& reservation : reservations_) count += std::min(reservation.seats, capacity - count);
  return {count, capacity};
}

void PlayerCounter::note_write(std::int64_t difference, bool confirmed) {
  // If the write may or may not have happened, we expect the lower count. A wrong guess then only holds seats until
  // they expire, and cannot hide a reservation.
  if (confirmed || difference < 0) expected_count_ += difference;
}

}  // namespace replicate::server::agones

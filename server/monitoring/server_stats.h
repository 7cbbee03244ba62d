// How the server is doing, for the threads that report it to others.
#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <string_view>

#include <replicate/host.h>

namespace replicate::server {

// Where a tick's time goes: reading the sockets, the game's step, finding what changed, and choosing and sending it.
enum Phase : std::uint8_t { kReceive, kGame, kCommit, kSend };
constexpr std::array<std::string_view, 4> kPhaseNames{"receive", "game", "commit", "send"};
using TickCost = std::array<Time, kPhaseNames.size()>;

Time total(const TickCost& cost);

// Counts how many times were at most each bound, as Prometheus does.
struct Histogram {
  static constexpr std::array kBoundsMs{0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 16.0, 25.0, 33.0, 50.0, 100.0, 250.0};

  void add(Time time);

  std::array<std::uint64_t, kBoundsMs.size()> at_most{};
  std::uint64_t count = 0;
  Time sum{};
};

struct ServerStats {
  Tick tick = 0;
  Time ticked_at{};  // By cli::now().
  Time period{};     // Of a tick.
  std::uint32_t max_clients = 0;
  bool paused = false;
  bool draining = false;
  std::uint64_t overruns = 0;  // Ticks that took longer than the period.
  HostStats host{};
  Histogram tick_durations;
  std::array<Histogram, kPhaseNames.size()> phase_durations;

  // Whether a tick has run within the last two seconds, or three periods if those are longer. A pause does not count.
  bool ticking(Time now) const;
};

// The tick thread posts to it after every tick, and any thread reads it. Both only copy, so neither waits for long.
class SharedStats {
 public:
  void publish(const ServerStats& stats);
  ServerStats read() const;

 private:
  mutable std::mutex mutex_;
  ServerStats stats_;
};

}  // namespace replicate::server

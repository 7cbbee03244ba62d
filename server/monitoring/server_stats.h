// The figures that say how the server is doing. The tick loop updates them after each tick, and hands them to the
// status log and the inspector. The HTTP and Agones threads read a copy from SharedStats.
#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <vector>

#include <replicate/host.h>

namespace replicate::server {

// Where a tick's time goes: reading the sockets, the game's step, finding what changed, and choosing and sending it.
enum Phase : std::uint8_t { kReceive, kGame, kCommit, kSend };
constexpr std::array<std::string_view, 4> kPhaseNames{"receive", "game", "commit", "send"};
// The time that one tick spent in each Phase.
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

struct SchemaClients {
  std::uint64_t fingerprint = 0;
  std::uint32_t clients = 0;
};

struct SaveCounts {
  std::uint64_t written = 0;
  std::uint64_t failed = 0;
};

struct ServerStats {
  Tick tick = 0;
  Time ticked_at{};  // When the last tick ended, by cli::now().
  Time period{};     // The time from one tick to the next.
  std::uint32_t max_clients = 0;
  bool paused = false;
  bool draining = false;
  std::uint64_t overruns = 0;  // Ticks that took longer than the period.
  HostStats host{};
  SaveCounts saves;
  std::vector<SchemaClients> schemas;  // The game's own comes first, and then the older ones that it accepts.
  Histogram tick_durations;
  std::array<Histogram, kPhaseNames.size()> phase_durations;

  // Whether a tick has run within the last two seconds, or three periods if those are longer. A paused server still
  // ticks.
  bool ticking(Time now) const;
};

// The tick thread publishes to it after every tick, and any thread may read it. Both only copy under the lock, so
// neither waits for long.
class SharedStats {
 public:
  void publish(const ServerStats& stats);
  ServerStats read() const;

 private:
  mutable std::mutex mutex_;
  ServerStats stats_;
};

}  // namespace replicate::server

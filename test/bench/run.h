// One run of replicate-bench: a host, a few real clients and many stub clients play a scene on virtual time.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "bench/scene.h"
#include "bench/staleness.h"

namespace bench {

struct Options {
  std::uint64_t seed = 1;
  double loss = 0;
  std::uint32_t threads = 1;
  std::uint32_t budget = kBudget;
  double idle = 1;           // Multiplies the number of idle objects. The extra ones are out of every view.
  std::uint32_t sample = 4;  // How many clients are real. The rest are stubs.
  bool staleness = false;
  bool metered = false;  // The host counts where its bytes go, as it does while somebody watches the inspector.
};

// The figures that only the real clients can give.
struct Sample {
  double ms_per_tick = 0;  // One client's CPU time: its link, decoding, interpolation, notices and reply.
  std::uint64_t mismatches = 0;
  std::optional<AgesByDistance> ages;
};

struct Totals {
  std::size_t objects = 0;
  double ms_per_tick = 0;  // The host's CPU time, on all its threads.
  double wall_ms_per_tick = 0;
  double bytes_per_client_tick = 0;
  double updates_per_client_tick = 0;  // Full updates and deltas.
  double relevant = 0;                 // Objects in a client's view, on average.
  double peak_mb = 0;                  // Of the whole process.
  std::optional<Sample> sample = {};
};

// Joins the clients, waits for their first download, measures 300 ticks, lets the world rest and compares. Throws if
// the run goes wrong in a way that would make the figures meaningless.
Totals run(const Scene& scene, const Options& options);

// What a host spends in each tick.
struct Cost {
  double mean_ms = 0;
  double first_ms = 0;
  double worst_ms = 0;  // Of the ticks after the first.
  double bytes = 0;     // To all clients, and to the recording.
};

struct RecordingCosts {
  Cost plain;
  Cost recorded;
  Cost watched;  // With one more client, which sees everything and has the largest budget.
};

// Plays the scene on three hosts, which take turns in every order so that they meet the same noise. One records to
// `path`.
RecordingCosts compare_recording(const Scene& scene, const Options& options, const std::string& path);

}  // namespace bench

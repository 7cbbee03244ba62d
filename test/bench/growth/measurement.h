// Plays a row at both of its sizes, and judges how its cost grew.
#pragma once

#include <array>
#include <cstddef>

#include "bench/growth/row.h"

namespace bench::growth {

constexpr int kScale = 10;

// The most that a cost may grow when the size grows by kScale. Both limits leave room for caches.
constexpr double limit_of(Axis axis) { return axis == Axis::InJob ? 20 : 3; }

// One cost at N and at 10 N.
struct Figure {
  double small = 0;
  double large = 0;

  double ratio() const { return small > 0 ? large / small : 0; }
};

struct Costs {
  Figure mean_ms;
  Figure worst_ms;
  Figure heap_bytes;
};

enum class Verdict {
  Good,
  Grows,     // A cost passed its limit.
  TooSmall,  // The job at N is so small that a tick's fixed cost could hide its growth.
  NotDone,
  TooSlow,  // It was stopped before it had played both sizes once.
  Crashed,
};

struct Measurement {
  Verdict verdict = Verdict::TooSlow;
  std::array<Costs, 2> costs{};  // By side.
};

// The mean tick of a host with one client and nothing to do, in milliseconds, by side.
using FixedCosts = std::array<double, 2>;
FixedCosts measure_fixed_costs();

// Runs in a process of its own, so that no row inherits another's heap, and so that a slow one can be stopped.
Measurement measure(const Row& row, const FixedCosts& fixed);

// Plays the row once at a tiny size, and tells whether it did its job.
bool check(const Row& row);

}  // namespace bench::growth

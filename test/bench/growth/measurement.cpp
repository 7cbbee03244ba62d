#include "bench/growth/measurement.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <numeric>
#include <system_error>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "bench/growth/match.h"
#include "bench/meters.h"

namespace bench::growth {
namespace {

// Noise only adds time, so a row that looks bad is played again, up to these bounds.
constexpr int kLeastRounds = 3;
constexpr int kMostRounds = 12;
constexpr double kMostRepeatingMs = 5000;
// CPU seconds after which a row is stopped.
constexpr rlim_t kMostSeconds = 15;
// A job's mean tick must be at least so many times an empty one.
constexpr double kLeastOverFixed = 3;

// Every play of a row does the same work in the same tick, so the least time seen for a tick is the nearest to its
// cost.
void keep_least(Run& least, const Run& run) {
  if (least.tick_ms[kHost].empty()) least = run;
  least.done = least.done && run.done;
  for (const std::size_t side : {kHost, kClient}) {
    std::ranges::transform(least.tick_ms[side], run.tick_ms[side], least.tick_ms[side].begin(),
                           [](double a, double b) { return std::min(a, b); });
  }
}

double mean_of(const std::vector<double>& ticks) {
  return std::accumulate(ticks.begin(), ticks.end(), 0.0) / static_cast<double>(ticks.size());
}

Measurement judge(const Row& row, const Run& small, const Run& large, const FixedCosts& fixed) {
  Measurement result{Verdict::Good};
  for (const std::size_t side : {kHost, kClient}) {
    if (!row.judges(side)) continue;
    Costs& costs = result.costs[side];
    costs.mean_ms = {mean_of(small.tick_ms[side]), mean_of(large.tick_ms[side])};
    costs.worst_ms = {std::ranges::max(small.tick_ms[side]), std::ranges::max(large.tick_ms[side])};
    if (row.memory) costs.heap_bytes = {small.heap_bytes[side], large.heap_bytes[side]};
    if (std::max({costs.mean_ms.ratio(), costs.worst_ms.ratio(), costs.heap_bytes.ratio()}) > limit_of(row.axis)) {
      result.verdict = Verdict::Grows;
    } else if (result.verdict == Verdict::Good && row.axis == Axis::InJob &&
               costs.mean_ms.small < kLeastOverFixed * fixed[side]) {
      result.verdict = Verdict::TooSmall;
    }
  }
  if (!small.done || !large.done) result.verdict = Verdict::NotDone;
  return result;
}

// Writes the measurement so far after each round, so that the last one stands if the process is stopped.
void play_rounds(const Row& row, const FixedCosts& fixed, int pipe) {
  const rlimit cpu{kMostSeconds, kMostSeconds};
  setrlimit(RLIMIT_CPU, &cpu);
#ifdef __GLIBC__
  // The heap keeps its pages, so that later rounds do not pay the kernel for them again.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
#endif
  // Empty caches add a fixed cost to a tick, which could hide growth in a row whose job is the same at any N.
  Match::starts_cold = row.axis == Axis::InJob;
  Run small;
  Run large;
  Stopwatch spent;
  for (int round = 1; round <= kMostRounds && spent.cpu_ms() < kMostRepeatingMs; ++round) {
    spent.start();
    keep_least(small, row.play(row.n));
    keep_least(large, row.play(kScale * row.n));
    spent.stop();
    const Measurement result = judge(row, small, large, fixed);
    if (write(pipe, &result, sizeof(result)) != sizeof(result)) return;
    if (round >= kLeastRounds && result.verdict != Verdict::Grows) return;
  }
}

}  // namespace

FixedCosts measure_fixed_costs() {
  Run least;
  for (int round = 0; round < kMostRounds; ++round) {
    Match match;
    match.join(1);
    match.measure_steady({});
    keep_least(least, match.finish(true));
  }
  return {mean_of(least.tick_ms[kHost]), mean_of(least.tick_ms[kClient])};
}

Measurement measure(const Row& row, const FixedCosts& fixed) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) {
    close(ends[0]);
    play_rounds(row, fixed, ends[1]);
    _exit(0);
  }
  close(ends[1]);
  Measurement result;
  for (Measurement next; read(ends[0], &next, sizeof(next)) == sizeof(next);) result = next;
  close(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);
  const bool stopped = WIFSIGNALED(status) && (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGXCPU);
  if (status != 0 && !stopped) result.verdict = Verdict::Crashed;
  return result;
}

bool check(const Row& row) { return row.play(std::clamp(row.n / kScale, 2, 50)).done; }

}  // namespace bench::growth

// replicate-bench: reads the options, runs one scene on virtual time and prints its figures.
#include <optional>
#include <string>

#include <fmt/core.h>

#include "bench/run.h"
#include "bench/scene_options.h"

namespace bench {
namespace {

namespace cli = replicate::cli;

constexpr const char* kProgram = "replicate-bench";
constexpr const char* kUsage = R"(Usage: replicate-bench SCENE [OPTIONS]

Measures what a host spends on 300 ticks of SCENE: match, royale, world, crowd, mixed, dungeons or spaces.
Exit status: 0 if the sampled clients end up with the host's state, 1 if not, 2 for wrong usage.)";

void print_text(const Scene& scene, const Totals& totals) {
  fmt::print("{:<6} {} clients, {} objects: {:.3f} ms a tick ({:.3f} by the clock), {:.1f} MB\n", scene.name,
             scene.clients, totals.objects, totals.ms_per_tick, totals.wall_ms_per_tick, totals.peak_mb);
  fmt::print("       a client sees {:.0f} objects, and each tick gets {:.1f} updates in {:.1f} bytes\n",
             totals.relevant, totals.updates_per_client_tick, totals.bytes_per_client_tick);
  if (!totals.sample) return;
  fmt::print("       a sampled client takes {:.3f} ms a tick; {} mismatches\n", totals.sample->ms_per_tick,
             totals.sample->mismatches);
  if (const auto& ages = totals.sample->ages) {
    fmt::print(
        "       ms since a refresh, mean and worst: near {:.0f} and {:.0f}, far {:.0f} and {:.0f}, "
        "all {:.0f} and {:.0f}\n",
        ages->near.mean_ms(), ages->near.worst_ms(), ages->far.mean_ms(), ages->far.worst_ms(), ages->all.mean_ms(),
        ages->all.worst_ms());
  }
}

void print_ages(const char* name, const Ages& ages) {
  fmt::print(R"(,"{0}_mean_ms":{1:.1f},"{0}_worst_ms":{2:.1f})", name, ages.mean_ms(), ages.worst_ms());
}

void print_json(const Scene& scene, const Totals& totals) {
  fmt::print(R"({{"scene":"{}","clients":{},"objects":{},"ms_per_tick":{:.4f},"wall_ms_per_tick":{:.4f},)"
             R"("bytes_per_client_tick":{:.1f},"updates_per_client_tick":{:.1f},"relevant":{:.1f},"peak_mb":{:.1f})",
             scene.name, scene.clients, totals.objects, totals.ms_per_tick, totals.wall_ms_per_tick,
             totals.bytes_per_client_tick, totals.updates_per_client_tick, totals.relevant, totals.peak_mb);
  if (const auto& sample = totals.sample) {
    fmt::print(R"(,"client_ms_per_tick":{:.4f},"mismatches":{})", sample->ms_per_tick, sample->mismatches);
    if (sample->ages) {
      print_ages("stale_near", sample->ages->near);
      print_ages("stale_far", sample->ages->far);
      print_ages("stale", sample->ages->all);
    }
  }
  fmt::print("}}\n");
}

void print_costs(const Scene& scene, const RecordingCosts& costs) {
  fmt::print("{}: {:.3f} ms a tick, and {:.1f} ms in the worst\n", scene.name, costs.plain.mean_ms,
             costs.plain.worst_ms);
  for (const auto& [what, cost] :
       {std::pair("recording", costs.recorded), {"a client that sees everything", costs.watched}}) {
    fmt::print(
        "{} adds {:.3f} ms and {:.0f} bytes a tick; the first tick takes {:.1f} ms, and the worst other {:.1f}\n", what,
        cost.mean_ms - costs.plain.mean_ms, cost.bytes - costs.plain.bytes, cost.first_ms, cost.worst_ms);
  }
}

int measure(cli::Arguments arguments) {
  std::optional<std::uint64_t> threads;
  std::optional<std::uint64_t> budget;
  std::optional<std::uint64_t> sample;
  Options options;
  std::optional<std::string> recording;
  bool json = false;
  cli::CommandLine line(kProgram, kUsage);
  SceneOptions choice(line);
  line.number({"loss", "P", "share of packets lost in each direction (default: 0)"}, options.loss, 0, 0.9);
  line.count({"threads", "N", "for the host; its CPU time is that of them all (default: 1)"}, threads, 1, 256);
  line.count({"budget", "N", "bytes for each client and tick (default: 1200)"}, budget, 100, 38'400);
  line.number({"idle", "K", "multiply the idle objects, with the extra ones out of view (default: 1)"}, options.idle, 1,
              100);
  line.count({"sample", "N", "real clients; 0 checks nothing, and gives the memory without them (default: 4)"}, sample,
             0, 1000);
  line.flag("staleness", "report how long replicas go without a refresh (always on in crowd)", options.staleness);
  line.flag("metered", "count the bits of each type and field, as the inspector does", options.metered);
  line.text({"record", "FILE", "compare recording to FILE with one more client that sees everything"}, recording);
  line.flag("json", "print the totals as a line of JSON", json);
  if (!line.parse(arguments)) return cli::kSuccess;

  const Scene scene = choice.scene(true);
  options.seed = choice.seed();
  options.threads = static_cast<std::uint32_t>(threads.value_or(options.threads));
  options.budget = static_cast<std::uint32_t>(budget.value_or(options.budget));
  options.sample = static_cast<std::uint32_t>(sample.value_or(options.sample));
  options.staleness = options.staleness || scene.name == "crowd";
  if (recording) {
    print_costs(scene, compare_recording(scene, options, *recording));
    return cli::kSuccess;
  }
  const Totals totals = run(scene, options);
  (json ? print_json : print_text)(scene, totals);
  return totals.sample && totals.sample->mismatches != 0 ? cli::kFailure : cli::kSuccess;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) { return replicate::cli::run_program(bench::kProgram, argc, argv, bench::measure); }

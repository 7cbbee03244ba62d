// replicate-bench-public: reads the options, plays the public scenes or a trace file, and prints the figures.
#include <algorithm>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "bench/manual.h"
#include "bench/public/report.h"
#include "bench/public/trace_file.h"
#include "cli/command_line.h"

namespace bench::public_scenes {
namespace {

namespace cli = replicate::cli;

constexpr const char* kProgram = "replicate-bench-public";
constexpr const char* kUsage = R"(Usage: replicate-bench-public [SCENE] [OPTIONS]
       replicate-bench-public --trace FILE [--rate HZ] [--overlay N] [OPTIONS]

Counts the bytes that one client is sent, and checks every value that it holds. With no SCENE it plays them all.
Others have published figures for asteroids, move-y, move-all and wander. The scenes effects, events, requests and input
measure messages. A trace is a CSV file, gzipped or not, with the header tick,id,x,y,z,yaw,pitch or
tick,id,x,y,z,qx,qy,qz,qw, in metres and radians.
Exit status: 0 if every value was right, 1 if not or if the trace cannot be read, 2 for wrong usage.)";

struct Options {
  std::optional<std::string> scene;
  std::optional<std::uint64_t> seconds;
  std::optional<TraceFile> trace;
  Conditions conditions;
  bool json = false;
  bool publish = false;
};

// Returns nothing if the help or the version was asked for.
std::optional<Options> read_options(cli::Arguments arguments) {
  Options options;
  Conditions& conditions = options.conditions;
  std::optional<std::string> path;
  std::optional<std::uint64_t> rate;
  std::optional<std::uint64_t> overlay;
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> level;
  std::optional<rep::Time> round_trip;
  cli::CommandLine line(kProgram, kUsage);
  line.optional_operand(options.scene);
  line.text({"trace", "FILE", "play this trace in place of the scenes; - is standard input"}, path);
  line.count({"rate", "HZ", "the trace's ticks a second (default: 30)"}, rate, 5, 1000);
  line.count({"overlay", "N", "cut the trace into N spans, and play them at once (default: 1)"}, overlay, 1, 10'000);
  line.count({"seconds", "S", "of a scene to measure (default: 120 of asteroids, 60 of the others)"}, options.seconds,
             1, 600);
  line.count({"seed", "N", "for everything random (default: 1)"}, seed, 0, std::numeric_limits<std::uint64_t>::max());
  line.number({"loss", "P", "share of packets lost in each direction (default: 0)"}, conditions.loss, 0, 0.5);
  line.duration({"round-trip", "MS", "of the link (default: 100)"}, round_trip, std::chrono::milliseconds(1),
                std::chrono::seconds(1));
  line.count({"wire-level", "N", "1 is the wire of release 1.0 (default: the highest)"}, level, 1, 255);
  line.flag("json", "print a line of JSON for each play", options.json);
  line.flag("publish", "also play at wire level 1, and put the tables in docs/performance.md and README.md",
            options.publish);
  if (!line.parse(arguments)) return std::nullopt;

  if (options.publish && arguments.size() > 1) {
    throw cli::UsageError("--publish needs every scene as it is by default, so it cannot go with anything else");
  }
  if (path && (options.scene || options.seconds)) throw cli::UsageError("--trace cannot go with a scene or --seconds");
  if (!path && (rate || overlay)) throw cli::UsageError("--rate and --overlay need --trace");
  if (path) {
    options.trace = {*path, static_cast<std::uint32_t>(rate.value_or(30)), static_cast<int>(overlay.value_or(1))};
  }
  conditions.seed = seed.value_or(conditions.seed);
  conditions.round_trip = round_trip.value_or(conditions.round_trip);
  conditions.wire_level = static_cast<std::uint32_t>(level.value_or(0));
  if (rep::ClientConfig{.wire_level = conditions.wire_level}.check()) {
    throw cli::UsageError(fmt::format("the library has no wire level {}", conditions.wire_level));
  }
  return options;
}

std::span<const Scene> pick_scenes(const std::optional<std::string>& name) {
  const std::span<const Scene> scenes = all_scenes();
  if (!name) return scenes;
  const auto found = std::ranges::find(scenes, *name, &Scene::name);
  if (found != scenes.end()) return {found, 1};
  std::string names;
  for (const Scene& scene : scenes) names += fmt::format("{}, ", scene.name);
  throw cli::UsageError(fmt::format("unknown scene \"{}\"; choose {}or give a file with --trace", *name, names));
}

void play_scene(const Scene& scene, const Options& options, std::vector<Result>& results) {
  std::vector<rep::Time> round_trips{options.conditions.round_trip};
  if (scene.published.without_delay && round_trips.front() != rep::Time{})
    round_trips.insert(round_trips.begin(), rep::Time{});
  const Player play = scene.prepare(options.conditions.seed, static_cast<int>(options.seconds.value_or(scene.seconds)));
  for (const rep::Time round_trip : round_trips) {
    Conditions conditions = options.conditions;
    conditions.round_trip = round_trip;
    results.push_back({&scene, round_trip, play(conditions)});
    if (!options.publish) continue;
    conditions.wire_level = 1;
    results.back().at_level_1 = play(conditions);
  }
}

int run_public(cli::Arguments arguments) {
  const std::optional<Options> options = read_options(arguments);
  if (!options) return cli::kSuccess;
  if (options->trace) {
    const Totals totals = play_trace_file(*options->trace, options->conditions);
    fmt::print("{}\n", options->json ? trace_json_line(totals) : trace_line(totals));
    return cli::kSuccess;
  }

  std::vector<Result> results;
  for (const Scene& scene : pick_scenes(options->scene)) {
    try {
      play_scene(scene, *options, results);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("{}: {}", scene.name, error.what()));
    }
  }
  if (options->json) {
    for (const Result& result : results) fmt::print("{}\n", json_line(result));
  } else {
    fmt::print("{}{}", full_tables(results), caveat(results));
  }
  if (options->publish) {
    publish_tables("docs/performance.md", "public", full_tables(results));
    publish_tables("README.md", "public", headline_table(results));
  }
  return cli::kSuccess;
}

}  // namespace
}  // namespace bench::public_scenes

int main(int argc, char** argv) {
  return replicate::cli::run_program(bench::public_scenes::kProgram, argc, argv, bench::public_scenes::run_public);
}

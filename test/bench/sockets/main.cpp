// replicate-bench-sockets: forks into a server and a process of clients, and prints how well the server kept up.
#include <sys/resource.h>

#include <algorithm>
#include <limits>
#include <optional>

#include <fmt/core.h>

#include "bench/sockets/load.h"
#include "bench/sockets/lossy_line.h"
#include "bench/sockets/server.h"
#include "cli/command_line.h"
#include "cli/system.h"

namespace bench {
namespace {

namespace cli = replicate::cli;
using namespace std::chrono_literals;

constexpr const char* kProgram = "replicate-bench-sockets";
constexpr const char* kUsage = R"(Usage: replicate-bench-sockets [OPTIONS]

Serves a scene at 30 Hz over loopback, to clients in a second process that have a socket each.
With --loss or --latency, real IP packets are lost and delayed in a network namespace, and staleness is measured.
Exit status: 0 if nobody is dropped and the sampled clients end up with the host's state, 1 if not, 2 for wrong usage.)";

constexpr std::uint32_t kIdleClients = 5000;
// Linux has about this many ports to give out.
constexpr std::uint32_t kMostClients = 28'000;
constexpr std::uint32_t kOtherFiles = 32;

void make_room_for_sockets(std::uint32_t clients) {
  cli::system::allow_many_sockets();
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= clients + kOtherFiles) return;
  throw std::runtime_error(fmt::format("for {} clients, raise the limit on open files from {} to {}", clients,
                                       limit.rlim_cur, clients + kOtherFiles));
}

void print_text(const Plan& plan, const Results& results) {
  fmt::print("{}: {} clients over {} {}, {} objects, {} thread(s)\n", plan.scene.name, plan.scene.clients,
             plan.encryption.plain ? "plain" : "encrypted", plan.transport, plan.scene.objects, plan.threads);
  fmt::print("  {} of {} ticks held, {} clients dropped, {} packets lost, {} mismatches\n", results.ticks_held,
             results.ticks_due, results.load_results.dropped, results.lost_packets, results.load_results.mismatches);
  fmt::print("  {:.2f} ms a tick (p99 {:.2f}); on average game {:.2f}, replication {:.2f}, sockets {:.2f}\n",
             results.ms_p50, results.ms_p99, results.game_ms, results.replication_ms, results.sockets_ms);
  fmt::print("  {:.2f} ms of CPU a tick, {:.1f} bytes a client a tick; the clients took {:.2f} cores\n", results.cpu_ms,
             results.bytes_per_client_tick, results.load_results.cores);
  if (!plan.has_lossy_line()) return;
  fmt::print("  staleness {:.2f} ms on average and {:.0f} ms at worst; round trip {:.0f} ms; {} late client ticks\n",
             results.load_results.stale_mean_ms, results.load_results.stale_worst_ms,
             results.load_results.round_trip_ms, results.load_results.late_ticks);
}

void print_json(const Plan& plan, const Results& results) {
  fmt::print(R"({{"scene":"{}","clients":{},"threads":{},"ticks_due":{},"ticks_held":{},"dropped":{},)"
             R"("lost_packets":{},"mismatches":{},"tick_ms_p50":{:.3f},"tick_ms_p99":{:.3f},"game_ms":{:.3f},)"
             R"("replication_ms":{:.3f},"sockets_ms":{:.3f},"cpu_ms":{:.3f},"bytes_per_client_tick":{:.1f},)"
             R"("load_cores":{:.2f},"transport":"{}","stale_mean_ms":{:.3f},"stale_worst_ms":{:.1f},)"
             R"("round_trip_ms":{:.1f},"late_client_ticks":{}}})"
             "\n",
             plan.scene.name, plan.scene.clients, plan.threads, results.ticks_due, results.ticks_held,
             results.load_results.dropped, results.lost_packets, results.load_results.mismatches, results.ms_p50,
             results.ms_p99, results.game_ms, results.replication_ms, results.sockets_ms, results.cpu_ms,
             results.bytes_per_client_tick, results.load_results.cores, plan.transport,
             results.load_results.stale_mean_ms, results.load_results.stale_worst_ms,
             results.load_results.round_trip_ms, results.load_results.late_ticks);
}

Scene scene_named(const std::string& name) {
  const auto* scene = std::ranges::find(kScenes, name, &Scene::name);
  if (scene == kScenes.end()) throw cli::UsageError("--scene needs match, royale, world or crowd");
  return *scene;
}

replicate::Encryption encryption_for(const std::string& transport, bool plain) {
  if (plain && transport != "udp" && transport != "ws") throw cli::UsageError("--plain needs the transport udp or ws");
  if (plain) return {.plain = true};
  const replicate::SecretKey key = replicate::generate_key();
  return {.key = key, .server_key = replicate::public_key(key)};
}

int measure(cli::Arguments arguments) {
  Plan plan;
  std::optional<std::string> transport;
  std::optional<std::string> scene;
  std::optional<std::uint64_t> sample;
  std::optional<replicate::Time> latency;
  std::optional<std::uint64_t> clients;
  std::optional<replicate::Time> length;
  std::optional<std::uint64_t> threads;
  std::optional<std::uint64_t> seed;
  bool idle = false;
  bool plain = false;
  bool json = false;
  cli::CommandLine line(kProgram, kUsage);
  line.text({"transport", "NAME", "udp, webtransport, wss or ws (default: udp)"}, transport);
  line.text({"scene", "NAME", "match, royale, world or crowd (default: world)"}, scene);
  line.count({"clients", "N", "in a world of the same size (default: the scene's, or 5000 if idle)"}, clients, 1,
             kMostClients);
  line.count({"sample", "N", "how many of the clients are real ones (default: 4)"}, sample, 1, kMostClients);
  line.number({"loss", "P", "lose this share of IP packets each way, 0 to 1"}, plan.loss, 0, 1);
  line.duration({"latency", "MS", "add this to the round trip"}, latency, 1ms, 1s);
  line.duration({"seconds", "S", "how long to measure (default: 60)"}, length, 1s, 24h);
  line.count({"threads", "N", "the server's, for replication and sockets (default: 1)"}, threads, 1, 256);
  line.count({"seed", "N", "for the workload (default: 1)"}, seed, 0, std::numeric_limits<std::uint64_t>::max());
  line.flag("idle", "serve an empty world", idle);
  line.flag("plain", "do not encrypt", plain);
  line.flag("json", "print the results as a line of JSON", json);
  if (!line.parse(arguments)) return cli::kSuccess;

  plan.scene = idle ? Scene{"idle", kIdleClients, 0, 0, 0, 0} : scene_named(scene.value_or("world"));
  plan.seed = seed.value_or(plan.seed);
  plan.threads = static_cast<std::uint32_t>(threads.value_or(plan.threads));
  plan.length = length.value_or(60s);
  plan.transport = transport.value_or("udp");
  plan.encryption = encryption_for(plan.transport, plain);
  plan.real_clients = static_cast<std::uint32_t>(sample.value_or(plan.real_clients));
  plan.latency = latency.value_or(0s);
  if (clients) plan.scene.clients = static_cast<std::uint32_t>(*clients);
  if (!idle && plan.scene.clients > plan.scene.movers) {
    throw cli::UsageError(fmt::format("this scene has avatars for {} clients", plan.scene.movers));
  }
  make_room_for_sockets(plan.scene.clients);

  std::optional<LossyLine> lossy_line;
  if (plan.has_lossy_line()) lossy_line.emplace();
  const Pipe pipe;
  if (pipe.in_child()) {
    if (lossy_line) lossy_line->start(plan.loss, plan.latency / 2, plan.seed);
    run_load(plan, pipe);
    return cli::kSuccess;
  }
  const Results results = run_server(plan, pipe);
  (json ? print_json : print_text)(plan, results);
  return results.load_results.dropped == 0 && results.load_results.mismatches == 0 ? cli::kSuccess : cli::kFailure;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) { return replicate::cli::run_program(bench::kProgram, argc, argv, bench::measure); }

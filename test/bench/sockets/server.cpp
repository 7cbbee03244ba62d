#include "bench/sockets/server.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>
#include <replicate/host.h>
#include <replicate/thread_pool.h>

#include "bench/sockets/lossy_line.h"
#include "bench/sockets/timed_link.h"
#include "bench/things.h"
#include "cli/log.h"
#include "cli/process.h"

namespace bench {
namespace {

namespace rep = replicate;
namespace cli = replicate::cli;
using namespace std::chrono_literals;

// As in replicate-server.
constexpr rep::Time kLongestSleep = 10ms;
constexpr rep::Time kPatience = 60s;
constexpr rep::Time kWarmUp = 3s;
// With no update sent for this long, the clients have all that they will get.
constexpr rep::Time kQuiet = 1s;

double milliseconds(rep::Time time) { return cli::in_seconds(time) * 1000; }

// The default limits for one address spare loopback, but not the far end of a lossy line.
rep::Limits limits_of(const Plan& plan) {
  const std::uint32_t count = plan.has_lossy_line() ? plan.scene.clients : 0;
  return {.connections_per_address = count, .handshakes_per_address = count};
}

struct Tally {
  std::vector<rep::Time> ticks;
  rep::Time since_tick{};
  rep::Time game{};
  rep::Time sockets{};
  std::uint32_t held = 0;
};

class Server {
 public:
  Server(const Plan& plan, const Pipe& load)
      : plan_(plan),
        load_(load),
        workload_(plan.scene, plan.seed),
        pool_(plan.threads),
        host_(net::schema(), {.tick_rate = kTickRate,
                              .max_connections = plan.scene.clients,
                              .budget = kBudget,
                              .axes = rep::Axes::XY,
                              .log = cli::log_sink(),
                              .executor = pool_.executor(),
                              .limits = limits_of(plan)}) {
    for (const Body& body : workload_.bodies()) ids_.push_back(world_.spawn(thing_of(body)));
    const rep::Endpoint endpoint = plan.endpoint(plan.has_lossy_line() ? kNearAddress : "127.0.0.1", "0");
    if (const rep::Error error = host_.listen(timed(endpoint, tally_.sockets))) {
      throw std::runtime_error(error.message());
    }
    load_.write_list(host_.address().substr(host_.address().rfind(':') + 1));
  }

  void join() {
    for (const rep::Time end = cli::now() + kPatience; host_.stats().connections < plan_.scene.clients; tick()) {
      if (cli::now() < end) continue;
      throw std::runtime_error(fmt::format("only {} of {} clients had joined after a minute", host_.stats().connections,
                                           plan_.scene.clients));
    }
    connections_ = world_.connections();
    if (plan_.idle()) return;
    for (std::uint32_t i = 0; i < plan_.scene.clients; ++i) {
      world_.set_owner(ids_[i], connections_[i]);
      world_.set_view_radius(ids_[i], plan_.scene.radius);
    }
  }

  Results measure() {
    resting_ = false;
    run_for(plan_.idle() ? kQuiet : kWarmUp);
    load_.write(Phase::Measuring);
    load_.write(host_.next_step_time());
    tally_ = {};
    const rep::HostStats before = host_.stats();
    const rep::Time cpu_before = cpu_time();
    run_for(plan_.length);
    const rep::Time cpu = cpu_time() - cpu_before;
    const rep::HostStats after = host_.stats();
    load_.write(Phase::Resting);

    std::vector<rep::Time>& ticks = tally_.ticks;
    std::ranges::sort(ticks);
    const auto count = static_cast<double>(ticks.size());
    const rep::Time total = std::accumulate(ticks.begin(), ticks.end(), rep::Time{});
    return {
        .ticks_due =
            static_cast<std::uint32_t>(after.ticks + after.skipped_ticks - before.ticks - before.skipped_ticks),
        .ticks_held = tally_.held,
        .ms_p50 = milliseconds(ticks[ticks.size() / 2]),
        .ms_p99 = milliseconds(ticks[ticks.size() * 99 / 100]),
        .game_ms = milliseconds(tally_.game) / count,
        .replication_ms = milliseconds(total - tally_.game - tally_.sockets) / count,
        .sockets_ms = milliseconds(tally_.sockets) / count,
        .cpu_ms = milliseconds(cpu) / count,
        .bytes_per_client_tick = static_cast<double>(after.bytes_out - before.bytes_out) / count / plan_.scene.clients,
        .lost_packets = after.lost_packets - before.lost_packets,
        .load_results = {}};
  }

  LoadResults check_replicas() {
    resting_ = true;
    const rep::Time end = cli::now() + kPatience;
    std::uint64_t sent = 0;
    do {
      sent = updates();
      run_for(kQuiet);
    } while (updates() != sent && cli::now() < end);

    load_.write(Phase::Checking);
    load_.write_list(workload_.bodies());
    load_.write_list(ids_);
    load_.write_list(connections_);
    auto load_results = load_.read<LoadResults>();
    load_results.dropped = std::max(load_results.dropped, plan_.scene.clients - host_.stats().connections);
    return load_results;
  }

 private:
  std::uint64_t updates() const {
    const rep::HostStats stats = host_.stats();
    return stats.full_updates + stats.delta_updates + stats.removals;
  }

  void run_for(rep::Time length) {
    const rep::Time end = cli::now() + length;
    do {
      tick();
    } while (cli::now() < end);
  }

  void tick() {
    // The load sends nothing unasked. So if the pipe is readable, the load has gone, and this read throws.
    if (load_.readable()) load_.read<LoadResults>();
    do {
      cli::sleep_until(std::min(host_.next_step_time(), cli::now() + kLongestSleep));
    } while (!frame());
  }

  // Runs a frame, and returns whether it had a step. Steps that catch up after a delay share one send, and count as one
  // long tick.
  bool frame() {
    const rep::Time start = cli::now();
    host_.receive(start);
    bool stepped = false;
    for ([[maybe_unused]] const rep::Step due : host_.steps()) {
      step();
      stepped = true;
    }
    host_.flush();
    const rep::Time end = cli::now();
    tally_.since_tick += end - start;
    if (!stepped) return false;
    tally_.ticks.push_back(std::exchange(tally_.since_tick, {}));
    if (end <= host_.next_step_time()) ++tally_.held;
    return true;
  }

  void step() {
    const rep::Time start = cli::now();
    net::dispatch(world_, *this);
    if (!resting_) {
      workload_.advance();
      write_things(world_, workload_, plan_.scene.movers, ids_);
    }
    tally_.game += cli::now() - start;
  }

  Plan plan_;
  const Pipe& load_;
  Workload workload_;
  Tally tally_;
  rep::ThreadPool pool_;
  rep::Host host_;
  rep::World world_ = host_.world();
  std::vector<ThingId> ids_;                  // By index in the workload.
  std::vector<rep::Connection> connections_;  // By the index of the avatar in the workload.
  bool resting_ = true;
};

}  // namespace

Results run_server(const Plan& plan, const Pipe& load) {
  Server server(plan, load);
  server.join();
  Results results = server.measure();
  results.load_results = server.check_replicas();
  return results;
}

}  // namespace bench

#include "bench/sockets/load.h"

#include <sched.h>

#include <algorithm>
#include <deque>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/real_client.h"
#include "bench/sockets/lossy_line.h"
#include "bench/sockets/replica_ages.h"
#include "bench/sockets/udp_stub_clients.h"
#include "bench/things.h"
#include "cli/log.h"
#include "cli/process.h"

namespace bench {
namespace {

namespace cli = replicate::cli;
using replicate::Time;

constexpr Time kTick = Time(std::chrono::seconds(1)) / kTickRate;
// Idle stubs acknowledge as often as a real client does when it has nothing new to send.
constexpr std::uint32_t kIdleTicksPerFrame = kTickRate / 5;
constexpr std::uint32_t kJoinsPerTick = 50;

class Load {
 public:
  Load(const Plan& plan, replicate::Endpoint host) : plan_(plan), host_(std::move(host)) {
    for (std::uint32_t i = 0; i < std::min(plan.real_clients, plan.scene.clients); ++i) {
      real_clients_.emplace_back(net::schema(), host_, plan.seed + i);
      if (plan.has_lossy_line()) real_clients_.back().simulate_nothing();
    }
  }

  void play_until(Phase expected, const Pipe& server) {
    while (!server.readable()) {
      if (!replica_ages_.empty() && cli::now() > next_tick_ + kTick / 4) ++late_ticks_;
      tick(cli::now());
      if (!replica_ages_.empty()) observe();
      next_tick_ += kTick;
      // A tick that was missed is skipped whole while staleness is measured, so that the ticks keep their phase.
      for (; !replica_ages_.empty() && next_tick_ < cli::now(); next_tick_ += kTick) ++late_ticks_;
      next_tick_ = std::max(next_tick_, cli::now());
      cli::sleep_until(next_tick_);
    }
    if (server.read<Phase>() != expected) throw std::logic_error("the server's cues are out of order");
  }

  // From now on the clients' ticks fall halfway between the arrivals of the server's. Otherwise a little jitter would
  // put two arrivals in one tick and none in the next, which would count as staleness.
  void begin_observing(Time server_tick) {
    replica_ages_.resize(real_clients_.size());
    next_tick_ = server_tick + plan_.latency / 2 + kTick / 2;
  }

  void end_observing(LoadResults& results) {
    replica_ages_.clear();
    results.late_ticks = late_ticks_;
    results.stale_mean_ms = ages_.mean_ms();
    results.stale_worst_ms = ages_.worst_ms();
    results.round_trip_ms = cli::in_seconds(round_trips_) * 1000 / std::max(observations_, 1U);
  }

  std::uint32_t dropped() const { return dropped_real_clients_ + (stubs_ ? stubs_->dropped() : 0); }

  std::uint64_t mismatches(const Pipe& server) const {
    const auto bodies = server.read_list<Body>();
    const auto ids = server.read_list<ThingId>();
    const auto connections = server.read_list<replicate::Connection>();
    std::uint64_t count = 0;
    for (const RealClient& real : real_clients_) {
      if (!real.client().ready()) continue;
      const auto avatar = std::ranges::find(connections, real.client().connection()) - connections.begin();
      count +=
          mismatched_things(real.client(), bodies, ids, plan_.idle() ? Body{} : bodies.at(avatar), plan_.scene.radius);
    }
    return count;
  }

 private:
  void observe() {
    for (std::size_t i = 0; i < real_clients_.size(); ++i) {
      replica_ages_[i].observe(real_clients_[i].client(), ages_);
      round_trips_ += Time(real_clients_[i].client().stats().round_trip);
      ++observations_;
    }
  }

  void tick(Time now) {
    for (RealClient& real : real_clients_) {
      try {
        real.frame(now);
      } catch (const std::runtime_error& disconnection) {
        cli::log(disconnection.what(), REP_LOG_WARNING);
        ++dropped_real_clients_;
      }
    }
    if (!stubs_ && real_clients_.front().client().ready()) {
      const auto count = plan_.scene.clients - static_cast<std::uint32_t>(real_clients_.size());
      stubs_.emplace(host_, count, real_clients_.front().handshake(), plan_.seed);
    }
    if (!stubs_) return;
    stubs_->connect(kJoinsPerTick);
    if (plan_.idle() && now - last_frame_ < kIdleTicksPerFrame * kTick) return;
    last_frame_ = now;
    stubs_->frame(now);
  }

  Plan plan_;
  replicate::Endpoint host_;
  std::deque<RealClient> real_clients_;
  std::optional<UdpStubClients> stubs_;  // These are made once a real client has a handshake for them to copy.
  std::uint32_t dropped_real_clients_ = 0;
  Time next_tick_ = cli::now();
  Time last_frame_{};
  std::vector<ReplicaAges> replica_ages_;  // One for each real client while staleness is measured.
  Ages ages_;
  Time round_trips_{};
  std::uint32_t observations_ = 0;
  std::uint32_t late_ticks_ = 0;
};

}  // namespace

void run_load(const Plan& plan, const Pipe& server) {
#ifdef SCHED_IDLE
  // Real clients run on other machines. These tick in step with the server, and would take a core from it just then.
  const sched_param no_priority{};
  // On a lossy line the packets arrive later, and the clients must be on time to measure staleness.
  if (!plan.has_lossy_line()) sched_setscheduler(0, SCHED_IDLE, &no_priority);
#endif
  const auto port = server.read_list<char>();
  Load load(plan, plan.endpoint(plan.has_lossy_line() ? kFarAddress : "127.0.0.1", {port.begin(), port.end()}));
  load.play_until(Phase::Measuring, server);
  const auto server_tick = server.read<Time>();
  if (plan.has_lossy_line()) load.begin_observing(server_tick);

  const Time start = cli::now();
  const Time cpu_before = cpu_time();
  load.play_until(Phase::Resting, server);
  LoadResults results;
  results.cores = cli::in_seconds(cpu_time() - cpu_before) / cli::in_seconds(cli::now() - start);
  load.end_observing(results);

  load.play_until(Phase::Checking, server);
  results.mismatches = load.mismatches(server);
  results.dropped = load.dropped();
  server.write(results);
}

}  // namespace bench

#include "bench/sockets/load.h"

#include <sched.h>

#include <algorithm>
#include <deque>
#include <optional>
#include <stdexcept>

#include <replicate/udp.h>

#include "bench/real_client.h"
#include "bench/sockets/udp_stub_clients.h"
#include "bench/things.h"
#include "cli/log.h"
#include "cli/process.h"

namespace bench {
namespace {

namespace cli = replicate::cli;
using replicate::Time;

constexpr std::uint32_t kRealClients = 4;
constexpr Time kTick = Time(std::chrono::seconds(1)) / kTickRate;
// Idle stubs acknowledge as often as a real client does when it has nothing new to send.
constexpr std::uint32_t kIdleTicksPerFrame = kTickRate / 5;
constexpr std::uint32_t kJoinsPerTick = 50;

class Load {
 public:
  Load(const Plan& plan, replicate::Endpoint host) : plan_(plan), host_(std::move(host)) {
    for (std::uint32_t i = 0; i < std::min(kRealClients, plan.scene.clients); ++i) {
      real_clients_.emplace_back(net::schema(), host_, plan.seed + i);
    }
  }

  void play_until(Phase expected, const Pipe& server) {
    while (!server.readable()) {
      tick(cli::now());
      next_tick_ = std::max(next_tick_ + kTick, cli::now());
      cli::sleep_until(next_tick_);
    }
    if (server.read<Phase>() != expected) throw std::logic_error("the server's cues are out of order");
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
};

}  // namespace

void run_load(const Plan& plan, const Pipe& server) {
#ifdef SCHED_IDLE
  // Real clients run on other machines. These tick in step with the server, and would take a core from it just then.
  const sched_param no_priority{};
  sched_setscheduler(0, SCHED_IDLE, &no_priority);
#endif
  const auto address = server.read_list<char>();
  Load load(plan, replicate::udp({address.data(), address.size()}, {.plain = plan.plain}));
  load.play_until(Phase::Measuring, server);

  const Time start = cli::now();
  const Time cpu_before = cpu_time();
  load.play_until(Phase::Resting, server);
  const double cores = cli::in_seconds(cpu_time() - cpu_before) / cli::in_seconds(cli::now() - start);

  load.play_until(Phase::Checking, server);
  server.write(LoadResults{load.mismatches(server), load.dropped(), cores});
}

}  // namespace bench

#include "server/tick_loop.h"

#include <algorithm>
#include <utility>

#include "cli/log.h"

namespace replicate::server {
namespace {

// The loop wakes this often to read the sockets, which is a few times a tick. Waking for each packet would cost several
// times as much.
constexpr Time kLongestSleep = std::chrono::milliseconds(10);

void count_clients(World world, std::vector<SchemaClients>& schemas) {
  for (SchemaClients& each : schemas) each.clients = 0;
  for (const Connection connection : world.connections())
    ++std::ranges::find(schemas, world.schema(connection).fingerprint(), &SchemaClients::fingerprint)->clients;
}

}  // namespace

TickLoop::TickLoop(Host& host, const Schema& schema, Game& game, Saver* saver, Controls& controls,
                   const agones::Reporter& agones, const Options& options, const rep_host_config& config,
                   Listener after_tick)
    : host_(host),
      game_(game),
      saver_(saver),
      controls_(controls),
      agones_(agones),
      pause_at_(options.pause_at),
      drain_(options.drain.value_or(Time{})),
      stop_when_empty_(options.stop_when_empty),
      stop_when_unjoined_(options.stop_when_empty || options.allocation_timeout),
      after_tick_(std::move(after_tick)) {
  const HostConfig defaults;
  stats_.period = Time(std::chrono::seconds(1)) / (config.tick_rate != 0 ? config.tick_rate : defaults.tick_rate);
  stats_.max_clients = config.max_connections != 0 ? config.max_connections : defaults.max_connections;
  stats_.schemas.push_back({schema.fingerprint()});
  for (const Schema& older : schema.accepted()) stats_.schemas.push_back({older.fingerprint()});
}

void TickLoop::run(const cli::StopCondition& stop) {
  pause_if_due();
  while (true) {
    run_once();
    stop_if_due(stop);
    if (controls_.stop_reason()) return;
    cli::sleep_until(std::min(host_.next_step_time(), cli::now() + kLongestSleep));
  }
}

void TickLoop::run_once() {
  const Time start = cli::now();
  Time mark = start;
  // Adds the time since the last call to a phase. The host commits a tick as the loop over its steps moves on.
  const auto charge = [&](Phase phase) {
    const Time since = std::exchange(mark, cli::now());
    cost_[phase] += mark - since;
  };
  host_.receive(start);
  charge(kReceive);
  int ticks = 0;
  for (const Step step : host_.steps()) {
    charge(kCommit);
    game_.step(step);
    pause_if_due();
    ++ticks;
    charge(kGame);
    // Catching up on more steps would only keep the clients waiting. The host skips the steps that it falls too far
    // behind on.
    if (mark - start >= stats_.period || controls_.stop_reason()) break;
  }
  charge(kCommit);
  host_.flush();
  charge(kSend);
  if (ticks == 0) return;
  // The clients have been sent this tick, so they do not wait for the save.
  if (saver_ != nullptr) {
    saver_->save_if_due(game_);
    stats_.saves = saver_->counts();
    charge(kGame);
  }
  record_ticks(ticks);
}

void TickLoop::save_last() {
  if (saver_ != nullptr) saver_->save_last(game_);
}

void TickLoop::record_ticks(int ticks) {
  TickCost cost = std::exchange(cost_, {});
  for (Time& part : cost) part /= ticks;
  stats_.tick = host_.world().tick();
  stats_.ticked_at = cli::now();
  stats_.paused = controls_.paused();
  stats_.draining = controls_.drain_left().has_value();
  const HostStats before = std::exchange(stats_.host, host_.stats());
  if (stats_.host.joined != before.joined || stats_.host.connections != before.connections)
    count_clients(host_.world(), stats_.schemas);
  for (int i = 0; i < ticks; ++i) {
    stats_.overruns += total(cost) > stats_.period ? 1 : 0;
    stats_.tick_durations.add(total(cost));
    for (std::size_t phase = 0; phase < cost.size(); ++phase) stats_.phase_durations[phase].add(cost[phase]);
    after_tick_(stats_, cost);
  }
}

void TickLoop::pause_if_due() {
  if (!pause_at_ || host_.world().tick() + 1 < *pause_at_) return;
  pause_at_.reset();
  controls_.set_paused(true);
}

void TickLoop::stop_if_due(const cli::StopCondition& stop) {
  if (cli::StopCondition::terminated()) controls_.drain(drain_);
  const std::optional<Time> left = controls_.drain_left();
  const bool empty = stats_.host.connections == 0;
  // A client may join and leave between two ticks, and never be seen as connected. So the time is also kept fresh until
  // the first client has joined.
  if (!empty || stats_.host.joined == 0) occupied_at_ = cli::now();
  if (empty && empty_for_too_long()) {
    if (stats_.host.joined == 0) cli::log("Agones: nobody has joined since the allocation", REP_LOG_WARNING);
    controls_.stop(kShuttingDown);
  }
  const bool drained = left && (*left == Time{} || empty);
  if (drained || cli::StopCondition::interrupted() || stop.out_of_time()) controls_.stop(kShuttingDown);
}

// Whether an empty server has waited long enough to stop. It waits without end until a client joins or Agones allocates
// it.
bool TickLoop::empty_for_too_long() const {
  const std::optional<Time> expected_until = agones_.players_expected_until();
  if (expected_until && cli::now() < *expected_until) return false;
  if (stats_.host.joined == 0) return expected_until && stop_when_unjoined_;
  return stop_when_empty_ && cli::now() - occupied_at_ >= *stop_when_empty_;
}

void close_host(Host& host, std::string_view reason) {
  host.close(reason);
  host.flush();
  while (!host.closed()) {
    cli::sleep_until(cli::now() + kLongestSleep);
    host.receive(cli::now());
    host.flush();
  }
}

}  // namespace replicate::server

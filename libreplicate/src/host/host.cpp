#include "host/host.h"

#include "link/memory_link.h"

using namespace replicate::impl;

namespace {

// After a stall, the host runs no more than this much of the missed ticks. Running all would cause the next stall.
constexpr Time kMostCatchUp = kSecond / 4;
// How long a closing host waits for its clients to acknowledge the last state.
constexpr Time kLongestDrain = 2 * kSecond;

}  // namespace

rep_host::rep_host(const rep_schema& schema, const rep_host_config* config)
    : world(schema, config), receiver_(world), send_pass_(world), sent_tick_(world.tick) {}

rep_host::~rep_host() {
  close({});
  end_connections();
  world.in_step = false;
  flush();
}

Error rep_host::listen(const Endpoint& endpoint) {
  std::unique_ptr<Link> link;
  const rep_host_config& config = world.settings.config;
  LinkOptions options{config.max_connections, config.timeout, world.settings.log, world.settings.workers};
  options.handshake_timeout = config.handshake_timeout;
  options.half_open_per_address = config.max_handshakes_per_address;
  options.limit_until_trusted = true;
  if (Error error = endpoint.listen(options, link)) return error;
  address = link->local_address();
  links_.push_back(std::move(link));
  return {};
}

std::shared_ptr<const Endpoint> rep_host::local() {
  if (!local_) {
    MemoryListener listener = listen_in_memory(&world);
    world.handshake.set_local_link(*listener.link);
    links_.push_back(std::move(listener.link));
    local_ = std::move(listener.endpoint);
  }
  return local_;
}

void rep_host::receive(Time now) {
  world.end_step();
  if (!std::exchange(started_, true)) now_ = next_step_at = now;
  now_ = std::max(now_, now);
  const Time period = world.settings.period;
  if (const Time skipped = (now_ - next_step_at - kMostCatchUp) / period; skipped > 0) {
    next_step_at += skipped * period;
    world.stats.skipped_ticks += static_cast<std::uint64_t>(skipped);
  }
  world.connections.set_time(now_);
  world.notice_reader.retry_waiting();
  for (const auto& link : links_) receiver_.receive(*link, now_, closing_);
  for (const auto& connection : world.connections.all()) world.connections.check_timeout(*connection);
}

bool rep_host::next_step(rep_step& step) {
  world.end_step();
  if (!started_ || next_step_at > now_ || drain_until_) return false;
  next_step_at += world.settings.period;
  world.begin_step();
  step = {world.tick, world.paused ? 0 : 1 / static_cast<float>(world.settings.config.tick_rate), false};
  return true;
}

void rep_host::flush() {
  world.end_step();
  if (drain_until_) {
    drain_before_close();
  } else if (closing_) {
    world.router.seal();
    world.router.distribute(world.tick, world.stamp);
  } else {
    send_if_due();
  }
  for (const auto& connection : world.connections.all()) {
    if (!connection->state.ending()) {
      world.handshake.check_deadline(*connection, now_);
      world.requests.check_deadlines(*connection, now_);
    }
    if (connection->state.in_game() && std::exchange(connection->queues.told_paused, world.paused) != world.paused) {
      connection->link.send_now(envelope::Pause{world.paused});
    }
    if (connection->state.ending() && !connection->state.link_closed()) say_goodbye(*connection);
  }
  world.connections.erase_finished([&](const Connection& connection) {
    world.metering.remove(connection);
    if (connection.join.older != nullptr) --connection.join.older->connections;
  });
  for (const auto& link : links_) link->flush(now_);
}

// A player who is kicked, or whose host closes, first gets the events that the game sent before that. If some have not
// reached the connection's queue yet, the goodbye waits for a later flush.
void rep_host::say_goodbye(Connection& connection) const {
  const ConnectionState& state = connection.state;
  const rep_code code = state.reason().code;
  if (connection.link.attached() && state.has_joined() && (code == REP_KICKED || code == REP_HOST_CLOSED)) {
    if (state.released() ? world.router.has_sealed() : !world.router.empty()) return;
    MessageRouter::send_last(connection);
  }
  ConnectionTable::close_link(connection);
}

void rep_host::close(std::string reason) {
  if (closing_) return;
  closing_ = {REP_HOST_CLOSED, reason.empty() ? "the host closed" : std::move(reason)};
  drain_until_ = now_ + kLongestDrain;
  next_step_at = std::min(next_step_at, now_);
  world.settings.ignore_max_rates = true;
  for (const auto& connection : world.connections.all()) {
    if (!connection->state.in_game()) world.connections.end(*connection, closing_);
  }
}

// A lost update is repaired only by a later tick's. So a closing host runs ticks without a step, until every client has
// acknowledged the world's last state or the time is up.
void rep_host::drain_before_close() {
  if (next_step_at > now_) return;
  next_step_at = now_ + world.settings.period;
  world.pass_tick();
  const auto has_all = [&](const std::unique_ptr<Connection>& connection) {
    return !connection->state.in_game() || connection->state.stage() == ConnectionState::Stage::Away ||
           (connection->view.is_current(sent_from(*connection, world.store)) && connection->queues.queued() == 0);
  };
  if ((send_if_due() && std::ranges::all_of(world.connections.all(), has_all)) || now_ >= drain_until_)
    end_connections();
}

bool rep_host::send_if_due() {
  if (world.tick - sent_tick_ < world.settings.send_interval) return false;
  send_pass_.send(now_);
  sent_tick_ = world.tick;
  return true;
}

void rep_host::end_connections() {
  drain_until_.reset();
  for (const auto& connection : world.connections.all()) world.connections.end(*connection, closing_);
}

bool rep_host::closed() const {
  return closing_ && !drain_until_ &&
         std::ranges::all_of(world.connections.all(),
                             [](const auto& connection) { return connection->state.link_closed(); }) &&
         std::ranges::none_of(links_, [](const auto& link) { return link->closing(); });
}

rep_host_stats rep_host::stats() const {
  rep_host_stats totals = world.stats;
  totals.connections = world.connections.in_game();
  totals.objects = world.store.count();
  totals.corrected_values = world.warnings.count();
  LinkCounts counts;
  for (const auto& link : links_) link->add_counts(counts);
  totals.undecryptable_packets += counts.undecryptable;
  totals.over_handshakes_per_address += counts.over_half_open;
  totals.over_handshake_timeout += counts.over_handshake_time;
  return totals;
}

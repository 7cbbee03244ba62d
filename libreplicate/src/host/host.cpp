#include "host/host.h"

#include <fmt/core.h>

#include "link/memory_link.h"

using namespace replicate::impl;

namespace {

// Making up more than this after a stall would cause the next one.
constexpr Time kMostCatchUp = kSecond / 4;
constexpr Time kMostSettling = 2 * kSecond;

Error why_closed(const LinkEvent& event) {
  const bool by_choice = event.code == REP_LEFT || event.code == REP_OK;
  if (by_choice) return {REP_LEFT, "the client left"};
  if (!event.reason.empty()) return {event.code, std::string(event.reason)};
  return {event.code, event.code == REP_TIMED_OUT ? "the client fell silent" : "the client gave the connection up"};
}

}  // namespace

rep_host::rep_host(std::shared_ptr<const Schema> schema, const rep_host_config* config)
    : world(std::move(schema), config), send_pass_(world), sent_tick_(world.tick) {}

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
    world.inbox.set_local_link(*listener.link);
    links_.push_back(std::move(listener.link));
    local_ = std::move(listener.endpoint);
  }
  return local_;
}

void rep_host::receive(Time now) {
  world.end_step();
  if (!std::exchange(started_, true)) now_ = next_step_at = now;
  const Time stall = std::max<Time>(0, now - now_ - kSecond);
  now_ = std::max(now_, now);
  const Time period = world.settings.period;
  if (const Time skipped = (now_ - next_step_at - kMostCatchUp) / period; skipped > 0) {
    next_step_at += skipped * period;
    world.stats.skipped_ticks += static_cast<std::uint64_t>(skipped);
  }
  // Clients are not blamed for a silence in which the host was not listening.
  for (std::size_t i = 0; stall > 0 && i < world.connections.all().size(); ++i)
    world.connections.all()[i]->heard_at += stall;

  LinkEvent event;
  for (const auto& link : links_) {
    while (link->poll(now_, event)) handle(*link, event);
  }
  for (const auto& connection : world.connections.all()) world.connections.check_silence(*connection, now_);
}

void rep_host::handle(Link& link, const LinkEvent& event) {
  Connection* connection = world.connections.find(link, event.peer);
  if (event.kind == LinkEvent::Kind::Opened && connection == nullptr) {
    connection = &world.connections.open(link, event.peer, now_);
    if (closing_) world.connections.end(*connection, closing_);
  }
  if (connection == nullptr) return;
  if (event.kind == LinkEvent::Kind::Closed) {
    if (event.code == REP_TIMED_OUT || event.code == REP_INTERRUPTED) {
      world.connections.interrupt(*connection, why_closed(event), now_, true);
    } else {
      world.connections.end(*connection, why_closed(event));
    }
    connection->told = static_cast<bool>(connection->ending);
  }
  if (event.kind != LinkEvent::Kind::Packet || connection->ending) return;
  connection->bytes_in += event.packet.size();
  world.stats.bytes_in += event.packet.size();
  // A greeting has one time-out in all, however slowly it trickles in.
  if (connection->phase != Connection::Phase::Greeting) connection->heard_at = now_;
  if (Error error = receive_packet(*connection, event)) world.connections.end(*connection, std::move(error));
}

Error rep_host::receive_packet(Connection& connection, const LinkEvent& event) {
  const rep_host_config& config = world.settings.config;
  ReceiveState& receiving = connection.receiving;
  if (const Time silence = receiving.silence.measure(connection.sending.packets.newest_delivered_tick(), now_)) {
    for (RateLimiter* limiter : {&receiving.packets, &receiving.messages, &receiving.resyncs}) {
      limiter->excuse(silence, std::max(config.timeout, config.grace), now_);
    }
  }
  const std::uint32_t limit = config.max_packet_rate;
  if (!receiving.packets.spend(1, limit, now_)) {
    ++world.stats.over_packet_rate;
    return {REP_OVER_LIMIT, fmt::format("it sent more than {} packets a second", limit)};
  }
  return event.channel == Channel::State
             ? receive_ack(connection, event.packet)
             : world.inbox.receive(connection, event.channel, event.packet, world.tick, now_);
}

Error rep_host::receive_ack(Connection& connection, Bytes packet) {
  if (connection.phase != Connection::Phase::Joined) return malformed("it sent a reply before it had joined");
  std::unique_ptr<AckCodec>& codec = ack_codecs_[connection.encoding];
  if (!codec) codec = connection.encoding->make_ack_codec(*world.schema);
  if (Error error = codec->read(packet, ack_)) return error;
  if (connection.profiler) [[unlikely]]
    connection.profiler->note_ack(*codec, ack_, packet.size());
  const std::uint32_t limit = world.settings.config.max_resync_rate;
  if (!ack_.resync.empty() && !connection.receiving.resyncs.spend(ack_.resync.size(), limit, now_)) {
    ++world.stats.over_resync_rate;
    return {REP_OVER_LIMIT, fmt::format("it asked for more than {} full updates a second", limit)};
  }
  if (Error error = StateSender::receive(connection, ack_, now_, world.stats)) return error;
  connection.inputs.receive(ack_);
  return {};
}

bool rep_host::next_step(rep_step& step) {
  world.end_step();
  if (!started_ || next_step_at > now_ || settle_until_) return false;
  next_step_at += world.settings.period;
  world.begin_step();
  step = {world.tick, world.paused ? 0 : 1 / static_cast<float>(world.settings.config.tick_rate), false};
  return true;
}

void rep_host::flush() {
  world.end_step();
  if (settle_until_) {
    settle();
  } else if (closing_) {
    world.router.seal();
    world.router.distribute();
  } else {
    send_if_due();
  }
  for (const auto& connection : world.connections.all()) {
    if (!connection->ending) world.inbox.check_deadlines(*connection, now_);
    if (connection->playing() && std::exchange(connection->knows_of_pause, world.paused) != world.paused) {
      connection->send_now(envelope::Pause{world.paused});
    }
    if (connection->ending && !connection->told) say_goodbye(*connection);
  }
  world.connections.erase_finished();
  for (const auto& link : links_) link->flush(now_);
}

void rep_host::say_goodbye(Connection& connection) const {
  const rep_code code = connection.ending.code;
  if (connection.away) {
    connection.told = true;
    return;
  }
  if (connection.phase == Connection::Phase::Joined && (code == REP_KICKED || code == REP_HOST_CLOSED)) {
    // The game's last words to it may still be on their way to its queue.
    if (connection.retired ? world.router.has_sealed() : !world.router.empty()) return;
    MessageRouter::send_last(connection);
  }
  connection.send_now(envelope::Goodbye{code, connection.ending.message});
  connection.link->close(connection.peer, code);
  connection.told = true;
}

void rep_host::close(std::string reason) {
  if (closing_) return;
  closing_ = {REP_HOST_CLOSED, reason.empty() ? "the host closed" : std::move(reason)};
  settle_until_ = now_ + kMostSettling;
  next_step_at = std::min(next_step_at, now_);
  world.settings.ignore_max_rates = true;
  for (const auto& connection : world.connections.all()) {
    if (!connection->playing()) world.connections.end(*connection, closing_);
  }
}

// Loss is repaired only from tick to tick, so empty ones go on until every client has the world's last state.
void rep_host::settle() {
  if (next_step_at > now_) return;
  next_step_at = now_ + world.settings.period;
  world.pass_tick();
  const auto has_all = [&](const std::unique_ptr<Connection>& connection) {
    return !connection->playing() || connection->away ||
           (connection->view.is_current(world.store) && connection->queues.queued() == 0);
  };
  if ((send_if_due() && std::ranges::all_of(world.connections.all(), has_all)) || now_ >= settle_until_)
    end_connections();
}

bool rep_host::send_if_due() {
  if (world.tick - sent_tick_ < world.settings.send_interval) return false;
  send_pass_.send(now_);
  sent_tick_ = world.tick;
  return true;
}

void rep_host::end_connections() {
  settle_until_.reset();
  for (const auto& connection : world.connections.all()) world.connections.end(*connection, closing_);
}

bool rep_host::closed() const {
  return closing_ && !settle_until_ &&
         std::ranges::all_of(world.connections.all(), [](const auto& connection) { return connection->told; }) &&
         std::ranges::none_of(links_, [](const auto& link) { return link->closing(); });
}

rep_host_stats rep_host::stats() const {
  rep_host_stats totals = world.stats;
  totals.connections = world.connections.playing();
  totals.objects = world.store.count();
  totals.corrected_values = world.clamp_warnings.count();
  LinkCounts counts;
  for (const auto& link : links_) link->add_counts(counts);
  totals.undecryptable_packets += counts.undecryptable;
  totals.over_handshakes_per_address += counts.over_half_open;
  totals.over_handshake_timeout += counts.over_handshake_time;
  return totals;
}

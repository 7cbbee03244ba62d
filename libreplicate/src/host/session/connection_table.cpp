#include "host/session/connection_table.h"

#include <fmt/core.h>

#include "link/random.h"

namespace replicate::impl {
namespace {

constexpr std::uint32_t kConnectionsPerAddress = 256;
constexpr std::uint32_t kHandshakesPerAddress = 32;

}  // namespace

Connection& ConnectionTable::open(Link& link, Peer peer, Time now) {
  now_ = now;
  Connection& connection = *connections_.emplace_back(
      std::make_unique<Connection>(link, peer, InputQueue(*schema_, settings_->config.tick_rate)));
  connection.budget = settings_->config.budget;
  connection.heard_at = now;
  connection.host_bytes_out = &stats_->bytes_out;
  if (cost_index_) connection.profiler = std::make_unique<BandwidthProfiler>(*cost_index_, 0, 0);
  connection.address = link.address(peer);
  by_peer_[{&link, peer}] = &connection;
  connection.arrival_order = ++arrivals_;
  addresses_.add(connection);
  limit_handshakes(connection, now);
  return connection;
}

// The oldest goes, so that those who stall cannot keep their neighbours out.
void ConnectionTable::limit_handshakes(const Connection& newcomer, Time now) {
  const std::uint32_t given = settings_->config.max_handshakes_per_address;
  const std::uint32_t limit = given != 0 ? given : kHandshakesPerAddress;
  const Time patience = given == 0 && Addresses::is_loopback(newcomer) ? 2 * kSecond : 0;
  const auto& greeting = addresses_.machine(newcomer).greeting;
  if (greeting.size() <= limit) return;
  Connection& oldest = *greeting.begin()->second;
  if (now - oldest.heard_at < patience) return;
  ++stats_->over_handshakes_per_address;
  end(oldest, {REP_OVER_LIMIT, fmt::format("more than {} handshakes from its address were unfinished", limit)});
}

Error ConnectionTable::check_room(const Connection& connection) {
  const rep_host_config& config = settings_->config;
  if (join_refusal_) return join_refusal_;
  if (enrolled_ >= config.max_connections) {
    return {REP_FULL, fmt::format("the host is full ({0} of {0} places taken)", config.max_connections)};
  }
  const std::uint32_t given = config.max_connections_per_address;
  if (given == 0 && Addresses::is_loopback(connection)) return {};
  const std::uint32_t limit = given != 0 ? given : kConnectionsPerAddress;
  if (addresses_.machine(connection).enrolled < limit) return {};
  ++stats_->over_connections_per_address;
  return {REP_OVER_LIMIT, fmt::format("the host takes at most {} connections from one address", limit)};
}

void ConnectionTable::enrol(Connection& connection) {
  addresses_.remove(connection);
  connection.id = ++last_id_;
  addresses_.add(connection);
  connection.phase = Connection::Phase::Asking;
  by_id_[connection.id] = &connection;
  ++enrolled_;
}

void ConnectionTable::admit(Connection& connection, rep_tick tick) {
  const rep_host_config& config = settings_->config;
  envelope::Welcome welcome{connection.id, tick, static_cast<std::uint16_t>(config.tick_rate),
                            static_cast<std::uint16_t>(settings_->send_interval)};
  if (connection.resumption) {
    fill_random(connection.resumption->secret);
    welcome.secret = connection.resumption->secret;
    welcome.patience_ms = static_cast<std::uint32_t>(
        std::min<Time>(config.timeout / kMillisecond + config.grace / kMillisecond, UINT32_MAX));
  }
  connection.link->trust(connection.peer);
  connection.send_now(welcome);
  connection.phase = Connection::Phase::Joined;
  connection.join_order = ++stats_->joined;
  ++playing_;
  connection.sending.packets = SentPackets(tick);
  notices_.push_back({REP_WORLD_NOTICE_JOINED, connection.id});
}

void ConnectionTable::end(Connection& connection, Error why, bool tell_game) {
  if (connection.ending) return;
  if (why.code == REP_BAD_PACKET || why.code == REP_OVER_LIMIT || why.code == REP_TIMED_OUT) {
    ++stats_->dropped;
    if (why.code == REP_BAD_PACKET) ++stats_->bad_packets;
    const std::string& address = connection.address;
    const std::string rest = fmt::format("{}: {}", address.empty() ? "" : " at " + address, why.message);
    if (connection.id != 0) {
      members_.warn(now_, fmt::format("dropped connection {}{}", connection.id, rest));
    } else {
      strangers_.warn(now_, "dropped a client" + rest);
    }
  }
  // A hello that the game has not seen is withdrawn, and then there is nothing to tell.
  const auto hello = connection.receiving.pending.find(0);
  const bool unseen = connection.id == 0 || (hello != connection.receiving.pending.end() && !hello->second.asked);
  if (tell_game && !unseen) {
    notices_.push_back({.kind = REP_WORLD_NOTICE_LEFT, .connection = connection.id, .why = why});
  } else {
    connection.game_knows = true;
  }
  if (connection.id != 0) --enrolled_;
  if (connection.playing()) --playing_;
  addresses_.remove(connection);
  connection.retired = connection.id == 0;
  connection.ending = std::move(why);
}

void ConnectionTable::log_refusal(const Connection& connection, const Error& why) {
  strangers_.info(now_, fmt::format("refused {}: {}", connection.address, why.message));
}

void ConnectionTable::detach(const Connection& connection) {
  if (!connection.away) by_peer_.erase({connection.link, connection.peer});
}

void ConnectionTable::interrupt(Connection& connection, Error why, Time now, bool link_ended) {
  if (!connection.resumption || !connection.playing()) return end(connection, std::move(why));
  if (connection.away) return;
  members_.info(now, fmt::format("connection {} is away: {}", connection.id, why.message));
  if (!link_ended) connection.link->close(connection.peer, REP_INTERRUPTED);
  detach(connection);
  connection.away = true;
  connection.heard_at = now;
  notices_.push_back({.kind = REP_WORLD_NOTICE_AWAY, .connection = connection.id, .why = why});
  connection.resumption->why_away = std::move(why);
}

Error ConnectionTable::resume(Connection& newcomer, const envelope::Resume& request, rep_tick tick, Time now) {
  Connection* const connection = find(request.connection);
  // One answer for both, so that it tells a stranger nothing.
  if (connection == nullptr || !connection->playing() || !connection->resumption ||
      !same_secret(connection->resumption->secret, request.secret)) {
    return {REP_REFUSED, "the host has no such connection to resume"};
  }
  Resumption& resumption = *connection->resumption;
  if (request.attempt <= resumption.attempt) return {REP_INTERRUPTED, "a later attempt to resume came first"};
  if (!resumption.resend_log.confirm_exactly(request.received)) return malformed("it resumed from an impossible place");
  resumption.attempt = request.attempt;
  interrupt(*connection, {REP_INTERRUPTED, "the client came back on a new link"}, now);

  addresses_.remove(*connection);
  connection->link = newcomer.link;
  connection->peer = newcomer.peer;
  connection->address = newcomer.address;
  connection->link->trust(connection->peer);
  connection->away = false;
  connection->heard_at = now;
  connection->sending.packets.forget_route();
  addresses_.add(*connection);
  by_peer_[{newcomer.link, newcomer.peer}] = connection;
  newcomer.away = newcomer.told = true;
  end(newcomer, {REP_LEFT, {}});

  connection->transmit(Channel::Reliable, write_envelope(envelope::Resumed{tick, resumption.resend_log.received()}));
  for (const Buffer& packet : resumption.resend_log.unconfirmed()) connection->transmit(Channel::Reliable, packet);
  ++stats_->resumed;
  members_.info(now, fmt::format("connection {} has returned", connection->id));
  notices_.push_back({REP_WORLD_NOTICE_RETURNED, connection->id});
  return {};
}

void ConnectionTable::check_silence(Connection& connection, Time now) {
  now_ = now;
  const rep_host_config& config = settings_->config;
  const Time silence = now - connection.heard_at;
  if (connection.ending) return;
  if (connection.phase == Connection::Phase::Asking) {
    connection.heard_at = now;
  } else if (connection.phase == Connection::Phase::Greeting) {
    if (silence < config.handshake_timeout) return;
    ++stats_->over_handshake_timeout;
    end(connection, {REP_TIMED_OUT, fmt::format("the client did not finish its handshake in {:g} s",
                                                seconds(config.handshake_timeout))});
  } else if (connection.away) {
    if (silence < config.grace) return;
    end(connection, {REP_TIMED_OUT, fmt::format("{}, and it did not return in {:g} s",
                                                connection.resumption->why_away.message, seconds(config.grace))});
  } else if (silence >= config.timeout) {
    interrupt(connection,
              {REP_TIMED_OUT, fmt::format("nothing was heard from the client for {:g} s", seconds(config.timeout))},
              now);
  }
}

void ConnectionTable::erase_finished() {
  std::erase_if(connections_, [&](const std::unique_ptr<Connection>& connection) {
    if (!connection->told || !connection->retired) return false;
    if (connection->profiler) connection->profiler->add_to(departed_, connection->bytes_out, connection->bytes_in);
    by_id_.erase(connection->id);
    detach(*connection);
    return true;
  });
}

void ConnectionTable::set_metering(bool on) {
  if (on == metering()) return;
  cost_index_ = on ? std::make_unique<CostIndex>(*schema_) : nullptr;
  departed_ = on ? cost_index_->blank() : Costs();
  for (const auto& connection : connections_) {
    connection->profiler =
        on ? std::make_unique<BandwidthProfiler>(*cost_index_, connection->bytes_out, connection->bytes_in) : nullptr;
  }
}

Costs ConnectionTable::costs(rep_connection id) const {
  if (!metering()) return {};
  Costs costs = id == 0 ? departed_ : cost_index_->blank();
  const auto add = [&](const Connection& connection) {
    connection.profiler->add_to(costs, connection.bytes_out, connection.bytes_in);
  };
  if (id == 0) {
    for (const auto& connection : connections_) add(*connection);
  } else if (const Connection* connection = find(id)) {
    add(*connection);
  }
  return costs;
}

Connection* ConnectionTable::find(rep_connection id) const {
  Connection* connection = find_even_retired(id);
  return connection != nullptr && !connection->retired ? connection : nullptr;
}

Connection* ConnectionTable::find_even_retired(rep_connection id) const {
  const auto found = by_id_.find(id);
  return found != by_id_.end() ? found->second : nullptr;
}

Connection* ConnectionTable::find(const Link& link, Peer peer) const {
  const auto found = by_peer_.find({&link, peer});
  return found != by_peer_.end() ? found->second : nullptr;
}

}  // namespace replicate::impl

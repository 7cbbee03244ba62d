#include "host/session/connection_table.h"

#include <fmt/core.h>

#include "link/random.h"

namespace replicate::impl {
namespace {

// The defaults of the limits for one machine.
constexpr std::uint32_t kConnectionsPerAddress = 256;
constexpr std::uint32_t kHandshakesPerAddress = 32;

}  // namespace

Connection& ConnectionTable::open(Link& link, Peer peer, const Schema& schema) {
  Connection& connection = *connections_.emplace_back(std::make_unique<Connection>(
      ClientLink(link, peer, stats_->bytes_out), InputQueue(schema, settings_->config.tick_rate)));
  connection.sending.budget = settings_->config.budget;
  connection.receiving.heard_at = awake_now_;
  by_peer_[{&link, peer}] = &connection;
  addresses_.add(connection);
  limit_handshakes(connection);
  return connection;
}

// When one machine has too many unfinished handshakes, it is the oldest that ends. If it were the newest, clients that
// stall could keep out all others behind the same address. By default a handshake over loopback is given two seconds
// first, because a load test opens many at once.
void ConnectionTable::limit_handshakes(const Connection& newcomer) {
  const std::uint32_t given = settings_->config.max_handshakes_per_address;
  const std::uint32_t limit = given != 0 ? given : kHandshakesPerAddress;
  const Time least_age = given == 0 && Addresses::is_loopback(newcomer) ? 2 * kSecond : 0;
  const auto& handshakes = addresses_.machine(newcomer).handshakes;
  if (handshakes.size() <= limit) return;
  Connection& oldest = *handshakes.begin()->second;
  if (awake_now_ - oldest.receiving.heard_at < least_age) return;
  ++stats_->over_handshakes_per_address;
  end(oldest, {REP_OVER_LIMIT, fmt::format("more than {} handshakes from its address were unfinished", limit)});
}

Error ConnectionTable::check_capacity(const Connection& connection) {
  const rep_host_config& config = settings_->config;
  if (counts_.registered >= config.max_connections) {
    return {REP_FULL, fmt::format("the host is full ({0} of {0} places taken)", config.max_connections)};
  }
  const std::uint32_t given = config.max_connections_per_address;
  if (given == 0 && Addresses::is_loopback(connection)) return {};
  const std::uint32_t limit = given != 0 ? given : kConnectionsPerAddress;
  if (addresses_.machine(connection).registered < limit) return {};
  ++stats_->over_connections_per_address;
  return {REP_OVER_LIMIT, fmt::format("the host takes at most {} connections from one address", limit)};
}

void ConnectionTable::assign_id(Connection& connection) {
  addresses_.remove(connection);
  connection.id = ++counts_.last_id;
  addresses_.add(connection);
  connection.state.stage_ = Stage::Hello;
  by_id_[connection.id] = &connection;
  ++counts_.registered;
  if (on_register_) on_register_(connection);
}

void ConnectionTable::welcome(Connection& connection, rep_tick tick) {
  const rep_host_config& config = settings_->config;
  ClientLink& link = connection.link;
  envelope::Welcome welcome{connection.id, tick, static_cast<std::uint16_t>(config.tick_rate),
                            static_cast<std::uint16_t>(settings_->send_interval)};
  welcome.level = connection.join.level;
  welcome.y_is_up = welcome.level >= 2 && settings_->y_is_up();
  std::unique_ptr<ResumeState> resume = connection.join.resumable ? std::make_unique<ResumeState>() : nullptr;
  if (resume) {
    fill_random(resume->secret);
    welcome.secret = resume->secret;
    welcome.patience_ms = static_cast<std::uint32_t>(
        std::min<Time>(config.timeout / kMillisecond + config.grace / kMillisecond, UINT32_MAX));
  }
  link.link_->trust(link.peer_);
  link.send_now(welcome);
  link.form_ = message_form(connection.join.encoding->number, connection.join.level);
  // Both sides count reliable packets from the one after the Welcome.
  link.resume_ = std::move(resume);
  connection.state.stage_ = Stage::Playing;
  connection.state.join_order_ = ++stats_->joined;
  ++counts_.in_game;
  connection.sending.packets = SentPackets(tick);
  notices_->push({REP_WORLD_NOTICE_JOINED, connection.id});
}

// Gives the link up, and waits for the client to come back on another. A connection that cannot be resumed ends
// instead. `close` is false for a link that has closed by itself.
void ConnectionTable::interrupt(Connection& connection, Error why, bool close) {
  if (!connection.link.resume_ || !connection.state.in_game()) return end(connection, std::move(why));
  if (connection.state.stage_ == Stage::Away) return;
  members_log_.info(now_, fmt::format("connection {} is away: {}", connection.id, why.message));
  if (close) connection.link.link_->close(connection.link.peer_, REP_INTERRUPTED);
  detach_link(connection);
  connection.receiving.heard_at = awake_now_;
  notices_->push({.kind = REP_WORLD_NOTICE_AWAY, .connection = connection.id, .why = why});
  connection.state.stage_ = Stage::Away;
  connection.state.reason_ = std::move(why);
}

void ConnectionTable::detach_link(Connection& connection) {
  ClientLink& link = connection.link;
  if (link.attached()) by_peer_.erase({std::exchange(link.link_, nullptr), link.peer_});
}

// Each side says how many reliable packets it has received, and the other sends the rest again from its resend log.
Error ConnectionTable::resume(Connection& newcomer, const envelope::Resume& request, rep_tick tick) {
  Connection* const connection = find(request.connection);
  // An unknown id and a wrong secret get the same answer, so that it tells a stranger nothing.
  if (connection == nullptr || !connection->state.in_game() || !connection->link.resume_ ||
      !same_secret(connection->link.resume_->secret, request.secret)) {
    return {REP_REFUSED, "the host has no such connection to resume"};
  }
  ClientLink& link = connection->link;
  ResumeState& resume = *link.resume_;
  if (request.attempt <= resume.attempt) return {REP_INTERRUPTED, "a later attempt to resume came first"};
  if (!resume.resend_log.confirm_exactly(request.received)) return malformed("it resumed from an impossible place");
  resume.attempt = request.attempt;
  // The client may have noticed the outage before the host did.
  interrupt(*connection, {REP_INTERRUPTED, "the client came back on a new link"}, true);

  addresses_.remove(*connection);
  link.link_ = std::exchange(newcomer.link.link_, nullptr);
  link.peer_ = newcomer.link.peer_;
  link.max_datagram_ = newcomer.link.max_datagram_;
  link.address_ = newcomer.link.address_;
  link.link_->trust(link.peer_);
  by_peer_[{link.link_, link.peer_}] = connection;
  addresses_.add(*connection);
  connection->state.stage_ = Stage::Playing;
  connection->state.reason_ = {};
  connection->receiving.heard_at = awake_now_;
  connection->sending.packets.forget_route();
  end(newcomer, {REP_LEFT, {}});
  close_link(newcomer);

  link.transmit(Channel::Reliable, write_envelope(envelope::Resumed{tick, resume.resend_log.received()}));
  for (const Buffer& packet : resume.resend_log.unconfirmed()) link.transmit(Channel::Reliable, packet);
  ++stats_->resumed;
  members_log_.info(now_, fmt::format("connection {} has returned", connection->id));
  notices_->push({REP_WORLD_NOTICE_RETURNED, connection->id});
  return {};
}

void ConnectionTable::on_link_closed(Connection& connection, Error why) {
  if (why.code == REP_TIMED_OUT || why.code == REP_INTERRUPTED) {
    interrupt(connection, std::move(why), false);
  } else {
    end(connection, std::move(why));
  }
  connection.state.link_closed_ = connection.state.ending();
}

void ConnectionTable::on_packet(Connection& connection) const {
  // A handshake has one time-out in all, however slowly its packets trickle in.
  if (connection.state.stage_ != Stage::Handshake) connection.receiving.heard_at = awake_now_;
}

void ConnectionTable::check_timeout(Connection& connection) {
  const rep_host_config& config = settings_->config;
  const Time silence = awake_now_ - connection.receiving.heard_at;
  const Stage stage = connection.state.stage_;
  if (stage == Stage::Handshake && silence >= config.handshake_timeout) {
    ++stats_->over_handshake_timeout;
    end(connection, {REP_TIMED_OUT, fmt::format("the client did not finish its handshake in {:g} s",
                                                seconds(config.handshake_timeout))});
  } else if (stage == Stage::Hello) {
    // A client that waits for the game's verdict has nothing to say.
    connection.receiving.heard_at = awake_now_;
  } else if (stage == Stage::Playing && silence >= config.timeout) {
    interrupt(connection,
              {REP_TIMED_OUT, fmt::format("nothing was heard from the client for {:g} s", seconds(config.timeout))},
              true);
  } else if (stage == Stage::Away && silence >= config.grace) {
    end(connection, {REP_TIMED_OUT, fmt::format("{}, and it did not return in {:g} s", connection.state.reason_.message,
                                                seconds(config.grace))});
  }
}

void ConnectionTable::end(Connection& connection, Error why, bool tell_game) {
  ConnectionState& state = connection.state;
  if (state.ending()) return;
  if (why.code == REP_BAD_PACKET || why.code == REP_OVER_LIMIT || why.code == REP_TIMED_OUT) log_drop(connection, why);
  if (state.stage_ != Stage::Handshake) --counts_.registered;
  if (state.in_game()) --counts_.in_game;
  addresses_.remove(connection);

  // A hello that the game has not read is withdrawn, and then the game never hears of the connection.
  const bool unread = connection.join.hello && !connection.join.hello->read;
  if (state.stage_ == Stage::Handshake) {
    state.stage_ = Stage::Released;
  } else if (unread || !tell_game) {
    state.stage_ = Stage::Reported;
  } else {
    state.stage_ = Stage::Closing;
    notices_->push({.kind = REP_WORLD_NOTICE_LEFT, .connection = connection.id, .why = why});
  }
  state.reason_ = std::move(why);
}

void ConnectionTable::mark_reported(Connection& connection) {
  if (connection.state.stage_ == Stage::Closing) connection.state.stage_ = Stage::Reported;
}

bool ConnectionTable::release(Connection& connection) {
  if (connection.state.stage_ != Stage::Reported) return false;
  connection.state.stage_ = Stage::Released;
  return true;
}

void ConnectionTable::close_link(Connection& connection) {
  const Error& why = connection.state.reason_;
  ClientLink& link = connection.link;
  if (link.attached()) {
    link.send_now(envelope::Goodbye{why.code, why.message});
    link.link_->close(link.peer_, why.code);
  }
  connection.state.link_closed_ = true;
}

void ConnectionTable::log_drop(const Connection& connection, const Error& why) {
  ++stats_->dropped;
  if (why.code == REP_BAD_PACKET) ++stats_->bad_packets;
  const std::string& address = connection.link.address();
  const std::string rest = fmt::format("{}: {}", address.empty() ? "" : " at " + address, why.message);
  if (connection.id != 0) {
    members_log_.warn(now_, fmt::format("dropped connection {}{}", connection.id, rest));
  } else {
    strangers_log_.warn(now_, "dropped a client" + rest);
  }
}

void ConnectionTable::log_refusal(const Connection& connection, const Error& why) {
  strangers_log_.info(now_, fmt::format("refused {}: {}", connection.link.address(), why.message));
}

Connection* ConnectionTable::find(const Link& link, Peer peer) const {
  const auto found = by_peer_.find({&link, peer});
  return found != by_peer_.end() ? found->second : nullptr;
}

}  // namespace replicate::impl

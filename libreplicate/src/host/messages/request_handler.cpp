#include "host/messages/request_handler.h"

#include <fmt/core.h>

#include "base/utf8.h"

#include "base/finite.h"

namespace replicate::impl {
namespace {

constexpr std::size_t kMostBytesBeforeJoining = 64 * std::size_t{1024};
// What keeping a held envelope takes besides its bytes.
constexpr std::size_t kHeldOverhead = 48;

std::string refusal_name(const Type& type, std::int64_t refusal) {
  if (type.refusal == nullptr) return "";
  const auto member = std::ranges::find(type.refusal->members, refusal, &Enum::Member::value);
  return ": " + (member != type.refusal->members.end() ? member->name : std::to_string(refusal));
}

}  // namespace

Error Inbox::receive(Connection& connection, Channel channel, Bytes packet, rep_tick tick, Time now) {
  const bool joined = connection.phase == Connection::Phase::Joined;
  Envelope body;
  bool complete = true;
  const std::size_t max_size = joined ? settings_->config.max_size : kMostBytesBeforeJoining;
  if (Error error = channel == Channel::Reliable ? connection.receiving.assembler.read(packet, max_size, body, complete)
                                                 : read_envelope(packet, body)) {
    if (error.code == REP_OVER_LIMIT) ++stats_->over_size;
    return error;
  }
  if (connection.profiler && joined)
    connection.profiler->note_arrival(body, packet.size(), channel == Channel::Reliable);
  ResendLog* resend_log =
      joined && channel == Channel::Reliable && connection.resumption ? &connection.resumption->resend_log : nullptr;
  if (resend_log != nullptr) {
    const auto* receipt = std::get_if<envelope::Receipt>(&body);
    if (receipt != nullptr && !resend_log->confirm(receipt->received)) {
      return malformed("it gave a receipt for packets that were never sent");
    }
    if (resend_log->note_received(packet, !resend_log->full()))
      connection.send_now(envelope::Receipt{resend_log->received()});
    if (receipt != nullptr) return {};
  }
  if (!complete) return {};
  if (channel == Channel::Reliable && connection.phase == Connection::Phase::Greeting) {
    if (const auto* join = std::get_if<envelope::Join>(&body)) return receive_join(connection, *join, tick, now);
    if (const auto* resume = std::get_if<envelope::Resume>(&body))
      return connections_->resume(connection, *resume, tick, now);
  }
  const auto* message = std::get_if<envelope::Message>(&body);
  if (message != nullptr && joined) return receive_message(connection, channel, *message, now);
  return malformed("it sent an envelope that is out of place");
}

// The token comes last, so that it is not used up by a client that is turned away for another reason.
Error Inbox::check(Connection& connection, const envelope::Join& join) {
  if (join.protocol != kProtocolVersion) {
    return {REP_PROTOCOL_MISMATCH,
            fmt::format("the host speaks protocol version {} and the client {}", kProtocolVersion, join.protocol)};
  }
  const Encoding* encoding = find_encoding(join.encoding);
  if (encoding == nullptr || (encoding->in_place && connection.link != local_link_)) {
    return {REP_PROTOCOL_MISMATCH, fmt::format("the host has no encoding {}", join.encoding)};
  }
  if (join.fingerprint != schema_->fingerprint) {
    return {REP_SCHEMA_MISMATCH,
            fmt::format("the schemas differ: the host's fingerprint is {:016x} and the client's {:016x}",
                        schema_->fingerprint, join.fingerprint)};
  }
  if (!settings_->build_id.empty() && join.build_id != settings_->build_id) {
    return {REP_BUILD_MISMATCH, fmt::format(R"(the build ids differ: the host's is "{}" and the client's "{}")",
                                            printable(settings_->build_id, 80), printable(join.build_id, 80))};
  }
  if (Error error = connections_->check_room(connection); error || !tokens_) return error;
  Error error = tokens_->admit(join.token, connection.identity);
  if (error) ++stats_->bad_tokens;
  return error;
}

Error Inbox::receive_join(Connection& connection, const envelope::Join& join, rep_tick tick, Time now) {
  if (Error error = check(connection, join)) {
    connections_->log_refusal(connection, error);
    return error;
  }
  connection.encoding = find_encoding(join.encoding);
  if (join.resumable && settings_->config.grace > 0) connection.resumption = std::make_unique<Resumption>();
  if (schema_->hello != nullptr) return ask(connection, *schema_->hello, 0, join.hello, now);
  connections_->enrol(connection);
  connections_->admit(connection, tick);
  return {};
}

Error Inbox::receive_message(Connection& connection, Channel channel, const envelope::Message& message, Time now) {
  const Type* type = schema_->find(message.type);
  const Kind expected = channel == Channel::Reliable ? Kind::Command : Kind::Request;
  if (type == nullptr || type->kind != expected) {
    return malformed(fmt::format("it sent {} as a {}", type != nullptr ? type->name : "an unknown type",
                                 expected == Kind::Command ? "command" : "request"));
  }
  ReceiveState& receiving = connection.receiving;
  if (message.ticket == 0) return malformed("it sent a message without a ticket");
  if (expected == Kind::Request && !receiving.requests.admit(message.ticket)) return {};
  if (const std::uint32_t limit = settings_->config.max_message_rate; !receiving.messages.spend(1, limit, now)) {
    ++stats_->over_message_rate;
    return {REP_OVER_LIMIT, fmt::format("it sent more than {} messages a second", limit)};
  }
  if (expected == Kind::Command && std::exchange(receiving.last_command, message.ticket) >= message.ticket) {
    return malformed("it used a ticket twice");
  }
  const auto is_span = [](float ticks) { return is_finite(ticks) && ticks >= 0; };
  if (!is_span(message.fraction) || !std::ranges::all_of(message.lags, is_span, &envelope::Lag::ticks)) {
    return malformed("it sent a message with a time that makes no sense");
  }
  now_ = now;
  // A backlog comes faster than any game could have read it.
  const bool full = receiving.pending.size() >= settings_->config.max_open_messages;
  if (held_.contains(connection.id) || (full && receiving.messages.catching_up(now))) return hold(connection, message);
  return full || !has_room_for_bytes(connection) ? too_fast() : take_message(connection, message, now);
}

Error Inbox::take_message(Connection& connection, const envelope::Message& message, Time now) {
  ReceiveState& receiving = connection.receiving;
  if (receiving.pending.contains(message.ticket)) return malformed("it used a ticket twice");
  if (Error error = ask(connection, *schema_->find(message.type), message.ticket, message.body, now)) return error;
  PendingRequest& request = receiving.pending[message.ticket];
  request.shown = message.tick != 0 ? static_cast<double>(message.tick) + message.fraction : INFINITY;
  request.lags = message.lags;
  return {};
}

Error Inbox::hold(Connection& connection, const envelope::Message& message) {
  if (!has_room_for_bytes(connection)) return too_fast();
  connection.receiving.unread_bytes +=
      held_[connection.id].emplace_back(write_envelope(message)).size() + kHeldOverhead;
  return {};
}

// Makes notices of as many as there is room for, or of all for a client that has left.
void Inbox::release_held(Connection& connection, std::deque<Buffer>& held, bool all) {
  ReceiveState& receiving = connection.receiving;
  for (; !held.empty() && (all || receiving.pending.size() < settings_->config.max_open_messages); held.pop_front()) {
    receiving.unread_bytes -= held.front().size() + kHeldOverhead;
    Envelope body;
    Error error = read_envelope(held.front(), body);
    if (!error) error = take_message(connection, std::get<envelope::Message>(body), now_);
    if (error) {
      connections_->end(connection, std::move(error));
      return held.clear();
    }
  }
}

bool Inbox::has_room_for_bytes(const Connection& connection) const {
  return connection.receiving.unread_bytes <= 4 * std::max<std::size_t>(settings_->config.max_size, 1U << 20U);
}

Error Inbox::too_fast() {
  ++stats_->over_open_messages;
  return {REP_OVER_LIMIT, "it sent messages faster than the game answers them"};
}

Error Inbox::ask(Connection& connection, const Type& type, rep_ticket ticket, Bytes body, Time now) {
  ReceiveState& receiving = connection.receiving;
  WorldNotice notice{.type = &type, .ticket = ticket, .size = body.size()};
  if (Error error = notice.message.read(type, body)) return error;
  if (connection.id == 0) connections_->enrol(connection);
  notice.connection = connection.id;
  const Time deadline = now + settings_->config.verdict_timeout;
  const Time due_at = type.kind != Kind::Command ? std::min(now + 2 * settings_->period, deadline) : deadline;
  receiving.pending[ticket] = {&type, deadline, due_at};
  receiving.timers.emplace(due_at, ticket);
  receiving.unread_bytes += notice.size;
  connections_->notices().push_back(std::move(notice));
  return {};
}

void Inbox::check_deadlines(Connection& connection, Time now) {
  now_ = now;
  auto& timers = connection.receiving.timers;
  while (!timers.empty() && timers.begin()->first <= now) {
    const rep_ticket ticket = timers.begin()->second;
    PendingRequest& request = connection.receiving.pending.at(ticket);
    if (now >= request.deadline) {
      if (!request.asked && !std::exchange(warned_of_neglect_, true)) {
        settings_->log.warn("a " + request.type->name + " timed out unread; the game must call dispatch in its step");
      }
      conclude(connection, ticket, REP_STATUS_UNANSWERED);
    } else {
      tell(connection, *request.type, envelope::Deferral{ticket});
      request.due_at = ticket == 0 ? std::min(now + kSecond / 2, request.deadline) : request.deadline;
      timers.erase(timers.begin());
      timers.emplace(request.due_at, ticket);
    }
  }
}

// Held messages come when the game has read all else, and so has answered what it will. They come before their sender's
// LEFT.
bool Inbox::has_notice() {
  auto& notices = connections_->notices();
  if (held_.empty()) return !notices.empty();
  if (notices.empty()) {
    for (auto next = held_.begin(); next != held_.end();) {
      Connection* connection = connections_->find(next->first);
      if (connection != nullptr) release_held(*connection, next->second, false);
      next = connection == nullptr || next->second.empty() ? held_.erase(next) : std::next(next);
    }
  } else if (notices.front().kind == REP_WORLD_NOTICE_LEFT) {
    auto held = held_.extract(notices.front().connection);
    Connection* connection = held ? connections_->find(held.key()) : nullptr;
    if (connection != nullptr && connection->ending.code == REP_LEFT) {
      const auto earlier = std::ssize(notices);
      release_held(*connection, held.mapped(), true);
      std::ranges::rotate(notices, notices.begin() + earlier);
    }
  }
  return !notices.empty();
}

bool Inbox::poll(rep_world_notice& notice) {
  for (auto& notices = connections_->notices(); has_notice();) {
    polled_ = std::move(notices.front());
    notices.pop_front();
    Connection* connection = connections_->find(polled_.connection);
    if (polled_.kind == REP_WORLD_NOTICE_LEFT && connection != nullptr) connection->game_knows = true;
    if (polled_.kind == REP_WORLD_NOTICE_MESSAGE) {
      if (connection == nullptr) continue;
      connection->receiving.unread_bytes -= polled_.size;
      const auto request = connection->receiving.pending.find(polled_.ticket);
      // What a client sent before it chose to leave still counts; what one sent before it was thrown out does not.
      const bool withdrawn = connection->ending && (connection->ending.code != REP_LEFT || polled_.ticket == 0);
      if (request == connection->receiving.pending.end() || withdrawn) continue;
      if (paused_ && polled_.ticket != 0) {
        conclude(*connection, polled_.ticket, REP_STATUS_PAUSED);
        continue;
      }
      request->second.asked = true;
    }
    notice.kind = polled_.kind;
    notice.connection = polled_.connection;
    notice.type = polled_.type != nullptr ? polled_.type->key : 0;
    notice.message = polled_.message.get();
    notice.ticket = polled_.ticket;
    notice.code = polled_.why.code;
    notice.reason = {polled_.why.message.data(), polled_.why.message.size()};
    return true;
  }
  return false;
}

bool Inbox::answer(rep_connection id, rep_ticket ticket, bool accepted, std::int64_t refusal, rep_tick tick) {
  Connection* connection = connections_->find(id);
  if (connection == nullptr || connection->told) return false;
  const auto request = connection->receiving.pending.find(ticket);
  if (request == connection->receiving.pending.end() || !request->second.asked) return false;
  conclude(*connection, ticket, accepted ? REP_STATUS_ACCEPTED : REP_STATUS_REFUSED, accepted ? 0 : refusal);
  if (ticket == 0 && !connection->ending) connections_->admit(*connection, tick);
  return true;
}

void Inbox::tell(Connection& connection, const Type& type, const Envelope& outcome) {
  if (type.kind == Kind::Command) return router_->post(connection.id, outcome);
  if (type.kind == Kind::Request) return connection.send_answer(outcome);
  connection.send_now(outcome);
}

void Inbox::conclude(Connection& connection, rep_ticket ticket, rep_status status, std::int64_t refusal) {
  const Type& type = *connection.receiving.pending.at(ticket).type;
  tell(connection, type, envelope::Outcome{ticket, status, refusal});
  if (type.kind != Kind::Hello) {
    ++(status == REP_STATUS_ACCEPTED ? stats_->accepted : stats_->refused);
  } else if (status == REP_STATUS_REFUSED) {
    connections_->end(connection, {REP_REFUSED, "the game refused the hello" + refusal_name(type, refusal)}, false);
  } else if (status != REP_STATUS_ACCEPTED) {
    connections_->end(connection, {REP_REFUSED, "the game did not answer the hello in time"});
  }
  connection.receiving.timers.erase({connection.receiving.pending.at(ticket).due_at, ticket});
  connection.receiving.pending.erase(ticket);
}

}  // namespace replicate::impl

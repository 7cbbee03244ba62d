#include "host/messages/request_handler.h"

#include <fmt/core.h>

#include "base/finite.h"
#include "codec/message/message.h"

namespace replicate::impl {
namespace {

// The memory that a held envelope takes besides its bytes.
constexpr std::size_t kHeldOverhead = 48;

}  // namespace

Error RequestHandler::receive(Connection& connection, Channel channel, const envelope::Message& message, Time now) {
  const Type* type = schema_of(connection, *schema_).find(message.type);
  const Kind expected = channel == Channel::Reliable ? Kind::Command : Kind::Request;
  if (type == nullptr || type->kind != expected) {
    return malformed(fmt::format("it sent {} as a {}", type != nullptr ? type->name : "an unknown type",
                                 expected == Kind::Command ? "command" : "request"));
  }
  RequestState& requests = connection.requests;
  RateLimiter& rate = connection.receiving.message_rate;
  if (message.ticket == 0) return malformed("it sent a message without a ticket");
  if (expected == Kind::Request && !requests.seen.admit(message.ticket)) return {};
  if (const std::uint32_t limit = settings_->config.max_message_rate; !rate.spend(1, limit, now)) {
    ++stats_->over_message_rate;
    return {REP_OVER_LIMIT, fmt::format("it sent more than {} messages a second", limit)};
  }
  if (expected == Kind::Command && std::exchange(requests.last_command, message.ticket) >= message.ticket) {
    return malformed("it used a ticket twice");
  }
  const auto is_duration = [](float ticks) { return is_finite(ticks) && ticks >= 0; };
  if (!is_duration(message.fraction) || !std::ranges::all_of(message.lags, is_duration, &envelope::Lag::ticks)) {
    return malformed("it sent a message with a time that makes no sense");
  }
  now_ = now;
  // A client that is catching up after an outage is not to blame for sending faster than the game can read.
  const bool full = requests.pending.size() >= settings_->config.max_open_messages;
  if (held_.contains(connection.id) || (full && rate.catching_up(now))) return hold(connection, message);
  return full || !has_room_for_bytes(connection) ? too_fast() : queue_for_game(connection, message);
}

Error RequestHandler::queue_for_game(Connection& connection, const envelope::Message& message) {
  RequestState& requests = connection.requests;
  if (requests.pending.contains(message.ticket)) return malformed("it used a ticket twice");
  const Type& type = *schema_of(connection, *schema_).find(message.type);
  WorldNotice notice{.connection = connection.id, .type = &type, .ticket = message.ticket};
  if (Error error = take_value(type, message, notice.message)) return error;
  notice.size = notice.message.size();
  if (const OlderSchema* older = connection.join.older) {
    const Conversion& conversion = *older->inward.find(type);
    notice.type = &conversion.target();
    if (Error error = notice.converted.convert(conversion, notice.message.get())) {
      ++stats_->over_size;
      return error;
    }
    notice.size += notice.converted.size();
  }
  const Time deadline = now_ + settings_->config.verdict_timeout;
  // The input may never come, so the wait for it is limited.
  const Time longest_wait =
      std::min(std::max(kSecond / 2, 6 * settings_->period), settings_->config.verdict_timeout / 2);
  const std::uint32_t steps = message.frame ? connection.inputs.steps_until(*message.frame) : 0;
  // Only a request needs a deferral. Its sender would take it for lost, whereas a command is known to arrive.
  const Time due_at = now_ + std::min(longest_wait, steps * settings_->period);
  const Time timer_at =
      type.kind == Kind::Request ? std::min(due_at + settings_->deferral_delay(), deadline) : deadline;
  const double shown = message.tick != 0 ? static_cast<double>(message.tick) + message.fraction : INFINITY;
  requests.pending[message.ticket] = {&type, deadline,     timer_at,      false,
                                      shown, message.lags, message.frame, now_ + longest_wait};
  requests.timers.emplace(timer_at, message.ticket);
  requests.unread_bytes += notice.size;
  notices_->push(std::move(notice));
  return {};
}

Error RequestHandler::hold(Connection& connection, const envelope::Message& message) {
  if (!has_room_for_bytes(connection)) return too_fast();
  envelope::Message whole = message;
  if (message.unpacked != nullptr) {
    whole.body =
        table_writer_.write_valid_message(*schema_of(connection, *schema_).find(message.type), message.unpacked->get());
  }
  connection.requests.unread_bytes += held_[connection.id].emplace_back(write_envelope(whole)).size() + kHeldOverhead;
  return {};
}

// Queues as many held messages as max_open_messages allows, or with `all` every one.
void RequestHandler::release_held(Connection& connection, std::deque<Buffer>& held, bool all) {
  RequestState& requests = connection.requests;
  for (; !held.empty() && (all || requests.pending.size() < settings_->config.max_open_messages); held.pop_front()) {
    requests.unread_bytes -= held.front().size() + kHeldOverhead;
    Envelope body;
    Error error = read_envelope(held.front(), body);
    if (!error) error = queue_for_game(connection, std::get<envelope::Message>(body));
    if (error) {
      connections_->end(connection, std::move(error));
      return held.clear();
    }
  }
}

// Held messages are queued when the game has read everything else, because by then it has answered what it is going to.
// The exception is a client that chose to leave: all of its held messages go in front of the notice that it left.
void RequestHandler::queue_held_messages() {
  if (held_.empty()) return;
  std::deque<WorldNotice>& queue = notices_->queue();
  if (queue.empty()) {
    for (auto next = held_.begin(); next != held_.end();) {
      Connection* connection = connections_->find(next->first);
      if (connection != nullptr) release_held(*connection, next->second, false);
      next = connection == nullptr || next->second.empty() ? held_.erase(next) : std::next(next);
    }
  } else if (queue.front().kind == REP_WORLD_NOTICE_LEFT) {
    auto held = held_.extract(queue.front().connection);
    Connection* connection = held ? connections_->find(held.key()) : nullptr;
    if (connection != nullptr && connection->state.reason().code == REP_LEFT) {
      const auto earlier = std::ssize(queue);
      release_held(*connection, held.mapped(), true);
      std::ranges::rotate(queue, queue.begin() + earlier);
    }
  }
}

bool RequestHandler::has_room_for_bytes(const Connection& connection) const {
  return connection.requests.unread_bytes <= 4 * std::max<std::size_t>(settings_->config.max_size, 1U << 20U);
}

Error RequestHandler::too_fast() {
  ++stats_->over_open_messages;
  return {REP_OVER_LIMIT, "it sent messages faster than the game answers them"};
}

bool RequestHandler::awaits_input(const Connection& connection, rep_ticket ticket) const {
  const auto found = connection.requests.pending.find(ticket);
  if (found == connection.requests.pending.end()) return false;
  const PendingRequest& request = found->second;
  return request.frame && connection.inputs.steps_until(*request.frame) != 0 && now_ < request.wait_until;
}

bool RequestHandler::mark_read(Connection& connection, const WorldNotice& notice, bool paused) {
  connection.requests.unread_bytes -= notice.size;
  const auto request = connection.requests.pending.find(notice.ticket);
  // What a client sent before it chose to leave still counts. What one sent before it was thrown out does not.
  const bool withdrawn = connection.state.ending() && connection.state.reason().code != REP_LEFT;
  if (request == connection.requests.pending.end() || withdrawn) return false;
  if (paused) {
    conclude(connection, notice.ticket, REP_STATUS_PAUSED);
    return false;
  }
  request->second.read = true;
  return true;
}

bool RequestHandler::answer(Connection& connection, rep_ticket ticket, bool accepted, std::int64_t refusal) {
  const auto request = connection.requests.pending.find(ticket);
  if (request == connection.requests.pending.end() || !request->second.read) return false;
  conclude(connection, ticket, accepted ? REP_STATUS_ACCEPTED : REP_STATUS_REFUSED, accepted ? 0 : refusal);
  return true;
}

void RequestHandler::check_deadlines(Connection& connection, Time now) {
  now_ = now;
  auto& timers = connection.requests.timers;
  while (!timers.empty() && timers.begin()->first <= now) {
    const rep_ticket ticket = timers.begin()->second;
    PendingRequest& request = connection.requests.pending.at(ticket);
    if (now >= request.deadline) {
      if (!request.read) notices_->warn_of_unread(*request.type);
      conclude(connection, ticket, REP_STATUS_UNANSWERED);
    } else {
      send_to_client(connection, *request.type, envelope::Deferral{ticket});
      request.timer_at = request.deadline;
      timers.erase(timers.begin());
      timers.emplace(request.timer_at, ticket);
    }
  }
}

void RequestHandler::send_to_client(Connection& connection, const Type& type, const Envelope& answer) {
  if (type.kind == Kind::Command) return router_->post_outcome(connection.id, answer);
  router_->queue_answer(connection, answer);
}

void RequestHandler::conclude(Connection& connection, rep_ticket ticket, rep_status status, std::int64_t refusal) {
  const auto request = connection.requests.pending.find(ticket);
  if (connection.join.older != nullptr) refusal = known_refusal(*request->second.type, refusal);
  send_to_client(connection, *request->second.type, envelope::Outcome{ticket, status, refusal});
  ++(status == REP_STATUS_ACCEPTED ? stats_->accepted : stats_->refused);
  connection.requests.timers.erase({request->second.timer_at, ticket});
  connection.requests.pending.erase(request);
}

}  // namespace replicate::impl

#include "client/messages/pending_requests.h"

#include <ranges>

#include <fmt/core.h>

#include "codec/value/value.h"

namespace replicate::impl {

rep_ticket PendingRequests::add(const Type& type, Bytes body, double shown, bool can_send, std::size_t max_size,
                                const Log& log) {
  const rep_ticket ticket = ++last_ticket_;
  pending_[ticket] = {&type};
  const bool request = type.kind == Kind::Request;
  const auto tick = static_cast<rep_tick>(std::max(shown, 0.0));
  envelope::Message message{type.key,         ticket, tick, body, static_cast<float>(shown - std::floor(shown)),
                            replicas_->lags()};
  Buffer packet = write_envelope(message);
  // A request must fit one packet. The lags only refine the host's rewinding, so they are left out to make room.
  if (request && packet.size() > kMaxPacket) {
    message.lags.clear();
    packet = write_envelope(message);
  }
  const std::size_t size = request ? packet.size() : body.size();
  const std::size_t limit = request ? kMaxPacket : max_size;
  if (size > limit) log.warn(fmt::format("a {} of {} bytes was not sent: the limit is {}", type.name, size, limit));
  if (size > limit || !can_send) {
    complete(ticket, size > limit ? REP_STATUS_INVALID : REP_STATUS_UNKNOWN);
    return ticket;
  }
  pacer_.note_queued();
  if (request) {
    requests_.emplace_back(ticket, std::move(packet));
  } else {
    commands_.push({std::make_shared<Buffer>(std::move(packet)), {}});
  }
  return ticket;
}

rep_ticket PendingRequests::add_invalid(const Type& type) {
  pending_[++last_ticket_] = {&type};
  complete(last_ticket_, REP_STATUS_INVALID);
  return last_ticket_;
}

void PendingRequests::send(HostConnection& connection, Time deadline) {
  const std::size_t unanswered = pending_.size() - std::min(pending_.size(), commands_.count());
  pacer_.send_commands(commands_, connection.reliable_room(), unanswered,
                       [&](Bytes packet) { connection.send(Channel::Reliable, packet); });
  send_requests(connection, deadline);
}

void PendingRequests::send_requests(HostConnection& connection, Time deadline) {
  for (; !requests_.empty(); requests_.pop_front()) {
    const auto& [ticket, packet] = requests_.front();
    // The request timed out in this queue, or a faulty host answered it before it was sent.
    if (!is_pending(ticket)) continue;
    // An interrupted connection drops the request. The host will never count it, so the pacer must not either.
    if (!connection.interrupted() && !pacer_.admit_request()) break;
    connection.send(Channel::Messages, packet);
    set_deadline(ticket, deadline);
  }
  // The requests that must wait get a deadline too. Those at the front have one from an earlier call, and keep it.
  for (const auto& [ticket, packet] : std::views::reverse(requests_)) {
    const auto pending = pending_.find(ticket);
    if (pending == pending_.end() || pending->second.deadline != INT64_MAX) break;
    set_deadline(ticket, deadline);
  }
}

void PendingRequests::set_deadline(rep_ticket ticket, Time deadline) {
  deadlines_.erase({std::exchange(pending_.at(ticket).deadline, deadline), ticket});
  if (deadline != INT64_MAX) deadlines_.emplace(deadline, ticket);
}

Error PendingRequests::receive(const envelope::Outcome& outcome, Time deadline) {
  const auto found = pending_.find(outcome.ticket);
  if (found == pending_.end()) return {};
  const Enum* reasons = found->second.type->refusal;
  if (outcome.status == REP_STATUS_REFUSED && reasons != nullptr && !is_member(*reasons, outcome.refusal)) {
    return malformed(fmt::format("the host refused a message with {}, which is no {}", outcome.refusal, reasons->name));
  }
  complete(outcome.ticket, outcome.status, outcome.refusal);
  if (outcome.status == REP_STATUS_ACCEPTED) replicas_->predicted_spawns.expire_at(outcome.ticket, deadline);
  return {};
}

void PendingRequests::receive(const envelope::Deferral& deferral) {
  if (is_pending(deferral.ticket)) set_deadline(deferral.ticket, INT64_MAX);
}

void PendingRequests::advance(Time now, const HostConnection& connection) {
  pacer_.advance(now, connection.heard_at(), connection.backlog());
  while (!deadlines_.empty() && deadlines_.begin()->first <= now) {
    complete(deadlines_.begin()->second, REP_STATUS_UNKNOWN);
  }
}

UnsentCommands PendingRequests::take_commands() {
  const auto is_command = [](const auto& pending) { return pending.second.type->kind == Kind::Command; };
  return {std::exchange(commands_, {}), pacer_, std::ranges::any_of(pending_, is_command)};
}

void PendingRequests::abandon() {
  while (!pending_.empty()) complete(pending_.begin()->first, REP_STATUS_UNKNOWN);
  commands_ = {};
  requests_.clear();
  pacer_ = {};
}

void PendingRequests::complete(rep_ticket ticket, rep_status status, std::int64_t refusal) {
  const auto [type, deadline] = pending_.extract(ticket).mapped();
  deadlines_.erase({deadline, ticket});
  if (ticket != kHelloTicket) {
    ++(status == REP_STATUS_ACCEPTED  ? stats_->accepted
       : status == REP_STATUS_UNKNOWN ? stats_->unknown
                                      : stats_->refused);
  }
  // The ticket's unmatched spawns expire at once, unless `receive` goes on to give them longer.
  replicas_->predicted_spawns.expire_at(ticket, INT64_MIN);
  replicas_->playout.add(
      {.kind = REP_CLIENT_NOTICE_OUTCOME, .type = type, .ticket = ticket, .status = status, .refusal = refusal});
}

}  // namespace replicate::impl

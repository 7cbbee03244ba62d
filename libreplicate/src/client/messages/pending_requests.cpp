#include "client/messages/pending_requests.h"

#include <ranges>

#include <fmt/core.h>

#include "codec/value/value.h"

namespace replicate::impl {
namespace {

rep_ticket ticket_of(const OutgoingMessage& request) { return std::get<envelope::Message>(request.head).ticket; }

Error too_large(const Type& type, std::size_t size, std::size_t limit) {
  return invalid(fmt::format("a {} of {} bytes was not sent: the limit is {}", type.name, size, limit));
}

}  // namespace

// A clamped float still means nearly what the game meant, as a position does. A clamped integer or a shortened vector
// may mean something quite different, such as another item, so that message is not sent.
Error check_corrections(const Type& type, std::span<const Variable* const> corrected, MisuseWarnings& warnings) {
  const auto wrong = std::ranges::find_if(corrected, [](const Variable* variable) {
    return variable->coding == Coding::Integer || variable->entry != nullptr;
  });
  if (wrong != corrected.end()) {
    return invalid(
        fmt::format("a {} was not sent: {} holds a value that its schema does not allow", type.name, (*wrong)->path));
  }
  for (const Variable* variable : corrected) warnings.note(*variable);
  return {};
}

rep_ticket PendingRequests::add(const Type& type, const void* value, double shown, std::optional<std::uint16_t> frame,
                                const HostConnection& connection) {
  const rep_ticket ticket = ++last_ticket_;
  pending_[ticket] = {&type};
  const auto tick = static_cast<rep_tick>(std::max(shown, 0.0));
  const auto fraction = static_cast<float>(shown - std::floor(shown));
  OutgoingMessage message;
  const Error error =
      encode(type, value, {type.key, ticket, tick, {}, fraction, replicas_->lags(), frame}, connection.form(), message);
  if (error) Log(config_->log).warn(error.message);
  if (error || !connection.active()) {
    complete(ticket, error ? REP_STATUS_INVALID : REP_STATUS_UNKNOWN);
    return ticket;
  }
  pacer_.note_queued();
  if (type.kind == Kind::Request) {
    requests_.push_back(std::move(message));
  } else {
    commands_.push(std::make_shared<OutgoingMessage>(std::move(message)), connection.form());
  }
  return ticket;
}

// A message is always packed. So one that is given an envelope before the Welcome can go in whichever form that brings.
Error PendingRequests::encode(const Type& type, const void* value, envelope::Message head, MessageForm form,
                              OutgoingMessage& message) {
  std::vector<const Variable*> corrected;
  message = encoder_.pack(type, value, head, corrected);
  if (Error error = check_corrections(type, corrected, *warnings_)) return error;
  encoder_.prepare(message, form);
  if (type.kind == Kind::Command) {
    return encoder_.fits(message, config_->max_size) ? Error() : too_large(type, message.table_size, config_->max_size);
  }

  // A request must fit one packet in both forms, so that what a game may send does not depend on its host.
  const auto packet_size = [&] {
    constexpr std::size_t kMostAroundTable = 160;
    constexpr std::size_t kLagBytes = 20;
    if (message.table_size + kMostAroundTable + head.lags.size() * kLagBytes > kMaxPacket) {
      encoder_.prepare(message, MessageForm::Envelopes);
    }
    return std::max(message.envelope.size(), message.packed.size() + 1);
  };
  // The lags and the frame only refine how the host handles the request, so they are left out to make room.
  if (packet_size() > kMaxPacket && (!head.lags.empty() || head.frame)) {
    head.lags.clear();
    head.frame.reset();
    message = encoder_.pack(type, value, head, corrected);
    encoder_.prepare(message, form);
  }
  return packet_size() <= kMaxPacket ? Error() : too_large(type, packet_size(), kMaxPacket);
}

void PendingRequests::send(HostConnection& connection, Time deadline) {
  const std::size_t unanswered = pending_.size() - std::min(pending_.size(), commands_.count());
  pacer_.send_commands(commands_, connection, connection.reliable_room(), unanswered);
  if (!requests_.empty()) send_requests(connection, deadline);
}

void PendingRequests::send_requests(HostConnection& connection, Time deadline) {
  MessageWriter writer(kMaxPacket);
  writer.limit_datagrams(connection.max_datagram());
  writer.begin(connection.form(), Kind::Request, SIZE_MAX,
               [&](Bytes packet, std::span<const MessageCost>) { connection.send(Channel::Messages, packet); });
  for (; !requests_.empty(); requests_.pop_front()) {
    const rep_ticket ticket = ticket_of(requests_.front());
    // The request timed out in this queue, or a faulty host answered it before it was sent.
    if (!is_pending(ticket)) continue;
    // An interrupted connection drops the request. The host will never count it, so the pacer must not either.
    if (!connection.interrupted() && !pacer_.admit_request()) break;
    writer.add(requests_.front());
    set_deadline(ticket, deadline);
  }
  writer.finish();
  // The requests that must wait get a deadline too. Those at the front have one from an earlier call, and keep it.
  for (const OutgoingMessage& request : std::views::reverse(requests_)) {
    const auto pending = pending_.find(ticket_of(request));
    if (pending == pending_.end() || pending->second.deadline != INT64_MAX) break;
    set_deadline(pending->first, deadline);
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
  pacer_.advance(now, connection);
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

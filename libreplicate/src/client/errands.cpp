#include "client/errands.h"

#include <ranges>

#include <fmt/core.h>

#include "codec/value/value.h"

namespace replicate::impl {

rep_ticket Errands::add(const Type& type, Bytes body, double shown, bool can_send, std::size_t max_size,
                        const Log& log) {
  const rep_ticket ticket = ++last_ticket_;
  open_[ticket] = {&type};
  const bool request = type.kind == Kind::Request;
  const auto tick = static_cast<rep_tick>(std::max(shown, 0.0));
  envelope::Message message{type.key,         ticket, tick, body, static_cast<float>(shown - std::floor(shown)),
                            replicas_->lags()};
  Buffer packet = write_envelope(message);
  if (request && packet.size() > kMaxPacket) {
    message.lags.clear();
    packet = write_envelope(message);
  }
  const std::size_t size = request ? packet.size() : body.size();
  const std::size_t limit = request ? kMaxPacket : max_size;
  if (size > limit) log.warn(fmt::format("a {} of {} bytes was not sent: the limit is {}", type.name, size, limit));
  if (size > limit || !can_send) {
    conclude(ticket, size > limit ? REP_STATUS_INVALID : REP_STATUS_UNKNOWN);
    return ticket;
  }
  pacer_.note_offer();
  if (request) {
    requests_.emplace_back(ticket, std::move(packet));
  } else {
    commands_.push({std::make_shared<Buffer>(std::move(packet)), {}});
  }
  return ticket;
}

rep_ticket Errands::add_invalid(const Type& type) {
  open_[++last_ticket_] = {&type};
  conclude(last_ticket_, REP_STATUS_INVALID);
  return last_ticket_;
}

void Errands::send(Line& line, Time deadline) {
  const std::size_t unanswered = open_.size() - std::min(open_.size(), commands_.count());
  pacer_.send_commands(commands_, line.reliable_room(), unanswered,
                       [&](Bytes packet) { line.send(Channel::Reliable, packet); });
  send_requests(line, deadline);
}

void Errands::send_requests(Line& line, Time deadline) {
  for (; !requests_.empty(); requests_.pop_front()) {
    const auto& [ticket, packet] = requests_.front();
    // It has waited too long, or a host has answered what it was not yet asked.
    if (!is_open(ticket)) continue;
    // An interrupted line drops it, so the host will not count it.
    if (!line.interrupted() && !pacer_.admit_request()) break;
    line.send(Channel::Messages, packet);
    set_deadline(ticket, deadline);
  }
  // Those that waited in the last send too have their deadline.
  for (const auto& [ticket, packet] : std::views::reverse(requests_)) {
    const auto open = open_.find(ticket);
    if (open == open_.end() || open->second.deadline != INT64_MAX) break;
    set_deadline(ticket, deadline);
  }
}

void Errands::set_deadline(rep_ticket ticket, Time deadline) {
  deadlines_.erase({std::exchange(open_.at(ticket).deadline, deadline), ticket});
  if (deadline != INT64_MAX) deadlines_.emplace(deadline, ticket);
}

Error Errands::receive(const envelope::Outcome& outcome, Time deadline) {
  const auto found = open_.find(outcome.ticket);
  if (found == open_.end()) return {};
  const Enum* reasons = found->second.type->refusal;
  if (outcome.status == REP_STATUS_REFUSED && reasons != nullptr && !is_member(*reasons, outcome.refusal)) {
    return malformed(fmt::format("the host refused a message with {}, which is no {}", outcome.refusal, reasons->name));
  }
  conclude(outcome.ticket, outcome.status, outcome.refusal);
  if (outcome.status == REP_STATUS_ACCEPTED) replicas_->provisionals.expire_at(outcome.ticket, deadline);
  return {};
}

void Errands::receive(const envelope::Deferral& deferral) {
  if (is_open(deferral.ticket)) set_deadline(deferral.ticket, INT64_MAX);
}

void Errands::advance(Time now, const Line& line) {
  pacer_.advance(now, line.heard_at(), line.backlog());
  while (!deadlines_.empty() && deadlines_.begin()->first <= now) {
    conclude(deadlines_.begin()->second, REP_STATUS_UNKNOWN);
  }
}

LastCommands Errands::take_commands() {
  const auto is_command = [](const auto& open) { return open.second.type->kind == Kind::Command; };
  return {std::exchange(commands_, {}), pacer_, std::ranges::any_of(open_, is_command)};
}

void Errands::abandon() {
  while (!open_.empty()) conclude(open_.begin()->first, REP_STATUS_UNKNOWN);
  commands_ = {};
  requests_.clear();
  pacer_ = {};
}

void Errands::conclude(rep_ticket ticket, rep_status status, std::int64_t refusal) {
  const auto [type, deadline] = open_.extract(ticket).mapped();
  deadlines_.erase({deadline, ticket});
  if (ticket != 0) {
    ++(status == REP_STATUS_ACCEPTED  ? stats_->accepted
       : status == REP_STATUS_UNKNOWN ? stats_->unknown
                                      : stats_->refused);
  }
  replicas_->provisionals.expire_at(ticket, INT64_MIN);
  replicas_->timeline.add(
      {.kind = REP_CLIENT_NOTICE_OUTCOME, .type = type, .ticket = ticket, .status = status, .refusal = refusal});
}

}  // namespace replicate::impl

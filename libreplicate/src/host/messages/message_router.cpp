#include "host/messages/message_router.h"

#include <fmt/core.h>

#include "codec/message/message.h"

namespace replicate::impl {
namespace {

// Nothing more is given to a link that holds this many undelivered bytes. It would only wait there, where
// max_queued_bytes does not count it.
constexpr std::size_t kMostBacklog = 128 * std::size_t{1024};
// The memory that a queued message takes besides its bytes. For an outcome, that is most of it.
constexpr std::size_t kQueuedOverhead = 128;

// An event waits for the objects that it names, as long as those are on their way to the client. This returns true if
// there are any, and lists them so that the scheduler sends them before others.
bool await_objects(Connection& connection, const Outbox::Item& outgoing) {
  bool waits = false;
  for (const rep_id id : outgoing.references) {
    if (!connection.view.is_on_its_way(id)) continue;
    waits = true;
    connection.sending.awaited.add(id);
  }
  return waits;
}

void send_from(const Outbox& outbox, Connection& connection, Bytes packet) {
  connection.link.send(Channel::Reliable, packet);
  if (connection.profiler) connection.profiler->note_message(outbox.sending(), packet.size(), outbox.starting());
}

}  // namespace

bool MessageRouter::post(const rep_recipients& to, const Type& type, const void* message, rep_tick tick,
                         MisuseWarnings& warnings) {
  if (to.scope > REP_TO_WATCHERS) fatal("a message's recipients have an unknown scope");
  if (to.scope == REP_TO_NEARBY && type.position.empty()) {
    fatal(type.name + " has no position field, so it cannot be sent to those nearby");
  }
  if (to.scope == REP_TO_TEAM && to.target == 0) {
    warnings.warn_once("a message was sent to team 0, which is no team and reaches nobody; teams count from 1");
  }
  const bool effect = type.kind == Kind::Effect;
  const Bytes body = write_message(writer_, type, message, warnings);
  OutgoingMessage outgoing{to, &type, {}, connections_->last_join_order(), {}, {}};
  outgoing.content.envelope =
      std::make_shared<Buffer>(write_envelope(envelope::Message{type.key, effect ? ++last_effect_ : 0, tick, body}));
  const std::size_t size = effect ? outgoing.content.envelope->size() : body.size();
  const std::size_t limit = effect ? kMaxPacket : settings_->config.max_size;
  if (size > limit) {
    settings_->log.warn(fmt::format("a {} of {} bytes was not sent: the limit is {}", type.name, size, limit));
    return false;
  }
  if (message == nullptr) message = type.layout.defaults.data();
  if (to.scope == REP_TO_NEARBY && !spatial_index_->read(type, message, outgoing.at)) return true;
  for (const Variable& variable : type.layout.variables) {
    if (!effect) collect_references(type.layout, variable, message, outgoing.content.references);
  }
  if (to.scope == REP_TO_WATCHERS) list_watchers(to.target, outgoing.watchers);
  std::ranges::sort(outgoing.watchers);
  outgoing_.push_back(std::move(outgoing));
  return true;
}

// This also works for an object that has been destroyed in this step.
void MessageRouter::list_watchers(rep_id id, std::vector<rep_connection>& connections) const {
  const Index object = index_of(id);
  if (object >= store_->capacity() || store_->id(object) != id || !store_->committed(object)) return;
  for (const Watcher& watcher : (*visibility_)[object].watchers) connections.push_back(watcher.connection->id);
}

void MessageRouter::post_outcome(rep_connection to, const Envelope& outcome) {
  OutgoingMessage& outgoing = outgoing_.emplace_back();
  outgoing.to = {REP_TO_CONNECTION, to, 0};
  outgoing.content.envelope = std::make_shared<Buffer>(write_envelope(outcome));
}

bool MessageRouter::is_for(const OutgoingMessage& outgoing, const Connection& connection) const {
  if (!connection.state.has_joined() || connection.state.join_order() > outgoing.last_join_order) return false;
  switch (outgoing.to.scope) {
    case REP_TO_TEAM:
      return connection.interest.team != 0 && connection.interest.team == outgoing.to.target;
    case REP_TO_WATCHERS:
      // While the object lives, the present view decides, so a client from which it has just been hidden gets nothing.
      return store_->find(outgoing.to.target) != kNoIndex
                 ? connection.view.holds(outgoing.to.target)
                 : std::ranges::binary_search(outgoing.watchers, connection.id);
    default:
      return true;
  }
}

// Lists the connections that a message may be for, without a look at all of them. A connection that was released in the
// message's step has left its team and its views, but is still told what the game sent in that step.
void MessageRouter::list_candidates(const OutgoingMessage& outgoing) {
  candidates_.clear();
  if (outgoing.to.scope == REP_TO_NEARBY) {
    spatial_index_->find_nearby(*outgoing.type, outgoing.at, candidates_);
  } else if (outgoing.to.scope == REP_TO_WATCHERS) {
    candidates_ = outgoing.watchers;
    list_watchers(outgoing.to.target, candidates_);
  } else if (outgoing.to.target <= UINT32_MAX) {
    for (const Connection* member : visibility_->members(static_cast<rep_team>(outgoing.to.target))) {
      candidates_.push_back(member->id);
    }
    const auto [first, end] = released_.equal_range(static_cast<rep_team>(outgoing.to.target));
    for (auto each = first; each != end; ++each) candidates_.push_back(each->second);
  }
  std::ranges::sort(candidates_);
  candidates_.erase(std::ranges::unique(candidates_).begin(), candidates_.end());
}

void MessageRouter::deliver(const OutgoingMessage& outgoing, Connection& connection) {
  if (connection.id == outgoing.to.except || connection.state.link_closed()) return;
  if (outgoing.type == nullptr || outgoing.type->kind == Kind::Event) {
    await_objects(connection, outgoing.content);
    connection.queues.events.push(outgoing.content);
  } else if (connection.state.in_game()) {
    connection.queues.effects.push_back(outgoing.content.envelope);
  }
}

void MessageRouter::deliver_to_recipients(const OutgoingMessage& outgoing) {
  if (outgoing.to.scope == REP_TO_CONNECTION) {
    if (Connection* connection = connections_->find_even_released(outgoing.to.target)) deliver(outgoing, *connection);
  } else if (outgoing.to.scope == REP_TO_EVERYONE) {
    for (const auto& connection : connections_->all()) {
      if (is_for(outgoing, *connection)) deliver(outgoing, *connection);
    }
  } else {
    list_candidates(outgoing);
    for (const rep_connection id : candidates_) {
      Connection* connection = connections_->find_even_released(id);
      if (connection != nullptr && is_for(outgoing, *connection)) deliver(outgoing, *connection);
    }
  }
}

void MessageRouter::distribute() {
  if (sealed_ == 0) return;
  released_.clear();
  for (const auto& connection : connections_->all()) {
    if (connection->state.released()) released_.emplace(connection->interest.team, connection->id);
  }
  for (const OutgoingMessage& outgoing : std::span(outgoing_).first(sealed_)) deliver_to_recipients(outgoing);
  outgoing_.erase(outgoing_.begin(), outgoing_.begin() + static_cast<std::ptrdiff_t>(std::exchange(sealed_, 0)));
}

// The room first pays for what was sent outside the budget. The reliable queues come next, and effects last.
std::size_t MessageRouter::send(Connection& connection, std::size_t room, bool may_save, bool events_first) {
  SendQueues& queues = connection.queues;
  const std::size_t paid = connection.link.pay(room);
  if (queues.queued() == 0 && queues.effects.empty()) return paid;

  std::size_t credit = room - paid + std::exchange(queues.saved, 0);
  std::array outboxes{&queues.answers, &queues.events};
  if (events_first) std::swap(outboxes[0], outboxes[1]);
  for (Outbox* outbox : outboxes) {
    if (outbox->queued() == 0 || connection.link.sampled_backlog() >= kMostBacklog) continue;
    if (const ResumeState* resume = connection.link.resume_state(); resume != nullptr && resume->resend_log.full())
      continue;
    credit -= outbox->drain(
        credit, kMaxPacket, [&](const Outbox::Item& outgoing) { return !await_objects(connection, outgoing); },
        [&](Bytes packet) { send_from(*outbox, connection, packet); });
  }
  std::erase_if(queues.effects, [&](const std::shared_ptr<const Buffer>& effect) {
    if (effect->size() > credit) return false;
    connection.link.send(Channel::Messages, *effect);
    if (connection.profiler) connection.profiler->note_message(*effect, effect->size(), true);
    credit -= effect->size();
    return true;
  });
  if (may_save && queues.queued() != 0) queues.saved = std::min(credit, Outbox::kLeastPiece);
  return room - std::min(room, credit - queues.saved);
}

Error MessageRouter::finish_send(Connection& connection, rep_host_stats& stats) const {
  stats.dropped_effects += connection.queues.effects.size();
  connection.queues.effects.clear();
  connection.link.limit_unpaid();
  const std::size_t limit = settings_->config.max_queued_bytes;
  const ResumeState* resume = connection.link.resume_state();
  const std::size_t unconfirmed = resume != nullptr ? resume->resend_log.bytes() : 0;
  const std::size_t count = connection.queues.answers.count() + connection.queues.events.count();
  if (connection.queues.queued() + count * kQueuedOverhead + unconfirmed <= limit) return {};
  ++stats.over_queued_bytes;
  return {REP_OVER_LIMIT, fmt::format("more than {} bytes of events and outcomes are waiting for it", limit)};
}

void MessageRouter::send_last(Connection& connection) {
  for (Outbox* outbox : {&connection.queues.answers, &connection.queues.events}) {
    outbox->drain(kMostBacklog, kMaxPacket, [&](Bytes packet) { send_from(*outbox, connection, packet); });
  }
}

}  // namespace replicate::impl

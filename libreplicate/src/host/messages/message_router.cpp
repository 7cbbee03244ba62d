#include "host/messages/message_router.h"

#include <fmt/core.h>

#include "codec/message/message.h"

namespace replicate::impl {
namespace {

// While the link holds this much, more would only wait there, out of sight of the limit on the queue.
constexpr std::size_t kMostBacklog = 128 * std::size_t{1024};
// What keeping a letter takes besides its bytes, which for an outcome is most of it.
constexpr std::size_t kLetterOverhead = 128;

// An event waits for the objects that it names, as long as they are on their way to the client. They go before others,
// and a removal is acknowledged in the end, so the wait is short. True if there are any.
bool await_objects(Connection& connection, const Outbox::Item& letter) {
  bool waits = false;
  for (const rep_id id : letter.names) {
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
                         ClampWarnings& clamp_warnings) {
  if (to.scope > REP_TO_WATCHERS) fatal("a message's recipients have an unknown scope");
  if (to.scope == REP_TO_NEARBY && type.position.empty()) {
    fatal(type.name + " has no position field, so it cannot be sent to those nearby");
  }
  if (to.scope == REP_TO_TEAM && to.target == 0) {
    clamp_warnings.warn_once("a message was sent to team 0, which is no team and reaches nobody; teams count from 1");
  }
  const bool effect = type.kind == Kind::Effect;
  const Bytes body = write_message(writer_, type, message, clamp_warnings);
  OutgoingMessage letter{to, &type, {}, connections_->last_join_order(), {}, {}};
  letter.content.envelope =
      std::make_shared<Buffer>(write_envelope(envelope::Message{type.key, effect ? ++last_effect_ : 0, tick, body}));
  const std::size_t size = effect ? letter.content.envelope->size() : body.size();
  const std::size_t limit = effect ? kMaxPacket : settings_->config.max_size;
  if (size > limit) {
    settings_->log.warn(fmt::format("a {} of {} bytes was not sent: the limit is {}", type.name, size, limit));
    return false;
  }
  if (message == nullptr) message = type.layout.defaults.data();
  if (to.scope == REP_TO_NEARBY && !spatial_index_->read(type, message, letter.at)) return true;
  for (const Variable& variable : type.layout.variables) {
    if (!effect) collect_references(type.layout, variable, message, letter.content.names);
  }
  if (to.scope == REP_TO_WATCHERS) list_watchers(to.target, letter.watchers);
  std::ranges::sort(letter.watchers);
  letters_.push_back(std::move(letter));
  return true;
}

// Also for an object that is destroyed in this step.
void MessageRouter::list_watchers(rep_id id, std::vector<rep_connection>& connections) const {
  const Index object = index_of(id);
  if (object >= store_->capacity() || store_->id(object) != id || !store_->committed(object)) return;
  for (const Watcher& watcher : (*visibility_)[object].watchers) connections.push_back(watcher.connection->id);
}

void MessageRouter::post_outcome(rep_connection to, const Envelope& outcome) {
  OutgoingMessage& letter = letters_.emplace_back();
  letter.to = {REP_TO_CONNECTION, to, 0};
  letter.content.envelope = std::make_shared<Buffer>(write_envelope(outcome));
}

bool MessageRouter::is_for(const OutgoingMessage& letter, const Connection& connection) const {
  if (!connection.state.has_joined() || connection.state.join_order() > letter.admitted) return false;
  switch (letter.to.scope) {
    case REP_TO_TEAM:
      return connection.interest.team != 0 && connection.interest.team == letter.to.target;
    case REP_TO_WATCHERS:
      // One from whom the object has just been hidden no longer counts.
      return store_->find(letter.to.target) != kNoIndex ? connection.view.holds(letter.to.target)
                                                        : std::ranges::binary_search(letter.watchers, connection.id);
    default:
      return true;
  }
}

// Lists the connections that a letter may be for. One that has just left its team or its views is still told what the
// game sent in that step.
void MessageRouter::list_candidates(const OutgoingMessage& letter) {
  candidates_.clear();
  if (letter.to.scope == REP_TO_NEARBY) {
    spatial_index_->find_nearby(*letter.type, letter.at, candidates_);
  } else if (letter.to.scope == REP_TO_WATCHERS) {
    candidates_ = letter.watchers;
    list_watchers(letter.to.target, candidates_);
  } else if (letter.to.target <= UINT32_MAX) {
    for (const Connection* member : visibility_->members(static_cast<rep_team>(letter.to.target))) {
      candidates_.push_back(member->id);
    }
    const auto [first, end] = released_.equal_range(static_cast<rep_team>(letter.to.target));
    for (auto each = first; each != end; ++each) candidates_.push_back(each->second);
  }
  std::ranges::sort(candidates_);
  candidates_.erase(std::ranges::unique(candidates_).begin(), candidates_.end());
}

void MessageRouter::deliver(const OutgoingMessage& letter, Connection& connection) {
  if (connection.id == letter.to.except || connection.state.link_closed()) return;
  if (letter.type == nullptr || letter.type->kind == Kind::Event) {
    await_objects(connection, letter.content);
    connection.queues.events.push(letter.content);
  } else if (connection.state.in_game()) {
    connection.queues.effects.push_back(letter.content.envelope);
  }
}

void MessageRouter::deliver_to_recipients(const OutgoingMessage& letter) {
  if (letter.to.scope == REP_TO_CONNECTION) {
    if (Connection* connection = connections_->find_even_released(letter.to.target)) deliver(letter, *connection);
  } else if (letter.to.scope == REP_TO_EVERYONE) {
    for (const auto& connection : connections_->all()) {
      if (is_for(letter, *connection)) deliver(letter, *connection);
    }
  } else {
    list_candidates(letter);
    for (const rep_connection id : candidates_) {
      Connection* connection = connections_->find_even_released(id);
      if (connection != nullptr && is_for(letter, *connection)) deliver(letter, *connection);
    }
  }
}

void MessageRouter::distribute() {
  if (sealed_ == 0) return;
  released_.clear();
  for (const auto& connection : connections_->all()) {
    if (connection->state.released()) released_.emplace(connection->interest.team, connection->id);
  }
  for (const OutgoingMessage& letter : std::span(letters_).first(sealed_)) deliver_to_recipients(letter);
  letters_.erase(letters_.begin(), letters_.begin() + static_cast<std::ptrdiff_t>(std::exchange(sealed_, 0)));
}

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
        credit, kMaxPacket, [&](const Outbox::Item& letter) { return !await_objects(connection, letter); },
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
  const std::size_t letters = connection.queues.answers.count() + connection.queues.events.count();
  if (connection.queues.queued() + letters * kLetterOverhead + unconfirmed <= limit) return {};
  ++stats.over_queued_bytes;
  return {REP_OVER_LIMIT, fmt::format("more than {} bytes of events and outcomes are waiting for it", limit)};
}

void MessageRouter::send_last(Connection& connection) {
  for (Outbox* outbox : {&connection.queues.answers, &connection.queues.events}) {
    outbox->drain(kMostBacklog, kMaxPacket, [&](Bytes packet) { send_from(*outbox, connection, packet); });
  }
}

}  // namespace replicate::impl

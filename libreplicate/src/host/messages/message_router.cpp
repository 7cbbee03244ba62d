#include "host/messages/message_router.h"

#include <fmt/core.h>

namespace replicate::impl {
namespace {

// Nothing more is given to a link that holds this many undelivered bytes. It would only wait there, where
// max_queued_bytes does not count it.
constexpr std::size_t kMostBacklog = 128 * std::size_t{1024};

// The memory that a queued message takes besides its bytes. For an outcome, that is most of it. A packed message counts
// for more, so that small messages reach max_queued_bytes about as soon in either form.
constexpr std::size_t queued_overhead(MessageForm form) { return form == MessageForm::Packed ? 192 : 128; }

// An event waits for the objects that it names, as long as those are on their way to the client. This returns true if
// there are any, and lists them so that the scheduler sends them before others.
bool await_objects(Connection& connection, const OutgoingMessage& event) {
  bool waits = false;
  for (const rep_id id : event.references) {
    if (!connection.view.is_on_its_way(id)) continue;
    waits = true;
    connection.sending.awaited.add(id);
  }
  return waits;
}

MessageWriter::Send send_on(Channel channel, Connection& connection) {
  return [channel, &connection](Bytes packet, std::span<const MessageCost> costs) {
    connection.link.send(channel, packet);
    if (connection.profiler) connection.profiler->note_messages(costs);
  };
}

bool takes_more_reliable(const ClientLink& link) {
  const ResumeState* resume = link.resume_state();
  return link.sampled_backlog() < kMostBacklog && (resume == nullptr || !resume->resend_log.full());
}

// This and the next function return the room that is left.
std::size_t send_reliable(Connection& connection, MessageWriter& writer, std::size_t room, bool events_first) {
  std::array outboxes{&connection.queues.answers, &connection.queues.events};
  if (events_first) std::swap(outboxes[0], outboxes[1]);
  writer.limit_datagrams(kMaxPacket);
  writer.begin(connection.link.form(), Kind::Event, room, send_on(Channel::Reliable, connection));
  for (Outbox* outbox : outboxes) {
    if (!takes_more_reliable(connection.link)) break;
    outbox->drain(
        writer, [&](const OutgoingMessage& event) { return !await_objects(connection, event); }, [] {});
  }
  return writer.finish();
}

std::size_t send_effects(Connection& connection, MessageWriter& writer, std::size_t room) {
  SendQueues& queues = connection.queues;
  writer.limit_datagrams(connection.link.max_datagram());
  writer.begin(connection.link.form(), Kind::Effect, room, send_on(Channel::Messages, connection),
               &queues.effect_batches);
  std::erase_if(queues.effects, [&](const auto& effect) { return writer.add(*effect); });
  queues.large_effects.send(writer);
  return writer.finish();
}

// Returns how many effects were dropped. Large ones that are from before `oldest` have waited too long.
std::size_t drop_unsent_effects(Connection& connection, rep_tick oldest) {
  SendQueues& queues = connection.queues;
  std::size_t dropped = 0;
  for (auto& effect : queues.effects) {
    if (connection.join.level >= 2 && effect->alone(connection.link.form()).size() > LargeEffects::kLargestUncut) {
      queues.large_effects.push(std::move(effect));
    } else {
      ++dropped;
    }
  }
  queues.effects.clear();
  const bool away = connection.state.stage() == ConnectionState::Stage::Away;
  return dropped + (away ? queues.large_effects.drop_all() : queues.large_effects.drop_older_than(oldest));
}

std::size_t size_limit(const Type& type, const HostSettings& settings) {
  return type.kind == Kind::Effect ? kMaxEffectSize : settings.config.max_size;
}

// Takes the space out of recipients, so that a scope which names one becomes REP_TO_EVERYONE or REP_TO_NEARBY.
rep_space take_space(rep_recipients& to) {
  if (to.scope > REP_TO_NEARBY_IN_SPACE) fatal("a message's recipients have an unknown scope");
  if (to.scope <= REP_TO_NEARBY) return 0;
  if (to.scope < REP_TO_SPACE) return REP_ALL_SPACES;
  if (to.target > REP_ALL_SPACES) fatal("a message's recipients have a target that is too large for a space");
  to.scope = to.scope == REP_TO_SPACE ? REP_TO_EVERYONE : REP_TO_NEARBY;
  return static_cast<rep_space>(to.target);
}

}  // namespace

bool MessageRouter::post(rep_recipients to, const Type& type, const void* message, rep_tick tick,
                         MisuseWarnings& warnings) {
  const rep_space space = take_space(to);
  if (to.scope == REP_TO_NEARBY && type.position.empty()) {
    fatal(type.name + " has no position field, so it cannot be sent to those nearby");
  }
  if (to.scope == REP_TO_TEAM && to.target == 0) {
    warnings.warn_once("a message was sent to team 0, which is no team and reaches nobody; teams count from 1");
  }
  const bool effect = type.kind == Kind::Effect;
  std::vector<const Variable*> clamped;
  const auto content = std::make_shared<OutgoingMessage>(
      encoder_.pack(type, message, {type.key, effect ? ++last_effect_ : 0, tick, {}}, clamped));
  for (const Variable* variable : clamped) warnings.note(*variable);
  if (const std::size_t limit = size_limit(type, *settings_); !encoder_.fits(*content, limit)) {
    settings_->log.warn(
        fmt::format("a {} of {} bytes was not sent: the limit is {}", type.name, content->table_size, limit));
    return false;
  }
  PostedMessage posted{to, content, connections_->last_join_order(), {}, {}, {}, space};
  if (message == nullptr) message = type.layout.defaults.data();
  if (to.scope == REP_TO_NEARBY && !spatial_index_->read(type, message, posted.at)) return true;
  if (!effect) collect_references(type.layout, message, content->references);
  if (to.scope == REP_TO_WATCHERS) list_watchers(to.target, posted.watchers);
  if (!posted.watchers.empty()) posted.space = (*visibility_)[index_of(to.target)].space;
  std::ranges::sort(posted.watchers);
  if (!older_schemas_->empty()) convert_for_older(message, posted);
  posted_.push_back(std::move(posted));
  return true;
}

// The game's struct is not kept, so this cannot wait until the recipients are known.
void MessageRouter::convert_for_older(const void* message, PostedMessage& posted) const {
  const Type& type = *posted.content->type;
  const Connection* only =
      posted.to.scope == REP_TO_CONNECTION ? connections_->find_even_released(posted.to.target) : nullptr;
  posted.older.resize(older_schemas_->size());
  for (const auto& older : *older_schemas_) {
    const Conversion* conversion = older->outward.find(type);
    if (conversion == nullptr || older->connections == 0 || (only != nullptr && only->join.older != older.get()))
      continue;
    ConvertedMessage converted;
    if (converted.convert(*conversion, message)) continue;
    std::vector<const Variable*> clamped;
    auto content = std::make_shared<OutgoingMessage>(older->encoder.pack(
        conversion->target(), converted.get(), std::get<envelope::Message>(posted.content->head), clamped));
    if (!older->encoder.fits(*content, size_limit(type, *settings_))) continue;
    if (type.kind == Kind::Event) collect_references(conversion->target().layout, converted.get(), content->references);
    posted.older[older->number - 1] = std::move(content);
  }
}

// This also works for an object that has been destroyed in this step.
void MessageRouter::list_watchers(rep_id id, std::vector<rep_connection>& connections) const {
  const Index object = index_of(id);
  if (object >= store_->capacity() || store_->id(object) != id || !store_->committed(object)) return;
  for (const Watcher& watcher : (*visibility_)[object].watchers) connections.push_back(watcher.connection->id);
}

void MessageRouter::post_outcome(rep_connection to, const Envelope& outcome) {
  PostedMessage& posted = posted_.emplace_back();
  posted.to = {REP_TO_CONNECTION, to, 0};
  posted.content = std::make_shared<OutgoingMessage>(OutgoingMessage{nullptr, outcome});
}

void MessageRouter::post_departure(rep_connection connection, rep_space to) {
  PostedMessage& posted = posted_.emplace_back();
  posted.to = {REP_TO_CONNECTION, connection, 0};
  posted.space = to;
  posted.posting = Posting::Departure;
}

void MessageRouter::post_arrival(rep_connection connection) {
  PostedMessage& posted = posted_.emplace_back();
  posted.to = {REP_TO_CONNECTION, connection, 0};
  posted.posting = Posting::Arrival;
}

void MessageRouter::queue_answer(Connection& connection, const Envelope& outcome) {
  const auto answer = std::make_shared<OutgoingMessage>(OutgoingMessage{nullptr, outcome});
  encoder_.prepare(*answer, connection.link.form());
  connection.queues.answers.push(answer, connection.link.form());
}

// While a watched object lives, a message to its watchers belongs to the space that it is in now.
rep_space MessageRouter::addressed_space(const PostedMessage& posted) const {
  const Index watched = posted.to.scope == REP_TO_WATCHERS ? store_->find(posted.to.target) : kNoIndex;
  return watched != kNoIndex ? (*visibility_)[watched].space : posted.space;
}

bool MessageRouter::is_for(const PostedMessage& posted, const Connection& connection) const {
  if (!connection.state.has_joined() || connection.state.join_order() > posted.last_join_order) return false;
  if (posted.space != connection.queues.space && posted.space != REP_ALL_SPACES) return false;
  switch (posted.to.scope) {
    case REP_TO_TEAM:
      return connection.interest.team != 0 && connection.interest.team == posted.to.target;
    case REP_TO_WATCHERS:
      // While the object lives, the present view decides, so a client from which it has just been hidden gets nothing.
      return store_->find(posted.to.target) != kNoIndex ? connection.view.holds(posted.to.target)
                                                        : std::ranges::binary_search(posted.watchers, connection.id);
    default:
      return true;
  }
}

void MessageRouter::list_in_space(rep_space space) {
  if (!std::exchange(by_space_listed_, true)) {
    by_space_.clear();
    for (const auto& connection : connections_->all()) {
      if (connection->queues.space != 0) by_space_.emplace_back(connection->queues.space, connection->id);
    }
    for (const PostedMessage& posted : std::span(posted_).first(sealed_)) {
      if (posted.posting == Posting::Departure) by_space_.emplace_back(posted.space, posted.to.target);
    }
    std::ranges::sort(by_space_);
  }
  for (auto each = std::ranges::lower_bound(by_space_, std::pair<rep_space, rep_connection>(space, 0));
       each != by_space_.end() && each->first == space; ++each) {
    candidates_.push_back(each->second);
  }
}

// Lists the connections that a message may be for, without a look at all of them. A connection that was released in the
// message's step has left its team and its views, but is still told what the game sent in that step.
void MessageRouter::list_candidates(const PostedMessage& posted) {
  candidates_.clear();
  if (posted.to.scope == REP_TO_EVERYONE) {
    list_in_space(posted.space);
  } else if (posted.to.scope == REP_TO_NEARBY) {
    spatial_index_->find_nearby(*posted.content->type, posted.space, posted.at, candidates_);
  } else if (posted.to.scope == REP_TO_WATCHERS) {
    candidates_ = posted.watchers;
    list_watchers(posted.to.target, candidates_);
  } else if (posted.to.target <= UINT32_MAX) {
    for (const Connection* member : visibility_->members(static_cast<rep_team>(posted.to.target))) {
      candidates_.push_back(member->id);
    }
    const auto [first, end] = released_.equal_range(static_cast<rep_team>(posted.to.target));
    for (auto each = first; each != end; ++each) candidates_.push_back(each->second);
  }
  std::ranges::sort(candidates_);
  candidates_.erase(std::ranges::unique(candidates_).begin(), candidates_.end());
}

// Events and state travel apart, so the client puts them in order. It holds an event until it has the objects that the
// event names as of its tick, which makes an update of each due. And it holds a removal until it has shown as many
// events as the removal says.
void MessageRouter::order_event(const OutgoingMessage& event, rep_id watched, Connection& connection) const {
  SendQueues& queues = connection.queues;
  View& view = connection.view;
  const Stamp tick = now_ - static_cast<Stamp>(tick_ - std::get<envelope::Message>(event.head).tick);
  if (queues.fresh_events.empty() || queues.fresh_events.back().tick != tick) queues.fresh_events.push_back({tick});
  queues.fresh_events.back().count = ++queues.event_count;

  const auto precede_removal = [&](SlotIndex slot) {
    if (slot != kNoSlot && (!view[slot].has(Slot::kLeaving) || tick <= view.detail(slot).left))
      view.detail(slot).events = queues.event_count;
  };
  if (watched != 0) precede_removal(view.find(watched));
  for (const rep_id id : event.references) {
    const SlotIndex slot = view.find(id);
    precede_removal(slot);
    if (slot == kNoSlot) continue;
    if (!view[slot].has(Slot::kLeaving)) view.require(slot, now_);
    connection.sending.awaited.add(id);
  }
}

void MessageRouter::deliver(const PostedMessage& posted, Connection& connection) {
  if (connection.id == posted.to.except || connection.state.link_closed()) return;
  // An outcome is the same in every schema.
  OlderSchema* older = posted.content->type != nullptr ? connection.join.older : nullptr;
  const std::shared_ptr<OutgoingMessage>& content = older != nullptr ? posted.older[older->number - 1] : posted.content;
  if (!content) return;
  const bool effect = content->type != nullptr && content->type->kind == Kind::Effect;
  if (effect && (!connection.state.in_game() || connection.queues.holding)) return;
  if (!observers_->empty()) recipients_.push_back(connection.id);
  (older != nullptr ? older->encoder : encoder_).prepare(*content, connection.link.form());
  if (effect) return deliver_effect(content, connection);
  const rep_id watched = posted.to.scope == REP_TO_WATCHERS ? posted.to.target : 0;
  if (!connection.queues.holding) return queue_event(content, watched, connection);
  connection.queues.held.push({content, posted.space, watched, content->alone(connection.link.form()).size()});
}

void MessageRouter::queue_event(std::shared_ptr<const OutgoingMessage> event, rep_id watched,
                                Connection& connection) const {
  await_objects(connection, *event);
  if (event->type != nullptr && connection.sending.level_2) order_event(*event, watched, connection);
  connection.queues.events.push(std::move(event), connection.link.form());
}

void MessageRouter::follow_travel(const PostedMessage& posted) const {
  Connection* connection = connections_->find_even_released(posted.to.target);
  if (connection == nullptr) return;
  SendQueues& queues = connection->queues;
  if (posted.posting == Posting::Departure) {
    queues.holding = true;
    queues.space = posted.space;
    queues.held.drop_those_for_a_space();
    queues.effects.clear();
    queues.large_effects.drop_all();
    return;
  }
  queues.holding = false;
  for (HeldEvents::Event& event : queues.held.take()) queue_event(std::move(event.content), event.watched, *connection);
}

// At wire level 1, an effect that is larger than a packet is queued like any other, and counted when it does not fit.
void MessageRouter::deliver_effect(const std::shared_ptr<OutgoingMessage>& effect, Connection& connection) {
  constexpr std::size_t kMostForBatchNumber = 10;
  const std::size_t size = effect->alone(connection.link.form()).size();
  if (connection.join.level >= 2 && size + kMostForBatchNumber > connection.link.max_datagram()) {
    return connection.queues.large_effects.push(effect);
  }
  if (size > kMaxPacket && !std::exchange(warned_of_level_1_, true)) {
    settings_->log.warn(fmt::format("a {} of {} bytes was not sent to a client at wire level 1: its limit is {}",
                                    effect->type->name, effect->envelope.size(), kMaxPacket));
  }
  connection.queues.effects.push_back(effect);
}

void MessageRouter::deliver_to_recipients(const PostedMessage& posted) {
  if (posted.posting != Posting::Message) {
    follow_travel(posted);
  } else if (posted.to.scope == REP_TO_CONNECTION) {
    if (Connection* connection = connections_->find_even_released(posted.to.target)) deliver(posted, *connection);
  } else if (posted.to.scope == REP_TO_EVERYONE && (posted.space == 0 || posted.space == REP_ALL_SPACES)) {
    for (const auto& connection : connections_->all()) {
      if (is_for(posted, *connection)) deliver(posted, *connection);
    }
  } else {
    list_candidates(posted);
    for (const rep_connection id : candidates_) {
      Connection* connection = connections_->find_even_released(id);
      if (connection != nullptr && is_for(posted, *connection)) deliver(posted, *connection);
    }
  }
}

void MessageRouter::tell(WorldObserver& observer, const PostedMessage& posted) const {
  if (!posted.content || posted.content->type == nullptr) return;
  rep_recipients to = posted.to;
  if (to.scope <= REP_TO_NEARBY)
    to = {to.scope == REP_TO_NEARBY ? REP_TO_NEARBY_IN_SPACE : REP_TO_SPACE, posted.space, 0};
  observer.note_message(to, *posted.content, recipients_);
}

void MessageRouter::tell_of_sealed(WorldObserver& observer) const {
  for (const PostedMessage& posted : std::span(posted_).first(sealed_)) tell(observer, posted);
}

void MessageRouter::distribute(rep_tick tick, Stamp now) {
  if (sealed_ == 0) return;
  tick_ = tick;
  now_ = now;
  released_.clear();
  for (const auto& connection : connections_->all()) {
    if (connection->state.released()) released_.emplace(connection->interest.team, connection->id);
  }
  by_space_listed_ = false;
  for (PostedMessage& posted : std::span(posted_).first(sealed_)) {
    posted.space = addressed_space(posted);
    deliver_to_recipients(posted);
    for (WorldObserver* observer : *observers_) tell(*observer, posted);
    recipients_.clear();
  }
  posted_.erase(posted_.begin(), posted_.begin() + static_cast<std::ptrdiff_t>(std::exchange(sealed_, 0)));
}

// The room first pays for what was sent outside the budget. The reliable queues come next, and effects last.
std::size_t MessageRouter::send(Connection& connection, MessageWriter& writer, std::size_t room, bool may_save,
                                bool events_first) {
  SendQueues& queues = connection.queues;
  const std::size_t paid = connection.link.pay(room);
  const bool has_effects = !queues.effects.empty() || !queues.large_effects.empty();
  if (queues.queued() == 0 && !has_effects) return paid;

  std::size_t credit = room - paid + std::exchange(queues.saved, 0);
  if (queues.queued() != 0) credit = send_reliable(connection, writer, credit, events_first);
  if (has_effects) credit = send_effects(connection, writer, credit);
  if (may_save && (queues.queued() != 0 || !queues.large_effects.empty())) {
    queues.saved = std::min(credit, Outbox::kLeastPiece);
  }
  return room - std::min(room, credit - queues.saved);
}

Error MessageRouter::finish_send(Connection& connection, rep_tick tick, rep_host_stats& stats) const {
  // A large effect may wait a second for its turn.
  stats.dropped_effects +=
      drop_unsent_effects(connection, tick - std::min<rep_tick>(tick, settings_->config.tick_rate));
  connection.link.limit_unpaid();
  connection.queues.fresh_events.clear();
  const std::size_t limit = settings_->config.max_queued_bytes;
  const ResumeState* resume = connection.link.resume_state();
  const std::size_t unconfirmed = resume != nullptr ? resume->resend_log.bytes() : 0;
  const SendQueues& queues = connection.queues;
  const std::size_t count = queues.answers.count() + queues.events.count() + queues.held.count();
  if (queues.queued() + queues.held.bytes() + count * queued_overhead(connection.link.form()) + unconfirmed <= limit)
    return {};
  ++stats.over_queued_bytes;
  return {REP_OVER_LIMIT, fmt::format("more than {} bytes of events and outcomes are waiting for it", limit)};
}

void MessageRouter::send_last(Connection& connection) {
  connection.queues.held.drop_those_for_a_space();
  for (HeldEvents::Event& event : connection.queues.held.take())
    connection.queues.events.push(std::move(event.content), connection.link.form());
  MessageWriter writer(kMaxPacket);
  for (Outbox* outbox : {&connection.queues.answers, &connection.queues.events}) {
    writer.begin(connection.link.form(), Kind::Event, kMostBacklog, send_on(Channel::Reliable, connection));
    outbox->drain(writer);
    writer.finish();
  }
}

}  // namespace replicate::impl

#include "host/inspection/explanation.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace replicate::impl {
namespace {

rep_tick tick_of(const rep_world& world, Stamp stamp) { return stamp != 0 ? world.tick - (world.stamp - stamp) : 0; }

std::span<const Stamp> stamps_seen(const ChangeRecord& record, FieldAccess access) {
  return {record.stamps(), record.type_codec().visible_to(access)};
}

// Estimates the first tick after `since` in which the object changed. It cannot be exact, because a record keeps only
// each variable's last change, and the last rest of the public ones.
Stamp first_change_after(const ChangeRecord& record, FieldAccess access, Stamp since) {
  const RecordHead& head = record.head();
  Stamp first = head.changed_for(access);
  if (head.changed[0] > since) first = since >= head.rested ? std::max(head.woke, since + 1) : since + 1;
  for (const Stamp stamp : stamps_seen(record, access)) {
    if (stamp > since) first = std::min(first, stamp);
  }
  return first;
}

// A slot that has slept since before the contest began still has an older tick, which the next send will raise.
Stamp waiting_since(const Connection& connection, SlotIndex slot) {
  return std::max(connection.view.waiting_since()[slot], connection.sending.contest.since);
}

void find_reason(const rep_world& world, const Connection& connection, Index object, rep_explanation& result) {
  if (!world.store.committed(object)) {
    result.why = REP_RELEVANCE_NOT_COMMITTED;
    return;
  }
  if (!connection.state.in_game() || !connection.interest.introduced) {
    result.why = REP_RELEVANCE_NOT_JOINED;
    return;
  }
  const auto [verdict, why, subject] = world.relevance.judge(connection, object);
  result.why = why;
  result.relevant = verdict == Relevance::Verdict::In;
  result.decided_by = world.store.id(subject);
  if (const auto reach = world.spatial_index.reach(connection.interest, subject)) {
    result.distance = reach->distance;
    result.radius = reach->radius;
  } else if (why == REP_RELEVANCE_TOO_FAR) {
    result.why =
        world.spatial_index.position(subject) != nullptr ? REP_RELEVANCE_NO_VIEWPOINT : REP_RELEVANCE_NO_POSITION;
  }
}

void find_progress(const rep_world& world, const Connection& connection, SlotIndex slot, rep_explanation& result) {
  const View& view = connection.view;
  const Slot& state = view[slot];
  result.held = state.has(Slot::kKnown);
  result.in_view = !state.has(Slot::kLeaving);
  if (!result.in_view) return;
  result.sent = tick_of(world, state.sent);
  result.confirmed = tick_of(world, state.confirmed);
  result.staleness = staleness(world, connection, slot);
  if (result.staleness == 0) return;
  if (view.contested()) {
    // A slot that has woken since the last send has not been weighed yet.
    const float priority = result.type_priority * result.object_priority * result.connection_priority;
    const float weight = view.woken().test(slot) ? priority * result.closeness : view.weights()[slot];
    result.debt = accumulated_priority(weight, waiting_since(connection, slot), world.stamp);
  }
  result.rate_limited =
      state.has(Slot::kRateLimited) && !state.has(Slot::kInTransfer) && state.sent != 0 &&
      !world.settings.rate_allows(world.store.type(state.object), world.stamp - view.detail(slot).last_sent);
}

std::string outside_audience(const rep_world& world, const Connection& connection, Index subject) {
  const Audience audience = world.store.type(subject).audience;
  if (audience == Audience::Host) return "is of a type that never leaves the host";
  if (audience == Audience::Owner) return "is for its owner alone, which this connection is not";
  const auto name = [](rep_team team) { return team != 0 ? fmt::format("team {}", team) : "no team"; };
  return fmt::format("is for its team alone: it is on {}, and this connection on {}",
                     name(world.visibility[subject].effective_team()), name(connection.interest.team));
}

// Rounds the distance to three digits, or as many more as it takes to stay on its side of the radius. Whole units are
// never rounded away.
float rounded_distance(const rep_explanation& facts) {
  double scale = std::pow(10.0, std::max(0.0, 2 - std::floor(std::log10(facts.distance + 1e-30))));
  const auto rounded = [&] { return static_cast<float>(std::round(facts.distance * scale) / scale); };
  while ((rounded() > facts.radius) != (facts.distance > facts.radius)) scale *= 10;
  return rounded();
}

// What the sentence says of the object that decides, which is the object itself or an ancestor.
std::string predicate(const rep_world& world, const Connection& connection, const rep_explanation& facts) {
  switch (facts.why) {
    case REP_RELEVANCE_OWNER:
      return "is owned by this connection";
    case REP_RELEVANCE_SHOWN:
      return "is shown to this connection";
    case REP_RELEVANCE_SHOWN_TO_TEAM:
      return "is shown to this connection's team";
    case REP_RELEVANCE_HIDDEN_FROM_TEAM:
      return "is hidden from this connection's team";
    case REP_RELEVANCE_SHOWN_TO_ALL:
      return "is shown to all";
    case REP_RELEVANCE_EVERYONE:
      return "is of a type that everyone sees";
    case REP_RELEVANCE_TEAM:
      return fmt::format("is for team {}, which this connection is on", connection.interest.team);
    case REP_RELEVANCE_WITHIN_RADIUS:
      return fmt::format("is {:g} away, within the radius of {:g}", rounded_distance(facts), facts.radius);
    case REP_RELEVANCE_WITHIN_MARGIN:
      return fmt::format("is {:g} away, and stays until at most 1.1 times the radius of {:g}", rounded_distance(facts),
                         facts.radius);
    case REP_RELEVANCE_OUTSIDE_AUDIENCE:
      return outside_audience(world, connection, index_of(facts.decided_by));
    case REP_RELEVANCE_HIDDEN:
      return "is hidden from this connection";
    case REP_RELEVANCE_HIDDEN_FROM_ALL:
      return "is hidden from all";
    case REP_RELEVANCE_TOO_FAR:
      return fmt::format("is {:g} away, beyond the radius of {:g}", rounded_distance(facts), facts.radius);
    case REP_RELEVANCE_NO_VIEWPOINT:
      return "is seen from nearby, and this connection has no viewpoint";
    case REP_RELEVANCE_NO_POSITION:
      return "is seen from nearby, and has neither a position nor a parent";
    case REP_RELEVANCE_NOT_IN_SCHEMA:
      return "is of a type that this connection's older schema lacks";
    case REP_RELEVANCE_IN_ALL_SPACES:
      return "is in all spaces, and so is seen at any distance";
    case REP_RELEVANCE_IN_OTHER_SPACE:
      return fmt::format("is in space {}, and this connection in space {}",
                         world.visibility[index_of(facts.decided_by)].space, connection.interest.space);
    case REP_RELEVANCE_TRAVELING:
      return fmt::format("is in space {}, to which this connection is still travelling", connection.interest.space);
    case REP_RELEVANCE_NOT_COMMITTED:
      return "is new, and the step that spawns it has not ended";
    default:
      return connection.state.ending() ? "is not sent to a connection that is leaving"
                                       : "is not sent until this connection has joined and a step has ended";
  }
}

std::string sentence(const rep_world& world, const Connection& connection, Index object, const rep_explanation& facts) {
  const Index subject = index_of(facts.decided_by);
  std::string who = "it";
  if (subject != object) {
    who = fmt::format("it follows its {}, a {} that",
                      world.visibility.hierarchy().parent(object) == subject ? "parent" : "ancestor",
                      world.store.type(subject).name);
  }
  const char* lag = facts.relevant ? " It has yet to enter the view." : " It has yet to leave the view.";
  return fmt::format("{}: {} {}.{}", facts.relevant ? "Relevant" : "Not relevant", who,
                     predicate(world, connection, facts), facts.relevant != facts.in_view ? lag : "");
}

}  // namespace

rep_explanation explain(const rep_world& world, const Connection& connection, Index object) {
  rep_explanation result{};
  result.decided_by = world.store.id(object);
  find_reason(world, connection, object, result);
  result.type_priority = world.store.type(object).priority;
  result.object_priority = world.visibility[object].priority;
  result.connection_priority = world.relevance.override_for(connection, object).priority;
  if (world.store.committed(object)) {
    result.closeness = world.spatial_index.closeness(connection.interest, object);
  }
  if (world.store.committed(object) && !lacks(connection, world.store.type(object))) {
    // The record's head will not do here, because it also counts the empty update that tells of a stop.
    for (const Stamp stamp :
         stamps_seen(sent_from(connection, world.store).record(object), world.relevance.access(connection, object))) {
      result.changed = std::max(result.changed, tick_of(world, stamp));
    }
  }
  if (const SlotIndex slot = connection.view.find(world.store.id(object)); slot != kNoSlot) {
    find_progress(world, connection, slot, result);
  }
  sentence(world, connection, object, result).copy(result.sentence, sizeof(result.sentence) - 1);
  return result;
}

std::uint32_t staleness(const rep_world& world, const Connection& connection, SlotIndex slot) {
  const Slot& state = connection.view[slot];
  const SlotDetail& detail = connection.view.detail(slot);
  // A transfer counts as sent from its start, and may take long.
  const Stamp has = state.has(Slot::kInTransfer) ? state.confirmed : state.sent;
  if (has == 0) {
    // The host does not keep the tick in which a client that holds the object came to need a full update again.
    const Stamp afresh = connection.view.contested() ? waiting_since(connection, slot) + 1 : world.stamp;
    const Stamp known_since = state.has(Slot::kInTransfer) ? detail.full_sent : afresh;
    return world.stamp + 1 - std::min(state.has(Slot::kKnown) ? known_since : detail.entered, world.stamp);
  }
  const ChangeRecord record = sent_from(connection, world.store).record(state.object);
  if (record.head().changed_for(state.access()) <= has) return 0;
  return world.stamp + 1 - first_change_after(record, state.access(), has);
}

}  // namespace replicate::impl

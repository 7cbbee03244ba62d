#include "sim/property/one_moment/handlers.h"

namespace one_moment {

void Handlers::handle(const rep_client_notice& notice) {
  ++model_->tally.handlers;
  const auto* body = static_cast<const Body*>(notice.value);
  switch (notice.kind) {
    case REP_CLIENT_NOTICE_APPEARED:
      // A child may appear after its tick, because it waits for its parent or, if attached, until it has got off.
      if (body->parent) last_place_ = {};
      check_order(notice, 0);
      return on_appeared(notice.id, notice.tick, *body);
    case REP_CLIENT_NOTICE_CHANGED:
      check_order(notice, 1);
      if (!told_.contains(notice.id)) model_->failures.add("{} changed before it appeared", model_->name(notice.id));
      return check_values(notice.id, *body);
    case REP_CLIENT_NOTICE_MESSAGE:
      on_news(*static_cast<const net::News*>(notice.value));
      return check_order(notice, 2);
    case REP_CLIENT_NOTICE_VANISHED:
      check_order(notice, 3);
      return on_vanished(notice);
    case REP_CLIENT_NOTICE_DISCONNECTED:
      return model_->failures.add("disconnected: {}", rep::detail::view(notice.reason));
    default:
      return;
  }
}

// In other matches each object has a time of its own, and only the order of what belongs together is checked.
void Handlers::check_order(const rep_client_notice& notice, int phase) {
  const std::pair place(notice.tick, phase);
  const bool held_back = phase >= 2 && notice.tick <= held_back_until_;
  if (model_->setting.ideal() && place < last_place_ && !held_back) {
    model_->failures.add("phase {} of tick {} came after phase {} of tick {}", phase, notice.tick, last_place_.second,
                         last_place_.first);
  }
  last_place_ = std::max(last_place_, place);
}

void Handlers::check_lookups() {
  for (const auto& [id, stamp] : told_) {
    const Body* body = screen_->shown(id);
    if (body == nullptr || body->stamp < stamp) {
      model_->failures.add("a handler cannot find {} as of its last notice", model_->name(id));
    }
  }
}

void Handlers::check_values(rep_id id, const Body& body) {
  const Body& had = model_->objects.at(id).at(body.stamp);
  if (!same(body, had)) {
    model_->failures.add("a notice gives {} as {}, but the host had {}", model_->name(id), describe(body),
                         describe(had));
  }
  if (const std::uint32_t before = std::exchange(told_[id], body.stamp); body.stamp < before) {
    model_->failures.add("a notice gives {} as of tick {} after {}", model_->name(id), body.stamp, before);
  }
}

void Handlers::on_appeared(rep_id id, rep::Tick tick, const Body& body) {
  if (told_.contains(id)) model_->failures.add("{} appeared twice", model_->name(id));
  check_values(id, body);
  check_lookups();
  if (!body.parent || told_.contains(body.parent.bits)) return;
  const Biography& parent = model_->objects.at(body.parent.bits);
  // The client stops waiting for the parent once it hears that the child has another.
  const bool stayed = model_->objects.at(id).states.back().parent == body.parent;
  // Nor does a child wait for a parent to arrive if it comes back before its own removal has been shown.
  const bool bounced = vanished_.contains(id) && static_cast<double>(tick - vanished_.at(id)) < model_->ticks(kMostLag);
  if (stayed && !bounced && parent.destroyed == 0 && parent.seen_since(player_, body.stamp)) {
    model_->failures.add("{} appeared before its parent {}", model_->name(id), model_->name(body.parent.bits));
  }
}

void Handlers::on_vanished(const rep_client_notice& notice) {
  const rep_id id = notice.id;
  const Body& body = *static_cast<const Body*>(notice.value);
  if (!told_.contains(id)) model_->failures.add("{} vanished before it appeared", model_->name(id));
  check_lookups();
  for (const auto& [other, tick] : vanished_) {
    if (tick == notice.tick && tick > held_back_until_ && model_->setting.ideal() && screen_->shown(other) == nullptr) {
      model_->failures.add("a handler for a removal cannot find {}, which went in the same tick", model_->name(other));
    }
  }
  const Biography& biography = model_->objects.at(id);
  if (notice.cause == REP_VANISH_DESTROYED && biography.seen_since(player_, biography.destroyed)) {
    ++model_->tally.removals;
    if (!same(body, biography.states.back())) {
      model_->failures.add("{} vanished as {}, but was destroyed as {}", model_->name(id), describe(body),
                           describe(biography.states.back()));
    }
  }
  told_.erase(id);
  vanished_[id] = notice.tick;
  screen_->forget(id);
}

void Handlers::on_news(const net::News& news) {
  if (std::exchange(next_news_, news.serial + 1).value_or(news.serial) != news.serial) {
    model_->failures.add("event {} came out of turn", news.serial);
  }
  check_lookups();
  const auto [tick, id] = model_->news.at(news.serial);
  const Biography& biography = model_->objects.at(id);
  // The host holds an event back until the player has acknowledged the object's arrival or departure.
  const auto round_trip = static_cast<rep::Tick>(model_->ticks(std::chrono::milliseconds(400)));
  if (std::max(biography.born, biography.sights[player_].last_unseen) + round_trip >= tick)
    held_back_until_ = tick + round_trip;
  if (!biography.seen_since(player_, tick)) return;
  // An object that is destroyed before it could be sent never appears.
  const bool came = told_.contains(id) || (vanished_.contains(id) && vanished_.at(id) >= tick);
  if (biography.destroyed != 0 && !came) return;

  ++model_->tally.events;
  const std::uint32_t due = biography.at(tick).stamp;
  const auto check = [&](const char* where, std::uint32_t stamp) {
    if (stamp >= due) return;
    model_->failures.add("an event of tick {} finds {} as of tick {} in {}, and not {}", tick, model_->name(id), stamp,
                         where, due);
  };
  const auto stamp_of = [](const Body* body) { return body != nullptr ? body->stamp : 0; };
  check("the notices so far", told_.contains(id) ? told_.at(id) : 0);
  check("shown", stamp_of(screen_->shown(id)));
  check("latest", stamp_of(screen_->latest(id)));
}

void Handlers::check_end() {
  if (next_news_.value_or(model_->news.size()) != model_->news.size()) {
    model_->failures.add("only {} of {} events came", *next_news_, model_->news.size());
  }
  for (const auto& [id, biography] : model_->objects) {
    const bool seen = biography.destroyed == 0 && biography.sights[player_].unseen_for == 0;
    const std::uint32_t told = told_.contains(id) ? told_.at(id) : 0;
    if (told != (seen ? biography.states.back().stamp : 0)) {
      model_->failures.add("in the end the player has {} as of tick {}, and the host {} it as {}", model_->name(id),
                           told, seen ? "shows" : "does not show", describe(biography.states.back()));
    }
  }
}

}  // namespace one_moment

#include "sim/spaces/player.h"

#include <gtest/gtest.h>
#include <old.net.h>

namespace spaces {

Player::Player(const Wire& its_wire, const rep::LinkConditions& conditions, std::uint64_t seed,
               const std::set<rep::AnyId>& exempt)
    : wire(its_wire),
      link(conditions, seed),
      client(wire.old_schema ? old_net::schema() : net::schema(),
             {.encoding = wire.encoding, .wire_level = wire.level}),
      exempt_(&exempt) {}

// The tables that both schemas have are laid out alike, so one `dispatch` serves both.
void Player::run_frame(rep::Time now) {
  client.receive(now);
  net::dispatch(client, *this);
  for ([[maybe_unused]] const rep::Step step : client.steps()) {
    for (const auto [id, hero] : client.predicted<net::Hero>()) client.set_input(id, {.x = 1});
  }
  check_frame();
  client.flush();
}

std::set<rep::AnyId> Player::shown() const {
  std::set<rep::AnyId> ids;
  for (const rep::AnyId id : client.shown()) ids.insert(id);
  return ids;
}

// A client that reads in place sees the host's present values, whatever it has been told.
bool Player::says_where(rep::AnyId id, std::uint32_t where) const {
  return wire.encoding != rep::Encoding::InPlace && where != rep::all_spaces.id && !exempt_->contains(id);
}

void Player::check_frame() {
  std::set<std::uint32_t> present;
  if (wire.level >= 2) present.insert(client.space().id);
  for (const rep_timeline timeline : {REP_TIMELINE_LATEST, REP_TIMELINE_SHOWN, REP_TIMELINE_PREDICTED}) {
    rep_cursor cursor;
    for (rep_client_begin(client.handle(), timeline, 0, false, &cursor); rep_client_next(client.handle(), &cursor);) {
      const std::uint32_t where = *static_cast<const std::uint32_t*>(cursor.value);
      if (!says_where({cursor.id}, where)) continue;
      present.insert(where);
      ++objects_checked;
    }
  }
  EXPECT_LE(present.size(), 1U) << "a frame has the spaces " << testing::PrintToString(present) << " at level "
                                << wire.level;
}

void Player::check_notice(std::uint32_t where, const char* what) const {
  if (where == rep::all_spaces.id) return;
  EXPECT_TRUE(wire.level < 2 || where == told_.id) << what << " of space " << where << " came in space " << told_.id;
  const auto is_elsewhere = [&](const auto& object) {
    return object.second != where && says_where(object.first, object.second);
  };
  EXPECT_TRUE(std::ranges::none_of(announced_, is_elsewhere))
      << what << " of space " << where << " came among the objects of another, at level " << wire.level;
}

void Player::appear(rep::AnyId id, std::uint32_t where) {
  if (says_where(id, where)) check_notice(where, "an object");
  announced_[id] = where;
  story.push_back(where == rep::all_spaces.id ? "appeared all" : "appeared " + std::to_string(where));
}

void Player::vanish(rep::AnyId id) {
  story.push_back("vanished " + std::to_string(announced_.at(id)));
  announced_.erase(id);
}

void Player::on(rep::Ready /*notice*/) {
  story.emplace_back("ready");
  held_when_ready.clear();
  for (const auto& [id, where] : announced_) held_when_ready.insert(id);
}

void Player::on(rep::Traveled notice) {
  for (const auto& [id, where] : announced_) EXPECT_FALSE(says_where(id, where)) << "an object outlasted its space";
  told_ = notice.space;
  story.push_back("traveled " + std::to_string(told_.id));
}

void Player::on(const net::News& event) {
  check_notice(event.where, "an event");
  news.push_back(event.n);
  story.push_back("news " + std::to_string(event.n));
}

void Player::on(const net::Spark& effect) {
  check_notice(effect.where, "an effect");
  sparks.push_back(effect.n);
  story.push_back("spark " + std::to_string(effect.n));
}

}  // namespace spaces

#include "sim/ring/judge.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <fmt/core.h>

namespace ring_test {
namespace {

void require(bool kept, Player player, const char* breach) {
  if (!kept) throw std::runtime_error(fmt::format("player {} {}", player, breach));
}

bool agree_at(const Seat& a, const Seat& b, std::size_t tick) {
  return tick == 0 || a.turns[tick - 1].state == b.turns[tick - 1].state;
}

}  // namespace

void Judge::see(Player me, const rep::Turn<net::Pad>& turn, Time now) {
  const Seat& seat = seats_[me];
  require(turn.tick == seat.turns.size() + 1, me, "took a turn out of order");
  require(turn.inputs.size() == seats_.size(), me, "took a turn for the wrong number of players");
  for (Player player = 0; player < seats_.size(); ++player) {
    const net::Pad& pad = turn.inputs[player];
    const auto departure = seat.departures.find(player);
    const bool present = departure == seat.departures.end() || turn.tick <= departure->second.tick;
    require(turn.has(player) == present, me, "took a turn that contradicts a player's last tick");
    if (!present) {
      require(pad.stamp == 0 && pad.shot == 0, me, "took an input from one who is gone");
      continue;
    }
    // Even on a fork, a player has only one input for a tick.
    if (turn.tick > streams_[player].inputs.size()) see_new_input(player, pad, now);
    const net::Pad& first = streams_[player].inputs[turn.tick - 1];
    require(pad.stamp == first.stamp && pad.shot == first.shot, me, "took another input than the others did");
  }
}

void Judge::see_new_input(Player player, const net::Pad& pad, Time now) {
  Stream& stream = streams_[player];
  const Seat& seat = seats_[player];
  stream.inputs.push_back(pad);
  if (pad.shot != 0) require(pad.shot == ++stream.shots, player, "had a press lost or doubled");
  require(stream.shots <= seat.presses.size(), player, "had a press made up");
  if (pad.stamp == 0) {
    return require(!seat.running() || seat.ring->state() == rep::RingState::Finishing, player, "gave a blank input");
  }
  const Time set_at = now - 1ms * ((now / 1ms + 1 - pad.stamp) % kStampRange);
  require(set_at >= std::exchange(stream.set_at, set_at), player, "had its inputs reordered");
  require(stream.shots == seat.presses.size() || seat.presses[stream.shots] > set_at, player, "had a press lost");
}

void Judge::see(Player me, const rep::RingNotice& notice) {
  using Notice = rep::RingNotice::Kind;
  const Seat& seat = seats_[me];
  require(!seat.end, me, "had a notice after the last");
  if (notice.kind == Notice::PlayerLeft) {
    require(!seat.departures.contains(notice.player), me, "lost a player twice");
    require(notice.tick >= seat.turns.size(), me, "was given a last tick that it had already passed");
  } else if (notice.kind == Notice::Forked) {
    require(!options_->need_majority, me, "played on without a majority");
  } else if (notice.kind == Notice::Desync) {
    const rep::Tick cause = std::max(seat.desync_at, seats_[notice.player].desync_at);
    require(cause != 0 && !seat.desyncs.contains(notice.player), me, "reported a desync that there was not");
    require(notice.tick >= cause, me, "reported a desync before it happened");
  } else if (notice.kind == Notice::Ended) {
    require(notice.tick == seat.turns.size(), me, "ended on another tick than its last");
    require(notice.error ? !notice.error.message().empty() : seat.quit || notice.tick == options_->ticks, me,
            "ended without a reason");
    require(notice.error.code() != rep::Code::BadPacket, me, "found the others' accounts contradictory");
  }
}

void Judge::see_ring(Player me) {
  const Seat& seat = seats_[me];
  const rep::RingStats& stats = seat.stats;
  const std::pair ring{stats.members, stats.server};
  require(has(stats.members, me) && has(stats.members, stats.server), me, "is in a ring that lacks it or a server");
  if (!seat.forked) {
    require(epochs_.try_emplace(stats.epoch, ring).first->second == ring, me, "has its own idea of an epoch");
    for (const auto& [player, notice] : seat.departures) {
      require(last_ticks_.try_emplace(player, notice.tick).first->second == notice.tick, me,
              "has its own idea of a player's last tick");
    }
  }
  for (Player player = 0; player < me; ++player) {
    const Seat& other = seats_[player];
    if (other.stats.epoch != stats.epoch || other.stats.members != stats.members || other.forked != seat.forked) {
      continue;
    }
    require(agree_at(seat, other, std::min(seat.turns.size(), other.turns.size())), me,
            "has played other turns than a member of its ring");
  }
}

void Judge::see_all(Time now, Time last_fault) {
  // Ten seconds cover a start, or a finish, at which the others never answer.
  const Time patience = 10s + 9 * options_->timeout;
  for (Player me = 0; me < seats_.size(); ++me) {
    const Seat& seat = seats_[me];
    if (seat.started) see_ring(me);
    if (!seat.running()) continue;
    const Time since =
        std::max({last_fault, seat.paused_until, seat.idle_until, seat.turns.empty() ? 0s : seat.turns.back().at});
    require(now - since <= patience, me, "hangs");
    // Three seconds, and three laps of half a second.
    const bool playing = seat.ring->state() == rep::RingState::Playing;
    require(!playing || seat.stats.complete - seat.turns.size() <= options_->tick_rate * 14 / 3, me,
            "queues turns without bound");
  }
}

Players Judge::survivors() const {
  Players players = 0;
  for (Player me = 0; me < seats_.size(); ++me) {
    const Seat& seat = seats_[me];
    if (seat.end && !*seat.end && !seat.forked && seat.turns.size() == options_->ticks) players |= only(me);
  }
  return players;
}

void Judge::see_films() const {
  for (Player me = 0; me < seats_.size(); ++me) {
    if (has(survivors(), me)) {
      require(agree_at(seats_[me], seats_[static_cast<Player>(std::countr_zero(survivors()))], options_->ticks), me,
              "ended with another result than the others");
    }
    if (options_->films && seats_[me].started) see_film(me);
  }
}

void Judge::see_film(Player me) const {
  const Seat& seat = seats_[me];
  Ring ring(net::schema());
  require(!ring.play_film(seat.film), me, "left a film that cannot be opened");
  ring.set_speed(HUGE_VAL);
  ring.receive({});
  std::uint64_t state = 0;
  rep::Tick length = 0;
  for (const rep::Turn<net::Pad> turn : ring.turns()) {
    state = simulate(state, turn);
    length = turn.tick;
    require(length <= seat.turns.size() && state == seat.turns[length - 1].state, me, "filmed what it did not play");
    ring.set_hash(seat.hash(length, state));
  }
  while (const std::optional<rep::RingNotice> notice = ring.poll()) {
    require(notice->kind != rep::RingNotice::Kind::Desync, me, "filmed other hashes than it gave");
    require(!notice->error || seat.dead(), me, "left a film that is not whole");
  }
  require(!seat.end || *seat.end || length == seat.turns.size(), me, "ended well, and left turns out of its film");
  if (seat.forked || survivors() == 0) return;
  require(agree_at(seat, seats_[static_cast<Player>(std::countr_zero(survivors()))], length), me,
          "filmed a turn that the survivors did not play");
}

}  // namespace ring_test

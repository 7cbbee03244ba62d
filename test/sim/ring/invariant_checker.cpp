#include "sim/ring/invariant_checker.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <fmt/core.h>

namespace ring_test {
namespace {

void require(bool kept, Player player, const char* breach) {
  if (!kept) throw std::runtime_error(fmt::format("player {} {}", player, breach));
}

bool agree_at(const Machine& a, const Machine& b, std::size_t tick) {
  return tick == 0 || a.turns[tick - 1].state == b.turns[tick - 1].state;
}

}  // namespace

void InvariantChecker::check(Player me, const rep::Turn<net::Pad>& turn, Time now) {
  const Machine& machine = machines_[me];
  require(turn.tick == machine.turns.size() + 1, me, "took a turn out of order");
  require(turn.inputs.size() == machines_.size(), me, "took a turn for the wrong number of players");
  for (Player player = 0; player < machines_.size(); ++player) {
    const net::Pad& pad = turn.inputs[player];
    const auto departure = machine.departures.find(player);
    const bool present = departure == machine.departures.end() || turn.tick <= departure->second.tick;
    require(turn.has(player) == present, me, "took a turn that contradicts a player's last tick");
    if (!present) {
      require(pad.stamp == 0 && pad.shot == 0, me, "took an input from one who is gone");
      continue;
    }
    // Even on a fork, a player has only one input for a tick.
    if (turn.tick > streams_[player].inputs.size()) check_new_input(player, pad, now);
    const net::Pad& first = streams_[player].inputs[turn.tick - 1];
    require(pad.stamp == first.stamp && pad.shot == first.shot, me, "took another input than the others did");
  }
}

void InvariantChecker::check_new_input(Player player, const net::Pad& pad, Time now) {
  Stream& stream = streams_[player];
  const Machine& machine = machines_[player];
  stream.inputs.push_back(pad);
  if (pad.shot != 0) require(pad.shot == ++stream.shots, player, "had a press lost or doubled");
  require(stream.shots <= machine.presses.size(), player, "had a press made up");
  if (pad.stamp == 0) {
    return require(!machine.running() || machine.ring->state() == rep::RingState::Finishing, player,
                   "gave a blank input");
  }
  const Time set_at = now - 1ms * ((now / 1ms + 1 - pad.stamp) % kStampRange);
  require(set_at >= std::exchange(stream.set_at, set_at), player, "had its inputs reordered");
  require(stream.shots == machine.presses.size() || machine.presses[stream.shots] > set_at, player, "had a press lost");
}

void InvariantChecker::check(Player me, const rep::RingNotice& notice) {
  using Notice = rep::RingNotice::Kind;
  const Machine& machine = machines_[me];
  require(!machine.end, me, "had a notice after the last");
  if (notice.kind == Notice::PlayerLeft) {
    require(!machine.departures.contains(notice.player), me, "lost a player twice");
    require(notice.tick >= machine.turns.size(), me, "was given a last tick that it had already passed");
  } else if (notice.kind == Notice::Forked) {
    require(!options_->need_majority, me, "played on without a majority");
  } else if (notice.kind == Notice::Desync) {
    const rep::Tick cause = std::max(machine.desync_at, machines_[notice.player].desync_at);
    require(cause != 0 && !machine.desyncs.contains(notice.player), me, "reported a desync that there was not");
    require(notice.tick >= cause, me, "reported a desync before it happened");
  } else if (notice.kind == Notice::Ended) {
    require(notice.tick == machine.turns.size(), me, "ended on another tick than its last");
    require(notice.error ? !notice.error.message().empty() : machine.quit || notice.tick == options_->ticks, me,
            "ended without a reason");
    require(notice.error.code() != rep::Code::BadPacket, me, "found the others' accounts contradictory");
  }
}

void InvariantChecker::check_ring(Player me) {
  const Machine& machine = machines_[me];
  const rep::RingStats& stats = machine.stats;
  const std::pair ring{stats.members, stats.server};
  require(has(stats.members, me) && has(stats.members, stats.server), me, "is in a ring that lacks it or a server");
  if (!machine.forked) {
    require(epochs_.try_emplace(stats.epoch, ring).first->second == ring, me, "has its own idea of an epoch");
    for (const auto& [player, notice] : machine.departures) {
      require(last_ticks_.try_emplace(player, notice.tick).first->second == notice.tick, me,
              "has its own idea of a player's last tick");
    }
  }
  for (Player player = 0; player < me; ++player) {
    const Machine& other = machines_[player];
    if (other.stats.epoch != stats.epoch || other.stats.members != stats.members || other.forked != machine.forked) {
      continue;
    }
    require(agree_at(machine, other, std::min(machine.turns.size(), other.turns.size())), me,
            "has played other turns than a member of its ring");
  }
}

void InvariantChecker::check_all(Time now, Time last_fault) {
  // Ten seconds cover a start, or a finish, at which the others never answer.
  const Time patience = 10s + 9 * options_->timeout;
  for (Player me = 0; me < machines_.size(); ++me) {
    const Machine& machine = machines_[me];
    if (machine.started) check_ring(me);
    if (!machine.running()) continue;
    const Time since = std::max(
        {last_fault, machine.paused_until, machine.idle_until, machine.turns.empty() ? 0s : machine.turns.back().at});
    require(now - since <= patience, me, "hangs");
    // The queue may hold three seconds of turns, and three more laps of half a second each.
    const bool playing = machine.ring->state() == rep::RingState::Playing;
    require(!playing || machine.stats.complete - machine.turns.size() <= options_->tick_rate * 14 / 3, me,
            "queues turns without bound");
  }
}

Players InvariantChecker::survivors() const {
  Players players = 0;
  for (Player me = 0; me < machines_.size(); ++me) {
    const Machine& machine = machines_[me];
    if (machine.end && !*machine.end && !machine.forked && machine.turns.size() == options_->ticks) players |= only(me);
  }
  return players;
}

void InvariantChecker::check_films() const {
  for (Player me = 0; me < machines_.size(); ++me) {
    if (has(survivors(), me)) {
      require(agree_at(machines_[me], machines_[static_cast<Player>(std::countr_zero(survivors()))], options_->ticks),
              me, "ended with another result than the others");
    }
    if (options_->films && machines_[me].started) check_film(me);
  }
}

void InvariantChecker::check_film(Player me) const {
  const Machine& machine = machines_[me];
  Ring ring(net::schema());
  require(!ring.play_film(machine.film), me, "left a film that cannot be opened");
  ring.set_speed(HUGE_VAL);
  ring.receive({});
  std::uint64_t state = 0;
  rep::Tick length = 0;
  for (const rep::Turn<net::Pad> turn : ring.turns()) {
    state = simulate(state, turn);
    length = turn.tick;
    require(length <= machine.turns.size() && state == machine.turns[length - 1].state, me,
            "filmed what it did not play");
    ring.set_hash(machine.hash(length, state));
  }
  while (const std::optional<rep::RingNotice> notice = ring.poll()) {
    require(notice->kind != rep::RingNotice::Kind::Desync, me, "filmed other hashes than it gave");
    require(!notice->error || machine.dead(), me, "left a film that is not whole");
  }
  require(!machine.end || *machine.end || length == machine.turns.size(), me,
          "ended well, and left turns out of its film");
  if (machine.forked || survivors() == 0) return;
  require(agree_at(machine, machines_[static_cast<Player>(std::countr_zero(survivors()))], length), me,
          "filmed a turn that the survivors did not play");
}

}  // namespace ring_test

#include "sim/ring/contest.h"

#include <algorithm>
#include <random>
#include <stdexcept>

namespace ring_test {
namespace {

// More than a tick, and no multiple of one.
constexpr Time kBetweenPresses = 107ms;
// A link runs in the frames of the player that dialled it, so a dead one's last packets need a few more.
constexpr Time kAfterlife = 200ms;

}  // namespace

Match::Match(const Options& given)
    : options(given), network(given.players, given.link, given.seed), seats(given.players), judge_(options, seats) {
  network.filter = [this](const Sent& sent) { return decide(sent); };
  if (options.films) {
    folder_ = std::filesystem::temp_directory_path() / ("ring-test-" + std::to_string(std::random_device()()));
    std::filesystem::create_directory(folder_);
  }
  for (Player me = 0; me < options.players; ++me) {
    Seat& seat = seats[me];
    seat.ring = make_ring(me);
    seat.film = (folder_ / std::to_string(me)).string();
    if (options.films && seat.ring->record(seat.film)) throw std::runtime_error("cannot write " + seat.film);
    if (!options.gatherer || me == 0) begin(*seat.ring, me);
  }
  // Players are numbered as they arrive.
  for (Player me = 1; options.gatherer && me < options.players; ++me) {
    begin(*seats[me].ring, me);
    while (seats[0].ring->match().players == me && seats[me].running()) step();
    note_fault();
  }
  seats[0].ring->start();
}

Match::~Match() {
  network.filter = {};
  seats.clear();
  std::error_code ignored;
  if (options.films) std::filesystem::remove_all(folder_, ignored);
}

Ring Match::make_ring(Player me) {
  const auto dial = [this, me](std::string_view address) {
    const auto other = static_cast<Player>(address[0] - '0');
    return network.link(me, other).to(*seats[other].endpoint);
  };
  Ring ring(net::schema(), {.timeout = options.timeout,
                            .join_timeout = 8s,
                            .need_majority = options.need_majority,
                            .no_playout = options.no_playout,
                            .dial = dial});
  seats[me].endpoint = ring.local(std::to_string(me));
  return ring;
}

void Match::begin(Ring& ring, Player me) const {
  const rep::RingSetup setup{.tick_rate = options.tick_rate};
  if (options.gatherer) return me == 0 ? ring.gather(setup) : ring.join("0");
  std::vector<std::string> addresses;
  for (Player player = 0; player < options.players; ++player) addresses.push_back(std::to_string(player));
  ring.meet(me, addresses, setup);
}

rep::PacketFate Match::decide(const Sent& sent) {
  if (trap_ && std::ranges::find(trap_->kinds, sent.kind) != trap_->kinds.end()) {
    const Player victim = trap_->inbound ? sent.to : sent.from;
    if (sprung_at_ == kNever && has(trap_->victims & ~dead(), victim) && trap_->spared-- == 0) {
      sprung_on_ = victim;
      sprung_at_ = now_;
    }
    if (sprung_at_ != kNever && victim == sprung_on_) return {.drop = true};
  }
  return filter ? filter(sent) : rep::PacketFate();
}

void Match::step() {
  now_ += options.frame;
  for (Player me = 0; me < options.players; ++me) run_frame(me);
  // What else it sent in that frame may meet the filter only in the next.
  if (now_ > sprung_at_) {
    kill(sprung_on_);
    trap_.reset();
    sprung_at_ = kNever;
  }
  if (judged) judge_.see_all(now_, last_fault_);
}

void Match::run_frame(Player me) {
  Seat& seat = seats[me];
  if (now_ >= seat.dies_at) seat.ring.reset();
  if (!seat.ring || seat.end || now_ < seat.paused_until) return;
  net::Pad pad{.stamp = static_cast<std::uint16_t>(1 + now_ / 1ms % kStampRange)};
  if (seat.ring->state() == rep::RingState::Playing &&
      (seat.presses.empty() || now_ - std::max(seat.presses.back(), seat.paused_until) >= kBetweenPresses)) {
    seat.presses.push_back(now_);
    pad.shot = static_cast<std::uint16_t>(seat.presses.size());
  }
  seat.ring->set_input(pad);
  // No two machines' clocks begin together.
  seat.ring->receive(me * 1000s + std::chrono::duration_cast<Time>(now_ * seat.clock_rate));
  if (!seat.dead()) {
    take_notices(me);
    take_turns(me);
    seat.stats = seat.ring->stats();
  }
  // Its ring may fork in those frames, and film that.
  while (const std::optional<rep::RingNotice> notice = seat.dead() ? seat.ring->poll() : std::nullopt) {
    seat.forked = seat.forked || notice->kind == rep::RingNotice::Kind::Forked;
  }
  seat.ring->flush();
}

void Match::take_notices(Player me) {
  using Notice = rep::RingNotice::Kind;
  Seat& seat = seats[me];
  while (const std::optional<rep::RingNotice> notice = seat.ring->poll()) {
    if (judged) judge_.see(me, *notice);
    if (notice->kind == Notice::Started) seat.started = true;
    if (notice->kind == Notice::Forked) seat.forked = true;
    if (notice->kind == Notice::PlayerLeft) seat.departures[notice->player] = *notice;
    if (notice->kind == Notice::Desync) seat.desyncs[notice->player] = notice->tick;
    if (notice->kind == Notice::Ended) {
      seat.end = notice->error;
      seat.ended_at = now_;
    }
  }
}

void Match::take_turns(Player me) {
  Seat& seat = seats[me];
  const auto busy = [&] { return !seat.turns.empty() && now_ - seat.turns.back().at < seat.between_turns; };
  if (now_ < seat.idle_until || busy()) return;
  for (const rep::Turn<net::Pad> turn : seat.ring->turns()) {
    if (judged) judge_.see(me, turn, now_);
    seat.turns.push_back({turn.present, simulate(seat.state(), turn), now_});
    seat.ring->set_hash(seat.hash(turn.tick, seat.state()));
    if (judged && turn.inputs[me].shot != 0) seat.delays.push_back(now_ - seat.presses[turn.inputs[me].shot - 1U]);
    if (turn.tick == options.ticks) seat.ring->finish();
    if (busy()) break;
  }
}

void Match::play(Time span) {
  for (const Time end = now_ + span; now_ < end;) step();
}

void Match::play_to(rep::Tick tick) {
  const auto there = [&](const Seat& seat) { return seat.turns.size() >= tick; };
  while (std::ranges::any_of(seats, &Seat::running) && std::ranges::none_of(seats, there)) step();
}

Players Match::play_out() {
  while (std::ranges::any_of(seats, &Seat::running)) step();
  for (Seat& seat : seats) seat.ring.reset();
  judge_.see_films();
  return judge_.survivors();
}

void Match::kill(Player player) {
  if (!seats[player].running()) return;
  seats[player].dies_at = now_ + kAfterlife;
  network.unplug(player, true);
  note_fault();
}

void Match::pause(Player player, Time span) {
  seats[player].paused_until = std::max(seats[player].paused_until, now_ + span);
  note_fault();
}

void Match::quit(Player player) {
  if (!seats[player].running()) return;
  seats[player].quit = true;
  seats[player].ring->finish();
  note_fault();
}

rep::Error Match::restart(Player player) {
  seats[player].ring.reset();
  network.unplug(player, false);
  Ring ring = make_ring(player);
  begin(ring, player);
  for (const Time end = now_ + 10s; now_ < end; step()) {
    ring.receive(now_);
    ring.flush();
    if (const std::optional<rep::RingNotice> notice = ring.poll()) return notice->error;
  }
  return {};
}

Players Match::dead() const {
  Players players = 0;
  for (Player player = 0; player < options.players; ++player) players |= seats[player].dead() ? only(player) : 0;
  return players;
}

Players Match::forked() const {
  Players players = 0;
  for (Player player = 0; player < options.players; ++player) players |= seats[player].forked ? only(player) : 0;
  return players;
}

Time Match::longest_wait(Players players, Time since) const {
  Time longest = {};
  for (Player player = 0; player < options.players; ++player) {
    const std::vector<Taken>& turns = seats[player].turns;
    for (std::size_t i = 1; has(players, player) && i < turns.size(); ++i) {
      longest = std::max(longest, turns[i].at - std::max(turns[i - 1].at, since));
    }
  }
  return longest;
}

}  // namespace ring_test

#include "sim/ring/match.h"

#include <algorithm>
#include <random>
#include <stdexcept>

namespace ring_test {
namespace {

// The time between button presses is more than a tick, and no multiple of one.
constexpr Time kBetweenPresses = 107ms;
// A simulated link runs in the frames of the player that dialled it. So a dead player runs frames for this much longer,
// to deliver its last packets.
constexpr Time kLingerAfterDeath = 200ms;

}  // namespace

Match::Match(const Options& given)
    : options(given),
      network(given.players, given.link, given.seed),
      machines(given.players),
      checker_(options, machines) {
  network.filter = [this](const Sent& sent) { return decide(sent); };
  if (options.films) {
    folder_ = std::filesystem::temp_directory_path() / ("ring-test-" + std::to_string(std::random_device()()));
    std::filesystem::create_directory(folder_);
  }
  for (Player me = 0; me < options.players; ++me) {
    Machine& machine = machines[me];
    machine.ring = make_ring(me);
    machine.film = (folder_ / std::to_string(me)).string();
    if (options.films && machine.ring->record(machine.film)) throw std::runtime_error("cannot write " + machine.film);
    if (!options.gatherer || me == 0) begin(*machine.ring, me);
  }
  // Players are numbered as they arrive.
  for (Player me = 1; options.gatherer && me < options.players; ++me) {
    begin(*machines[me].ring, me);
    while (machines[0].ring->match().players == me && machines[me].running()) step();
    note_fault();
  }
  machines[0].ring->start();
}

Match::~Match() {
  network.filter = {};
  machines.clear();
  std::error_code ignored;
  if (options.films) std::filesystem::remove_all(folder_, ignored);
}

Ring Match::make_ring(Player me) {
  const auto dial = [this, me](std::string_view address) {
    const auto other = static_cast<Player>(address[0] - '0');
    return network.link(me, other).to(*machines[other].endpoint);
  };
  Ring ring(net::schema(), {.timeout = options.timeout,
                            .join_timeout = 8s,
                            .need_majority = options.need_majority,
                            .no_playout = options.no_playout,
                            .dial = dial});
  machines[me].endpoint = ring.local(std::to_string(me));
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
  if (trigger_ && std::ranges::find(trigger_->kinds, sent.kind) != trigger_->kinds.end()) {
    const Player victim = trigger_->inbound ? sent.to : sent.from;
    if (triggered_at_ == kNever && has(trigger_->victims & ~dead(), victim) && trigger_->spared-- == 0) {
      triggered_by_ = victim;
      triggered_at_ = now_;
    }
    if (triggered_at_ != kNever && victim == triggered_by_) return {.drop = true};
  }
  return filter ? filter(sent) : rep::PacketFate();
}

void Match::step() {
  now_ += options.frame;
  for (Player me = 0; me < options.players; ++me) run_frame(me);
  // The kill comes a frame after the trigger, because the victim's other packets of that frame may reach the filter
  // only in the next.
  if (now_ > triggered_at_) {
    kill(triggered_by_);
    trigger_.reset();
    triggered_at_ = kNever;
  }
  if (checked) checker_.check_all(now_, last_fault_);
}

void Match::run_frame(Player me) {
  Machine& machine = machines[me];
  if (now_ >= machine.dies_at) machine.ring.reset();
  if (!machine.ring || machine.end || now_ < machine.paused_until) return;
  net::Pad pad{.stamp = static_cast<std::uint16_t>(1 + now_ / 1ms % kStampRange)};
  if (machine.ring->state() == rep::RingState::Playing &&
      (machine.presses.empty() || now_ - std::max(machine.presses.back(), machine.paused_until) >= kBetweenPresses)) {
    machine.presses.push_back(now_);
    pad.shot = static_cast<std::uint16_t>(machine.presses.size());
  }
  machine.ring->set_input(pad);
  // No two machines' clocks begin together.
  machine.ring->receive(me * 1000s + std::chrono::duration_cast<Time>(now_ * machine.clock_rate));
  if (!machine.dead()) {
    take_notices(me);
    take_turns(me);
    machine.stats = machine.ring->stats();
  }
  // A dead player's ring may fork in the frames that it lingers for, and its film then records the fork.
  while (const std::optional<rep::RingNotice> notice = machine.dead() ? machine.ring->poll() : std::nullopt) {
    machine.forked = machine.forked || notice->kind == rep::RingNotice::Kind::Forked;
  }
  machine.ring->flush();
}

void Match::take_notices(Player me) {
  using Notice = rep::RingNotice::Kind;
  Machine& machine = machines[me];
  while (const std::optional<rep::RingNotice> notice = machine.ring->poll()) {
    if (checked) checker_.check(me, *notice);
    if (notice->kind == Notice::Started) machine.started = true;
    if (notice->kind == Notice::Forked) machine.forked = true;
    if (notice->kind == Notice::PlayerLeft) machine.departures[notice->player] = *notice;
    if (notice->kind == Notice::Desync) machine.desyncs[notice->player] = notice->tick;
    if (notice->kind == Notice::Ended) {
      machine.end = notice->error;
      machine.ended_at = now_;
    }
  }
}

void Match::take_turns(Player me) {
  Machine& machine = machines[me];
  const auto busy = [&] { return !machine.turns.empty() && now_ - machine.turns.back().at < machine.between_turns; };
  if (now_ < machine.idle_until || busy()) return;
  for (const rep::Turn<net::Pad> turn : machine.ring->turns()) {
    if (checked) checker_.check(me, turn, now_);
    machine.turns.push_back({turn.present, simulate(machine.state(), turn), now_});
    machine.ring->set_hash(machine.hash(turn.tick, machine.state()));
    if (checked && turn.inputs[me].shot != 0)
      machine.delays.push_back(now_ - machine.presses[turn.inputs[me].shot - 1U]);
    if (turn.tick == options.ticks) machine.ring->finish();
    if (busy()) break;
  }
}

void Match::play(Time span) {
  for (const Time end = now_ + span; now_ < end;) step();
}

void Match::play_to(rep::Tick tick) {
  const auto there = [&](const Machine& machine) { return machine.turns.size() >= tick; };
  while (std::ranges::any_of(machines, &Machine::running) && std::ranges::none_of(machines, there)) step();
}

Players Match::play_out() {
  while (std::ranges::any_of(machines, &Machine::running)) step();
  for (Machine& machine : machines) machine.ring.reset();
  checker_.check_films();
  return checker_.survivors();
}

void Match::kill(Player player) {
  if (!machines[player].running()) return;
  machines[player].dies_at = now_ + kLingerAfterDeath;
  network.unplug(player, true);
  note_fault();
}

void Match::pause(Player player, Time span) {
  machines[player].paused_until = std::max(machines[player].paused_until, now_ + span);
  note_fault();
}

void Match::quit(Player player) {
  if (!machines[player].running()) return;
  machines[player].quit = true;
  machines[player].ring->finish();
  note_fault();
}

rep::Error Match::restart(Player player) {
  machines[player].ring.reset();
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
  for (Player player = 0; player < options.players; ++player) players |= machines[player].dead() ? only(player) : 0;
  return players;
}

Players Match::forked() const {
  Players players = 0;
  for (Player player = 0; player < options.players; ++player) players |= machines[player].forked ? only(player) : 0;
  return players;
}

Time Match::longest_wait(Players players, Time since) const {
  Time longest = {};
  for (Player player = 0; player < options.players; ++player) {
    const std::vector<TakenTurn>& turns = machines[player].turns;
    for (std::size_t i = 1; has(players, player) && i < turns.size(); ++i) {
      longest = std::max(longest, turns[i].at - std::max(turns[i - 1].at, since));
    }
  }
  return longest;
}

}  // namespace ring_test

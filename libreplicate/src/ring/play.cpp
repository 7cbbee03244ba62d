#include "ring/play.h"

#include <numeric>

#include <fmt/core.h>

#include "ring/lobby.h"

namespace replicate::impl::ring {
namespace {

constexpr Time kBetweenStatuses = 200 * kMillisecond;
// For the last players' links to open.
constexpr Time kOpening = 5 * kSecond;
constexpr Time kLongestFirstLap = 10 * kSecond;
// For the others to learn of a decision, or that all have finished.
constexpr Time kLinger = 400 * kMillisecond;
constexpr std::size_t kEpochsRemembered = 32;
constexpr std::uint32_t kMostSecondsBehind = 3;

// FNV-1a, so that those who install the same decisions have the same id, and forks differ.
std::uint32_t next_id(std::uint32_t id, const Decision& decision) {
  const auto add = [&](std::uint64_t value) { id = (id ^ static_cast<std::uint32_t>(value)) * 16777619U; };
  for (const Player player : decision.order) add(player + 1);
  add(decision.left << 1U | (decision.forked ? 1U : 0U));
  for (const Tail& tail : decision.tails) add(tail.end);
  return id;
}

}  // namespace

Play::Play(const Settings& settings, const Type& input, const Match& match, std::uint32_t first_epoch, Mesh& mesh,
           Sampler& sampler, Notices& notices, rep_ring_stats& stats, Time now)
    : settings_(&settings),
      me_(match.me),
      tick_rate_(match.tick_rate),
      timeout_(settings.config.timeout),
      mesh_(&mesh),
      sampler_(&sampler),
      notices_(&notices),
      stats_(&stats),
      send_([this](Player to, const Message& message) {
        mesh_->send(to, {me_, epoch_.id, message});
      }),
      now_(now),
      streams_(match.players, default_words(input.layout), mesh.codec().longest_run(match)),
      roll_(match.me, 2 * timeout_ / 3),
      playout_(match.tick_rate),
      epoch_{first_epoch, 0, std::vector<Player>(match.players)},
      first_lap_(kOpening) {
  std::iota(epoch_.order.begin(), epoch_.order.end(), 0);
  sampler.start(match.tick_rate, streams_.longest_run(), now);
  begin_epoch();
}

void Play::begin_epoch() {
  circuit_.emplace(epoch_, me_, streams_, *sampler_, send_, *stats_, now_);
  recovery_.emplace(epoch_, Recovery::Rules{me_, timeout_, settings_->config.need_majority}, roll_, *circuit_, streams_,
                    send_);
  roll_.start_epoch();
  leaver_since_.reset();
  status_at_ = INT64_MIN;
}

void Play::begin_frame(Time now) {
  if (now - now_ > timeout_ / 3) {
    circuit_->excuse(now - now_);
    recovery_->excuse(now - now_);
  }
  now_ = now;
  sampler_->advance(now);
}

void Play::handle(const Mesh::Event& event) {
  // The other end cannot send on a link until it has heard who dialled.
  if (event.kind == LinkEvent::Kind::Opened && event.route.dialled) status_at_ = INT64_MIN;
  if (event.kind != LinkEvent::Kind::Packet) return;
  const Packet& packet = event.packet;
  if (std::holds_alternative<Knock>(packet.message) && !event.route.dialled) {
    return Lobby::turn_away(*mesh_, event.route.peer, {REP_REFUSED, "the match has begun"});
  }
  if (event.route.dialled ? packet.from != *event.route.dialled : packet.from <= me_) return;
  if (packet.epoch != epoch_.id || end_) return answer_laggard(event);
  if (!has(epoch_.members(), packet.from)) return;
  if (!event.route.dialled) mesh_->claim(event.route.peer, packet.from);
  roll_.hear(packet.from, now_);
  if (!receive(packet.from, packet.message)) ++stats_->bad_packets;
}

bool Play::receive(Player from, const Message& message) {
  return std::visit(
      [&]<class T>(const T& body) {
        if constexpr (std::is_same_v<T, Token>) {
          return circuit_->receive(from, body, now_);
        } else if constexpr (std::is_same_v<T, Decision>) {
          return install(body, false);
        } else if constexpr (std::is_same_v<T, Ack>) {
          circuit_->receive(from, body, now_);
        } else if constexpr (std::is_same_v<T, Status>) {
          roll_.note(from, body);
          hashes_.receive(from, body.checksum, now_);
        } else if constexpr (std::is_same_v<T, Evidence>) {
          hashes_.receive(from, body, now_);
        } else if constexpr (requires { recovery_->receive(from, body, now_); }) {
          recovery_->receive(from, body, now_);
        } else {
          return false;
        }
        return true;
      },
      message);
}

// So that one who is behind catches up, and one who was cut out learns of it.
void Play::answer_laggard(const Mesh::Event& event) {
  const Player from = event.packet.from;
  const auto past = std::ranges::find(past_, event.packet.epoch, &Past::id);
  if (past == past_.end() || !has(past->members, from) || std::holds_alternative<Decision>(event.packet.message))
    return;
  if (!event.route.dialled) mesh_->claim(event.route.peer, from);
  if (now_ - past->told_at[from] < kRepeat) return;
  past->told_at[from] = now_;
  needed_until_ = now_ + kLinger;
  mesh_->send(from, {me_, past->id, past->decision});
}

bool Play::install(const Decision& decision, bool ours) {
  const Players before = epoch_.members();
  const Players after = Epoch::members_of(decision.order);
  if ((after & ~before) != 0 || std::popcount(after) != std::ssize(decision.order)) return false;
  const bool stays = has(after, me_);
  // A fork binds only those who are in it, and those who leave and whose vote no quorum needs.
  const bool released = has(decision.left, me_) && (ours || !epoch_.is_quorum(roll_.reaches(before, now_)));
  if (decision.forked && !stays && !released) return true;
  std::uint64_t shortest = UINT64_MAX;
  std::uint64_t longest = 0;
  for_each_player(before, [&](Player player) {
    shortest = std::min(shortest, decision.tails[player].end);
    longest = std::max(longest, decision.tails[player].end);
  });
  if (longest - shortest > streams_.longest_run() || (stays && !streams_.can_take(decision.tails))) return false;

  if (ours) for_each_player(before & ~only(me_), [&](Player player) { send_(player, decision); });
  past_.push_back({epoch_.id, before, decision});
  past_.back().told_at.fill(now_ - kRepeat);
  needed_until_ = now_ + kLinger;
  if (past_.size() > kEpochsRemembered) past_.pop_front();
  if (decision.forked && (stays || taken_ > stable())) notices_->push_back({REP_RING_NOTICE_FORKED, me_, shortest + 1});
  stable_ = std::max(stable(), shortest);
  if (!stays) {
    conclude({REP_KICKED, "the other players lost touch with this one, and went on without it"});
    return true;
  }
  streams_.take(decision.tails);
  for_each_player(before & ~after, [&](Player player) {
    const bool left = has(decision.left, player);
    streams_.close(player);
    mesh_->forget(player);
    hashes_.part(player, shortest);
    notices_->push_back(
        {REP_RING_NOTICE_PLAYER_LEFT,
         player,
         streams_.end(player),
         {left ? REP_LEFT : REP_TIMED_OUT, fmt::format("player {} {}", player, left ? "left" : "was lost")}});
  });

  // A ring that stalls with everyone there, before its first lap, may only be slow.
  const bool maybe_slow = before == after && circuit_->lap() == 0 && epoch_.number != 0;
  first_lap_ = maybe_slow ? std::min(first_lap_ + timeout_, kLongestFirstLap)
                          : std::min(2 * circuit_->usual_lap(), kLongestFirstLap);
  epoch_ = {next_id(epoch_.id, decision), epoch_.number + 1, decision.order};
  // The game stood still meanwhile, and does not make that time up.
  sampler_->trim(1);
  begin_epoch();
  return true;
}

void Play::advance() {
  if (end_) return;
  const Recovery::Symptoms symptoms = diagnose();
  recovery_->advance(symptoms, now_);
  if (const std::optional<Decision> decision = recovery_->decision(); decision && !install(*decision, true)) {
    conclude({REP_BAD_PACKET, "the players' accounts of the match contradict each other"});
  } else if (recovery_->hopeless()) {
    conclude({REP_TIMED_OUT, "this player lost touch with the majority"});
  }
  if (end_) return;
  circuit_->advance(keeps_up(), now_);
  note_arrivals();
  send_statuses(diagnose());
  report_desyncs();
  if (finishing()) check_finished();
}

void Play::report_desyncs() {
  for (const Hashes::Desync& desync : std::exchange(hashes_.found(), {})) {
    notices_->push_back({REP_RING_NOTICE_DESYNC, desync.player, desync.tick});
  }
}

// A finish is good only if no decision can undo a turn that the game has taken.
void Play::conclude(Error otherwise) {
  end_ = finishing() && taken_ <= stable() ? why_finished_ : std::move(otherwise);
  concluded_at_ = now_;
  for_each_player(epoch_.members(), [&](Player player) { hashes_.part(player, 0); });
  report_desyncs();
}

void Play::note_arrivals() {
  playout_.advance(now_);
  if (streams_.shortest() > complete_) playout_.arrive(std::exchange(complete_, streams_.shortest()), now_);
  streams_.forget_before(finishing() ? complete_ : taken_);
}

// A game that takes its turns too slowly holds the others back, and leaves before they would count that as a stall.
bool Play::keeps_up() {
  if (finishing() || complete_ - taken_ <= kMostSecondsBehind * tick_rate_ + streams_.longest_run()) {
    behind_since_.reset();
    return true;
  }
  if (!behind_since_) behind_since_ = now_;
  if (epoch_.order.size() > 1 && now_ - *behind_since_ >= timeout_) {
    finish({REP_OVER_LIMIT, "the game fell too far behind with its turns, so this player left the ring"});
  }
  return finishing();
}

// Until their last hashes have been compared. So the end of a match, where all finish on one tick, needs no decision.
bool Play::needs_leavers() const {
  bool needed = hashes_.searching();
  for_each_player(roll_.done() & epoch_.members(), [&](Player player) {
    needed = needed || roll_.status(player).checksum.tick > hashes_.newest().tick;
  });
  return needed;
}

Recovery::Symptoms Play::diagnose() {
  const Time lap = (circuit_->lap() != 0 ? 2 * circuit_->usual_lap() : first_lap_) + kSecond / tick_rate_;
  const Time absent = now_ - circuit_->seen_at();
  // A long lap explains why the token is away, but not why a member is silent.
  const auto overdue = [&](bool to_all) {
    const Time silence = roll_.longest_silence(epoch_.members(), to_all, now_) - between_statuses();
    return std::max(absent - lap, std::min(absent, silence));
  };
  if ((roll_.done() & epoch_.members()) != 0 && !leaver_since_) leaver_since_ = now_;

  return {.stalled = overdue(true) >= timeout_ || circuit_->frozen(),
          .leaver = leaver_since_ && now_ - *leaver_since_ >= (needs_leavers() ? 2 * timeout_ : timeout_ / 2),
          .alert = overdue(false) >= timeout_ / 3 || circuit_->frozen() || leaver_since_ || hashes_.searching()};
}

Time Play::between_statuses() const { return std::min(kBetweenStatuses, timeout_ / 7); }

void Play::send_statuses(Recovery::Symptoms symptoms) {
  if (status_at_ > now_ - (symptoms.alert ? kRepeat : between_statuses())) return;
  status_at_ = now_;
  const Players members = epoch_.members();
  const Status status{symptoms.stalled, roll_.hears(members, now_), roll_.reaches(members, now_),
                      roll_.done(),     recovery_->promised(),      hashes_.newest()};
  for_each_player(members & ~only(me_), [&](Player player) { send_(player, status); });
  hashes_.send_evidence(send_, now_);
}

bool Play::next_turn(Turn& turn) {
  if (closing() || taken_ == complete_) return false;
  if (paced() && now_ < playout_.due_at(taken_)) return false;
  streams_.fill(taken_++, turn);
  return true;
}

void Play::finish(Error why) {
  if (finishing() || end_) return;
  roll_.finish();
  sampler_->release();
  finished_at_ = now_;
  why_finished_ = std::move(why);
  status_at_ = INT64_MIN;
}

// Until then it passes the token and votes, or those who have turns left could not get them.
void Play::check_finished() {
  if ((epoch_.members() & ~roll_.done()) == 0 && !all_done_since_) all_done_since_ = now_;
  // With nobody left to play on, no turn can come out another way.
  if (all_done_since_) stable_ = std::max(stable_, taken_);
  const bool lingered = all_done_since_ && now_ - *all_done_since_ >= kLinger && !hashes_.searching();
  const bool overdue = now_ - finished_at_ >= 4 * timeout_ && taken_ <= stable();
  if (epoch_.order.size() == 1 || lingered || overdue) conclude({});
}

const Error* Play::end() const {
  return end_ && (now_ >= needed_until_ || now_ - concluded_at_ >= timeout_) ? &*end_ : nullptr;
}

void Play::describe(rep_ring_stats& stats) const {
  stats.members = epoch_.members();
  stats.server = epoch_.order.front();
  stats.epoch = epoch_.number;
  stats.lap = circuit_->lap();
  stats.complete = complete_;
  stats.playout_delay = paced() && complete_ != 0 ? std::max<Time>(0, playout_.due_at(complete_ - 1) - now_) : 0;
}

}  // namespace replicate::impl::ring

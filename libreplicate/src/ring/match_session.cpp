#include "ring/match_session.h"

#include <numeric>

#include <fmt/core.h>

#include "ring/lobby.h"

namespace replicate::impl::ring {
namespace {

constexpr Time kBetweenStatuses = 200 * kMillisecond;
constexpr Time kLongestFirstLap = 10 * kSecond;
// How long a session stays after its end, so that the others can learn of a decision, or that all have finished.
constexpr Time kLinger = 400 * kMillisecond;
constexpr std::size_t kEpochsRemembered = 32;
constexpr std::uint32_t kMostSecondsBehind = 3;

// Derives the next epoch's id by hashing the decision with FNV-1a. Members that install the same decisions get the same
// id, and the two sides of a fork get different ones.
std::uint32_t next_id(std::uint32_t id, const Decision& decision) {
  const auto add = [&](std::uint64_t value) { id = (id ^ static_cast<std::uint32_t>(value)) * 16777619U; };
  for (const Player player : decision.order) add(player + 1);
  add(decision.left << 1U | (decision.forked ? 1U : 0U));
  for (const InputTail& tail : decision.tails) add(tail.end);
  return id;
}

}  // namespace

MatchSession::MatchSession(const Settings& settings, const Type& input, const Match& match, std::uint32_t first_epoch,
                           PeerLinks& links, InputSampler& sampler, Notices& notices, rep_ring_stats& stats, Time now)
    : settings_(&settings),
      me_(match.me),
      tick_rate_(match.tick_rate),
      timeout_(settings.config.timeout),
      links_(&links),
      sampler_(&sampler),
      notices_(&notices),
      stats_(&stats),
      send_([this](Player to, const Message& message) {
        links_->send(to, {me_, epoch_.id, message});
      }),
      now_(now),
      input_log_(match.players, default_words(input.layout), links.codec().longest_run(match)),
      failure_detector_(match.me, 2 * timeout_ / 3),
      playout_clock_(match.tick_rate),
      epoch_{first_epoch, 0, std::vector<Player>(match.players)} {
  // The first ring is in order of player number, so player 0 is its server.
  std::iota(epoch_.order.begin(), epoch_.order.end(), 0);
  sampler.start(match.tick_rate, input_log_.longest_run(), now);
  begin_epoch();
}

void MatchSession::begin_epoch() {
  token_passer_.emplace(epoch_, me_, input_log_, *sampler_, send_, *stats_, now_);
  recovery_.emplace(epoch_, Recovery::Rules{me_, timeout_, settings_->config.need_majority}, failure_detector_,
                    *token_passer_, input_log_, send_);
  failure_detector_.start_epoch();
  leaver_since_.reset();
  status_at_ = INT64_MIN;
}

void MatchSession::begin_frame(Time now) {
  // A long gap between frames is this program's own stall, and must not be taken for a failure of the others.
  if (now - now_ > timeout_ / 3) {
    token_passer_->skip_local_stall(now - now_);
    recovery_->skip_local_stall(now - now_);
  }
  now_ = now;
  sampler_->advance(now);
}

void MatchSession::handle(const PeerLinks::Event& event) {
  // The listening end cannot send on a new link until a packet has told it who dialled, so a Status goes at once.
  if (event.kind == LinkEvent::Kind::Opened && event.route.dialled) status_at_ = INT64_MIN;
  if (event.kind != LinkEvent::Kind::Packet) return;
  const Packet& packet = event.packet;
  if (std::holds_alternative<JoinRequest>(packet.message) && !event.route.dialled) {
    return Lobby::refuse(*links_, event.route.peer, {REP_REFUSED, "the match has begun"});
  }
  // A dialled link may carry only that player's packets, and only players with higher numbers dial this one.
  if (event.route.dialled ? packet.from != *event.route.dialled : packet.from <= me_) return;
  if (packet.epoch != epoch_.id || end_) return answer_old_epoch(event);
  if (!has(epoch_.members(), packet.from)) return;
  if (!event.route.dialled) links_->identify(event.route.peer, packet.from);
  failure_detector_.hear(packet.from, now_);
  if (!receive(packet.from, packet.message)) ++stats_->bad_packets;
}

bool MatchSession::receive(Player from, const Message& message) {
  return std::visit(
      [&]<class T>(const T& body) {
        if constexpr (std::is_same_v<T, RingToken>) {
          return token_passer_->receive(from, body, now_);
        } else if constexpr (std::is_same_v<T, Decision>) {
          return install(body, false);
        } else if constexpr (std::is_same_v<T, TokenAck>) {
          token_passer_->receive(from, body, now_);
        } else if constexpr (std::is_same_v<T, Status>) {
          failure_detector_.note(from, body);
          desync_detector_.receive(from, body.checksum, now_);
        } else if constexpr (std::is_same_v<T, ChecksumHistory>) {
          desync_detector_.receive(from, body, now_);
        } else if constexpr (requires { recovery_->receive(from, body, now_); }) {
          recovery_->receive(from, body, now_);
        } else {
          return false;
        }
        return true;
      },
      message);
}

// Answers a packet of a past epoch with the decision that ended that epoch. So a member that missed the decision
// catches up, and one that was cut out learns of it.
void MatchSession::answer_old_epoch(const PeerLinks::Event& event) {
  const Player from = event.packet.from;
  const auto past = std::ranges::find(past_, event.packet.epoch, &PastEpoch::id);
  if (past == past_.end() || !has(past->members, from) || std::holds_alternative<Decision>(event.packet.message))
    return;
  if (!event.route.dialled) links_->identify(event.route.peer, from);
  if (now_ - past->told_at[from] < kResendInterval) return;
  past->told_at[from] = now_;
  needed_until_ = now_ + kLinger;
  links_->send(from, {me_, past->id, past->decision});
}

// Ends the present epoch with a decision, and begins the next. The decision's tails bring every player's inputs to the
// same end on all machines, so a player who is cut out is absent from the same tick everywhere. `ours` says that this
// member made the decision, and must announce it. Returns false if the decision is invalid.
bool MatchSession::install(const Decision& decision, bool ours) {
  const PlayerSet before = epoch_.members();
  const PlayerSet after = Epoch::members_of(decision.order);
  if ((after & ~before) != 0 || std::popcount(after) != std::ssize(decision.order)) return false;
  const bool stays = has(after, me_);
  // A member that is not in a fork ignores it, since it may still have a quorum on its own side. The exception is a
  // member that the fork lets leave, if it made the fork itself or reaches no quorum that could need its vote.
  const bool released = has(decision.left, me_) && (ours || !epoch_.is_quorum(failure_detector_.reaches(before, now_)));
  if (decision.forked && !stays && !released) return true;
  std::uint64_t shortest = UINT64_MAX;
  std::uint64_t longest = 0;
  for_each_player(before, [&](Player player) {
    shortest = std::min(shortest, decision.tails[player].end);
    longest = std::max(longest, decision.tails[player].end);
  });
  if (longest - shortest > input_log_.longest_run() || (stays && !input_log_.can_merge(decision.tails))) return false;

  if (ours) for_each_player(before & ~player_bit(me_), [&](Player player) { send_(player, decision); });
  past_.push_back({epoch_.id, before, decision});
  past_.back().told_at.fill(now_ - kResendInterval);
  needed_until_ = now_ + kLinger;
  if (past_.size() > kEpochsRemembered) past_.pop_front();
  if (decision.forked && (stays || taken_ > stable())) notices_->push_back({REP_RING_NOTICE_FORKED, me_, shortest + 1});
  stable_ = std::max(stable(), shortest);
  if (!stays) {
    conclude({REP_KICKED, "the other players lost touch with this one, and went on without it"});
    return true;
  }
  input_log_.merge(decision.tails);
  for_each_player(before & ~after, [&](Player player) {
    const bool left = has(decision.left, player);
    input_log_.close(player);
    links_->stop_dialling(player);
    desync_detector_.remove_player(player, shortest);
    notices_->push_back(
        {REP_RING_NOTICE_PLAYER_LEFT,
         player,
         input_log_.end(player),
         {left ? REP_LEFT : REP_TIMED_OUT, fmt::format("player {} {}", player, left ? "left" : "was lost")}});
  });

  // A ring that stalled before its first lap, with nobody missing, may only be slow. So the next attempt is given
  // longer.
  const bool maybe_slow = before == after && token_passer_->lap() == 0 && epoch_.number != 0;
  first_lap_ = maybe_slow ? std::min(first_lap_ + timeout_, kLongestFirstLap)
                          : std::min(2 * token_passer_->usual_lap(), kLongestFirstLap);
  epoch_ = {next_id(epoch_.id, decision), epoch_.number + 1, decision.order};
  // The game stood still during the repair and does not make that time up, so the inputs queued meanwhile are
  // discarded.
  sampler_->trim(1);
  begin_epoch();
  return true;
}

void MatchSession::advance() {
  if (end_) return;
  const Recovery::Triggers triggers = find_triggers();
  recovery_->advance(triggers, now_);
  if (const std::optional<Decision> decision = recovery_->decision(); decision && !install(*decision, true)) {
    conclude({REP_BAD_PACKET, "the players' accounts of the match contradict each other"});
  } else if (recovery_->gave_up()) {
    conclude({REP_TIMED_OUT, "this player lost touch with the majority"});
  }
  if (end_) return;
  token_passer_->advance(keeps_up(), now_);
  note_arrivals();
  send_statuses(find_triggers());
  report_desyncs();
  if (finishing()) check_finished();
}

void MatchSession::report_desyncs() {
  for (const DesyncDetector::Desync& desync : std::exchange(desync_detector_.found(), {})) {
    notices_->push_back({REP_RING_NOTICE_DESYNC, desync.player, desync.tick});
  }
}

// Ends the match for this player. A finish counts as clean only if no decision can undo a turn that the game has taken.
// In any other case the reason is `otherwise`.
void MatchSession::conclude(Error otherwise) {
  end_ = finishing() && taken_ <= stable() ? why_finished_ : std::move(otherwise);
  concluded_at_ = now_;
  for_each_player(epoch_.members(), [&](Player player) { desync_detector_.remove_player(player, 0); });
  report_desyncs();
}

// Tells the playout clock of newly complete ticks, and drops the inputs that the game no longer needs.
void MatchSession::note_arrivals() {
  playout_clock_.advance(now_);
  if (input_log_.shortest() > complete_) playout_clock_.arrive(std::exchange(complete_, input_log_.shortest()), now_);
  input_log_.forget_before(finishing() ? complete_ : taken_);
}

// Returns whether the token may be passed on. A game that is far behind with its turns holds the token, so that the
// others wait for it. If that lasts for a whole time-out, this player leaves, before the others would count the wait as
// a stall.
bool MatchSession::keeps_up() {
  if (finishing() || complete_ - taken_ <= kMostSecondsBehind * tick_rate_ + input_log_.longest_run()) {
    behind_since_.reset();
    return true;
  }
  if (!behind_since_) behind_since_ = now_;
  if (epoch_.order.size() > 1 && now_ - *behind_since_ >= timeout_) {
    finish({REP_OVER_LIMIT, "the game fell too far behind with its turns, so this player left the ring"});
  }
  return finishing();
}

// Whether the members who have finished should stay in the ring for now, because their last hashes have not been
// compared yet. This wait also means that the usual end of a match, where all finish on the same tick, needs no
// decision.
bool MatchSession::needs_leavers() const {
  bool needed = desync_detector_.searching();
  for_each_player(failure_detector_.done() & epoch_.members(), [&](Player player) {
    needed = needed || failure_detector_.status(player).checksum.tick > desync_detector_.newest().tick;
  });
  return needed;
}

// Works out whether the ring needs repair. The token is overdue by however long it has been away beyond two usual laps
// and a tick.
Recovery::Triggers MatchSession::find_triggers() {
  const Time lap = (token_passer_->lap() != 0 ? 2 * token_passer_->usual_lap() : first_lap_) + kSecond / tick_rate_;
  const Time absent = now_ - token_passer_->seen_at();
  // A long lap explains why the token is away, but not why a member is silent. So a member's silence counts in full,
  // for as long as the token has been away.
  const auto overdue = [&](bool to_all) {
    const Time silence = failure_detector_.longest_silence(epoch_.members(), to_all, now_) - between_statuses();
    return std::max(absent - lap, std::min(absent, silence));
  };
  if ((failure_detector_.done() & epoch_.members()) != 0 && !leaver_since_) leaver_since_ = now_;

  return {.stalled = overdue(true) >= timeout_ || token_passer_->frozen(),
          .leaver = leaver_since_ && now_ - *leaver_since_ >= (needs_leavers() ? 2 * timeout_ : timeout_ / 2),
          .alert = overdue(false) >= timeout_ / 3 || token_passer_->frozen() || leaver_since_ ||
                   desync_detector_.searching()};
}

Time MatchSession::between_statuses() const { return std::min(kBetweenStatuses, timeout_ / 7); }

void MatchSession::send_statuses(Recovery::Triggers triggers) {
  if (status_at_ > now_ - (triggers.alert ? kResendInterval : between_statuses())) return;
  status_at_ = now_;
  const PlayerSet members = epoch_.members();
  const Status status{triggers.stalled,
                      failure_detector_.hears(members, now_),
                      failure_detector_.reaches(members, now_),
                      failure_detector_.done(),
                      recovery_->promised(),
                      desync_detector_.newest()};
  for_each_player(members & ~player_bit(me_), [&](Player player) { send_(player, status); });
  desync_detector_.send_histories(send_, now_);
}

bool MatchSession::next_turn(Turn& turn) {
  if (closing() || taken_ == complete_) return false;
  if (paced() && now_ < playout_clock_.due_at(taken_)) return false;
  input_log_.fill(taken_++, turn);
  return true;
}

void MatchSession::finish(Error why) {
  if (finishing() || end_) return;
  failure_detector_.finish();
  sampler_->go_neutral();
  finished_at_ = now_;
  why_finished_ = std::move(why);
  status_at_ = INT64_MIN;
}

// Ends the session of a player who has finished, once the others no longer need it. Until then it passes the token and
// votes, or the players who have turns left could not get them.
void MatchSession::check_finished() {
  if ((epoch_.members() & ~failure_detector_.done()) == 0 && !all_done_since_) all_done_since_ = now_;
  // With nobody left to play on, no turn can come out another way.
  if (all_done_since_) stable_ = std::max(stable_, taken_);
  const bool lingered = all_done_since_ && now_ - *all_done_since_ >= kLinger && !desync_detector_.searching();
  const bool overdue = now_ - finished_at_ >= 4 * timeout_ && taken_ <= stable();
  if (epoch_.order.size() == 1 || lingered || overdue) conclude({});
}

const Error* MatchSession::end() const {
  return end_ && (now_ >= needed_until_ || now_ - concluded_at_ >= timeout_) ? &*end_ : nullptr;
}

void MatchSession::fill_stats(rep_ring_stats& stats) const {
  stats.members = epoch_.members();
  stats.server = epoch_.order.front();
  stats.epoch = epoch_.number;
  stats.lap = token_passer_->lap();
  stats.complete = complete_;
  stats.playout_delay = paced() && complete_ != 0 ? std::max<Time>(0, playout_clock_.due_at(complete_ - 1) - now_) : 0;
}

}  // namespace replicate::impl::ring

// One player's side of a match, from the Setup to the end. It owns the components of lockstep and of recovery, routes
// each message to one of them, and yields the turns. It also sends the status that tells the others whom this player
// hears.
//
// A match is a series of epochs, each with a fixed ring of members. Within an epoch, TokenPasser moves the inputs. When
// the ring stalls or a player leaves, Recovery agrees on a Decision, and the session installs it to begin the next
// epoch.
//
// While the ring receives, rep_ring calls `begin_frame`, then `handle` for each event of the links, and then `advance`.
// The game then takes its turns through `next_turn`.
#pragma once

#include "ring/lockstep/desync_detector.h"
#include "ring/lockstep/playout_clock.h"
#include "ring/network/peer_links.h"
#include "ring/notice.h"
#include "ring/recovery/recovery.h"

namespace replicate::impl::ring {

class MatchSession {
 public:
  MatchSession(const Settings& settings, const Type& input, const Match& match, std::uint32_t first_epoch,
               PeerLinks& links, InputSampler& sampler, Notices& notices, rep_ring_stats& stats, Time now);
  MatchSession(const MatchSession&) = delete;
  MatchSession& operator=(const MatchSession&) = delete;

  void begin_frame(Time now);
  void handle(const PeerLinks::Event& event);
  void advance();

  bool next_turn(Turn& turn);
  // Takes the game's hash after the last turn taken.
  void add_hash(std::uint64_t hash) { desync_detector_.add(taken_, hash, now_); }
  // Stops taking turns, and tells the others. The session goes on serving the ring until they can do without it, and
  // then ends with `why`.
  void finish(Error why = {});

  bool finishing() const { return has(failure_detector_.done(), me_); }
  // Whether the session has stopped yielding turns.
  bool closing() const { return finishing() || end_; }
  // Null until the match is over for this player and no other needs an answer from it. Then it points to the reason,
  // whose code is REP_OK after a clean finish.
  const Error* end() const;
  // The number of ticks that are final, because no decision can change them.
  std::uint64_t stable() const { return std::max(stable_, token_passer_->stable()); }
  void fill_stats(rep_ring_stats& stats) const;

 private:
  // An epoch that is over. It is remembered so that its decision can be sent to any member that is still in it.
  struct PastEpoch {
    std::uint32_t id = 0;
    PlayerSet members = 0;
    Decision decision;
    std::array<Time, kMaxPlayers> told_at{};  // When each member was last sent the decision.
  };

  void begin_epoch();
  // Returns false if the message is invalid, or has no place in play.
  bool receive(Player from, const Message& message);
  void answer_old_epoch(const PeerLinks::Event& event);
  bool install(const Decision& decision, bool ours);
  void note_arrivals();
  bool keeps_up();
  // Whether turns wait for the playout clock.
  bool paced() const { return !settings_->config.no_playout && epoch_.order.size() > 1; }
  bool needs_leavers() const;
  Recovery::Triggers find_triggers();
  Time between_statuses() const;
  void send_statuses(Recovery::Triggers triggers);
  void report_desyncs();
  void check_finished();
  void conclude(Error otherwise);

  const Settings* settings_;
  Player me_;
  std::uint32_t tick_rate_;
  Time timeout_;
  PeerLinks* links_;
  InputSampler* sampler_;
  Notices* notices_;
  rep_ring_stats* stats_;
  Send send_;
  Time now_;

  InputLog input_log_;
  FailureDetector failure_detector_;
  DesyncDetector desync_detector_;
  PlayoutClock playout_clock_;
  Epoch epoch_;
  std::optional<TokenPasser> token_passer_;
  std::optional<Recovery> recovery_;
  std::deque<PastEpoch> past_;

  std::uint64_t complete_ = 0;  // The number of ticks for which every player's input is here.
  std::uint64_t taken_ = 0;     // The number of turns that the game has taken.
  std::uint64_t stable_ = 0;    // The ticks made final by earlier epochs, or because all have finished.
  // How long to allow for a lap until one has been timed in this epoch. The first lap of a match is allowed longer,
  // because the last players' links are still opening.
  Time first_lap_ = 5 * kSecond;
  Time status_at_ = INT64_MIN;        // When the last Status was sent. INT64_MIN makes the next one due at once.
  std::optional<Time> behind_since_;  // Since when the game has been too far behind with its turns.
  std::optional<Time> leaver_since_;  // Since when a member of this epoch has been known to have finished.
  Time finished_at_ = 0;
  std::optional<Time> all_done_since_;
  Error why_finished_;
  std::optional<Error> end_;
  Time concluded_at_ = 0;
  Time needed_until_ = INT64_MIN;  // Until then, another member may still need this one to repeat a decision.
};

}  // namespace replicate::impl::ring

#pragma once

#include "ring/lockstep/desync_detector.h"
#include "ring/lockstep/playout_clock.h"
#include "ring/network/peer_links.h"
#include "ring/notice.h"
#include "ring/recovery/recovery.h"

namespace replicate::impl::ring {

// One member's match, from the setup to its end: the epochs, and the turns that they yield.
class MatchSession {
 public:
  MatchSession(const Settings& settings, const Type& input, const Match& match, std::uint32_t first_epoch,
               PeerLinks& links, InputSampler& sampler, Notices& notices, rep_ring_stats& stats, Time now);
  MatchSession(const MatchSession&) = delete;
  MatchSession& operator=(const MatchSession&) = delete;

  // Each frame: begin, handle each event, advance.
  void begin_frame(Time now);
  void handle(const PeerLinks::Event& event);
  void advance();

  bool next_turn(Turn& turn);
  void add_hash(std::uint64_t hash) { desync_detector_.add(taken_, hash, now_); }
  void finish(Error why = {});

  bool finishing() const { return has(failure_detector_.done(), me_); }
  // It takes no more turns.
  bool closing() const { return finishing() || end_; }
  // Once it is over for this member: why, or REP_OK.
  const Error* end() const;
  // Ticks that no decision can change.
  std::uint64_t stable() const { return std::max(stable_, token_passer_->stable()); }
  void fill_stats(rep_ring_stats& stats) const;

 private:
  // An epoch that is over, for those who are still in it.
  struct PastEpoch {
    std::uint32_t id = 0;
    PlayerSet members = 0;
    Decision decision;
    std::array<Time, kMaxPlayers> told_at{};
  };

  void begin_epoch();
  bool receive(Player from, const Message& message);
  void answer_old_epoch(const PeerLinks::Event& event);
  bool install(const Decision& decision, bool ours);
  void note_arrivals();
  bool keeps_up();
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

  std::uint64_t complete_ = 0;
  std::uint64_t taken_ = 0;
  std::uint64_t stable_ = 0;
  Time first_lap_;  // What to allow for an epoch's first, which nobody has timed.
  Time status_at_ = INT64_MIN;
  std::optional<Time> behind_since_;
  std::optional<Time> leaver_since_;
  Time finished_at_ = 0;
  std::optional<Time> all_done_since_;
  Error why_finished_;
  std::optional<Error> end_;
  Time concluded_at_ = 0;
  Time needed_until_ = INT64_MIN;  // By those who may lack a decision.
};

}  // namespace replicate::impl::ring

// The harness of the ring tests: a whole lockstep match in one thread, on virtual time. A test makes a Match, injects
// faults between calls of `play`, and ends with `play_out`. An InvariantChecker checks every frame meanwhile.
#pragma once

#include <filesystem>

#include "sim/ring/invariant_checker.h"

namespace ring_test {

// Kills a player as it sends, or is sent, a certain packet.
struct KillTrigger {
  std::vector<Kind> kinds;
  Players victims = kAnyone;
  std::uint32_t spared = 0;  // How many such packets get through before the trigger fires.
  bool inbound = false;
};

// The moments at which a player can die while it passes the ring token on: before the token arrives, before the ack
// leaves, between the ack and the forwarded token, and with only the ack lost.
inline std::vector<KillTrigger> token_triggers(Player victim) {
  return {{{Kind::Token}, only(victim), 0, true},
          {{Kind::Ack, Kind::Token}, only(victim)},
          {{Kind::Token}, only(victim)},
          {{Kind::Ack}, only(victim)}};
}

class Match {
 public:
  explicit Match(const Options& given);
  Match(const Match&) = delete;
  Match& operator=(const Match&) = delete;
  ~Match();

  // Advances the clock by one frame, and runs that frame on every player's machine.
  void step();
  void play(Time span);
  void play_to(rep::Tick tick);
  // Plays until every player's ring has ended. Then it checks the films, and returns the survivors.
  Players play_out();

  // Kills a player without telling the others. Its packets that are already on their way still arrive.
  void kill(Player player);
  void set_trigger(KillTrigger trigger) { trigger_ = std::move(trigger); }
  void pause(Player player, Time span);
  void quit(Player player);
  // Starts a dead player's program again, and returns how that ends.
  rep::Error restart(Player player);
  // Restarts the time that the checker allows before it reports a player as hanging.
  void note_fault() { last_fault_ = now_; }

  Time now() const { return now_; }
  Time last_fault() const { return last_fault_; }
  Players everyone() const { return only(options.players) - 1; }
  Players dead() const;
  Players forked() const;
  // The longest time that any of these players went without a turn, counted from no sooner than `since`.
  Time longest_wait(Players players, Time since = {}) const;

  const Options options;
  Network network;
  std::vector<Machine> machines;
  std::function<rep::PacketFate(const Sent&)> filter;
  // A test whose players lie clears this to turn the checker off, since a ring promises nothing then.
  bool checked = true;

 private:
  Ring make_ring(Player me);
  void begin(Ring& ring, Player me) const;
  void run_frame(Player me);
  void take_notices(Player me);
  void take_turns(Player me);
  rep::PacketFate decide(const Sent& sent);

  InvariantChecker checker_;
  std::filesystem::path folder_;
  Time now_ = {};
  Time last_fault_ = {};
  std::optional<KillTrigger> trigger_;
  Player triggered_by_ = 0;
  Time triggered_at_ = kNever;
};

}  // namespace ring_test

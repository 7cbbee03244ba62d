// The program under test in the `ring` fuzz target: one member of a lockstep match. It plays the ops of a script, and
// checks every turn and notice that it is given.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <fuzz.net.h>
#include <replicate/ring.h>

#include "fuzz/scripted_network.h"
#include "fuzz/seeded_random.h"

namespace fuzz {

// An op's peer is one of the listener's peers if it is below ScriptedNetwork::kPeers. Otherwise it names the link that
// this member dialled to a player.
//
// An op gives a packet's epoch as its XOR with the member's own epoch. So a script's later packets stay valid when the
// fuzzer changes a repair's decision, and with it the epoch.
class RingGame {
 public:
  enum class Act : std::uint8_t { Start, Finish, Diverge, Lag };
  static constexpr unsigned kActs = 4;
  static constexpr std::size_t kPlayers = 4;

  struct Rules {
    bool listed = false;
    bool need_majority = false;
    bool no_playout = false;
  };

  RingGame(std::uint32_t player, Rules rules);

  void play(const Op& op);
  // Runs frames in which nothing arrives. Fails unless a match that has begun then ends, or goes on with this member
  // alone.
  void outlast_silence();

  // Converts a packet as it was sent into the op that makes this member receive it.
  Op relative(Op packet) const;
  // What the last frame sent, with an Open for each attempt to dial.
  const std::vector<Op>& sent() const { return sent_; }
  const rep::Ring<net::Steer>& ring() const { return ring_; }
  // How many turns and notices it has had.
  std::uint64_t heard() const { return heard_; }
  bool was_told(rep::RingNotice::Kind kind) const { return (told_ >> static_cast<unsigned>(kind) & 1U) != 0; }

 private:
  rep::RingConfig config(Rules rules);
  rep::Endpoint dial(std::string_view address);
  void act(Act act);
  void run_frame(const Op& frame);
  void collect();
  void check(const rep::Turn<net::Steer>& turn);
  void check(const rep::RingNotice& notice);

  SeededRandom random_{4};
  // The listener, and then one for each player that may be dialled.
  std::array<ScriptedNetwork, 1 + kPlayers> networks_;
  std::array<std::vector<Op>, 1 + kPlayers> outboxes_;
  std::vector<Op> sent_;
  rep::Ring<net::Steer> ring_;
  std::array<std::uint8_t, 4> epoch_{};
  rep::Tick tick_ = 0;
  std::uint32_t present_ = 0;
  std::uint32_t left_ = 0;
  std::uint32_t told_ = 0;
  std::uint64_t salt_ = 0;
  bool lagging_ = false;
  std::uint64_t heard_ = 0;
};

}  // namespace fuzz

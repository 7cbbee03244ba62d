// The `ring` fuzz target. It feeds one member of a ring from a recording of what that member received in a whole match.
#include <array>
#include <deque>

#include "fuzz/ring_game.h"

namespace fuzz {
namespace {

constexpr std::size_t kRingPlayers = RingGame::kPlayers;

// A match to record, once for each player. Each letter is an action, and a frame follows it. A dot is only a frame.
//
// s: the gatherer starts. v: player 2's game diverges. f: player 1 finishes. F: all finish. 0 to 3: that player dies.
struct RingScenario {
  RingGame::Rules rules;
  std::string_view letters;
  rep::RingNotice::Kind expected;  // The notice that player 3 must get.
};

constexpr std::array<RingScenario, 4> kRingScenarios{{
    {{}, "...s............0..........................", rep::RingNotice::Kind::PlayerLeft},
    {{.listed = true, .need_majority = true, .no_playout = true},
     "..........f...................",
     rep::RingNotice::Kind::PlayerLeft},
    {{.listed = true, .no_playout = true}, "........v........F................", rep::RingNotice::Kind::Desync},
    {{.listed = true}, "..........01...........................", rep::RingNotice::Kind::Forked},
}};

RingGame game_of(std::size_t recording) {
  return {static_cast<std::uint32_t>(recording % kRingPlayers),
          kRingScenarios[recording / kRingPlayers % kRingScenarios.size()].rules};
}

// Plays a scenario, and records all that happens to each member.
class MatchRecorder {
 public:
  explicit MatchRecorder(const RingScenario& scenario) {
    for (std::uint32_t player = 0; player < kRingPlayers; ++player) games_.emplace_back(player, scenario.rules);
    for (const char letter : scenario.letters) {
      apply_letter(letter);
      for (std::size_t player = 0; player < kRingPlayers; ++player) run_frame(player);
    }
    require(games_.back().was_told(scenario.expected) && games_.back().heard() > 6,
            "a scenario did not give its notice", scenario.letters);
  }

  const RingGame& game(std::size_t player) const { return games_[player]; }

  std::array<Recording, kRingPlayers> recordings;

 private:
  void apply_letter(char letter) {
    const auto act = [&](std::size_t player, RingGame::Act what) {
      to(player, {Op::Kind::Act, 0, static_cast<std::uint8_t>(what)});
    };
    if (letter == 's') act(0, RingGame::Act::Start);
    if (letter == 'v') act(2, RingGame::Act::Diverge);
    if (letter == 'f') act(1, RingGame::Act::Finish);
    for (std::size_t player = 0; player < kRingPlayers; ++player) {
      if (letter == 'F') act(player, RingGame::Act::Finish);
      if (letter == "0123"[player]) dead_[player] = true;
    }
  }

  void run_frame(std::size_t player) {
    if (dead_[player]) return;
    to(player, {});
    for (Op op : games_[player].sent()) {
      // A listener knows each player that dials it as the peer with that player's number.
      const bool dialled = op.peer >= ScriptedNetwork::kPeers;
      const std::size_t other = dialled ? op.peer - ScriptedNetwork::kPeers : op.peer;
      if (op.kind == Op::Kind::Open && !dead_[other]) to(player, op);
      op.peer = static_cast<std::uint8_t>(dialled ? player : ScriptedNetwork::kPeers + player);
      to(other, games_[other].relative(op));
    }
  }

  void to(std::size_t player, const Op& op) {
    if (!dead_[player]) games_[player].play(recordings[player].emplace_back(op));
  }

  std::deque<RingGame> games_;
  std::array<bool, kRingPlayers> dead_{};
};

const std::vector<Recording>& ring_recordings() {
  static const std::vector<Recording> made = [] {
    std::vector<Recording> all;
    for (const RingScenario& scenario : kRingScenarios) {
      const MatchRecorder recorder(scenario);
      for (std::size_t player = 0; player < kRingPlayers; ++player) {
        RingGame replay = game_of(all.size());
        for (const Op& op : all.emplace_back(recorder.recordings[player])) replay.play(op);
        require(replay.heard() == recorder.game(player).heard(), "a replay differs from its recording");
      }
    }
    return all;
  }();
  return made;
}

void run_ring(Bytes input) {
  const Script script = Script::read(input);
  const std::vector<const Op*> ops = unroll(script, ring_recordings());
  RingGame game = game_of(script.recording);
  for (const Op* op : ops) game.play(*op);
  game.outlast_silence();
}

// Most packets are statuses, so only one status in eight is kept as a seed.
std::vector<Buffer> ring_seeds() {
  constexpr unsigned kStatus = 7;
  std::vector<Buffer> seeds = seeds_from(ring_recordings());
  std::erase_if(seeds, [statuses = 0](const Buffer& seed) mutable {
    return (Script::read(seed).ops.front().bytes.front() & 31U) == kStatus && ++statuses % 8 != 0;
  });
  return seeds;
}

}  // namespace

Target ring_target() { return {"ring", run_ring, ring_seeds, true}; }

}  // namespace fuzz

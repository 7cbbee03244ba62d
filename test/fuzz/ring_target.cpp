// One member of a ring, fed from a recording of its place in a whole match.
#include <array>
#include <deque>

#include "fuzz/ring_game.h"

namespace fuzz {
namespace {

constexpr std::size_t kSeats = RingGame::kPlayers;

// Each is recorded from every seat. A frame follows every letter.
//   s the gatherer starts, v player 2's game diverges, f player 1 finishes, F all finish, 0 to 3 that player dies
struct Story {
  RingGame::Rules rules;
  std::string_view plot;
  rep::RingNotice::Kind point;  // What player 3 must be told.
};

constexpr std::array<Story, 4> kStories{{
    {{}, "...s............0..........................", rep::RingNotice::Kind::PlayerLeft},
    {{.listed = true, .need_majority = true, .no_playout = true},
     "..........f...................",
     rep::RingNotice::Kind::PlayerLeft},
    {{.listed = true, .no_playout = true}, "........v........F................", rep::RingNotice::Kind::Desync},
    {{.listed = true}, "..........01...........................", rep::RingNotice::Kind::Forked},
}};

RingGame game_of(std::size_t recording) {
  return {static_cast<std::uint32_t>(recording % kSeats), kStories[recording / kSeats % kStories.size()].rules};
}

// Plays a story, and notes all that happens to each member.
class Table {
 public:
  explicit Table(const Story& story) {
    for (std::uint32_t seat = 0; seat < kSeats; ++seat) games_.emplace_back(seat, story.rules);
    for (const char letter : story.plot) {
      direct(letter);
      for (std::size_t seat = 0; seat < kSeats; ++seat) run_frame(seat);
    }
    require(games_.back().was_told(story.point) && games_.back().heard() > 6, "a story missed its point", story.plot);
  }

  const RingGame& game(std::size_t seat) const { return games_[seat]; }

  std::array<Recording, kSeats> recordings;

 private:
  void direct(char letter) {
    const auto act = [&](std::size_t seat, RingGame::Act what) {
      to(seat, {Op::Kind::Act, 0, static_cast<std::uint8_t>(what)});
    };
    if (letter == 's') act(0, RingGame::Act::Start);
    if (letter == 'v') act(2, RingGame::Act::Diverge);
    if (letter == 'f') act(1, RingGame::Act::Finish);
    for (std::size_t seat = 0; seat < kSeats; ++seat) {
      if (letter == 'F') act(seat, RingGame::Act::Finish);
      if (letter == "0123"[seat]) dead_[seat] = true;
    }
  }

  void run_frame(std::size_t seat) {
    if (dead_[seat]) return;
    to(seat, {});
    for (Op op : games_[seat].sent()) {
      // To a listener, each caller is the peer with the number of its seat.
      const bool dialled = op.peer >= Port::kPeers;
      const std::size_t other = dialled ? op.peer - Port::kPeers : op.peer;
      if (op.kind == Op::Kind::Open && !dead_[other]) to(seat, op);
      op.peer = static_cast<std::uint8_t>(dialled ? seat : Port::kPeers + seat);
      to(other, games_[other].relative(op));
    }
  }

  void to(std::size_t seat, const Op& op) {
    if (!dead_[seat]) games_[seat].play(recordings[seat].emplace_back(op));
  }

  std::deque<RingGame> games_;
  std::array<bool, kSeats> dead_{};
};

const std::vector<Recording>& ring_recordings() {
  static const std::vector<Recording> made = [] {
    std::vector<Recording> all;
    for (const Story& story : kStories) {
      const Table table(story);
      for (std::size_t seat = 0; seat < kSeats; ++seat) {
        RingGame replay = game_of(all.size());
        for (const Op& op : all.emplace_back(table.recordings[seat])) replay.play(op);
        require(replay.heard() == table.game(seat).heard(), "a replay differs from its recording");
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

// Most packets are statuses, and one in a few of those is enough.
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

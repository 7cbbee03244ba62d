// A ring of three, and a fourth player who is turned away. Player 1's hashes go astray, and player 2 drops out.
#include <algorithm>
#include <cstring>
#include <optional>

#include <replicate/ring.h>

#include "wire.h"

namespace frozen {
namespace {

constexpr rep::Time kRingFrame = kFrame / 2;

struct Player {
  // Player 3 has the wrong build, or else no list.
  Player(Tape& tape, int place, bool with_list)
      : number(place),
        listed(with_list),
        ring(net::schema(),
             {.build_id = place == 3 && !listed ? "two" : "one", .dial = [&tape, place](std::string_view address) {
                return tape.endpoint(std::string(address), 100 * (place + 1) + 10 * (address[4] - '0'));
              }}) {
    check(ring.listen(tape.endpoint("ring" + std::to_string(place))));
  }

  void run_frame(rep::Time now) {
    if (now < number * 100ms || (!listed && number == 2 && now >= 2s)) return;
    if (now == number * 100ms) begin();
    if (now == 500ms && number == 0 && !listed) ring.start();
    if (now == 1s) ring.set_input(helm_for(2 + number));
    ring.receive(now);
    if (now == 400ms && !listed && number < 3) notes.add("headcount " + std::to_string(ring.match().players));
    for (const rep::Turn<net::Helm> turn : ring.turns()) take(turn);
    ring.flush();
    while (const auto notice = ring.poll()) note(*notice);
  }

  Notes summary() const {
    Notes all = notes;
    all.add("bad packets " + std::to_string(ring.stats().bad_packets));
    return until_repair.value_or(all);
  }

  void begin() {
    const Bytes settings{1, 2, 3};
    const rep::RingSetup setup{.tick_rate = 10, .seed = 0xfedcba9876543210, .settings = settings};
    if (listed && number < 3) {
      ring.meet(number, std::vector<std::string>{"ring0", "ring1", "ring2"}, number == 0 ? setup : rep::RingSetup{});
    } else if (number == 0) {
      ring.gather(setup);
    } else {
      ring.join("ring0");
    }
  }

  void take(const rep::Turn<net::Helm>& turn) {
    for (std::size_t other = 0; other < turn.inputs.size() && number != 2; ++other) {
      notes.once("input of " + std::to_string(other) + " " + rep::to_json(turn.inputs[other]));
    }
    notes.once("present " + std::to_string(turn.present));
    ring.set_hash(turn.tick * 1000003 + (turn.tick >= 7 && number == 1 ? 1 : 0));
    if (turn.tick == (listed && number == 2 ? 15 : 40)) ring.finish();
  }

  void note(const rep::RingNotice& notice) {
    using Kind = rep::RingNotice::Kind;
    const std::string tick = notice.kind == Kind::Desync ? " tick " + std::to_string(notice.tick) : "";
    notes.add("notice " + std::to_string(static_cast<int>(notice.kind)) + " player " + std::to_string(notice.player) +
                  tick + " code",
              notice.error.code());
    // How many ticks the server's next lap carries depends on when it repaired, so a tape cannot follow it further.
    if (notice.kind == Kind::PlayerLeft && number == 0) until_repair = summary();
    if (notice.kind != Kind::Started) return;
    const rep::RingMatch match = ring.match();
    notes.add("players " + std::to_string(match.players) + " rate " + std::to_string(match.setup.tick_rate) + " seed " +
              std::to_string(match.setup.seed) + " settings " + std::to_string(match.setup.settings.size()));
  }

  int number;
  bool listed;
  rep::Ring<net::Helm> ring;
  Notes notes;
  std::optional<Notes> until_repair;
};

// Fits the tape to player 0, who draws a new epoch in each run and chooses when to pass the token or repair.
class Prompter {
 public:
  void prepare(Tape& tape) {
    for (; heard_ < tape.unheard.size(); ++heard_) {
      const Bytes& bytes = tape.unheard[heard_].bytes;
      if (bytes.empty()) continue;
      place_of(epoch_of(bytes), drawn_);
      if (bytes.size() >= kHeadSize) asked_.emplace(bytes.begin(), bytes.begin() + kHeadSize);
    }
    for (; next_ < tape.deliveries.size() && tape.deliveries[next_].at <= tape.now / 1ms; ++next_) {
      Delivery& due = tape.deliveries[next_];
      if (due.port != "ring0" || due.bytes.empty() || fit(due.bytes)) continue;
      for (std::size_t i = next_; i < tape.deliveries.size(); ++i) tape.deliveries[i].at += kRingFrame / 1ms;
      return;
    }
  }

 private:
  // Each answers the kind before it.
  enum Kind { Ack = 6, Promise = 11, Accepted = 13 };
  // A packet begins kind:5 from:3 epoch:32. An answer goes on with its question's hop or ballot.
  static constexpr std::size_t kHeadSize = 7;

  static std::uint32_t epoch_of(const Bytes& bytes) {
    std::uint32_t epoch = 0;
    if (bytes.size() > sizeof epoch) std::memcpy(&epoch, &bytes[1], sizeof epoch);
    return epoch;
  }
  static std::size_t place_of(std::uint32_t epoch, std::vector<std::uint32_t>& epochs) {
    if (std::ranges::count(epochs, epoch) == 0) epochs.push_back(epoch);
    return std::ranges::find(epochs, epoch) - epochs.begin();
  }

  // False if the packet answers one that has not been sent yet.
  bool fit(Bytes& bytes) {
    const std::size_t place = place_of(epoch_of(bytes), recorded_);
    if (place == 0) return true;
    if (place >= drawn_.size()) return false;
    Bytes fitted = bytes;
    std::memcpy(&fitted[1], &drawn_[place], sizeof(std::uint32_t));
    if (const int kind = bytes[0] & 31; kind == Ack || kind == Promise || kind == Accepted) {
      Bytes question = fitted;
      question.resize(kHeadSize);
      question[0] = static_cast<std::uint8_t>(kind - 1);
      if (!asked_.contains(question)) return false;
    }
    bytes = fitted;
    return true;
  }

  std::vector<std::uint32_t> recorded_{0};
  std::vector<std::uint32_t> drawn_{0};
  std::set<Bytes> asked_;
  std::size_t heard_ = 0;
  std::size_t next_ = 0;
};

}  // namespace

void play_ring(Tape& tape, const std::string& side, bool listed) {
  std::vector<Player> players;
  for (int number = 0; number < 4; ++number) {
    if (side == "all" || side == "player" + std::to_string(number)) players.emplace_back(tape, number, listed);
  }
  Prompter prompter;
  for (; tape.now < 14s; tape.now += kRingFrame) {
    if (side == "player0") prompter.prepare(tape);
    for (Player& player : players) player.run_frame(tape.now);
  }
  for (const Player& player : players) print("player" + std::to_string(player.number), player.summary());
}

}  // namespace frozen

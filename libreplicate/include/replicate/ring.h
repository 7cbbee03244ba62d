// Ring lockstep, for deterministic games of 1 to 8 players. Only inputs travel, and every machine simulates the whole
// game. The game drives a Ring once in each frame, as the example above the class shows. c/ring.h gives the full
// contract of each call.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <replicate/c/ring.h>
#include <replicate/detail/loop.h>
#include <replicate/endpoint.h>
#include <replicate/schema.h>
#include <replicate/traits.h>

namespace replicate {

constexpr std::uint32_t kMaxRingPlayers = REP_MAX_RING_PLAYERS;

struct RingConfig {
  // Any text that the players share. Only those who have it can join, or read or change what is sent.
  std::string match_key = {};
  // If the gatherer has a build id, the others must give the same.
  std::string build_id = {};
  // How long play may stand still before the players who are silent are cut out.
  Time timeout = std::chrono::milliseconds(1500);
  // How long to try to reach the gatherer, or to wait for every player of `meet` to appear.
  Time join_timeout = std::chrono::seconds(30);
  // Ends the ring if the players who are left are not a majority. By default they play on, although the others may be
  // playing on too.
  bool need_majority = false;
  // Makes each turn due as soon as all of its inputs have arrived. By default turns are delayed a little, so that they
  // come at an even pace.
  bool no_playout = false;
  // If set, the ring calls this to get the endpoint for another player's address. By default it uses UDP with
  // `match_key`.
  std::function<Endpoint(std::string_view address)> dial = {};
  Log log = {};

  // Returns an error if a value is outside its limits. A Ring's constructor treats such a value as fatal.
  Error check() const {
    const rep_ring_config raw = to_c();
    return Error(rep_ring_check_config(&raw));
  }

  // The result borrows this config's strings, and has no `dial`.
  rep_ring_config to_c() const {
    auto raw = detail::sized<rep_ring_config>();
    raw.match_key = detail::text(match_key);
    raw.build_id = detail::text(build_id);
    raw.timeout = timeout.count();
    raw.join_timeout = join_timeout.count();
    raw.need_majority = need_majority;
    raw.no_playout = no_playout;
    raw.log = log;
    return raw;
  }
};

// The terms of a match. Player 0 chooses them, and the ring hands them to the others.
struct RingSetup {
  std::uint32_t tick_rate = 30;
  std::uint64_t seed = 0;
  std::span<const std::uint8_t> settings = {};

  rep_ring_setup to_c() const { return {sizeof(rep_ring_setup), tick_rate, seed, {settings.data(), settings.size()}}; }
};

struct RingMatch {
  std::uint32_t players = 0;  // How many players began the match. While gathering, how many there are so far.
  std::uint32_t player = 0;   // The local player's number.
  RingSetup setup;
};

enum class RingState {
  Idle = REP_RING_IDLE,
  Gathering = REP_RING_GATHERING,
  Playing = REP_RING_PLAYING,
  Finishing = REP_RING_FINISHING,
  Ended = REP_RING_ENDED,
};

// Something that happened to the ring. c/ring.h says what each kind means, and which members it sets.
struct RingNotice {
  enum class Kind {
    Started = REP_RING_NOTICE_STARTED,
    PlayerLeft = REP_RING_NOTICE_PLAYER_LEFT,
    Forked = REP_RING_NOTICE_FORKED,
    Desync = REP_RING_NOTICE_DESYNC,
    Ended = REP_RING_NOTICE_ENDED,
  };

  Kind kind = Kind::Started;
  std::uint32_t player = 0;
  Tick tick = 0;
  Error error;
};

using RingStats = rep_ring_stats;

// One tick with the inputs of all players. It is the same on every machine that plays it. `inputs` lasts until the next
// turn is taken.
template <class Input>
struct Turn {
  Tick tick = 0;
  std::uint32_t present = 0;      // Bit i is set while player i is in the match.
  std::span<const Input> inputs;  // Indexed by player. The input of a player who has gone is neutral.

  bool has(std::size_t player) const { return (present >> player & 1U) != 0; }
};

// Each frame:
//   ring.set_input(read_pad());
//   ring.receive(now);
//   for (Turn<Move> turn : ring.turns()) {
//     game.step(turn);
//     ring.set_hash(game.hash());
//   }
//   ring.flush();
template <OfKind<Kind::Input> Input>
class Ring {
 public:
  explicit Ring(const Schema& schema, const RingConfig& config = {}) : dial_(std::make_unique<Dial>(config.dial)) {
    rep_ring_config raw = config.to_c();
    if (config.dial) {
      raw.dial = [](void* dial, rep_text address) {
        return rep_endpoint_copy((*static_cast<Dial*>(dial))(detail::view(address)).handle());
      };
    }
    raw.user = dial_.get();
    handle_.reset(rep_ring_create(schema.handle(), Traits<Input>::type, &raw));
  }
  rep_ring* handle() const { return handle_.get(); }

  // Listens on UDP at "HOST:PORT", with the config's match key. Each player listens before it begins the match, unless
  // it plays alone.
  Error listen(std::string_view address) { return Error(rep_ring_listen(handle(), detail::text(address))); }
  Error listen(const Endpoint& endpoint) { return Error(rep_ring_listen_at(handle(), endpoint.handle())); }
  // Listens in memory instead, for rings that share one thread. The other rings' `dial` should give the returned
  // endpoint when it is asked for `address`.
  Endpoint local(std::string_view address) { return Endpoint(rep_ring_local(handle(), detail::text(address))); }
  std::string_view address() const { return rep_ring_address(handle()); }
  // Writes the match to a film as it is played. Fails if play has already begun, or if the file cannot be written.
  Error record(std::string_view path) { return Error(rep_ring_record(handle(), detail::text(path))); }

  // Makes this machine player 0, and lets others `join` until `start` is called.
  void gather(const RingSetup& setup = {}) {
    const rep_ring_setup raw = setup.to_c();
    rep_ring_gather(handle(), &raw);
  }
  void start() { rep_ring_start(handle()); }
  void join(std::string_view gatherer) { rep_ring_join(handle(), detail::text(gatherer)); }
  // Begins a match whose players are known in advance. Every player gives the same addresses, and its own index among
  // them. Player 0's setup holds for all.
  void meet(std::uint32_t player, std::span<const std::string> addresses, const RingSetup& setup = {}) {
    std::vector<rep_text> texts;
    for (const std::string& each : addresses) texts.push_back(detail::text(each));
    const rep_ring_setup raw = setup.to_c();
    rep_ring_meet(handle(), player, texts.data(), static_cast<std::uint32_t>(texts.size()), &raw);
  }
  void play_alone(const RingSetup& setup = {}) {
    gather(setup);
    start();
  }
  Error play_film(std::string_view path) { return Error(rep_ring_play_film(handle(), detail::text(path))); }
  // Sets the speed of a film. 1 is the pace at which it was played, 0 pauses, and INFINITY makes every turn due at
  // once.
  void set_speed(double speed) { rep_ring_set_speed(handle(), speed); }

  RingState state() const { return static_cast<RingState>(rep_ring_get_state(handle())); }
  RingMatch match() const {
    auto raw = detail::sized<rep_ring_match>();
    rep_ring_get_match(handle(), &raw);
    return {raw.players,
            raw.player,
            {raw.tick_rate, raw.seed, {static_cast<const std::uint8_t*>(raw.settings.data), raw.settings.size}}};
  }

  // Sets the local player's input. It stays in force until it is set again, except that a `press` field counts for
  // exactly one tick.
  void set_input(const Input& input) { rep_ring_set_input(handle(), &input); }
  void receive(Time now) { rep_ring_receive(handle(), now.count()); }
  // A range of the turns that are due.
  auto turns() { return detail::Loop(TurnSource{handle()}); }
  // Gives a hash of the game's state after the turn that was just taken, by which the ring detects a desync. All
  // players must give a hash after the same ticks.
  void set_hash(std::uint64_t hash) { rep_ring_set_hash(handle(), hash); }
  void flush() { rep_ring_flush(handle()); }
  // Call this when the game is over, or the local player quits. Keep calling `receive` and `flush` until the state is
  // Ended.
  void finish() { rep_ring_finish(handle()); }

  std::optional<RingNotice> poll() {
    auto raw = detail::sized<rep_ring_notice>();
    if (!rep_ring_poll(handle(), &raw)) return std::nullopt;
    return RingNotice{static_cast<RingNotice::Kind>(raw.kind), raw.player, raw.tick,
                      Error(static_cast<Code>(raw.code), std::string(detail::view(raw.reason)))};
  }

  RingStats stats() const {
    auto stats = detail::sized<RingStats>();
    rep_ring_get_stats(handle(), &stats);
    return stats;
  }

 private:
  using Dial = std::function<Endpoint(std::string_view)>;

  struct TurnSource {
    rep_ring* ring;
    rep_ring_turn turn = detail::sized<rep_ring_turn>();

    bool next() { return rep_ring_next_turn(ring, &turn); }
    Turn<Input> get() const {
      return {turn.tick, turn.present, {static_cast<const Input*>(turn.inputs), turn.players}};
    }
  };

  std::unique_ptr<Dial> dial_;
  std::unique_ptr<rep_ring, detail::Deleter<rep_ring_destroy>> handle_;
};

}  // namespace replicate

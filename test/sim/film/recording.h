// The harness of the film tests: a game whose state is a hash of every input so far, a function that records a match of
// it, and a class that replays the film.
#pragma once

#include <array>
#include <chrono>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include <replicate/ring.h>

#include "pad.net.h"

namespace films {

namespace rep = replicate;
using net::Pad;

constexpr std::uint64_t kSeed = 0xfedcba9876543210;
constexpr std::array<std::uint8_t, 4> kSettings{'\r', '\n', 0, 255};
constexpr rep::RingSetup kSetup{.tick_rate = 20, .seed = kSeed, .settings = kSettings};
constexpr std::chrono::milliseconds kFrame{10};

// An input in which every field depends on `n`.
inline Pad pad_for(int n) {
  const auto real = static_cast<float>(n);
  Pad pad;
  pad.fire = n % 3 == 0;
  pad.gear = n % 2 == 0 ? net::Gear::Top : net::Gear::Reverse;
  pad.count = n % 404 - 3;
  pad.wide = ~std::uint64_t{0} - n;
  pad.stick = {static_cast<float>(n % 9) / 8, -1};
  pad.yaw = 45 * real;
  pad.turn = {1, 2, -3, real};
  pad.keys.down = {static_cast<std::uint8_t>(n), 255};
  pad.single = real / 4;
  pad.precise = -n * 0.5;
  pad.target = rep::AnyId{std::uint64_t{1} << 40U | n};
  return pad;
}

struct Game {
  void step(const rep::Turn<Pad>& turn) {
    std::uint64_t hash = hashes.empty() ? 0 : hashes.back();
    const auto add = [&](auto... values) { ((hash = (hash + static_cast<std::uint64_t>(values)) * 1000003), ...); };
    const auto add_real = [&](auto... values) { add(std::llround(values * 1000.0)...); };
    add(turn.tick, turn.present);
    for (const Pad& pad : turn.inputs) {
      add(pad.fire, pad.gear, pad.count, pad.wide, pad.keys.down[0], pad.keys.down[1], pad.target.bits);
      add_real(pad.stick.x, pad.stick.y, pad.yaw, pad.turn.x, pad.turn.y, pad.turn.z, pad.turn.w, pad.single,
               pad.precise);
    }
    hashes.push_back(hash);
    present = turn.present;
  }

  std::vector<std::uint64_t> hashes;  // By tick.
  std::uint32_t present = 0;
};

struct Script {
  std::vector<rep::Tick> last_ticks;  // The tick at which each player leaves. The first player records the film.
  int ticks_per_change = 7;
  rep::Tick ticks_per_hash = 3;
};

// Plays a match and films it to `path`. Returns the recording player's game.
inline Game record(const std::string& path, const Script& script) {
  std::map<std::string, rep::Endpoint, std::less<>> endpoints;
  const rep::RingConfig config{.dial = [&](std::string_view address) { return endpoints.find(address)->second; }};
  std::vector<rep::Ring<Pad>> rings;
  std::vector<std::string> addresses;
  for (std::size_t i = 0; i < script.last_ticks.size(); ++i) {
    const std::string& address = addresses.emplace_back(std::to_string(i));
    endpoints.emplace(address, rings.emplace_back(net::schema(), config).local(address));
  }
  if (const rep::Error error = rings[0].record(path)) throw std::runtime_error(error.message());
  for (std::uint32_t i = 0; i < rings.size(); ++i) rings[i].meet(i, addresses, kSetup);

  std::vector<Game> games(rings.size());
  for (int frame = 0; frame < 100'000 && rings[0].state() != rep::RingState::Ended; ++frame) {
    for (std::size_t i = 0; i < rings.size(); ++i) {
      rep::Ring<Pad>& ring = rings[i];
      ring.receive(frame * kFrame);
      for (const rep::Turn<Pad> turn : ring.turns()) {
        games[i].step(turn);
        if (turn.tick % script.ticks_per_hash == 0) ring.set_hash(games[i].hashes.back());
        if (turn.tick % script.ticks_per_change == 0) ring.set_input(pad_for(static_cast<int>(turn.tick + 50 * i)));
        if (turn.tick == script.last_ticks[i]) ring.finish();
      }
      ring.flush();
    }
  }
  return games[0];
}

struct Replay : Game {
  // Plays the whole film at once. Unless `wrong_from` is 0, the game's state is wrong from that tick on.
  explicit Replay(const std::string& path, const rep::Schema& schema = net::schema(), rep::Tick wrong_from = 0)
      : ring(schema), ending(ring.play_film(path)) {
    if (ending) return;
    ring.set_speed(INFINITY);
    ring.receive(kFrame);
    for (const rep::Turn<Pad> turn : ring.turns()) {
      step(turn);
      if (turn.tick == wrong_from) ++hashes.back();
      ring.set_hash(hashes.back());
    }
    ring.flush();
    ending = rep::Error(rep::Code::Invalid, "it did not end");
    while (const auto notice = ring.poll()) {
      if (notice->kind == rep::RingNotice::Kind::Desync) desyncs.push_back(notice->tick);
      if (notice->kind == rep::RingNotice::Kind::Ended) ending = notice->error;
    }
  }

  rep::Ring<Pad> ring;
  rep::Error ending;
  std::vector<rep::Tick> desyncs;
};

}  // namespace films

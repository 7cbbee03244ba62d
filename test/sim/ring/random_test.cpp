// Random matches that mix every kind of fault.
#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "sim/ring/match.h"
#include "support/random.h"

namespace ring_test {
namespace {

Options draw_options(support::TestRandom& random, std::uint64_t seed) {
  Options options{.players = random.one_of({1U, 2U, 2U, 3U, 3U, 3U, 4U, 4U, 4U, 4U, 5U, 5U, 6U, 7U, 8U}), .seed = seed};
  options.link = {.latency = random.one_of({0ms, 5ms, 5ms, 20ms, 20ms, 50ms, 100ms}),
                  .jitter = random.one_of({0ms, 0ms, 10ms, 60ms}),
                  .loss = random.one_of({0.0, 0.0, 0.05, 0.25}),
                  .duplicates = random.one_of({0.0, 0.2})};
  options.ticks = 30 + random.below(90);
  options.frame = random.one_of({16ms, 20ms, 30ms});
  options.timeout = random.one_of({1000ms, 1500ms});
  options.need_majority = random.chance(0.5);
  options.no_playout = random.chance(0.3);
  options.gatherer = random.chance(0.2);
  return options;
}

class FaultyMatch {
 public:
  explicit FaultyMatch(std::uint64_t seed) : random_(seed), match_(draw_options(random_, seed)) {}

  void play() {
    for (Machine& machine : match_.machines) machine.clock_rate = random_.between(0.98, 1.02);
    if (random_.chance(0.15)) match_.machines[anyone()].desync_at = 1 + random_.below(match_.options.ticks);
    const bool in_lobby = random_.chance(0.1);
    if (in_lobby) {
      match_.play(some_time(400ms));
    } else {
      match_.play_to(1 + random_.below(match_.options.ticks));
    }
    for (std::uint32_t faults = random_.below(5); faults != 0; --faults) {
      inject_fault();
      match_.note_fault();
      match_.play(some_time(random_.one_of({100ms, 2500ms})));
    }
    if (random_.chance(0.7)) match_.network.heal();
    match_.filter = {};
    match_.note_fault();
    const Players survivors = match_.play_out();
    check_pace(survivors);
    if (!in_lobby) check_bystanders(survivors);
  }

  std::string describe() const {
    const Options& options = match_.options;
    std::string text = fmt::format("{} players, {} ticks, {} ms, loss {}, timeout {} ms, need_majority {}\n{}",
                                   options.players, options.ticks, options.link.latency / 1ms, options.link.loss,
                                   options.timeout / 1ms, options.need_majority, faults_);
    for (const Machine& machine : match_.machines) {
      text +=
          fmt::format("tick {}, epoch {}, members {:b}, dead {}, forked {}, at {} ms: {}\n", machine.turns.size(),
                      machine.stats.epoch, machine.stats.members, machine.dead(), machine.forked,
                      std::min(machine.ended_at, match_.now()) / 1ms, machine.end ? machine.end->message() : "no end");
    }
    return text;
  }

 private:
  Player anyone() { return random_.below(match_.options.players); }
  Time some_time(Time most) { return 1ms * random_.below(static_cast<std::size_t>(most / 1ms)); }
  void tell(const char* fault, Players harmed) {
    faults_ += fmt::format("{} ms: {} {:b}\n", match_.now() / 1ms, fault, harmed);
    harmed_ |= harmed;
    ++setbacks_;
  }

  void inject_fault() {
    const Player victim = anyone();
    switch (random_.below(12)) {
      case 0:
        tell("kill", only(victim));
        return match_.kill(victim);
      case 1:
        tell("kill at a token", only(victim));
        return match_.set_trigger(random_.pick(token_triggers(victim)));
      case 2: {
        tell("kill, and then kill in the repair", only(victim));
        match_.kill(victim);
        const Kind phase = random_.one_of({Kind::Prepare, Kind::Promise, Kind::Accept, Kind::Accepted, Kind::Decision});
        ++setbacks_;
        return match_.set_trigger({{phase}, kAnyone, random_.below(4)});
      }
      case 3:
        tell("quit", only(victim));
        return match_.quit(victim);
      case 4: {
        tell("pause", only(victim));
        const Time span = match_.options.timeout / 2 + some_time(2 * match_.options.timeout);
        calm_from_ = std::max(calm_from_, match_.now() + span);
        return match_.pause(victim, span);
      }
      case 5:
        tell("stop taking turns", only(victim));
        match_.machines[victim].idle_until = match_.now() + some_time(8s);
        calm_from_ = std::max(calm_from_, match_.machines[victim].idle_until);
        return;
      default:
        return inject_network_fault(victim);
    }
  }

  void inject_network_fault(Player victim) {
    Network& network = match_.network;
    const Players side = random_.below(match_.everyone() + 1);
    switch (random_.below(7)) {
      case 0:
        tell(fmt::format("split {:b} from", side).c_str(), match_.everyone());
        return network.split(side);
      case 1:
        tell(fmt::format("cut the way to {:b} from", side).c_str(), only(victim));
        harmed_ |= side;
        return network.cut(only(victim), side);
      case 2:
        tell("deafen or mute", only(victim));
        return random_.chance(0.5) ? network.cut(kAnyone, only(victim)) : network.cut(only(victim), kAnyone);
      case 3:
        tell(fmt::format("flap {:b} from", side).c_str(), match_.everyone());
        for (std::uint32_t flaps = 1 + random_.below(4); flaps != 0; --flaps) {
          network.split(side);
          ++setbacks_;
          match_.note_fault();
          match_.play(some_time(2 * match_.options.timeout));
          network.heal();
          match_.play(some_time(300ms));
        }
        return;
      case 4: {
        const auto kind = static_cast<Kind>(static_cast<std::uint32_t>(Kind::Token) + random_.below(9));
        const Time delay = random_.chance(0.5) ? some_time(3s) : 0s;
        tell(fmt::format("drop or delay kind {} by {} ms", static_cast<int>(kind), delay / 1ms).c_str(), kAnyone);
        ++setbacks_;
        match_.filter = [kind, delay, side](const Sent& sent) {
          return sent.kind == kind && has(side, sent.from) ? rep::PacketFate{delay == 0s, delay} : rep::PacketFate();
        };
        return;
      }
      case 5:
        tell("a burst", 0);
        network.cut(kAnyone, kAnyone);
        match_.play(some_time(300ms));
        return network.heal();
      default:
        tell("heal", 0);
        return network.heal();
    }
  }

  // Checks that play never stood still for too long. A fault during a repair is allowed more, since it costs the wait
  // for a new coordinator, and perhaps a second repair.
  void check_pace(Players survivors) const {
    const Options& options = match_.options;
    const Time hop = options.link.latency + options.link.jitter + options.frame;
    const Time round_trip = (options.link.loss > 0.1 ? 4 : 2) * hop + 40ms;
    // The token is missed after two laps, and play resumes two laps after the repair.
    const Time allowed = (setbacks_ <= 1 ? 1 : 3) * options.timeout + (4 + 2 * options.players) * round_trip;
    const Time wait = match_.longest_wait(survivors, std::max(calm_from_, match_.last_fault()));
    if (wait > allowed) throw std::runtime_error(fmt::format("play stood still for {} ms", wait / 1ms));
  }

  // If no fault touched a majority of the players, all of that majority must survive.
  void check_bystanders(Players survivors) const {
    const Players bystanders = match_.everyone() & ~harmed_ & ~match_.dead();
    if (2 * std::popcount(bystanders) > std::popcount(match_.everyone()) && (bystanders & ~survivors) != 0) {
      throw std::runtime_error("a player that nothing befell was lost");
    }
    for (const Machine& machine : match_.machines) {
      if (machine.desync_at == 0 || harmed_ != 0) continue;
      const auto exact = [&](const auto& found) { return found.second == machine.desync_at; };
      if (std::ranges::count_if(machine.desyncs, exact) + 1 != std::ssize(match_.machines)) {
        throw std::runtime_error("a desync was not reported with its tick");
      }
    }
  }

  support::TestRandom random_;
  Match match_;
  Players harmed_ = 0;
  std::uint32_t setbacks_ = 0;
  Time calm_from_ = {};
  std::string faults_;
};

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return text != nullptr ? std::stoull(text) : otherwise;
}

void play_faulty_match(std::uint64_t seed) {
  FaultyMatch faulty_match(seed);
  try {
    faulty_match.play();
  } catch (const std::runtime_error& breach) {
    ADD_FAILURE() << "REPLICATE_FIRST_SEED=" << seed << " REPLICATE_SEEDS=1: " << breach.what() << "\n"
                  << faulty_match.describe();
  }
}

TEST(RingRandomFaults, BreaksNoPromise) {
  const std::uint64_t first = setting("REPLICATE_FIRST_SEED", 1);
  for (std::uint64_t seed = first; seed < first + setting("REPLICATE_SEEDS", 400); ++seed) play_faulty_match(seed);
}

// A change to the random draws needs new seeds here.
TEST(RingRandomFaults, ReachesRareCorners) {
  // A desync in the last turns.
  for (const std::uint64_t seed : {133U, 3767U}) play_faulty_match(seed);
  // The only one who plays on finishes just after its decision.
  for (const std::uint64_t seed : {1408U, 1730U}) play_faulty_match(seed);
  // A death after one slow lap.
  play_faulty_match(8542);
  // A forked minority reports that a player has left, while the majority still needs that player.
  play_faulty_match(4428);
}

}  // namespace
}  // namespace ring_test

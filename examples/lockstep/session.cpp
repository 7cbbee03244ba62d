#include "session.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <limits>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

namespace cycles {
namespace {

namespace rep = replicate;

// A frame takes no more turns than this, so that a film at full speed still notices a signal.
constexpr int kMostTurnsInFrame = 2000;

void require(const rep::Error& error) {
  if (error) throw std::runtime_error(error.message());
}

}  // namespace

Session::Session(const Options& options, Say say)
    : options_(options),
      say_(std::move(say)),
      ring_(net::schema(), config()),
      last_tick_(options.ticks.value_or(std::numeric_limits<Tick>::max())) {
  if (options.play) {
    require(ring_.play_film(*options.play));
    return;
  }
  if (options.listen) require(ring_.listen(*options.listen));
  if (options.film) require(ring_.record(*options.film));
  if (options.listen) say_(fmt::format("listening on {}", ring_.address()), REP_LOG_INFO);
  if (options.gather && ring_.address().starts_with("127.")) {
    say_("only this machine can join; for others, give --listen 0.0.0.0:PORT and a --key", REP_LOG_INFO);
  }
  begin();
}

rep::RingConfig Session::config() {
  const auto log = [](void* say, rep_log_level level, const char* line) { (*static_cast<Say*>(say))(line, level); };
  return {.match_key = options_.key.value_or(""), .need_majority = options_.need_majority, .log = {log, &say_}};
}

// Starts or joins a match in the way that the options ask for. Player 0 hands the game's settings to the others. This
// game has only one, its last tick, which is sent as decimal text.
void Session::begin() {
  const std::string digits = std::to_string(last_tick_);
  const std::vector<std::uint8_t> settings(digits.begin(), digits.end());
  const rep::RingSetup setup{.seed = options_.seed ? *options_.seed : std::random_device()(), .settings = settings};
  if (options_.player) {
    ring_.meet(static_cast<std::uint32_t>(*options_.player), options_.peers, setup);
  } else if (options_.gather) {
    ring_.gather(setup);
  } else if (options_.join) {
    ring_.join(*options_.join);
  } else {
    ring_.play_alone(setup);
  }
}

void Session::frame(rep::Time now) {
  ring_.receive(now);
  start_when_gathered();
  take_notices();
  take_turns(now);
  if (quitting_ && ring_.state() < rep::RingState::Finishing) ring_.finish();
  ring_.flush();
}

void Session::start_when_gathered() {
  if (!options_.gather || ring_.state() != rep::RingState::Gathering) return;
  const std::uint32_t here = ring_.match().players;
  if (std::exchange(gathered_, here) != here) {
    say_(fmt::format("{} of {} players are here", here, *options_.gather), REP_LOG_INFO);
  }
  if (here >= *options_.gather) ring_.start();
}

void Session::take_notices() {
  using Kind = rep::RingNotice::Kind;
  while (const std::optional<rep::RingNotice> notice = ring_.poll()) {
    switch (notice->kind) {
      case Kind::Started:
        on_start();
        break;
      case Kind::PlayerLeft: {
        const char* how = notice->error.code() == rep::Code::TimedOut ? "was lost" : "left";
        say_(fmt::format("player {} {} after tick {}", notice->player, how, notice->tick), REP_LOG_INFO);
        break;
      }
      case Kind::Forked:
        totals_.forked = true;
        say_(fmt::format("no majority after tick {}: the others may be playing on too", notice->tick), REP_LOG_WARNING);
        break;
      case Kind::Desync:
        failure_ = fmt::format("desync: the state of player {} differs at tick {}", notice->player, notice->tick);
        quit();
        break;
      case Kind::Ended:
        on_end(notice->error);
        break;
    }
  }
}

void Session::on_start() {
  const rep::RingMatch match = ring_.match();
  arena_.emplace(match.players, match.setup.seed);
  say_(fmt::format("{} player {} of {}, seed {}", options_.play ? "a film by" : "playing as", match.player,
                   match.players, match.setup.seed),
       REP_LOG_INFO);
  if (options_.play) return;
  if (options_.autopilot) autopilot_.emplace(match.setup.seed, match.player);
  const std::string digits(match.setup.settings.begin(), match.setup.settings.end());
  Tick agreed = last_tick_;
  std::from_chars(digits.data(), digits.data() + digits.size(), agreed);
  last_tick_ = std::min(last_tick_, agreed);
}

void Session::on_end(const rep::Error& error) {
  over_ = true;
  totals_.cut_short = options_.play && error.code() == rep::Code::Interrupted;
  if (totals_.cut_short) {
    say_(error.message(), REP_LOG_WARNING);
  } else if (error && failure_.empty()) {
    failure_ = error.message();
  }
}

void Session::take_turns(rep::Time now) {
  if (!arena_ || quitting_) return;
  int taken = 0;
  for (const rep::Turn<Steer> turn : ring_.turns()) {
    arena_->step(turn);
    totals_.tick = turn.tick;
    totals_.hash = arena_->hash();
    totals_.players = std::popcount(turn.present);
    totals_.longest_pause = std::max(totals_.longest_pause, now - last_turn_at_.value_or(now));
    last_turn_at_ = now;
    ring_.set_hash(totals_.hash);
    if (const std::optional<Steer> input = autopilot_ ? autopilot_->decide(*arena_) : std::nullopt) steer(*input);
    if (turn.tick >= last_tick_) quit();
    if (quitting_ || ++taken == kMostTurnsInFrame) break;
  }
}

}  // namespace cycles

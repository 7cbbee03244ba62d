#include "server/agones/lifecycle.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "cli/log.h"
#include "cli/process.h"

namespace replicate::server::agones {
namespace {

using namespace std::chrono_literals;

constexpr Time kPatience = 2s;
constexpr Time kHealthPeriod = 2s;
constexpr Time kPlayersPeriod = 1s;  // The sidecar passes counts on no faster.
// A sidecar can restart unnoticed between two requests, and lose a count that it had not passed on.
constexpr Time kPlayersRefresh = 10s;
constexpr Time kFirstRetry = 250ms;
constexpr int kMostDoublings = 3;
// The sidecar answers 500 both for a counter that is not declared and for passing trouble.
constexpr int kMostCounterRefusals = 3;
constexpr std::size_t kLongestQuote = 200;

Time back_off(int failures) { return kFirstRetry * (1 << std::min(failures - 1, kMostDoublings)); }

std::string describe(const Reply& reply) {
  if (!reply.answered()) return reply.text;
  return fmt::format("status {} {}", reply.status, reply.text.substr(0, kLongestQuote));
}

// An absolute count is safe to repeat. The sidecar refuses one above the capacity, and takes integers as strings.
std::string players_json(const Vitals& vitals) {
  return fmt::format(R"({{"count":"{}","capacity":"{}"}})", std::min(vitals.stats.connections, vitals.max_clients),
                     vitals.max_clients);
}

}  // namespace

void Lifecycle::advance(const Vitals& vitals) {
  watch_ticks(vitals);
  if (!ticking_) return;
  std::optional<Topic> next;
  for (const Topic topic : {kHealth, kReady, kAllocate, kPlayers}) {
    if (wanted(topic, vitals) && (!next || duties_[topic].due < duties_[*next].due)) next = topic;
  }
  if (next == kHealth) report(kHealth, {"POST", "/health"});
  if (next == kReady) report(kReady, {"POST", "/ready"});
  if (next == kAllocate) report(kAllocate, {"POST", "/allocate"});
  if (next == kPlayers) report(kPlayers, {"PATCH", "/v1beta1/counters/players", players_json(vitals)});
}

void Lifecycle::shut_down(Time deadline) const {
  for (int failures = 1;; ++failures) {
    const Reply reply = ask_sidecar(port_, {"POST", "/shutdown"}, deadline - cli::now());
    if (reply.accepted()) return cli::log("Agones: reported the shutdown");
    const Time retry = cli::now() + back_off(failures);
    if (retry + kFirstRetry >= deadline) {
      return cli::log("Agones: could not report the shutdown: " + describe(reply), REP_LOG_WARNING);
    }
    cli::sleep_until(retry);
  }
}

void Lifecycle::watch_ticks(const Vitals& vitals) {
  const bool was_ticking = std::exchange(ticking_, vitals.ticking(cli::now()));
  if (was_ticking && !ticking_) {
    stalled_ = true;
    cli::log(fmt::format("Agones: no tick since {}, so health is not reported", vitals.tick), REP_LOG_WARNING);
  } else if (ticking_ && std::exchange(stalled_, false)) {
    cli::log("Agones: ticks run again, and health is reported");
  }
}

bool Lifecycle::wanted(Topic topic, const Vitals& vitals) const {
  const Time now = cli::now();
  if (now < duties_[topic].due) return false;
  const bool ready = duties_[kReady].accepted;
  switch (topic) {
    case kReady:  // A second one would return an allocated server to the pool.
      return !ready && !vitals.draining;
    case kAllocate:  // Scaling down deletes a Ready server, whoever is playing on it.
      return ready && !duties_[kAllocate].accepted && vitals.stats.joined != 0 && !vitals.draining;
    case kPlayers:
      return ready && counter_refusals_ < kMostCounterRefusals &&
             (players_ != players_json(vitals) || now - players_at_ >= kPlayersRefresh);
    default:
      return true;
  }
}

void Lifecycle::report(Topic topic, const Request& request) {
  Duty& duty = duties_[topic];
  const Time start = cli::now();
  const Reply reply = ask_sidecar(port_, request, kPatience);
  note_answer(duty, reply);
  if (reply.accepted()) {
    duty = {.due = start + (topic == kHealth ? kHealthPeriod : kPlayersPeriod), .accepted = true};
    return note_acceptance(topic, request);
  }
  duty.due = cli::now() + back_off(++duty.failures);
  if (reply.answered()) note_refusal(topic, request, reply);
}

// An outage is logged once, however many kinds of request run into it.
void Lifecycle::note_answer(Duty& duty, const Reply& reply) {
  const bool was_silent = std::ranges::any_of(duties_, &Duty::unanswered);
  duty.unanswered = !reply.answered();
  const bool silent = std::ranges::any_of(duties_, &Duty::unanswered);
  if (duty.unanswered) players_.clear();
  if (silent == was_silent) return;
  if (!silent) return cli::log("Agones: the sidecar answers");
  // It is usual for the sidecar to start after the server.
  const bool met = std::ranges::any_of(duties_, &Duty::accepted);
  cli::log(fmt::format("Agones: {} the sidecar at 127.0.0.1:{}: {}", met ? "lost" : "waiting for", port_, reply.text),
           met ? REP_LOG_WARNING : REP_LOG_INFO);
}

void Lifecycle::note_acceptance(Topic topic, const Request& request) {
  if (topic == kReady) cli::log("Agones: reported ready");
  if (topic == kAllocate) cli::log("Agones: reported allocated, since a client has joined");
  if (topic == kPlayers) {
    players_ = request.json;
    players_at_ = cli::now();
  }
}

void Lifecycle::note_refusal(Topic topic, const Request& request, const Reply& reply) {
  Duty& duty = duties_[topic];
  if (topic == kPlayers && !duty.accepted) {
    if (++counter_refusals_ < kMostCounterRefusals) return;
    cli::log("Agones: players are not counted; does the manifest declare counters.players? " + describe(reply),
             REP_LOG_WARNING);
  } else if (!std::exchange(duty.warned, true)) {
    cli::log(fmt::format("Agones: the sidecar refused {}, which is retried: {}", request.path, describe(reply)),
             REP_LOG_WARNING);
  }
}

}  // namespace replicate::server::agones

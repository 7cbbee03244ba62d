#include "server/agones/lifecycle.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "cli/log.h"
#include "cli/process.h"
#include "server/agones/messages.h"

namespace replicate::server::agones {
namespace {

using namespace std::chrono_literals;

constexpr Time kRequestTimeout = 2s;
constexpr Time kHealthPeriod = 2s;
constexpr Time kPollPeriod = 1s;
constexpr Time kFirstRetry = 250ms;
constexpr int kMostDoublings = 3;
// The sidecar answers 500 both for a counter that is not declared and for passing trouble. So the server gives up on
// the counter only after this many refusals.
constexpr int kMostCounterRefusals = 3;
constexpr std::size_t kLongestQuote = 200;
constexpr std::string_view kPlayersPath = "/v1beta1/counters/players";

Time back_off(int failures) { return kFirstRetry * (1 << std::min(failures - 1, kMostDoublings)); }

std::string describe(const Reply& reply) {
  if (!reply.answered()) return reply.text;
  return fmt::format("status {} {}", reply.status, reply.text.substr(0, kLongestQuote));
}

}  // namespace

void Lifecycle::advance(const ServerStats& stats) {
  watch_ticks(stats);
  if (!ticking_) return;
  std::optional<Topic> next;
  for (const Topic topic : {kHealth, kReady, kReadState, kAllocate, kReadPlayers, kWritePlayers}) {
    if (wanted(topic, stats) && (!next || schedules_[topic].due < schedules_[*next].due)) next = topic;
  }
  if (next == kHealth) report(kHealth, {"POST", "/health"});
  if (next == kReady && report(kReady, {"POST", "/ready"})) cli::log("Agones: reported ready");
  if (next == kReadState) read_state(stats);
  if (next == kAllocate) allocate();
  if (next == kReadPlayers) read_players(stats);
  if (next == kWritePlayers) write_players(stats);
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

std::optional<Time> Lifecycle::players_expected_until() const {
  if (!allocation_.allocated()) return std::nullopt;
  return std::max(allocation_.expected_until(), players_.reserved_until());
}

void Lifecycle::watch_ticks(const ServerStats& stats) {
  const bool was_ticking = std::exchange(ticking_, stats.ticking(cli::now()));
  if (was_ticking && !ticking_) {
    stalled_ = true;
    cli::log(fmt::format("Agones: no tick since {}, so health is not reported", stats.tick), REP_LOG_WARNING);
  } else if (ticking_ && std::exchange(stalled_, false)) {
    cli::log("Agones: ticks run again, and health is reported");
  }
}

bool Lifecycle::wanted(Topic topic, const ServerStats& stats) const {
  const bool due = cli::now() >= schedules_[topic].due;
  const bool ready = schedules_[kReady].accepted;
  switch (topic) {
    case kReady:  // Ready is sent only once. A second would return an allocated server to the pool.
      return due && !ready && !stats.draining;
    case kReadState:  // The first client may have been sent by an allocation that is newer than the last read.
      return ready && (due || (stats.host.joined != 0 && !state_asked_since_join_));
    case kAllocate:  // Scaling down deletes a Ready server even if it has players, so it allocates itself.
      return due && state_asked_since_join_ && !allocation_.allocated() && !schedules_[kAllocate].accepted &&
             !stats.draining;
    case kReadPlayers:
      return due && ready && counter_refusals_ < kMostCounterRefusals && !players_difference_;
    case kWritePlayers:  // A write follows its read at once, so the reads set the pace.
      return players_difference_.has_value();
    default:
      return due;
  }
}

void Lifecycle::read_state(const ServerStats& stats) {
  state_asked_since_join_ = stats.host.joined != 0;
  const Request request{"GET", "/gameserver", ""};
  const Reply reply = ask_sidecar(port_, request, kRequestTimeout);
  const std::optional<GameServerState> state = reply.accepted() ? read_game_server(reply.text) : std::nullopt;
  if (record_result(kReadState, request, reply, state.has_value())) {
    allocation_.note_state(*state, stats.host.joined, cli::now());
  }
}

void Lifecycle::allocate() {
  if (!report(kAllocate, {"POST", "/allocate"})) return;
  allocation_.note_own_request();
  cli::log("Agones: reported allocated, since a client has joined");
}

void Lifecycle::read_players(const ServerStats& stats) {
  const Request request{"GET", kPlayersPath, ""};
  const Reply reply = ask_sidecar(port_, request, kRequestTimeout);
  const std::optional<Counter> read = reply.accepted() ? read_counter(reply.text) : std::nullopt;
  if (!record_result(kReadPlayers, request, reply, read.has_value())) return;
  const Counter right = players_.reconcile(*read, stats, cli::now());
  if (right.count != read->count || right.capacity != read->capacity) players_difference_ = right.count - read->count;
}

// A write adds a difference, so it is not safe to repeat. After a failure, the next read shows what is still to be
// done.
void Lifecycle::write_players(const ServerStats& stats) {
  const std::int64_t difference = *std::exchange(players_difference_, std::nullopt);
  const Request request{"PATCH", kPlayersPath, counter_update(difference, stats.max_clients)};
  const Reply reply = ask_sidecar(port_, request, kRequestTimeout);
  record_result(kWritePlayers, request, reply, reply.accepted());
  if (reply.accepted() || !reply.answered()) players_.note_write(difference, reply.accepted());
}

bool Lifecycle::report(Topic topic, const Request& request) {
  const Reply reply = ask_sidecar(port_, request, kRequestTimeout);
  return record_result(topic, request, reply, reply.accepted());
}

bool Lifecycle::record_result(Topic topic, const Request& request, const Reply& reply, bool succeeded) {
  note_answer(reply);
  Schedule& schedule = schedules_[topic];
  if (succeeded) {
    schedule = {.due = cli::now() + (topic == kHealth ? kHealthPeriod : kPollPeriod), .accepted = true};
  } else {
    schedule.due = cli::now() + back_off(++schedule.failures);
    if (reply.answered()) note_refusal(topic, request, reply);
  }
  return succeeded;
}

// An outage is logged once, however many kinds of request run into it.
void Lifecycle::note_answer(const Reply& reply) {
  if (std::exchange(silent_, !reply.answered()) == !reply.answered()) return;
  if (!silent_) return cli::log("Agones: the sidecar answers");
  // It is usual for the sidecar to start after the server.
  const bool met = std::ranges::any_of(schedules_, &Schedule::accepted);
  cli::log(fmt::format("Agones: {} the sidecar at 127.0.0.1:{}: {}", met ? "lost" : "waiting for", port_, reply.text),
           met ? REP_LOG_WARNING : REP_LOG_INFO);
}

void Lifecycle::note_refusal(Topic topic, const Request& request, const Reply& reply) {
  Schedule& schedule = schedules_[topic];
  if (topic == kReadPlayers && !schedule.accepted) {
    if (++counter_refusals_ < kMostCounterRefusals) return;
    cli::log("Agones: players are not counted; does the manifest declare counters.players? " + describe(reply),
             REP_LOG_WARNING);
  } else if (!std::exchange(schedule.warned, true)) {
    cli::log(fmt::format("Agones: the sidecar {} {}, which is retried: {}",
                         reply.accepted() ? "gave an unreadable reply to" : "refused", request.path, describe(reply)),
             REP_LOG_WARNING);
  }
}

}  // namespace replicate::server::agones

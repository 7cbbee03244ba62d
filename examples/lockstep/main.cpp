// Light cycles in ring lockstep. This file has the main loop, which runs the session and then the view in each frame.
// It prints the match's totals at the end.
//
// session.cpp shows the API in use, and arena.cpp shows what a deterministic game needs.
#include <cmath>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "cli/log.h"
#include "session.h"
#include "view.h"

namespace cycles {
namespace {

namespace cli = replicate::cli;

// Frames are short because the ring's token can wait for up to one frame at each player, which adds to the input delay.
constexpr std::chrono::milliseconds kFrame{2};

// The program's log. While the view has the screen, it holds the lines back, and prints them afterwards.
class Journal {
 public:
  explicit Journal(bool hold) : hold_(hold) {}
  ~Journal() { release(); }
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  void add(const std::string& line, rep_log_level level) {
    if (!hold_) return cli::log(line, level);
    if (held_.size() == kMostHeld) held_.erase(held_.begin());
    held_.emplace_back(cli::one_line(line), level);
  }
  std::string latest() const { return held_.empty() ? "" : held_.back().first; }
  void release() {
    for (const auto& [line, level] : std::exchange(held_, {})) cli::log(line, level);
  }

 private:
  static constexpr std::size_t kMostHeld = 100;

  bool hold_;
  std::vector<std::pair<std::string, rep_log_level>> held_;
};

void play(const Options& options, Session& session, const Journal& journal) {
  const cli::StopCondition stop(std::nullopt);
  std::optional<View> view;
  if (!options.headless) view.emplace(options);
  while (!session.over()) {
    const replicate::Time now = cli::now();
    if (stop.reached()) session.quit();
    session.frame(now);
    if (view) view->frame(session, journal.latest());
    cli::sleep_until(now + kFrame);
  }
}

void print_totals(const Session& session, const Arena& arena, bool json) {
  const Totals& totals = session.totals();
  std::string scores;
  for (const Rider& rider : arena.riders()) scores += fmt::format("{}{}", scores.empty() ? "" : ",", rider.score);
  if (!json) {
    fmt::print("tick {}, hash {:016x}, players {}, scores {}\n", totals.tick, totals.hash, totals.players, scores);
    return;
  }
  fmt::print(R"({{"tick":{},"hash":"{:016x}","players":{},"began":{},"scores":[{}],"longest_pause_ms":{:.0f},)"
             R"("forked":{},"cut_short":{}}})"
             "\n",
             totals.tick, totals.hash, totals.players, session.match().players, scores,
             1000 * cli::in_seconds(totals.longest_pause), totals.forked, totals.cut_short);
}

int run(cli::Arguments arguments) {
  std::optional<Options> given = read_options(arguments);
  if (!given) return cli::kSuccess;
  Options& options = *given;
  options.headless |= !Terminal::is_available();
  options.autopilot |= options.headless;
  if (options.speed == 0) options.speed = options.headless ? INFINITY : 1;

  Journal journal(!options.headless);
  Session session(options, [&](const std::string& line, rep_log_level level) { journal.add(line, level); });
  if (options.play) session.set_speed(options.speed);
  play(options, session, journal);
  journal.release();
  if (const std::optional<Arena>& arena = session.arena()) print_totals(session, *arena, options.json);
  if (!session.failure().empty()) throw std::runtime_error(session.failure());
  return cli::kSuccess;
}

}  // namespace
}  // namespace cycles

int main(int argc, char** argv) { return replicate::cli::run_program(cycles::kProgram, argc, argv, cycles::run); }

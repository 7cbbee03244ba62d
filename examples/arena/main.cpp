// The arena program: plays in a window or headless, and then prints what the host corrected.
#include <span>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "cli/log.h"
#include "session.h"
#include "window.h"

namespace arena {
namespace {

namespace cli = rep::cli;

constexpr rep::Time kShortestFrame = rep::Time(std::chrono::seconds(1)) / 120;

void report(const rep::ClientStats& stats) {
  fmt::print("{} steps, {} corrections\n", stats.steps, stats.corrections);
  for (const auto& field : std::span(stats.corrected_fields, stats.corrected_field_count))
    fmt::print("{:8} {}\n", field.corrections, field.name);
}

int play(cli::Arguments arguments) {
  const std::optional<Options> options = read_options(arguments);
  if (!options) return cli::kSuccess;
  const std::unique_ptr<Window> window = options->headless ? nullptr : open_window();
  const cli::StopCondition stop(options->length);
  Session session(*options);
  Player& player = session.player();

  for (bool playing = false; !stop.reached() && !player.ending();) {
    const rep::Time now = cli::now();
    if (window) {
      if (!window->take_events()) break;
      session.frame(now, [&] { return window->read_controls(); });
      window->draw(player.client());
    } else {
      session.frame(now);
    }
    if (player.client().ready() && !std::exchange(playing, true)) cli::log("playing");
    cli::sleep_until(now + kShortestFrame);
  }

  if (const auto& ending = player.ending()) {
    if (ending->code() != rep::Code::HostClosed) throw std::runtime_error(ending->message());
    cli::log(ending->message());
  }
  report(player.client().stats());
  session.leave();
  if (window && options->screenshot) window->save(*options->screenshot);
  return cli::kSuccess;
}

}  // namespace
}  // namespace arena

int main(int argc, char** argv) { return replicate::cli::run_program(arena::kProgram, argc, argv, arena::play); }

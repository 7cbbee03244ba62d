// Cubes in a window. Playing alone, hosting and joining differ only in the endpoint that the client connects to. A
// recording is one more endpoint, and is drawn by the same scene.
//
// Each frame reads the keys, and then has a screen update itself and draw. GameScreen shows the order for live play.
#include <memory>

#include "game_screen.h"
#include "launch.h"
#include "replay_screen.h"
#include "window.h"

namespace cubes {
namespace {

namespace cli = rep::cli;

// Runs frames until the screen or the player has had enough.
template <class Screen>
void run_frames(Window& window, Canvas& canvas, Screen& screen, std::optional<rep::Time> length) {
  const cli::StopCondition stop(length);
  rep::Time last = cli::now();
  while (!stop.reached()) {
    const rep::Time now = cli::now();
    const auto elapsed = static_cast<float>(cli::in_seconds(now - last));
    last = now;
    if (!screen.update(window, now, elapsed)) break;
    screen.draw(elapsed);
    window.show(canvas);
    cli::sleep_until(now + kShortestFrame);
  }
}

void play_game(const Launch& launch) {
  const std::unique_ptr<LocalHost> host = launch.join ? nullptr : std::make_unique<LocalHost>();
  if (launch.listen) host->listen(rep::udp(*launch.listen, launch.encryption));
  Window window;
  Canvas canvas;
  GameScreen screen(canvas, launch, host.get());
  run_frames(window, canvas, screen, launch.length);
  screen.leave();
  if (host) host->close();
  if (launch.screenshot) save_bmp(canvas, *launch.screenshot);
  screen.report();
}

void play_recording(const Launch& launch) {
  Canvas canvas;
  ReplayScreen screen(canvas, *launch.play, launch.playback);
  Window window;
  run_frames(window, canvas, screen, launch.length);
  if (launch.screenshot) save_bmp(canvas, *launch.screenshot);
  screen.report();
}

int play(cli::Arguments arguments) {
  const std::optional<Launch> launch = read_launch(arguments);
  if (!launch) return cli::kSuccess;
  cli::catch_stop_signals();
  if (launch->play) {
    play_recording(*launch);
  } else {
    play_game(*launch);
  }
  return cli::kSuccess;
}

}  // namespace
}  // namespace cubes

int main(int argc, char** argv) { return replicate::cli::run_program(cubes::kProgram, argc, argv, cubes::play); }

#include "replay_screen.h"

#include <stdexcept>

#include <fmt/core.h>

#include "hud.h"

namespace cubes {

ReplayScreen::ReplayScreen(Canvas& canvas, const std::string& path, const rep::cli::PlaybackOptions& options)
    : canvas_(canvas), replay_(rep::cli::open_playback(path, options, rep::Space{})) {
  replay_.receive(rep::cli::now(), 0);
  if (replay_.error()) throw std::runtime_error("cannot play " + path + ": " + replay_.error().message());
  rep::cli::log_recording(replay_.playback(), options);
}

bool ReplayScreen::update(Window& window, rep::Time now, float elapsed) {
  Settings unused;
  const Pad pad = window.read_pad(unused, elapsed, kTimeBar);
  controls_.apply(pad);
  played_ = replay_.receive(now, elapsed);
  if (replay_.error()) throw std::runtime_error(replay_.error().message());
  controls_.move_camera(pad, elapsed);
  return !pad.quit;
}

void ReplayScreen::draw(float /*elapsed*/) {
  scene_.draw({replay_.client(), replay_.landscape(), replay_.explosions(), controls_.camera(), controls_.player()},
              played_);
  draw_replay_hud(canvas_, replay_, controls_);
  ++frames_;
}

void ReplayScreen::report() const { fmt::print("{} frames, stopped at tick {}\n", frames_, replay_.client().tick()); }

}  // namespace cubes

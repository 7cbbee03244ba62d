// A recording on the screen, with its time bar. It stays at the last tick until the user seeks or quits.
#pragma once

#include <cstdint>
#include <string>

#include "cli/playback.h"
#include "replay_controls.h"
#include "scene.h"
#include "window.h"

namespace cubes {

class ReplayScreen {
 public:
  // Throws unless the file is a recording of Cubes.
  ReplayScreen(Canvas& canvas, const std::string& path, const rep::cli::PlaybackOptions& options);

  // Does all of a frame but the drawing. Returns false when the user quits.
  bool update(Window& window, rep::Time now, float elapsed);
  void draw(float elapsed);
  void report() const;

 private:
  Canvas& canvas_;
  Replay replay_;
  ReplayControls controls_{replay_};
  Scene scene_{canvas_};
  // The seconds of the recording that this frame stands for.
  float played_ = 0;
  std::uint64_t frames_ = 0;
};

}  // namespace cubes

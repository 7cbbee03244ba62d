// The window, the keyboard and the mouse. This is the only part of Cubes that uses SDL. A frame begins with read_pad()
// and ends with show(). Every function here throws if it fails.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "canvas.h"
#include "pad.h"
#include "settings.h"

struct SDL_Window;
union SDL_Event;

namespace cubes {

inline constexpr replicate::Time kShortestFrame = replicate::Time(std::chrono::seconds(1)) / 120;

class Window {
 public:
  Window();

  // Returns what was held or pressed in the `elapsed` seconds since the last call. Some keys change `settings`. A click
  // captures the mouse, unless it is on the `time_bar`, which is a part of the canvas.
  Pad read_pad(Settings& settings, float elapsed, const std::optional<Rect>& time_bar = {});
  // Shows the canvas, scaled to fit the window.
  void show(Canvas& canvas);

 private:
  struct Closer {
    void operator()(SDL_Window* window) const;
  };

  // Returns whether the event was a use of the time bar.
  bool drag(const SDL_Event& event, const Rect& time_bar);

  std::unique_ptr<SDL_Window, Closer> window_;
  // Where the time bar was last held, from 0 to 1, and whether it still is.
  float dragged_to_ = 0;
  bool dragging_ = false;
};

void save_bmp(Canvas& canvas, const std::string& path);

}  // namespace cubes

// The window, the keyboard and the mouse. This is the only part of Cubes that uses SDL. A frame begins with read_pad()
// and ends with Window::show(). Every function here throws if it fails.
#pragma once

#include <memory>
#include <string>

#include "canvas.h"
#include "pad.h"
#include "settings.h"

struct SDL_Window;

namespace cubes {

class Window {
 public:
  Window();

  // Shows the canvas, scaled to fit the window.
  void show(Canvas& canvas);

 private:
  struct Closer {
    void operator()(SDL_Window* window) const;
  };

  std::unique_ptr<SDL_Window, Closer> window_;
};

// Returns what was held or pressed in the `elapsed` seconds since the last call. Some keys change `settings`. A Window
// must exist.
Pad read_pad(Settings& settings, float elapsed);

void save_bmp(Canvas& canvas, const std::string& path);

}  // namespace cubes

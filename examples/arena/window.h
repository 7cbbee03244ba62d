// The screen and the keyboard. window.cpp provides them with SDL2, and no_window.cpp stands in where that is missing.
#pragma once

#include <memory>
#include <string>

#include "player.h"

namespace arena {

class Window {
 public:
  virtual ~Window() = default;

  // Call this once a frame. Returns false if the player wants to quit.
  virtual bool take_events() = 0;
  // A press of the door key is given once.
  virtual Controls read_controls() = 0;
  virtual void draw(const rep::Client& client) = 0;
  // Writes the last frame to a BMP file. Throws if it cannot.
  virtual void save(const std::string& path) = 0;
};

// Throws if it cannot.
std::unique_ptr<Window> open_window();

}  // namespace arena

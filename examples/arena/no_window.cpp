#include <stdexcept>

#include "window.h"

namespace arena {

std::unique_ptr<Window> open_window() { throw std::runtime_error("this build has no SDL2, so it needs --headless"); }

}  // namespace arena

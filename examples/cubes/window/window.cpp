#include "window.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <stdexcept>
#include <string_view>

#define SDL_MAIN_HANDLED
// SDL would otherwise bring in every vector instruction's header.
#define SDL_DISABLE_IMMINTRIN_H
#include <SDL.h>

namespace cubes {
namespace {

using namespace std::chrono_literals;

constexpr float kRadiansPerPixel = 0.0025F;
// How fast the arrow keys turn the view.
constexpr float kRadiansPerSecond = 1.8F;

using Surface = std::unique_ptr<SDL_Surface, decltype(&SDL_FreeSurface)>;

[[noreturn]] void fail(const std::string& what) { throw std::runtime_error(what + ": " + SDL_GetError()); }

// Returns an SDL surface that shares the canvas's pixels.
Surface surface_of(Canvas& canvas) {
  Surface surface(SDL_CreateRGBSurfaceWithFormatFrom(canvas.row(0), Canvas::kWidth, Canvas::kHeight, 32,
                                                     Canvas::kWidth * 4, SDL_PIXELFORMAT_RGB888),
                  SDL_FreeSurface);
  if (!surface) fail("cannot make a picture");
  return surface;
}

void change_setting(Settings& settings, SDL_Scancode key) {
  const auto add_lag = [&](replicate::Time more) {
    settings.lag = std::clamp<replicate::Time>(settings.lag + more, 0s, kMostLag);
  };
  const auto add_loss = [&](double percent) {
    settings.loss = std::clamp(std::round(settings.loss * 100 + percent) / 100, 0.0, 1.0);
  };
  if (key == SDL_SCANCODE_1) add_lag(-50ms);
  if (key == SDL_SCANCODE_2) add_lag(50ms);
  if (key == SDL_SCANCODE_3) add_loss(-5);
  if (key == SDL_SCANCODE_4) add_loss(5);
  if (key == SDL_SCANCODE_P) settings.smoothing.prediction = !settings.smoothing.prediction;
  if (key == SDL_SCANCODE_I) settings.smoothing.interpolation = !settings.smoothing.interpolation;
  if (key == SDL_SCANCODE_G) settings.ghosts = !settings.ghosts;
  if (key == SDL_SCANCODE_O) settings.graphs = !settings.graphs;
}

// One frame's events. A key that went down and up again within the frame counts as held.
struct Events {
  std::bitset<SDL_NUM_SCANCODES> pressed;
  Uint32 clicked = 0;
  float mouse_x = 0;
  float mouse_y = 0;
  bool quit = false;

  void take(const SDL_Event& event, Settings& settings) {
    const bool captured = SDL_GetRelativeMouseMode() == SDL_TRUE;
    if (event.type == SDL_QUIT) quit = true;
    if (event.type == SDL_MOUSEMOTION && captured) {
      mouse_x += static_cast<float>(event.motion.xrel);
      mouse_y += static_cast<float>(event.motion.yrel);
    }
    if (event.type == SDL_MOUSEBUTTONDOWN) {
      if (captured) clicked |= SDL_BUTTON(event.button.button);
      SDL_SetRelativeMouseMode(SDL_TRUE);
    }
    if (event.type != SDL_KEYDOWN || event.key.repeat != 0) return;
    pressed.set(event.key.keysym.scancode);
    change_setting(settings, event.key.keysym.scancode);
    if (event.key.keysym.scancode == SDL_SCANCODE_ESCAPE) {
      quit = !captured;
      SDL_SetRelativeMouseMode(SDL_FALSE);
    }
  }

  bool held(SDL_Scancode key) const { return pressed[key] || SDL_GetKeyboardState(nullptr)[key] != 0; }
  float axis(SDL_Scancode more, SDL_Scancode less) const { return (held(more) ? 1.0F : 0) - (held(less) ? 1.0F : 0); }
};

}  // namespace

Window::Window() {
  SDL_SetMainReady();
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  if (SDL_Init(SDL_INIT_VIDEO) != 0) fail("cannot open a window");
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  if ((driver == "offscreen" || driver == "dummy") && SDL_getenv("SDL_VIDEODRIVER") == nullptr) {
    throw std::runtime_error("there is no display; to run without one, set SDL_VIDEODRIVER=dummy");
  }
  // X11 can show a finished picture directly. Sending it through OpenGL would be very slow where there is no GPU.
  if (driver == "x11") SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
  window_.reset(SDL_CreateWindow("Cubes", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, Canvas::kWidth,
                                 Canvas::kHeight, SDL_WINDOW_RESIZABLE));
  if (!window_) fail("cannot open a window");
  SDL_StopTextInput();
}

void Window::Closer::operator()(SDL_Window* window) const {
  SDL_DestroyWindow(window);
  SDL_Quit();
}

Pad read_pad(Settings& settings, float elapsed) {
  Events events;
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) events.take(event, settings);
  const float swing = kRadiansPerSecond * elapsed;
  return {.walk = {events.axis(SDL_SCANCODE_W, SDL_SCANCODE_S), events.axis(SDL_SCANCODE_A, SDL_SCANCODE_D)},
          .turn = events.axis(SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT) * swing - events.mouse_x * kRadiansPerPixel,
          .tilt = events.axis(SDL_SCANCODE_UP, SDL_SCANCODE_DOWN) * swing / 2 - events.mouse_y * kRadiansPerPixel,
          .jump = events.held(SDL_SCANCODE_SPACE),
          .fire = events.held(SDL_SCANCODE_F) || (events.clicked & SDL_BUTTON_LMASK) != 0,
          .build = events.held(SDL_SCANCODE_B) || (events.clicked & SDL_BUTTON_RMASK) != 0,
          .dig = events.held(SDL_SCANCODE_X) || (events.clicked & SDL_BUTTON_MMASK) != 0,
          .pick_up = events.pressed[SDL_SCANCODE_E],
          .quit = events.quit};
}

void Window::show(Canvas& canvas) {
  SDL_Surface* screen = SDL_GetWindowSurface(window_.get());
  if (screen == nullptr) fail("cannot draw in the window");
  const int width = std::min(screen->w, screen->h * Canvas::kWidth / Canvas::kHeight);
  const int height = width * Canvas::kHeight / Canvas::kWidth;
  SDL_Rect place{(screen->w - width) / 2, (screen->h - height) / 2, width, height};
  if (width != screen->w || height != screen->h) SDL_FillRect(screen, nullptr, 0);
  SDL_BlitScaled(surface_of(canvas).get(), nullptr, screen, &place);
  SDL_UpdateWindowSurface(window_.get());
}

void save_bmp(Canvas& canvas, const std::string& path) {
  if (SDL_SaveBMP(surface_of(canvas).get(), path.c_str()) != 0) fail("cannot write " + path);
}

}  // namespace cubes

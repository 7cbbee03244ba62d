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

// Returns the largest part of a window that has the canvas's shape.
SDL_Rect place_of_canvas(int window_width, int window_height) {
  const int width = std::min(window_width, window_height * Canvas::kWidth / Canvas::kHeight);
  const int height = width * Canvas::kHeight / Canvas::kWidth;
  return {(window_width - width) / 2, (window_height - height) / 2, width, height};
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
  int nudge(SDL_Scancode more, SDL_Scancode less) const { return (pressed[more] ? 1 : 0) - (pressed[less] ? 1 : 0); }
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

bool Window::drag(const SDL_Event& event, const Rect& time_bar) {
  const bool pressed = event.type == SDL_MOUSEBUTTONDOWN && SDL_GetRelativeMouseMode() == SDL_FALSE;
  if (event.type == SDL_MOUSEBUTTONUP) dragging_ = false;
  const bool moved = dragging_ && event.type == SDL_MOUSEMOTION;
  if (!pressed && !moved) return false;

  int width = 0;
  int height = 0;
  SDL_GetWindowSize(window_.get(), &width, &height);
  const SDL_Rect place = place_of_canvas(width, height);
  if (place.w == 0) return false;
  const int x = ((pressed ? event.button.x : event.motion.x) - place.x) * Canvas::kWidth / place.w;
  if (pressed) {
    // The bar is thin, so a click near it counts too.
    const int y = (event.button.y - place.y) * Canvas::kWidth / place.w;
    dragging_ = y >= time_bar.y - time_bar.height && y < time_bar.y + 2 * time_bar.height;
  }
  dragged_to_ = std::clamp(static_cast<float>(x - time_bar.x) / static_cast<float>(time_bar.width), 0.0F, 1.0F);
  return dragging_;
}

Pad Window::read_pad(Settings& settings, float elapsed, const std::optional<Rect>& time_bar) {
  Events events;
  bool dragged = false;
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    if (time_bar && drag(event, *time_bar)) {
      dragged = true;
    } else {
      events.take(event, settings);
    }
  }
  const float swing = kRadiansPerSecond * elapsed;
  return {.walk = {events.axis(SDL_SCANCODE_W, SDL_SCANCODE_S), events.axis(SDL_SCANCODE_A, SDL_SCANCODE_D)},
          .turn = events.axis(SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT) * swing - events.mouse_x * kRadiansPerPixel,
          .tilt = events.axis(SDL_SCANCODE_UP, SDL_SCANCODE_DOWN) * swing / 2 - events.mouse_y * kRadiansPerPixel,
          .jump = events.held(SDL_SCANCODE_SPACE),
          .fire = events.held(SDL_SCANCODE_F) || (events.clicked & SDL_BUTTON_LMASK) != 0,
          .build = events.held(SDL_SCANCODE_B) || (events.clicked & SDL_BUTTON_RMASK) != 0,
          .dig = events.held(SDL_SCANCODE_X) || (events.clicked & SDL_BUTTON_MMASK) != 0,
          .pick_up = events.pressed[SDL_SCANCODE_E],
          .quit = events.quit,
          .next_player = events.pressed[SDL_SCANCODE_TAB],
          .free_camera = events.pressed[SDL_SCANCODE_C],
          .pause = events.pressed[SDL_SCANCODE_SPACE],
          .restart = events.pressed[SDL_SCANCODE_HOME],
          .speed = events.nudge(SDL_SCANCODE_EQUALS, SDL_SCANCODE_MINUS),
          .jump_in_time = events.nudge(SDL_SCANCODE_PERIOD, SDL_SCANCODE_COMMA),
          .time_bar = dragged || dragging_ ? std::optional(dragged_to_) : std::nullopt};
}

void Window::show(Canvas& canvas) {
  SDL_Surface* screen = SDL_GetWindowSurface(window_.get());
  if (screen == nullptr) fail("cannot draw in the window");
  SDL_Rect place = place_of_canvas(screen->w, screen->h);
  if (place.w != screen->w || place.h != screen->h) SDL_FillRect(screen, nullptr, 0);
  SDL_BlitScaled(surface_of(canvas).get(), nullptr, screen, &place);
  SDL_UpdateWindowSurface(window_.get());
}

void save_bmp(Canvas& canvas, const std::string& path) {
  if (SDL_SaveBMP(surface_of(canvas).get(), path.c_str()) != 0) fail("cannot write " + path);
}

}  // namespace cubes

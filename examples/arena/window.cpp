#include "window.h"

#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <utility>

#define SDL_MAIN_HANDLED
// SDL would otherwise bring in every vector instruction's header.
#define SDL_DISABLE_IMMINTRIN_H
#include <SDL.h>

#include "picture.h"

namespace arena {
namespace {

// How much of the world the window shows, in metres.
constexpr float kViewWidth = 42;
constexpr float kViewHeight = 30;

[[noreturn]] void fail(const std::string& what) { throw std::runtime_error(what + ": " + SDL_GetError()); }

float held(SDL_Scancode letter, SDL_Scancode arrow) {
  const Uint8* keys = SDL_GetKeyboardState(nullptr);
  return keys[letter] != 0 || keys[arrow] != 0 ? 1 : 0;
}

// Fills each row of pixels between the two edges that cross its middle.
void fill(SDL_Surface& screen, const Shape& shape) {
  const auto width = static_cast<float>(screen.w);
  const auto height = static_cast<float>(screen.h);
  const float scale = std::min(width / kViewWidth, height / kViewHeight);
  const auto column_of = [&](float x) { return static_cast<int>(std::lround(width / 2 + scale * x)); };
  const auto row_of = [&](float y) { return static_cast<int>(std::lround(height / 2 - scale * y)); };
  const auto channel = [&](unsigned shift) { return static_cast<Uint8>(shape.colour >> shift); };
  const Uint32 pixel = SDL_MapRGB(screen.format, channel(16), channel(8), channel(0));

  const auto [bottom, top] = std::ranges::minmax(shape.corners, {}, &net::Place::y);
  for (int row = row_of(top.y); row < row_of(bottom.y); ++row) {
    const float y = (height / 2 - static_cast<float>(row) - 0.5F) / scale;
    int left = screen.w;
    int right = 0;
    net::Place from = shape.corners.back();
    for (const net::Place to : shape.corners) {
      if ((from.y < y) != (to.y < y)) {
        const int column = column_of(std::lerp(from.x, to.x, (y - from.y) / (to.y - from.y)));
        left = std::min(left, column);
        right = std::max(right, column);
      }
      from = to;
    }
    const SDL_Rect run{left, row, right - left, 1};
    if (run.w > 0) SDL_FillRect(&screen, &run, pixel);
  }
}

class SdlWindow final : public Window {
 public:
  explicit SdlWindow(SDL_Window* window) : window_(window) {}
  SdlWindow(const SdlWindow&) = delete;
  SdlWindow& operator=(const SdlWindow&) = delete;
  ~SdlWindow() override {
    SDL_DestroyWindow(window_);
    SDL_Quit();
  }

  bool take_events() override {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      if (event.type == SDL_QUIT) return false;
      if (event.type != SDL_KEYDOWN || event.key.repeat != 0) continue;
      if (event.key.keysym.scancode == SDL_SCANCODE_ESCAPE) return false;
      if (event.key.keysym.scancode == SDL_SCANCODE_E) door_ = true;
    }
    return true;
  }

  Controls read_controls() override {
    const float up = held(SDL_SCANCODE_W, SDL_SCANCODE_UP) - held(SDL_SCANCODE_S, SDL_SCANCODE_DOWN);
    const float right = held(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) - held(SDL_SCANCODE_A, SDL_SCANCODE_LEFT);
    return {.drive = {.throttle = up, .steering = -right},
            .walk = {.east = right, .north = up, .door = std::exchange(door_, false)}};
  }

  void draw(const rep::Client& client) override {
    SDL_Surface* screen = SDL_GetWindowSurface(window_);
    if (screen == nullptr) fail("cannot draw in the window");
    SDL_FillRect(screen, nullptr, SDL_MapRGB(screen->format, 16, 19, 24));
    for (const Shape& shape : picture_of(client)) fill(*screen, shape);
    SDL_UpdateWindowSurface(window_);
  }

  void save(const std::string& path) override {
    if (SDL_SaveBMP(SDL_GetWindowSurface(window_), path.c_str()) != 0) fail("cannot write " + path);
  }

 private:
  SDL_Window* window_;
  bool door_ = false;
};

}  // namespace

std::unique_ptr<Window> open_window() {
  SDL_SetMainReady();
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  if (SDL_Init(SDL_INIT_VIDEO) != 0) fail("cannot open a window");
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  if ((driver == "offscreen" || driver == "dummy") && SDL_getenv("SDL_VIDEODRIVER") == nullptr)
    throw std::runtime_error("there is no display; to run without one, pass --headless");
  // X11 can show a finished picture directly. Sending it through OpenGL would be very slow where there is no GPU.
  if (driver == "x11") SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
  SDL_Window* window = SDL_CreateWindow("Arena: WASD drives and walks, E gets in and out", SDL_WINDOWPOS_CENTERED,
                                        SDL_WINDOWPOS_CENTERED, 1008, 720, SDL_WINDOW_RESIZABLE);
  if (window == nullptr) fail("cannot open a window");
  SDL_StopTextInput();
  return std::make_unique<SdlWindow>(window);
}

}  // namespace arena

// The picture in memory, with functions that draw rectangles and text on it. In each frame the scene, the HUD and the
// graphs draw on the canvas, and the window then shows it.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace cubes {

// Each channel runs from 0 to 255.
struct Colour {
  float red = 0;
  float green = 0;
  float blue = 0;

  constexpr Colour operator*(float factor) const { return {red * factor, green * factor, blue * factor}; }
  constexpr Colour operator+(const Colour& other) const {
    return {red + other.red, green + other.green, blue + other.blue};
  }
  constexpr std::uint32_t pixel() const {
    return static_cast<std::uint32_t>(static_cast<int>(red) << 16 | static_cast<int>(green) << 8 |
                                      static_cast<int>(blue));
  }
};

inline constexpr Colour kWhite{250, 250, 250};
inline constexpr Colour kInk{14, 20, 34};
inline constexpr Colour kRed{240, 84, 84};
inline constexpr Colour kGold{252, 208, 84};
inline constexpr Colour kGreen{120, 224, 130};
inline constexpr Colour kCyan{110, 220, 250};

constexpr Colour mix(const Colour& from, const Colour& to, float share) { return from * (1 - share) + to * share; }

// Lays one pixel over another. `cover` is the opacity of `over`, from 0 to 256. The red and blue bits are far enough
// apart to share one multiplication.
constexpr std::uint32_t blend(std::uint32_t under, std::uint32_t over, std::uint32_t cover) {
  const auto part = [&](std::uint32_t mask) {
    return ((under & mask) * (256 - cover) + (over & mask) * cover) >> 8U & mask;
  };
  return part(0xff00ffU) | part(0x00ff00U);
}

struct Rect {
  int x;
  int y;
  int width;
  int height;
};

enum class Align { Left, Centre, Right };

struct TextStyle {
  Colour colour = kWhite;
  int scale = 2;
  Align align = Align::Left;
};

// Whatever falls outside the picture is cut off.
class Canvas {
 public:
  static constexpr int kWidth = 960;
  static constexpr int kHeight = 540;
  static constexpr Rect kAll{0, 0, kWidth, kHeight};

  // Pixels are 0xRRGGBB, and each row follows the one above it.
  std::uint32_t* row(int y) { return &pixels_[y * kWidth]; }

  void fill(const Rect& rect, const Colour& colour, float opacity = 1);
  // Draws a line of text in capitals, with a shadow. `y` is its top edge.
  void text(int x, int y, std::string_view line, const TextStyle& style = {});

 private:
  void letter(int x, int y, char character, int scale, const Colour& colour);

  std::vector<std::uint32_t> pixels_ = std::vector<std::uint32_t>(std::size_t{kWidth} * kHeight);
};

}  // namespace cubes

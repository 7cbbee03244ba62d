// A software renderer, which draws shaded quads in perspective with a depth buffer and fog. It knows nothing of
// networking. In each frame the scene calls begin(), and then draw() for each quad.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "canvas.h"
#include "geometry.h"

namespace cubes {

// The distance in metres at which the fog is complete. It is a little beyond where objects leave a player's view.
inline constexpr float kFogDistance = 56;
inline constexpr Colour kHaze{206, 226, 240};

struct Camera {
  Vec3 at{};
  float yaw = 0;
  float pitch = 0;
};

struct Corner {
  Vec3 at;
  Colour colour;
};

// A quad must be flat and convex. It is seen from both sides.
using Quad = std::array<Corner, 4>;

struct ScreenPoint {
  int x;
  int y;
  // Metres ahead of the camera.
  float depth;
};

class Renderer {
 public:
  explicit Renderer(Canvas& canvas) : canvas_(canvas) {}

  // Starts a frame with nothing but the sky and the open sea.
  void begin(const Camera& camera);
  const Camera& camera() const { return camera_; }

  // A translucent quad hides nothing that is drawn after it, so draw those last. A `fog` below 1 thins the fog.
  void draw(const Quad& quad, float opacity = 1, float fog = 1);

  // Returns false only if no part of the sphere is in the picture.
  bool may_see(const Vec3& centre, float radius) const;
  // Returns where a point appears on the canvas, or nothing if it is behind the camera.
  std::optional<ScreenPoint> project(const Vec3& point) const;
  // Whether the point is in the picture, with nothing drawn in front of it.
  bool uncovered(const ScreenPoint& point) const;

 private:
  // Where an edge crosses a row of pixels. Nearness is 1 / depth, which is linear on the screen.
  struct Crossing {
    float x;
    float nearness;
    Colour colour;
  };
  struct Span {
    Crossing left;
    Crossing right;
  };

  // Returns a point in the camera's coordinates: to the right, upward and ahead.
  Vec3 to_view(const Vec3& point) const;
  void trace_edge(const Corner& from, const Corner& to);
  void fill_span(int y, const Span& span, float opacity);

  Canvas& canvas_;
  Camera camera_;
  std::array<Vec3, 3> axes_{};
  // The depth buffer, which holds 1 / depth for each pixel.
  std::vector<float> nearness_;
  // The left and right ends of the quad that is being drawn, in each row from `top_` up to but excluding `bottom_`.
  std::array<Span, Canvas::kHeight> spans_{};
  int top_ = 0;
  int bottom_ = 0;
};

}  // namespace cubes

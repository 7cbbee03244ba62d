#include "renderer.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "terrain.h"

namespace cubes {
namespace {

// In pixels.
constexpr float kFocalLength = 480;
constexpr float kMiddleX = Canvas::kWidth / 2.0F;
constexpr float kMiddleY = Canvas::kHeight / 2.0F;
// Metres.
constexpr float kNearPlane = 0.08F;
constexpr float kFar = std::numeric_limits<float>::infinity();

float fog_at(float length) {
  const float share = std::min(length / kFogDistance, 1.0F);
  return share * share * share;
}

Colour backdrop(float elevation, float height) {
  constexpr Colour kZenith{66, 132, 222};
  constexpr Colour kOpenSea{84, 152, 196};
  if (elevation >= 0) return mix(kZenith, kHaze, std::exp(-3.2F * elevation));
  return mix(kOpenSea, kHaze, fog_at(std::abs((height - kSeaLevel) / std::sin(elevation))));
}

Corner on_near_plane(const Corner& ahead, const Corner& behind) {
  const float share = (kNearPlane - ahead.at[2]) / (behind.at[2] - ahead.at[2]);
  return {{std::lerp(ahead.at[0], behind.at[0], share), std::lerp(ahead.at[1], behind.at[1], share), kNearPlane},
          mix(ahead.colour, behind.colour, share)};
}

// Projects a point from the camera's coordinates. Returns its x and y in pixels, and its nearness.
Vec3 to_screen(const Vec3& view) {
  const float nearness = 1 / view[2];
  return {kMiddleX + view[0] * nearness * kFocalLength, kMiddleY - view[1] * nearness * kFocalLength, nearness};
}

// Returns the first pixel at or after an edge. Two quads that share an edge round it alike, which leaves neither a gap
// nor an overlap between them.
int first_pixel(float edge, int limit) {
  const float inside = std::clamp(edge, 0.0F, static_cast<float>(limit));
  const int whole = static_cast<int>(inside);
  return static_cast<float>(whole) < inside ? whole + 1 : whole;
}

}  // namespace

void Renderer::begin(const Camera& camera) {
  camera_ = camera;
  const float cos = std::cos(camera.yaw);
  const float sin = std::sin(camera.yaw);
  const float level = std::cos(camera.pitch);
  const float rise = std::sin(camera.pitch);
  axes_ = {{{sin, -cos, 0}, {-cos * rise, -sin * rise, level}, {cos * level, sin * level, rise}}};

  nearness_.assign(std::size_t{Canvas::kWidth} * Canvas::kHeight, 0);
  spans_.fill({{kFar, 0, {}}, {-kFar, 0, {}}});
  for (int y = 0; y < Canvas::kHeight; ++y) {
    const float elevation = camera.pitch + std::atan((kMiddleY - static_cast<float>(y)) / kFocalLength);
    std::fill_n(canvas_.row(y), Canvas::kWidth, backdrop(elevation, camera.at[2]).pixel());
  }
}

// Draws a quad by scan lines. It moves the corners into the camera's coordinates, clips the outline at the near plane,
// and projects it. It then walks each edge to find the ends of every row, and fills the rows.
void Renderer::draw(const Quad& quad, float opacity, float fog) {
  Quad seen = quad;
  for (auto& [at, colour] : seen) {
    at = to_view(at);
    colour = mix(colour, kHaze, fog_at(fog * std::sqrt(at[0] * at[0] + at[1] * at[1] + at[2] * at[2])));
  }

  std::array<Corner, 8> outline;
  std::size_t count = 0;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    const Corner& from = seen[i];
    const Corner& to = seen[(i + 1) % seen.size()];
    const bool ahead = from.at[2] >= kNearPlane;
    if (ahead) outline[count++] = from;
    if (ahead != (to.at[2] >= kNearPlane)) outline[count++] = ahead ? on_near_plane(from, to) : on_near_plane(to, from);
  }
  for (std::size_t i = 0; i < count; ++i) outline[i].at = to_screen(outline[i].at);

  top_ = Canvas::kHeight;
  bottom_ = 0;
  for (std::size_t i = 0; i < count; ++i) trace_edge(outline[i], outline[i + 1 < count ? i + 1 : 0]);
  for (int y = top_; y < bottom_; ++y) {
    fill_span(y, spans_[y], opacity);
    spans_[y].left.x = kFar;
    spans_[y].right.x = -kFar;
  }
}

void Renderer::trace_edge(const Corner& from, const Corner& to) {
  const auto& [high, high_colour] = from.at[1] < to.at[1] ? from : to;
  const auto& [low, low_colour] = from.at[1] < to.at[1] ? to : from;
  const int first = first_pixel(high[1], Canvas::kHeight);
  const int end = first_pixel(low[1], Canvas::kHeight);
  if (first >= end) return;
  top_ = std::min(top_, first);
  bottom_ = std::max(bottom_, end);
  for (int y = first; y < end; ++y) {
    const float share = (static_cast<float>(y) - high[1]) / (low[1] - high[1]);
    const Crossing crossing{high[0] + (low[0] - high[0]) * share, high[2] + (low[2] - high[2]) * share,
                            mix(high_colour, low_colour, share)};
    if (crossing.x < spans_[y].left.x) spans_[y].left = crossing;
    if (crossing.x > spans_[y].right.x) spans_[y].right = crossing;
  }
}

void Renderer::fill_span(int y, const Span& span, float opacity) {
  const auto [left, right] = span;
  const int first = first_pixel(left.x, Canvas::kWidth);
  const int end = first_pixel(right.x, Canvas::kWidth);
  if (first >= end) return;
  const float per_pixel = 1 / (right.x - left.x);
  const Colour change = right.colour + left.colour * -1;
  const auto cover = static_cast<std::uint32_t>(opacity * 256);
  std::uint32_t* pixels = canvas_.row(y);
  float* nearest = &nearness_[y * Canvas::kWidth];
  for (int x = first; x < end; ++x) {
    const float share = (static_cast<float>(x) - left.x) * per_pixel;
    const float nearness = left.nearness + (right.nearness - left.nearness) * share;
    if (nearness <= nearest[x]) continue;
    const std::uint32_t pixel = (left.colour + change * share).pixel();
    if (cover < 256) {
      pixels[x] = blend(pixels[x], pixel, cover);
    } else {
      pixels[x] = pixel;
      nearest[x] = nearness;
    }
  }
}

bool Renderer::may_see(const Vec3& centre, float radius) const {
  const auto [x, y, z] = to_view(centre);
  const auto within = [&, ahead = z](float aside, float half) {
    return std::abs(aside) * kFocalLength - ahead * half < radius * std::hypot(kFocalLength, half);
  };
  return within(x, kMiddleX) && within(y, kMiddleY);
}

std::optional<ScreenPoint> Renderer::project(const Vec3& point) const {
  const Vec3 view = to_view(point);
  if (view[2] < kNearPlane) return std::nullopt;
  const Vec3 screen = to_screen(view);
  return ScreenPoint{floor_int(screen[0] + 0.5F), floor_int(screen[1] + 0.5F), view[2]};
}

bool Renderer::uncovered(const ScreenPoint& point) const {
  if (point.x < 0 || point.x >= Canvas::kWidth || point.y < 0 || point.y >= Canvas::kHeight) return false;
  return nearness_[point.y * Canvas::kWidth + point.x] * point.depth < 1;
}

Vec3 Renderer::to_view(const Vec3& point) const {
  const Vec3 offset{point[0] - camera_.at[0], point[1] - camera_.at[1], point[2] - camera_.at[2]};
  const auto along = [&](const Vec3& axis) { return offset[0] * axis[0] + offset[1] * axis[1] + offset[2] * axis[2]; };
  return {along(axes_[0]), along(axes_[1]), along(axes_[2])};
}

}  // namespace cubes

#include "picture.h"

#include <numbers>

#include "pose.h"

namespace arena {
namespace {

constexpr std::array<std::uint32_t, kMostPlayers> kPlayerColours{0xe5534b, 0x539bf5, 0x57ab5a, 0xe6c440,
                                                                 0xb083f0, 0x39c5cf, 0xf08ac0, 0xf0883e};
constexpr std::uint32_t kFloor = 0x2d333b;
constexpr std::uint32_t kDark = 0x14171c;
constexpr std::uint32_t kWhite = 0xf0f3f6;

// `middle` is in the frame of `pose`.
Shape box(const Pose& pose, net::Place middle, net::Place half, std::uint32_t colour) {
  Shape shape{{}, colour};
  for (const auto [x, y] : {net::Place{1, 1}, {-1, 1}, {-1, -1}, {1, -1}})
    shape.corners.push_back(pose.to_world({middle.x + x * half.x, middle.y + y * half.y}));
  return shape;
}

Shape disc(net::Place middle, float radius, std::uint32_t colour) {
  constexpr int kCorners = 24;
  Shape shape{{}, colour};
  for (int i = 0; i < kCorners; ++i) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(i) / kCorners;
    shape.corners.push_back(Pose{middle, angle}.to_world({radius, 0}));
  }
  return shape;
}

// A crate is bright while it is predicted, and dull while it is interpolated.
void add_prop(std::vector<Shape>& shapes, const net::Prop& prop, bool predicted) {
  if (prop.kind == net::PropKind::Ball) {
    shapes.push_back(disc(prop.at, kBallRadius, kWhite));
    shapes.push_back(box(pose_of(prop), {}, {0.9F, 0.12F}, kDark));
  } else {
    shapes.push_back(box(pose_of(prop), {}, kCrateBox, predicted ? 0xd9a05b : 0x6b6258));
    shapes.push_back(box(pose_of(prop), {}, {0.5F, 0.5F}, predicted ? 0xb57f3f : 0x57504a));
  }
}

void add_car(std::vector<Shape>& shapes, const net::Car& car) {
  for (const float axle : {-0.7F, 0.7F}) shapes.push_back(box(pose_of(car), {axle, 0}, {0.28F, 0.82F}, kDark));
  shapes.push_back(box(pose_of(car), {}, kCarBox, kPlayerColours[car.player % kMostPlayers]));
  shapes.push_back(box(pose_of(car), {0.72F, 0}, {0.1F, 0.6F}, kWhite));
}

// The client shows a walker in the world, whatever carries it. The player's own has a white rim.
void add_walker(std::vector<Shape>& shapes, const net::Walker& walker, bool own) {
  shapes.push_back(disc(walker.at, kWalkerRadius + 0.08F, own ? kWhite : kDark));
  shapes.push_back(disc(walker.at, kWalkerRadius - 0.04F, kPlayerColours[walker.player % kMostPlayers]));
  shapes.push_back(box(pose_of(walker), {0.2F, 0}, {0.12F, 0.06F}, kDark));
}

}  // namespace

std::vector<Shape> picture_of(const rep::Client& client) {
  std::vector<Shape> shapes{{{kWall.begin(), kWall.end()}, kFloor}, disc({}, 4, 0x39414b), disc({}, 3.85F, kFloor)};
  const auto add_walkers = [&](bool in_cars) {
    for (auto [id, walker] : client.shown<net::Walker>()) {
      const bool in_car = client.shown(walker.carrier.as<net::Car>()) != nullptr;
      if (in_car == in_cars) add_walker(shapes, walker, client.owns(id));
    }
  };
  for (auto [id, prop] : client.shown<net::Prop>()) add_prop(shapes, prop, client.predicted(id) != nullptr);
  for (auto [id, car] : client.shown<net::Car>()) add_car(shapes, car);
  add_walkers(true);
  for (auto [id, platform] : client.shown<net::Platform>()) {
    shapes.push_back(box(pose_of(platform), {}, kPlatformBox, 0x7fb8b0));
    shapes.push_back(box(pose_of(platform), {}, {kPlatformBox.x - 0.2F, kPlatformBox.y - 0.2F}, 0x3f6f6c));
  }
  add_walkers(false);
  return shapes;
}

}  // namespace arena

#include "riding.h"

#include <algorithm>
#include <numbers>
#include <optional>

#include "pose.h"

namespace arena {
namespace {

constexpr unsigned kTourSteps = 2400;
constexpr float kWalkingSpeed = 6;
// How far from the middle of a car one can get in.
constexpr float kReach = 3.5F;
constexpr float kTurn = 2 * std::numbers::pi_v<float>;

// A walker's place and heading are relative to its carrier, so a new carrier needs new values for both.
void change_carrier(net::Walker& walker, const Pose& old_pose, rep::AnyId carrier, const Pose& new_pose) {
  walker.carrier = carrier;
  walker.at = new_pose.to_local(old_pose.to_world(walker.at));
  walker.heading = std::remainder(walker.heading + old_pose.heading - new_pose.heading, kTurn);
}

// A client's scene has only its own walker, so it may choose a seat that is taken. The host then corrects it.
std::optional<net::Place> free_seat(const Scene& scene, const Steered<net::Car>& car, const net::Walker& walker) {
  if (car.value.player == walker.player) return kSeats[0];
  for (std::size_t seat = 1; seat < kSeats.size(); ++seat) {
    const auto sits_there = [&](const Steered<net::Walker>& other) {
      return other.value.carrier == rep::AnyId(car.id) && distance(other.value.at, kSeats[seat]) < kWalkerRadius;
    };
    if (std::ranges::none_of(scene.walkers, sits_there)) return kSeats[seat];
  }
  return std::nullopt;
}

void get_in(const Scene& scene, net::Walker& walker, net::Place from) {
  const auto car = std::ranges::min_element(
      scene.cars, {}, [&](const Steered<net::Car>& each) { return distance(each.value.at, from); });
  if (car == scene.cars.end() || distance(car->value.at, from) > kReach) return;
  const std::optional<net::Place> seat = free_seat(scene, *car, walker);
  if (!seat) return;
  walker.carrier = car->id;
  walker.at = *seat;
  walker.heading = 0;
  if (car->value.player == walker.player) car->value.driven = true;
}

void get_out(net::Walker& walker, net::Car& car) {
  const net::Place door{walker.at.x, std::copysign(kCarBox.y + 2 * kWalkerRadius, walker.at.y)};
  if (is_inside(pose_of(car).to_world(door), 0)) walker.at = door;
  change_carrier(walker, pose_of(car), {}, {});
  if (car.player == walker.player) car.driven = false;
}

// `ground` is the pose of what the walker stands on.
void walk(net::Walker& walker, const net::Walk& input, const Pose& ground, float dt) {
  if (input.east == 0 && input.north == 0) return;
  const net::Place way = turned({input.east, input.north}, -ground.heading);
  const float stride = kWalkingSpeed * dt / std::max(distance(way, {}), 1.0F);
  const net::Place next{walker.at.x + stride * way.x, walker.at.y + stride * way.y};
  if (is_inside(ground.to_world(next), 0)) walker.at = next;
  walker.heading = std::atan2(way.y, way.x);
}

void move_on_foot(const Scene& scene, net::Walker& walker, const net::Walk& input, float dt) {
  for (const auto& [id, platform] : scene.platforms) {
    const bool was_aboard = walker.carrier == rep::AnyId(id);
    const Pose ground = was_aboard ? pose_of(platform) : Pose();
    walk(walker, input, ground, dt);
    const net::Place in_world = ground.to_world(walker.at);
    const net::Place on_deck = pose_of(platform).to_local(in_world);
    const bool aboard = std::abs(on_deck.x) < kPlatformBox.x && std::abs(on_deck.y) < kPlatformBox.y;
    if (aboard && !was_aboard) change_carrier(walker, ground, id, pose_of(platform));
    if (was_aboard && !aboard) change_carrier(walker, ground, {}, {});
    if (input.door) get_in(scene, walker, in_world);
  }
}

}  // namespace

net::Platform platform_at(unsigned clock) {
  const float angle = kTurn * static_cast<float>(clock) / kTourSteps;
  return {.at = {-14 * std::cos(angle), -9 * std::sin(angle)},
          .heading = std::remainder(angle + kTurn / 4, kTurn),
          .clock = static_cast<std::uint16_t>(clock % kTourSteps)};
}

void move_riders(const Scene& scene, float dt) {
  if (dt == 0) return;  // The host is paused.
  for (const auto& [id, platform] : scene.platforms) platform = platform_at(platform.clock + 1);
  for (const auto& [id, walker, input] : scene.walkers) {
    const auto car = std::ranges::find(scene.cars, walker.carrier.as<net::Car>(), &Steered<net::Car>::id);
    if (car == scene.cars.end()) {
      move_on_foot(scene, walker, input, dt);
    } else if (input.door) {
      get_out(walker, car->value);
    }
  }
}

}  // namespace arena

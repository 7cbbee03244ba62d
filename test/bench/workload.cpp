#include "bench/workload.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

namespace bench {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;
constexpr std::uint32_t kObjectsPerHurt = 300;
constexpr double kObjectsPerReplacement = 5000;

// Folds a coordinate that has left 0..side back in, and says whether it had.
bool reflect(float& coordinate, float side) {
  if (coordinate >= 0 && coordinate <= side) return false;
  coordinate = coordinate < 0 ? -coordinate : 2 * side - coordinate;
  return true;
}

}  // namespace

Workload::Workload(const Scene& scene, std::uint64_t seed)
    : scene_(scene), random_(seed), bodies_(scene.objects), speeds_(scene.movers) {
  for (std::uint32_t i = 0; i < scene.objects; ++i) create(i);
}

void Workload::advance() {
  for (std::uint32_t i = 0; i < scene_.movers; ++i) move(bodies_[i], speeds_[i]);

  hurt_.resize(scene_.objects / kObjectsPerHurt);
  for (std::uint32_t& index : hurt_) {
    index = random_.below(scene_.objects);
    bodies_[index].health = random_.byte();
  }

  replacements_due_ += scene_.objects / kObjectsPerReplacement;
  replaced_.resize(static_cast<std::size_t>(replacements_due_));
  replacements_due_ -= static_cast<double>(replaced_.size());
  for (std::uint32_t& index : replaced_) {
    index = scene_.clients + random_.below(scene_.objects - scene_.clients);
    create(index);
  }
}

void Workload::create(std::uint32_t index) {
  bodies_[index] = {.x = random_.between(0, scene_.side),
                    .y = random_.between(0, scene_.side),
                    .z = random_.between(0, 64),
                    .yaw = random_.between(-kPi, kPi),
                    .health = random_.byte(),
                    .state = random_.byte()};
  if (index < scene_.movers) speeds_[index] = random_.between(2, 8);
}

void Workload::move(Body& body, float speed) {
  if (random_.chance(1.0 / kTickRate)) body.yaw += random_.between(-kPi / 2, kPi / 2);
  body.x += std::cos(body.yaw) * speed / kTickRate;
  body.y += std::sin(body.yaw) * speed / kTickRate;
  if (reflect(body.x, scene_.side)) body.yaw = kPi - body.yaw;
  if (reflect(body.y, scene_.side)) body.yaw = -body.yaw;
  body.yaw = std::remainder(body.yaw, 2 * kPi);
}

std::vector<Body> distant_bodies(const Scene& scene, double factor, std::uint64_t seed) {
  std::vector<Body> bodies(std::lround((factor - 1) * (scene.objects - scene.movers)));
  const float west = scene.side + 2 * scene.radius;
  if (!bodies.empty() && west >= kLargestSide) throw std::runtime_error("the scene leaves no room for idle objects");
  const float side = scene.side * std::sqrt(static_cast<float>(bodies.size()) / static_cast<float>(scene.objects));
  support::BenchRandom random(seed + 0x1d1e);
  for (Body& body : bodies) {
    body = {.x = random.between(west, std::min(west + side, kLargestSide)),
            .y = random.between(0, std::min(side, kLargestSide)),
            .z = random.between(0, 64),
            .yaw = random.between(-kPi, kPi),
            .health = random.byte(),
            .state = random.byte()};
  }
  return bodies;
}

}  // namespace bench

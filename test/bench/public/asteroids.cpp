// The asteroids scene. Each asteroid tries to keep a speed of its own, and is pulled back when it leaves the field. A
// planet stands at the centre. Lengths are in metres and times in seconds.
#include <algorithm>
#include <numbers>

#include "bench/public/geometry.h"
#include "bench/public/scenes.h"

namespace bench::public_scenes {
namespace {

constexpr std::size_t kAsteroids = 250;
constexpr int kTickRate = 30;
constexpr int kPhysicsStepsPerTick = 2;
constexpr double kStepSeconds = 1.0 / (kTickRate * kPhysicsStepsPerTick);

constexpr double kFieldRadius = 31.5;
constexpr double kRadiusAtFullScale = 1.5;
constexpr double kPlanetScale = 3;
constexpr double kPullBack = 10;  // The acceleration towards the centre, outside the field.
constexpr double kThrust = 5;     // The acceleration towards the asteroid's own speed, inside the field.
constexpr double kAngularDrag = 0.05;
constexpr double kFriction = 0.6;
// A solid sphere's moment of inertia is its mass times the square of its radius, divided by this.
constexpr double kInertiaDivisor = 2.5;

struct Sphere {
  double scale = 1;
  double inverse_mass = 0;  // It is 0 for the planet, which nothing moves.
  double cruising_speed = 0;
  Vector position = {};
  Vector velocity = {};
  Rotation rotation = {};
  Vector angular_velocity = {};

  double radius() const { return kRadiusAtFullScale * scale; }
  // `arm` leads from the centre to a point of the surface.
  Vector velocity_at(Vector arm) const { return velocity + cross(angular_velocity, arm); }
  void apply_impulse(Vector impulse, Vector arm) {
    velocity += impulse * inverse_mass;
    angular_velocity += cross(arm, impulse) * (kInertiaDivisor * inverse_mass / (radius() * radius()));
  }
};

Sphere random_asteroid(Random& random) {
  Sphere asteroid;
  asteroid.scale = random.between(0.25, 1);
  asteroid.inverse_mass = 1 / (asteroid.scale * asteroid.scale * asteroid.scale);
  asteroid.cruising_speed = random.between(1, 4);
  asteroid.position = random_in_sphere(random) * kFieldRadius;
  asteroid.velocity = normalised(random_in_sphere(random)) * asteroid.cruising_speed;
  asteroid.rotation = rotation_about(random_in_sphere(random) * std::numbers::pi);
  asteroid.angular_velocity = random_in_cube(random) * (std::numbers::pi / 4);
  return asteroid;
}

void fly(Sphere& asteroid) {
  if (length(asteroid.position) > kFieldRadius) {
    asteroid.velocity += normalised(asteroid.position) * (-kPullBack * kStepSeconds);
  } else {
    const double shortfall = asteroid.cruising_speed - length(asteroid.velocity);
    constexpr double kMostChange = kThrust * kStepSeconds;
    asteroid.velocity += normalised(asteroid.velocity) * std::clamp(shortfall, -kMostChange, kMostChange);
  }
  asteroid.position += asteroid.velocity * kStepSeconds;
  asteroid.angular_velocity = asteroid.angular_velocity * (1 - kAngularDrag * kStepSeconds);
  asteroid.rotation = rotation_about(asteroid.angular_velocity * kStepSeconds) * asteroid.rotation;
}

bool overlap(const Sphere& a, const Sphere& b) {
  const Vector apart = a.position - b.position;
  const double touching = a.radius() + b.radius();
  return dot(apart, apart) < touching * touching;
}

// Pushes two overlapping spheres apart, the lighter one further. If they are still closing, one impulse stops that with
// no bounce. Friction adds as much as would stop their surfaces sliding, up to Coulomb's limit, and so makes them
// tumble.
void collide(Sphere& a, Sphere& b) {
  const Vector normal = normalised(a.position - b.position);
  const double depth = a.radius() + b.radius() - length(a.position - b.position);
  const double reduced_mass = 1 / (a.inverse_mass + b.inverse_mass);
  a.position += normal * (depth * reduced_mass * a.inverse_mass);
  b.position += normal * (-depth * reduced_mass * b.inverse_mass);

  const Vector arm_a = normal * -a.radius();
  const Vector arm_b = normal * b.radius();
  const Vector relative = a.velocity_at(arm_a) - b.velocity_at(arm_b);
  const double closing_speed = -dot(relative, normal);
  if (closing_speed <= 0) return;
  const Vector sliding = relative + normal * closing_speed;
  const double friction = std::min(kFriction * closing_speed, length(sliding) / (1 + kInertiaDivisor));
  const Vector impulse = (normal * closing_speed - normalised(sliding) * friction) * reduced_mass;
  a.apply_impulse(impulse, arm_a);
  b.apply_impulse(impulse * -1, arm_b);
}

void step_physics(std::vector<Sphere>& field) {
  Sphere planet{.scale = kPlanetScale};
  for (Sphere& asteroid : field) {
    fly(asteroid);
    if (overlap(asteroid, planet)) collide(asteroid, planet);
  }
  for (auto a = field.begin(); a != field.end(); ++a) {
    for (auto b = field.begin(); b != a; ++b) {
      if (overlap(*a, *b)) collide(*a, *b);
    }
  }
}

}  // namespace

Trace<scenes::net::Asteroid> asteroids(std::uint64_t seed, int seconds) {
  Random random(seed);
  std::vector<Sphere> field(kAsteroids);
  for (Sphere& asteroid : field) asteroid = random_asteroid(random);

  auto trace = empty_scene<scenes::net::Asteroid>(kAsteroids, kTickRate, seconds);
  for (int tick = 0; tick < trace.ticks; ++tick) {
    for (int step = 0; step < kPhysicsStepsPerTick; ++step) step_physics(field);
    for (std::size_t i = 0; i < kAsteroids; ++i) {
      const Sphere& asteroid = field[i];
      trace.lives[i].states.push_back(
          {to_net(asteroid.position), to_net(asteroid.rotation), static_cast<float>(asteroid.scale)});
    }
  }
  return trace;
}

}  // namespace bench::public_scenes

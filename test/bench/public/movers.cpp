// The scenes move-y, move-all and wander. Their objects never meet, so each is simulated alone from start to end.
// Lengths are in metres and times in seconds.
#include <cmath>
#include <numbers>

#include "bench/public/geometry.h"
#include "bench/public/scenes.h"

namespace bench::public_scenes {
namespace {

using scenes::net::Mover;

constexpr std::size_t kMovers = 500;
constexpr int kTickRate = 20;
constexpr double kTickSeconds = 1.0 / kTickRate;
constexpr double kHalfSide = 100;  // Of the cube in which the objects start.

// Moves to and fro about a centre, and never turns.
class Oscillator {
 public:
  Oscillator(Vector centre, Vector amplitude, Random& random)
      : centre_(centre), amplitude_(amplitude), radians_per_tick_(random.between(0.5, 1) * kTickSeconds) {}

  Mover step() {
    phase_ += radians_per_tick_;
    return {to_net(centre_ + amplitude_ * std::sin(phase_)), to_net(Rotation{})};
  }

 private:
  Vector centre_;
  Vector amplitude_;
  double radians_per_tick_;
  double phase_ = 0;
};

// Steers towards a heading that it changes about once a second, and faces the way that it moves.
class Wanderer {
 public:
  Wanderer(Vector start, Random& random)
      : random_(random), position_(start), velocity_(normalised(random_in_sphere(random))) {
    choose_heading();
  }

  Mover step() {
    if (random_.chance(kTurnChance)) choose_heading();
    velocity_ += (heading_ * kTopSpeed - velocity_) * kSteering;
    position_ += velocity_ * kTickSeconds;
    return {to_net(position_), to_net(look_rotation(velocity_))};
  }

 private:
  static constexpr double kTurnChance = 0.05;
  static constexpr double kTopSpeed = 3;
  static constexpr double kSteering = 1.0 / 15;  // The share of the error in velocity that one tick removes.
  static constexpr double kDiscRadius = 35;

  // Aims at a random point of a disc that stands one metre ahead. The disc is wide, so most turns are sharp.
  void choose_heading() {
    const double angle = random_.between(0, 2 * std::numbers::pi);
    const double radius = kDiscRadius * std::sqrt(random_.between(0, 1));
    heading_ = normalised(rotated({radius * std::cos(angle), radius * std::sin(angle), 1}, look_rotation(velocity_)));
  }

  Random& random_;
  Vector position_;
  Vector velocity_;
  Vector heading_;
};

// `make_object` takes a starting point and the generator, and returns an Oscillator or a Wanderer.
template <class MakeObject>
Trace<Mover> simulate(std::uint64_t seed, int seconds, MakeObject make_object) {
  Random random(seed);
  Trace<Mover> trace = empty_scene<Mover>(kMovers, kTickRate, seconds);
  for (Life<Mover>& life : trace.lives) {
    auto object = make_object(random_in_cube(random) * kHalfSide, random);
    for (int tick = 0; tick < trace.ticks; ++tick) life.states.push_back(object.step());
  }
  return trace;
}

}  // namespace

Trace<Mover> move_y(std::uint64_t seed, int seconds) {
  return simulate(seed, seconds, [](Vector start, Random& random) {
    return Oscillator(start, {0, random.between(0.5, 1), 0}, random);
  });
}

Trace<Mover> move_all(std::uint64_t seed, int seconds) {
  return simulate(seed, seconds, [](Vector start, Random& random) { return Oscillator({}, start * 0.5, random); });
}

Trace<Mover> wander(std::uint64_t seed, int seconds) {
  return simulate(seed, seconds, [](Vector start, Random& random) { return Wanderer(start, random); });
}

}  // namespace bench::public_scenes

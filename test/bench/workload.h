// The game that every benchmark replicates: bodies that move, are hurt and are replaced. It knows nothing of the
// library, so its cost stays out of the measurement, and what the clients hold can be checked against it.
#pragma once

#include <cstdint>
#include <vector>

#include "bench/scene.h"
#include "support/random.h"

namespace bench {

struct Body {
  float x = 0;
  float y = 0;
  float z = 0;
  float yaw = 0;  // Radians.
  std::uint8_t health = 0;
  std::uint8_t state = 0;
};

class Workload {
 public:
  Workload(const Scene& scene, std::uint64_t seed);

  // Plays one tick. It moves the movers, and changes the bodies that `hurt` and `replaced` then list.
  void advance();

  const std::vector<Body>& bodies() const { return bodies_; }
  // The indices of the bodies that got a new health in the last tick.
  const std::vector<std::uint32_t>& hurt() const { return hurt_; }
  // The indices at which the last tick destroyed a body and made a new one.
  const std::vector<std::uint32_t>& replaced() const { return replaced_; }

 private:
  void create(std::uint32_t index);
  void move(Body& body, float speed);

  Scene scene_;
  support::BenchRandom random_;
  std::vector<Body> bodies_;
  std::vector<float> speeds_;
  std::vector<std::uint32_t> hurt_;
  std::vector<std::uint32_t> replaced_;
  double replacements_due_ = 0;
};

// The bodies that multiply a scene's idle ones by `factor`. They lie beside its square and out of every view, at its
// density as far as the schema has room, and never change. Throws if there is no room at all.
std::vector<Body> distant_bodies(const Scene& scene, double factor, std::uint64_t seed);

}  // namespace bench

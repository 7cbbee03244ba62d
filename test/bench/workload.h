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

// The game that is being replicated. It knows nothing of the library, so its cost stays out of the measurement and it
// can judge what the clients hold.
class Workload {
 public:
  Workload(const Scene& scene, std::uint64_t seed);

  // One tick. Besides the movers, it changes the bodies listed below.
  void advance();

  const std::vector<Body>& bodies() const { return bodies_; }
  // Given a new health.
  const std::vector<std::uint32_t>& hurt() const { return hurt_; }
  // Destroyed, with a new object now at the same index.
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

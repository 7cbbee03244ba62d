// Replaces libsodium's source of randomness while fuzzing, so that keys and secrets come out as they did when the
// traffic was recorded. Each game under test has one of its own.
#pragma once

#include <random>

namespace fuzz {

class SeededRandom {
 public:
  // The new generator is active at once.
  explicit SeededRandom(unsigned seed);
  SeededRandom(const SeededRandom&) = delete;
  ~SeededRandom();

  // Makes libsodium draw from this generator, until another is activated.
  void activate();

 private:
  std::minstd_rand engine_;
};

}  // namespace fuzz

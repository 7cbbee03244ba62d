#pragma once

#include <random>

namespace fuzz {

// Stands in for libsodium's randomness, so that keys and secrets come out as they did when traffic was recorded.
class SeededRandom {
 public:
  // Takes them up as well.
  explicit SeededRandom(unsigned seed);
  SeededRandom(const SeededRandom&) = delete;
  ~SeededRandom();

  // From now on, libsodium draws from these.
  void activate();

 private:
  std::minstd_rand engine_;
};

}  // namespace fuzz

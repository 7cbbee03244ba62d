#include "fuzz/seeded_random.h"

#include <algorithm>
#include <cstdint>

#include <sodium.h>

#include "fuzz/target.h"

namespace fuzz {
namespace {

std::minstd_rand*& active_engine() {
  static std::minstd_rand* engine = nullptr;
  return engine;
}

std::uint32_t draw_word() {
  require(active_engine() != nullptr, "randomness was drawn with no SeededRandom active");
  return static_cast<std::uint32_t>((*active_engine())());
}

void fill(void* bytes, std::size_t size) {
  std::generate_n(static_cast<std::uint8_t*>(bytes), size, [] { return static_cast<std::uint8_t>(draw_word() >> 8U); });
}

}  // namespace

SeededRandom::SeededRandom(unsigned seed) : engine_(seed) {
  static randombytes_implementation seeded{[] { return "seeded"; }, draw_word, nullptr, nullptr, fill, nullptr};
  // Starting libsodium draws some bytes, so it comes first.
  static const bool installed = sodium_init() >= 0 && randombytes_set_implementation(&seeded) == 0;
  require(installed, "libsodium cannot be started");
  activate();
}

SeededRandom::~SeededRandom() {
  if (active_engine() == &engine_) active_engine() = nullptr;
}

void SeededRandom::activate() { active_engine() = &engine_; }

}  // namespace fuzz

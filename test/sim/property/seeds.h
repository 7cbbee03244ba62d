// Chooses the seeds that a randomised test runs with.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

#include <gtest/gtest.h>

namespace property {

// Gives `count` seeds from 1 on, unless the variables REPLICATE_FIRST_SEED and REPLICATE_SEEDS say otherwise.
inline auto chosen_seeds(std::uint64_t count) {
  const auto setting = [](const char* name, std::uint64_t otherwise) -> std::uint64_t {
    const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
    return text != nullptr ? std::stoull(text) : otherwise;
  };
  const std::uint64_t first = setting("REPLICATE_FIRST_SEED", 1);
  return testing::Range(first, first + setting("REPLICATE_SEEDS", count));
}

}  // namespace property

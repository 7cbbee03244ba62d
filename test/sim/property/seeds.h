#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

#include <gtest/gtest.h>

namespace property {

// So many seeds from 1, unless REPLICATE_FIRST_SEED or REPLICATE_SEEDS says otherwise.
inline auto chosen_seeds(std::uint64_t count) {
  const auto setting = [](const char* name, std::uint64_t otherwise) -> std::uint64_t {
    const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
    return text != nullptr ? std::stoull(text) : otherwise;
  };
  const std::uint64_t first = setting("REPLICATE_FIRST_SEED", 1);
  return testing::Range(first, first + setting("REPLICATE_SEEDS", count));
}

}  // namespace property

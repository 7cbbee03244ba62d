// The command line's SCENE, --seed and --scale. Replicate's benchmark and the references share them, so that they mean
// the same to all.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "bench/scene.h"
#include "cli/command_line.h"

namespace bench {

class SceneOptions {
 public:
  explicit SceneOptions(replicate::cli::CommandLine& line);
  SceneOptions(const SceneOptions&) = delete;

  // Call this after the line is parsed. Throws UsageError.
  Scene scene(bool allow_all) const;
  std::uint64_t seed() const { return seed_.value_or(1); }

 private:
  std::string name_;
  std::optional<std::uint64_t> seed_;
  double scale_ = 1;
};

}  // namespace bench

#include "bench/scene_options.h"

#include <algorithm>
#include <limits>

#include <fmt/core.h>

namespace bench {

namespace cli = replicate::cli;

SceneOptions::SceneOptions(cli::CommandLine& line) {
  line.operand("SCENE", name_);
  line.count({"seed", "N", "for everything random (default: 1)"}, seed_, 0, std::numeric_limits<std::uint64_t>::max());
  line.number({"scale", "K", "multiply clients, objects and area (default: 1)"}, scale_, 0.01, 100);
}

Scene SceneOptions::scene(bool allow_all) const {
  const auto usual = std::ranges::find(kScenes, name_, &Scene::name);
  const Scene* found = usual != kScenes.end() ? &*usual : nullptr;
  if (allow_all && name_ == kMixed.name) found = &kMixed;
  if (allow_all && (name_ == kDungeons.name || name_ == kSpaces)) found = &kDungeons;
  if (found == nullptr) {
    throw cli::UsageError(fmt::format("unknown scene \"{}\"; choose match, royale, world{}", name_,
                                      allow_all ? ", crowd, mixed, dungeons or spaces" : " or crowd"));
  }
  Scene scene = found->scaled(scale_);
  if (name_ == kSpaces) scene.name = kSpaces;
  if (scene.side > kLargestSide) {
    throw cli::UsageError(
        fmt::format("at --scale {}, {} is wider than the schema's {} m", scale_, name_, kLargestSide));
  }
  return scene;
}

}  // namespace bench

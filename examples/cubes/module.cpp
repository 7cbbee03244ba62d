// Cubes as a module for the dedicated server. The server constructs the game once, and then calls its step() in each
// tick.
//
// replicate-server --game cubes_game.so -- [--seed N] [--modifications N]
#include <charconv>
#include <cstdint>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include <replicate/module.h>

#include "game.h"

namespace cubes {
namespace {

std::uint32_t parse_number(std::string_view flag, std::string_view text, std::uint32_t most) {
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || value > most) {
    throw std::invalid_argument(std::string(flag) + " needs a number from 0 to " + std::to_string(most));
  }
  return value;
}

Options parse_options(std::span<const char* const> arguments) {
  Options options;
  for (std::size_t i = 0; i < arguments.size(); i += 2) {
    const std::string_view flag = arguments[i];
    const std::string_view value = i + 1 < arguments.size() ? arguments[i + 1] : "";
    if (flag == "--seed") {
      options.seed = parse_number(flag, value, std::numeric_limits<std::uint32_t>::max());
    } else if (flag == "--modifications") {
      options.modifications = parse_number(flag, value, LevelEditor::kMostScattered);
    } else {
      throw std::invalid_argument("Cubes takes --seed N and --modifications N, not " + std::string(flag));
    }
  }
  return options;
}

struct ServerGame : Game {
  ServerGame(rep::World world, rep::ModuleContext context) : Game(world, parse_options(context.arguments())) {}
};

}  // namespace
}  // namespace cubes

REPLICATE_MODULE(cubes::net::schema(), cubes::ServerGame)

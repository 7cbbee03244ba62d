// Arena as a module for the dedicated server.
//
// replicate-server --game arena_game.so -- [--crates N]
#include <charconv>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include <replicate/module.h>

#include "game.h"

namespace arena {
namespace {

std::size_t parse_crates(std::span<const char* const> arguments) {
  if (arguments.empty()) return kUsualCrates;
  if (arguments.size() == 2 && std::string_view(arguments[0]) == "--crates") {
    const std::string_view text = arguments[1];
    std::size_t crates = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), crates);
    if (error == std::errc{} && end == text.data() + text.size() && crates <= kMostCrates) return crates;
  }
  throw std::invalid_argument("Arena takes only --crates N, with a number from 0 to " + std::to_string(kMostCrates));
}

struct ServerGame : Game {
  ServerGame(rep::World world, rep::ModuleContext context) : Game(world, parse_crates(context.arguments())) {}
};

}  // namespace
}  // namespace arena

REPLICATE_MODULE(arena::net::schema(), arena::ServerGame)

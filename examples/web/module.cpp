// Comets as a module for the dedicated server. Its one argument, which may be left out, is a round's length in seconds.
//
// replicate-server --game comets_game.so --listen ws://127.0.0.1:7778 -- 60
#include <charconv>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string_view>

#include <replicate/module.h>

#include "game.h"

namespace comets {
namespace {

float round_seconds(std::span<const char* const> arguments) {
  const std::string_view text = arguments.empty() ? "60" : arguments[0];
  std::uint16_t seconds = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), seconds).ptr;
  if (arguments.size() > 1 || end != text.data() + text.size() || seconds == 0)
    throw std::invalid_argument("Comets takes only the length of a round, from 1 to 65535 seconds");
  return seconds;
}

struct ServerGame : Game {
  ServerGame(rep::World world, rep::ModuleContext context) : Game(world, round_seconds(context.arguments())) {}
};

}  // namespace
}  // namespace comets

REPLICATE_MODULE(comets::net::schema(), comets::ServerGame)

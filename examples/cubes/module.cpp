// Cubes as a module for the dedicated server. The server constructs the game once, and then calls its step() in each
// tick.
//
// replicate-server --game cubes_game.so -- [--seed N] [--modifications N] [--spectators ADDR:PORT [--delay SECONDS]]
#include <charconv>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include <replicate/module.h>
#include <replicate/udp.h>

#include "game.h"
#include "spectator_host.h"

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

struct Arguments {
  Options game;
  // Where spectators join, if anywhere.
  std::optional<std::string> spectators;
  rep::Time delay = std::chrono::seconds(30);
};

Arguments parse_arguments(std::span<const char* const> words) {
  // The recorder holds the whole delay in memory.
  constexpr std::uint32_t kLongestDelay = 600;
  Arguments arguments;
  bool has_delay = false;
  for (std::size_t i = 0; i < words.size(); i += 2) {
    const std::string_view flag = words[i];
    const std::string_view value = i + 1 < words.size() ? words[i + 1] : "";
    if (flag == "--seed") {
      arguments.game.seed = parse_number(flag, value, std::numeric_limits<std::uint32_t>::max());
    } else if (flag == "--modifications") {
      arguments.game.modifications = parse_number(flag, value, LevelEditor::kMostScattered);
    } else if (flag == "--spectators") {
      arguments.spectators = value;
    } else if (flag == "--delay") {
      arguments.delay = std::chrono::seconds(parse_number(flag, value, kLongestDelay));
      has_delay = true;
    } else {
      throw std::invalid_argument(
          "Cubes takes --seed N, --modifications N, --spectators ADDR:PORT and --delay SECONDS, not " +
          std::string(flag));
    }
  }
  if (has_delay && !arguments.spectators) throw std::invalid_argument("--delay needs --spectators");
  if (arguments.spectators) arguments.game.keep = arguments.delay;
  return arguments;
}

class ServerGame : public Game {
 public:
  ServerGame(rep::World world, rep::ModuleContext context)
      : ServerGame(world, context, parse_arguments(context.arguments())) {}
  ~ServerGame() {
    if (spectators_) spectators_->close();
  }

  void step(rep::Step step) {
    Game::step(step);
    if (spectators_) spectators_->step();
  }

 private:
  ServerGame(rep::World world, rep::ModuleContext context, const Arguments& arguments)
      : Game(world, arguments.game), context_(context) {
    if (!arguments.spectators) return;
    rep::Host& host = spectators_.emplace(recorder(), arguments.delay, rep::Log{log_for_spectators, &context_}).host();
    if (const rep::Error error = host.listen(rep::udp(*arguments.spectators))) {
      throw std::runtime_error("--spectators: " + error.message());
    }
    context.log("spectators can join at " + std::string(host.address()));
  }

  static void log_for_spectators(void* context, rep_log_level level, const char* line) {
    static_cast<rep::ModuleContext*>(context)->log(std::string("spectators: ") + line,
                                                   static_cast<rep::LogLevel>(level));
  }

  rep::ModuleContext context_;
  std::optional<SpectatorHost> spectators_;
};

}  // namespace
}  // namespace cubes

REPLICATE_MODULE(cubes::net::schema(), cubes::ServerGame)

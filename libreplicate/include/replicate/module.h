// Turns a game class into a module for replicate-server. The server runs the host and its frames, and calls the game's
// `step` once for each step. Write this in one source file, outside any namespace:
//
//   REPLICATE_MODULE(coop::net::schema(), coop::Game)
//
// The class needs `void step(Step)`, and a constructor that takes (World) or (World, ModuleContext). It may have a
// static HostConfig named `config`, and `void before_save()`, which the server calls between steps just before each
// save. If any of these functions throws, or the destructor or the schema's expression does, the exception is logged
// and the server exits with status 1.
#pragma once

#include <exception>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include <replicate/c/module.h>
#include <replicate/host_config.h>
#include <replicate/schema.h>
#include <replicate/world.h>

namespace replicate {

// What the server gives a game. A context may be copied freely, and lasts as long as the game.
//
// To run the same class in a listen server or a test, make a context without a server. Such a context ignores `stop`,
// and its `drain_left` is always empty.
class ModuleContext {
 public:
  ModuleContext() = default;
  explicit ModuleContext(std::span<const char* const> arguments, Log log = {}) : arguments_(arguments), log_(log) {}
  explicit ModuleContext(const rep_module_context& server)
      : arguments_(server.arguments, server.argument_count), log_(server.log), server_(&server) {}

  // What followed `--` on the server's command line, or its `game-args`.
  std::span<const char* const> arguments() const { return arguments_; }

  // Writes one line to the server's log. Any thread may call this.
  void log(std::string_view line, LogLevel level = LogLevel::Info) const {
    if (log_.write != nullptr) log_.write(log_.user, static_cast<rep_log_level>(level), std::string(line).c_str());
  }

  // Shuts the server down when this step is over, as at the end of a match. Clients are told the reason. Call this only
  // on the thread that steps the game.
  void stop(std::string_view reason = {}) const {
    if (server_ != nullptr) server_->stop(server_->server, detail::text(reason));
  }
  // Returns how long the players have left, once the server has been told to shut down. Call this only on the thread
  // that steps the game.
  std::optional<Time> drain_left() const {
    const Time left(server_ != nullptr ? server_->drain_left(server_->server) : -1);
    return left >= Time{} ? std::optional(left) : std::nullopt;
  }

 private:
  std::span<const char* const> arguments_;
  Log log_ = {};
  const rep_module_context* server_ = nullptr;
};

namespace detail {

// Runs `action`. If that throws, this logs the exception after the words `what`, and returns false.
template <class Action>
bool guarded([[maybe_unused]] const ModuleContext& context, [[maybe_unused]] const char* what, Action action) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  try {
    action();
    return true;
  } catch (const std::exception& error) {
    context.log(std::string(what) + ": " + error.what(), LogLevel::Error);
  } catch (...) {
    context.log(std::string(what) + ": it threw something other than a std::exception", LogLevel::Error);
  }
  return false;
#else
  action();
  return true;
#endif
}

// Runs `action` for one of the module's functions that has no way to report a failure. An exception goes to the
// server's fatal hook instead.
template <class Action>
void or_fatal(Action action) noexcept {
  const Log fatal{[](void*, rep_log_level, const char* line) { rep_fatal(line); }, nullptr};
  guarded(ModuleContext({}, fatal), "exception", action);
}

// Calls `make` once and keeps its schema. The server needs the handle to stay valid, and `make` may return a temporary.
template <class Make>
const rep_schema* kept_schema(Make make) noexcept {
  static Schema kept;
  if (!kept) or_fatal([&] { kept = make(); });
  return kept.handle();
}

// Adapts a game class to the table of C functions that the server calls.
template <class Game>
class Module {
 public:
  static const rep_module* table(const rep_schema* (*schema)()) {
    static const rep_module result{sizeof(rep_module), REP_MODULE_VERSION, schema, config(), create, step, destroy,
                                   before_save};
    return &result;
  }

 private:
  Module(World world, ModuleContext context) : context_(context), game_(make_game(world, context)) {}

  static Game make_game(World world, [[maybe_unused]] ModuleContext context) {
    if constexpr (std::is_constructible_v<Game, World&, ModuleContext&>) {
      return Game(world, context);
    } else {
      return Game(world);
    }
  }

  static const rep_host_config* config() {
    if constexpr (requires { Game::config; }) {
      static_assert(!std::is_member_pointer_v<decltype(&Game::config)>,
                    "a game's `config` must be a static HostConfig");
      static const rep_host_config result = Game::config.to_c();
      return &result;
    } else {
      return nullptr;
    }
  }

  static void* create(rep_world* world, const rep_module_context* given) noexcept {
    const ModuleContext context(*given);
    Module* made = nullptr;
    guarded(context, "the game could not start", [&] { made = new Module(World(world), context); });
    return made;
  }

  static bool step(void* game, const rep_step* turn) noexcept {
    auto& self = *static_cast<Module*>(game);
    return guarded(self.context_, "the game's step failed", [&] { self.game_.step(*turn); });
  }

  static bool before_save([[maybe_unused]] void* game) noexcept {
    if constexpr (requires(Game& each) { each.before_save(); }) {
      auto& self = *static_cast<Module*>(game);
      return guarded(self.context_, "the game's before_save failed", [&] { self.game_.before_save(); });
    } else {
      return true;
    }
  }

  static void destroy(void* game) noexcept {
    or_fatal([game] { delete static_cast<Module*>(game); });
  }

  ModuleContext context_;
  Game game_;
};

}  // namespace detail
}  // namespace replicate

#define REPLICATE_MODULE(schema, ...)                                              \
  REP_MODULE_EXPORT const rep_module* replicate_module() {                         \
    return ::replicate::detail::Module<__VA_ARGS__>::table(                        \
        [] { return ::replicate::detail::kept_schema([] { return (schema); }); }); \
  }

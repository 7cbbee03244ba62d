#include "server/game.h"

#include <stdexcept>
#include <utility>

#include "cli/log.h"
#include "server/process/fatal.h"

namespace replicate::server {

Game::Game(const rep_module& module, World world, Controls& controls, const std::vector<std::string>& arguments)
    : module_(module) {
  arguments_.reserve(arguments.size());
  for (const std::string& argument : arguments) arguments_.push_back(argument.c_str());
  context_.size = sizeof(context_);
  context_.argument_count = arguments_.size();
  context_.arguments = arguments_.data();
  context_.log.user = this;
  context_.log.write = [](void* self, rep_log_level level, const char* line) {
    static_cast<Game*>(self)->write(level, line);
  };
  context_.server = &controls;
  context_.stop = [](void* server, rep_text reason) {
    static_cast<Controls*>(server)->stop({reason.data, reason.size});
  };
  context_.drain_left = [](void* server) -> rep_time {
    return static_cast<Controls*>(server)->drain_left().value_or(Time(-1)).count();
  };
  game_ = module_.create(world.handle(), &context_);
  check_result(game_ != nullptr, "the game could not start, and did not say why");
}

Game::~Game() {
  // If a step has failed, that failure is not in the log yet. A second failure here must not hide it.
  const ExitOnFatal guard(failure_ + (failure_.empty() ? "" : "; then ") + "the game's destructor failed");
  module_.destroy(game_);
  log_held_error();
}

void Game::step(Step step) { check_result(module_.step(game_, &step), "the game's step failed, and did not say why"); }

void Game::before_save() {
  if (module_.before_save == nullptr) return;
  check_result(module_.before_save(game_), "the game's before_save failed, and did not say why");
}

void Game::write(rep_log_level level, const char* line) {
  if (std::this_thread::get_id() != tick_thread_) return cli::log(line, level);
  log_held_error();
  if (level == REP_LOG_ERROR) {
    held_error_ = line;
  } else {
    cli::log(line, level);
  }
}

void Game::log_held_error() {
  if (!held_error_.empty()) cli::log(std::exchange(held_error_, {}), REP_LOG_ERROR);
}

void Game::check_result(bool succeeded, const char* fallback) {
  if (succeeded) return log_held_error();
  failure_ = held_error_.empty() ? fallback : std::exchange(held_error_, {});
  throw std::runtime_error(failure_);
}

}  // namespace replicate::server

#pragma once

#include <string>
#include <thread>
#include <vector>

#include <replicate/c/module.h>
#include <replicate/world.h>

#include "server/controls.h"

namespace replicate::server {

// A module's running game. Where the module reports a failure, these throw with the cause that it logged.
class Game {
 public:
  // `module`, the world, `controls` and `arguments` must outlive it.
  Game(const rep_module& module, World world, Controls& controls, const std::vector<std::string>& arguments);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  // Ends the process if the game fails now.
  ~Game();

  void step(Step step);

 private:
  void write(rep_log_level level, const char* line);
  void log_held_error();
  void check_result(bool succeeded, const char* fallback);

  const rep_module& module_;
  std::vector<const char*> arguments_;
  rep_module_context context_{};
  // The last error line is held until the call returns. If the call failed, it is the one line that says why.
  // It belongs to the tick thread: what the game's own threads log goes straight through.
  std::string held_error_;
  std::thread::id tick_thread_ = std::this_thread::get_id();
  std::string failure_;
  void* game_ = nullptr;
};

}  // namespace replicate::server

// The running instance of a game module. It is created at start-up, and the tick loop steps it once in each tick.
#pragma once

#include <string>
#include <thread>
#include <vector>

#include <replicate/c/module.h>
#include <replicate/world.h>

#include "server/controls.h"

namespace replicate::server {

// When the module reports a failure, the call into it throws, with the cause that the module logged.
class Game {
 public:
  // `module`, the world, `controls` and `arguments` must outlive it.
  Game(const rep_module& module, World world, Controls& controls, const std::vector<std::string>& arguments);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  // Ends the process if the game's own destructor fails.
  ~Game();

  void step(Step step);
  void before_save();

 private:
  void write(rep_log_level level, const char* line);
  void log_held_error();
  // Throws unless the call into the module succeeded. `fallback` is the message if the module logged no error.
  void check_result(bool succeeded, const char* fallback);

  const rep_module& module_;
  std::vector<const char*> arguments_;
  rep_module_context context_{};
  // The last error that the game logged is held back until its call returns. If the call failed, that line becomes the
  // exception's message, and so is printed only once. This applies to the tick thread alone: what the game's own
  // threads log goes straight through.
  std::string held_error_;
  std::thread::id tick_thread_ = std::this_thread::get_id();
  std::string failure_;
  void* game_ = nullptr;
};

}  // namespace replicate::server

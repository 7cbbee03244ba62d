// Draws a session on the terminal, and passes the player's keys to it. The main loop calls frame() after the session's
// own frame. Keys are read each time, but the screen is redrawn at most every 15 ms.
#pragma once

#include <string>
#include <vector>

#include "session.h"
#include "terminal.h"

namespace cycles {

class View {
 public:
  explicit View(const Options& options) : options_(options), speed_(options.speed) {}

  // `news` is the latest line of the log.
  void frame(Session& session, const std::string& news);

 private:
  void press(char key, Session& session);
  void press_in_film(char key, Session& session);
  std::string help() const;
  void show(const std::vector<std::string>& lines);

  const Options& options_;
  Terminal terminal_;
  Terminal::Size size_;
  std::vector<std::string> shown_;
  replicate::cli::Interval redraw_{std::chrono::milliseconds(15)};
  std::string escape_;  // What has come so far of an arrow key's escape sequence.
  double speed_;
  bool paused_ = false;
};

}  // namespace cycles

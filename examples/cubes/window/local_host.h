// The host of a single-player game or a listen server. It runs on the window's thread: each frame calls run() before
// the client receives, so the client can see a tick in the frame that made it.
#pragma once

#include <stdexcept>
#include <string>

#include <replicate/host.h>
#include <replicate/udp.h>

#include "cli/log.h"
#include "cli/process.h"
#include "game.h"

namespace cubes {

class LocalHost {
 public:
  // Lets other machines join. Throws if it cannot listen.
  void listen(const rep::Endpoint& where) {
    if (const rep::Error error = host_.listen(where)) throw std::runtime_error(error.message());
    if (const auto key = rep::public_key(where)) rep::cli::log("this run's key is " + rep::key_text(*key));
    rep::cli::log("listening on " + std::string(host_.address()));
  }
  // The endpoint through which this process's own client connects, without a socket.
  rep::Endpoint endpoint() { return host_.local(); }

  void run(rep::Time now) {
    host_.receive(now);
    for (const rep::Step step : host_.steps()) game_.step(step);
    host_.flush();
  }

  // Tells the other players that the game is over, so that they need not wait for a time-out. It returns once the host
  // has closed.
  void close() {
    host_.close("the host left");
    while (!host_.closed()) {
      run(rep::cli::now());
      rep::cli::sleep_until(rep::cli::now() + std::chrono::milliseconds(5));
    }
  }

 private:
  rep::Host host_{net::schema(), Game::config};
  Game game_{host_.world()};
};

}  // namespace cubes

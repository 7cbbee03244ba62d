// A second host, whose world follows the game's at a delay. Spectators join it, and so cannot tell a player where the
// others are now. They see the whole island, and all that they ask for is refused.
//
// The module calls step() once in each of the game's steps.
#pragma once

#include <replicate/host.h>
#include <replicate/recording.h>

#include "game.h"

namespace cubes {

class SpectatorHost {
 public:
  // The recorder must keep at least `delay`.
  SpectatorHost(const rep::Recorder& recorder, rep::Time delay, rep::Log log = {});

  // Use this to listen, and to close.
  rep::Host& host() { return host_; }
  // Runs one whole frame of the second host.
  void step();
  // Tells the spectators that the game is over. It returns once they have heard, or after a few seconds.
  void close();

  void on(rep::From<net::Hello> /*hello*/) {}
  void on(rep::Joined joined);
  // This refusal is how a client learns that it is a spectator.
  static Game::Verdict on(rep::From<net::AddController> /*command*/) {
    return rep::refuse(net::Refusal::TooManyControllers);
  }
  template <rep::OfKind<rep::Kind::Request, rep::Kind::Command> T>
  static Game::Verdict on(rep::From<T> /*message*/) {
    return rep::refuse(net::Refusal::NotYours);
  }

 private:
  rep::Host host_;
  rep::Feed feed_;
};

}  // namespace cubes

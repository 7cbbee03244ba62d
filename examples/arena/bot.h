// A driver that chases the ball. It goes by what its client shows, as a person would.
#pragma once

#include <random>

#include "player.h"

namespace arena {

class Bot {
 public:
  explicit Bot(unsigned seed) : random_(seed) {}

  // Call this once for each new step. The bot changes its mind after 6 to 15 of them.
  Controls decide(const rep::Client& client);

 private:
  std::mt19937 random_;
  unsigned steps_left_ = 0;
  net::Drive drive_;
};

}  // namespace arena

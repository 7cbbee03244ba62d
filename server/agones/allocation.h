// Follows the server's own state in Agones, to know when it has been allocated and players are on their way.
#pragma once

#include <cstdint>
#include <string>

#include <replicate/base.h>

namespace replicate::server::agones {

// What the server needs of its GameServer.
struct GameServerState {
  bool allocated = false;
  std::string last_allocated;  // An annotation that changes with every allocation, also of a server that is allocated.
};

class Allocation {
 public:
  // After each allocation, a player is expected for `timeout`.
  explicit Allocation(Time timeout) : timeout_(timeout) {}

  // `joined` is how many clients have ever joined.
  void note_state(GameServerState state, std::uint64_t joined, Time now);
  // The server has asked to be allocated, so the next allocation brings no players.
  void note_own_request() { own_request_ = true; }

  bool allocated() const { return state_.allocated; }
  // It is in the past once somebody has joined since the last allocation.
  Time expected_until() const { return expected_until_; }

 private:
  Time timeout_;
  GameServerState state_;
  std::uint64_t joined_ = 0;
  bool own_request_ = false;
  Time expected_until_{};
};

}  // namespace replicate::server::agones

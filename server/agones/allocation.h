// Follows the server's own state in Agones, to know when it has been allocated and players are on their way. Lifecycle
// passes in the state each time that it reads it, on the Agones thread.
#pragma once

#include <cstdint>
#include <string>

#include <replicate/base.h>

namespace replicate::server::agones {

// The parts of Agones's GameServer resource that the server needs.
struct GameServerState {
  bool allocated = false;
  // An annotation that changes with every allocation, even of a server that is allocated already.
  std::string last_allocated;
};

class Allocation {
 public:
  // After each allocation, a player is expected for `timeout`.
  explicit Allocation(Time timeout) : timeout_(timeout) {}

  // `joined` is how many clients have ever joined.
  void note_state(GameServerState state, std::uint64_t joined, Time now);
  // Notes that the server has asked to be allocated itself. The next allocation then brings no new players.
  void note_own_request() { own_request_ = true; }

  bool allocated() const { return state_.allocated; }
  // Until when a player is expected. It is in the past once somebody has joined since the last allocation.
  Time expected_until() const { return expected_until_; }

 private:
  Time timeout_;
  GameServerState state_;
  std::uint64_t joined_ = 0;
  bool own_request_ = false;
  Time expected_until_{};
};

}  // namespace replicate::server::agones

// The program under test in the `host` fuzz target: a small running world that plays the ops of a script. It checks,
// and then uses, everything that its clients send.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <fuzz.net.h>
#include <replicate/host.h>

#include "fuzz/scripted_network.h"
#include "fuzz/seeded_random.h"

namespace fuzz {

class HostGame {
 public:
  enum class Act : std::uint8_t {
    Grow,
    LongEvent,
    Replace,
    Teleport,
    Hide,
    Defer,
    Starve,
    Pause,
    Kick,
    Close,
    Hoard,
    Bundle,
    Swarm,
    Conjure,
    Travel
  };
  static constexpr unsigned kActs = 15;

  // Unless `tokens` is null, the host requires connect tokens.
  explicit HostGame(const rep::TokenOptions* tokens);

  void play(const Op& op);

  ScriptedNetwork& network() { return network_; }
  // How many hellos, requests, commands and pressed inputs it has had.
  std::uint64_t heard() const { return heard_; }
  bool all_tokens_used() const { return awaited_.empty(); }

 private:
  void act(Act act);
  void spawn_chests(int count, std::size_t keys, std::uint32_t group);
  void conjure();
  void step();
  void handle(const rep_world_notice& notice);
  void check_identity(rep::Connection joined);
  void answer(const rep_world_notice& notice);

  SeededRandom random_{1};
  ScriptedNetwork network_;
  rep::Host host_;
  rep::World world_;
  rep::AnyId sampler_;
  rep::Id<net::Wizard> wizard_;
  std::vector<rep::AnyId> chests_;
  std::vector<rep::Id<net::Rocket>> swarm_;
  std::vector<rep_world_notice> deferred_;
  bool requires_tokens_;
  std::vector<std::string_view> awaited_;  // Users whose tokens have not been used.
  bool deferring_ = false;
  bool paused_ = false;
  std::uint64_t heard_ = 0;
};

}  // namespace fuzz

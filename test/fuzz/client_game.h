// The program under test in the `client` fuzz target. It plays the ops of a script, and in each frame polls, predicts
// and draws as a game would. It checks everything that the library gives it.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>

#include <replicate/client.h>

#include "fuzz/scripted_network.h"
#include "fuzz/seeded_random.h"

namespace fuzz {

class ClientGame {
 public:
  enum class Act : std::uint8_t { Shoot, Order, LongCommand, Resync, Smoothing, Rejoin, Leave };
  static constexpr unsigned kActs = 7;

  // Starts to connect, with the encoding and the wire level of `wire`. Unless `sent` is null, the client's packets are
  // added to it.
  ClientGame(const rep::ClientConfig& wire, std::string_view token, std::vector<Op>* sent = nullptr);

  void play(const Op& op);

  const rep::Client& client() const { return client_; }
  // How many notices it has had, of every kind.
  std::uint64_t heard() const { return heard_; }
  std::uint64_t traveled() const { return traveled_; }

 private:
  void act(Act act);
  void poll();
  void follow(const rep_client_notice& notice);
  void step(const rep::Step& step);
  void draw();

  SeededRandom random_{2};
  ScriptedNetwork network_;
  rep::Client client_;
  std::map<rep_id, rep_type> appeared_;
  unsigned smoothing_ = 0;
  std::uint64_t heard_ = 0;
  std::uint64_t traveled_ = 0;
};

}  // namespace fuzz

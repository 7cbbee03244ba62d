// A client's side of the soak test, through many connections. Its frame runs once a tick. It sends numbered messages,
// checks those that arrive, and now and then injects a fault, such as a kick, a partition or a corrupt packet. It
// throws std::runtime_error when a promise is broken.
#pragma once

#include <deque>
#include <optional>

#include <replicate/encryption.h>
#include <replicate/simulator.h>

#include "sim/soak/game.h"

namespace soak {

class Player {
 public:
  struct Setup {
    rep::Endpoint host;
    std::optional<rep::PublicKey> key;  // With a key, the client encrypts above the simulated link.
    rep::Encoding encoding = rep::Encoding::Packed;
    std::uint32_t wire_level = 0;
    rep::LinkConditions conditions;
    std::uint64_t seed = 0;
  };

  Player(const Setup& setup, Game& game, Totals& totals);

  // Unless `busy`, it sends no messages and injects no new fault.
  void run_frame(rep::Time now, bool busy);
  // Describes something that is still on its way in either direction, or is null if nothing is.
  const char* outstanding() const;

  void on(const rep::Disconnected& disconnected);
  void on(const rep::Changed<net::Comet>& changed);
  void on(const net::News& news);
  void on(const net::Spark& spark);
  void on(const rep::Outcome<net::Order>& outcome);
  void on(const rep::Outcome<net::Poke>& outcome);

 private:
  // What lasts for one connection.
  struct Session {
    std::uint32_t orders = 0;
    std::uint32_t pokes = 0;
    std::uint32_t open_pokes = 0;
    std::deque<rep::Ticket> open_orders;
    ExactlyOnce news;
    AtMostOnce sparks;
    bool doomed = false;     // It has left, or been kicked or cut off.
    bool cut_off = false;    // It was cut off for longer than the grace period.
    bool corrupted = false;  // A reliable packet was corrupted, and the link has not broken yet.
  };

  void play();
  void inject_fault();
  void partition(rep::Time length);
  void corrupt();
  void stop_corrupting();

  Setup setup_;
  Game* game_;
  Totals* totals_;
  Random random_;
  rep::SimulatedLink link_;
  rep::Client client_;
  std::optional<Session> session_;
  rep::Time now_{};
  rep::Time join_at_{};
  std::optional<rep::Time> heal_at_;
  rep::Time spared_until_{};
  bool corrupting_ = false;
};

}  // namespace soak

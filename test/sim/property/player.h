// A client's side of a random match. It joins, sends commands and leaves at random, over a bad link. Its frame runs
// after each of the host's, and checks every notice and replica against the History.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include <replicate/client.h>
#include <replicate/host.h>
#include <replicate/simulator.h>

#include "sim/property/replicas.h"

namespace property {

class PacketChecker;

class Player {
 public:
  Player(rep::Host& host, rep::Encoding encoding, std::uint64_t seed, History& history, Failures& failures);
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  ~Player();

  // While `resting`, the player joins if it has not, and then only listens, on a link that loses nothing.
  void frame(rep::Time now, bool resting);
  // Describes something that has yet to arrive, or is empty if all has.
  std::string difference() const;

 private:
  void join();
  void leave();
  void act();
  void change_link(bool resting);
  void poll();
  std::set<rep_id> held() const;
  void on_object(const rep_client_notice& notice);
  void on_change(const rep_client_notice& notice);
  void on_news(const rep_client_notice& notice);
  void on_outcome(const rep_client_notice& notice);

  rep::Host* host_;
  rep::Encoding encoding_;
  std::uint8_t level_;
  History* history_;
  Failures* failures_;
  bool interpolates_;  // If it does, its notices lag behind the replicas that it holds.
  Random random_;
  rep::LinkConditions conditions_;
  std::uint32_t burst_ = 0;  // Frames for which the link stays cut.
  std::uint32_t joins_ = 0;

  // These belong to the present session.
  Session session_ = kNobody;
  std::unique_ptr<PacketChecker> packet_checker_;
  std::optional<Replicas> replicas_;
  std::set<rep_id> announced_;
  std::size_t news_ = 0;
  std::uint32_t orders_ = 0;
  std::deque<rep_ticket> unanswered_;

  // Each session has a link of its own. The client is destroyed first, since it may still be closing the last link.
  std::deque<rep::SimulatedLink> links_;
  rep::Client client_;
};

}  // namespace property

#pragma once

#include <optional>

#include "ring/mesh.h"

namespace replicate::impl::ring {

// From the first knock until every player has the setup. Player 0 gathers, whether or not all were given a list.
class Lobby {
 public:
  struct Start {
    Match match;
    std::uint32_t epoch = 0;
  };

  // `addresses` is the list of all players. Without one it is empty for the gatherer, and its address for the others.
  struct Plan {
    Match match;
    bool gathers = false;
    bool listed = false;
    std::vector<std::string> addresses;
  };

  Lobby(const Settings& settings, const Schema& schema, const Type& input, Mesh& mesh, Plan plan);

  void handle(Mesh::Event& event);
  void advance(Time now);
  // For the gatherer: with those who are there.
  void start();

  std::uint32_t headcount() const { return headcount_; }
  std::optional<Start>& started() { return start_; }
  const Error& failure() const { return failure_; }

  // What a ring says to one who knocks too late.
  static void turn_away(Mesh& mesh, Peer peer, const Error& why);

 private:
  struct Guest {
    Peer peer = 0;
    Player place = 0;
    std::string address;
  };

  void handle_as_gatherer(Mesh::Event& event);
  void handle_as_guest(const Mesh::Event& event);
  void lose_gatherer(const Error& why);
  Error check(const Knock& knock) const;
  void admit(Peer peer, const Knock& knock);
  void count_heads();
  void take(const Setup& setup);
  void fail(Error why);
  std::string why_unreachable() const;

  const Settings* settings_;
  const Schema* schema_;
  const Type* input_;
  Mesh* mesh_;
  Plan plan_;
  std::vector<Guest> guests_;
  std::uint32_t headcount_ = 1;
  bool admitted_ = false;
  std::string dial_failure_;  // Why the last attempt to reach the gatherer failed, if the link said.
  AwakeClock clock_;
  std::optional<Time> deadline_;
  std::optional<Time> heard_at_;  // From the gatherer. Empty when that was in this frame.
  Time count_at_ = INT64_MIN;
  std::optional<Start> start_;
  Error failure_;
};

}  // namespace replicate::impl::ring

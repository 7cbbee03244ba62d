#pragma once

#include <optional>

#include "ring/network/peer_links.h"

namespace replicate::impl::ring {

// From the first knock until every player has the setup. Player 0 gathers, whether or not all were given a list.
class Lobby {
 public:
  struct Start {
    Match match;
    std::uint32_t epoch = 0;
  };

  // `addresses` is the list of all players. Without one it is empty for the gatherer, and its address for the others.
  struct Options {
    Match match;
    bool gathers = false;
    bool listed = false;
    std::vector<std::string> addresses;
  };

  Lobby(const Settings& settings, const Schema& schema, const Type& input, PeerLinks& links, Options options);

  void handle(PeerLinks::Event& event);
  void advance(Time now);
  // For the gatherer: with those who are there.
  void start();

  std::uint32_t player_count() const { return player_count_; }
  std::optional<Start>& started() { return start_; }
  const Error& failure() const { return failure_; }

  // What a ring says to one who knocks too late.
  static void refuse(PeerLinks& links, Peer peer, const Error& why);

 private:
  struct Joiner {
    Peer peer = 0;
    Player place = 0;
    std::string address;
  };

  void handle_as_gatherer(PeerLinks::Event& event);
  void handle_as_joiner(const PeerLinks::Event& event);
  void lose_gatherer(const Error& why);
  Error check(const JoinRequest& request) const;
  void admit(Peer peer, const JoinRequest& request);
  void announce_count();
  void accept_setup(const Setup& setup);
  void fail(Error why);
  std::string why_unreachable() const;

  const Settings* settings_;
  const Schema* schema_;
  const Type* input_;
  PeerLinks* links_;
  Options options_;
  std::vector<Joiner> joiners_;
  std::uint32_t player_count_ = 1;
  bool admitted_ = false;
  std::string dial_failure_;  // Why the last attempt to reach the gatherer failed, if the link said.
  AwakeClock clock_;
  std::optional<Time> deadline_;
  std::optional<Time> heard_at_;  // From the gatherer. Empty when that was in this frame.
  Time announce_at_ = INT64_MIN;
  std::optional<Start> start_;
  Error failure_;
};

}  // namespace replicate::impl::ring

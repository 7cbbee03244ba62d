// The stage before play, in which the players find each other and agree on the match.
//
// Player 0 is the *gatherer*. Every other player dials it and sends a JoinRequest, which the gatherer checks and
// answers with a PlayerCount or a Refusal. To start, the gatherer sends each player the game's settings and a Setup.
// Each player then dials the remaining players with lower numbers than its own, and play begins.
//
// There are two ways to gather. If all were given the same list of addresses (`meet`), the list sets the players'
// numbers, and the match starts when all have appeared. Otherwise (`gather` and `join`) the players are numbered in
// order of arrival, and the gatherer's game says when to start.
//
// While the ring receives, rep_ring calls `handle` for each event of the links, and then `advance`.
#pragma once

#include <optional>

#include "ring/network/peer_links.h"

namespace replicate::impl::ring {

class Lobby {
 public:
  struct Start {
    Match match;
    std::uint32_t epoch = 0;  // The id of the first epoch, which the gatherer chooses at random.
  };

  struct Options {
    Match match;
    bool gathers = false;  // This player is the gatherer.
    bool listed = false;   // All the players were given the same list.
    // That list. Without a list, this is empty for the gatherer, and holds the gatherer's address for the others.
    std::vector<std::string> addresses;
  };

  Lobby(const Settings& settings, const Schema& schema, const Type& input, PeerLinks& links, Options options);

  void handle(PeerLinks::Event& event);
  // Checks the time-outs. The gatherer also repeats the number of players, as a heartbeat.
  void advance(Time now);
  // Starts the match with the players who have joined. Only the gatherer can, and with a list only once all are there.
  void start();

  std::uint32_t player_count() const { return player_count_; }
  // Has a value once the match has started.
  std::optional<Start>& started() { return start_; }
  const Error& failure() const { return failure_; }

  // Sends a Refusal and closes the peer. MatchSession uses it too, for a player who asks to join too late.
  static void refuse(PeerLinks& links, Peer peer, const Error& why);

 private:
  // A player whom the gatherer has admitted.
  struct Joiner {
    Peer peer = 0;
    Player place = 0;  // Its position in the list, if there is one.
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
  bool admitted_ = false;     // The gatherer has admitted this player.
  std::string dial_failure_;  // Why the last attempt to reach the gatherer failed, if the link said.
  AwakeClock clock_;
  std::optional<Time> deadline_;  // When joining times out. The lobby's times are all on `clock_`.
  std::optional<Time> heard_at_;  // When the gatherer was last heard. Empty if that was in this frame.
  Time announce_at_ = INT64_MIN;
  std::optional<Start> start_;
  Error failure_;
};

}  // namespace replicate::impl::ring

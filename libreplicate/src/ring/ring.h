// Lockstep over a ring of players, behind the public handle rep_ring. Only inputs travel, and every machine simulates
// the whole game from them. rep_ring takes one match through its stages: a Lobby and then a MatchSession, or else a
// FilmPlayer alone. The game drives it with these calls in each frame.
//
//   1. set_input
//      InputSampler keeps the local player's input.
//   2. receive(now)
//      InputSampler queues that input once for each tick that has begun. PeerLinks reads the links, and hands each
//      packet to the Lobby or the MatchSession. If the ring token is here, TokenPasser copies the others' inputs from
//      it to InputLog, adds the local ones and passes it on. If the ring has stalled, Recovery repairs it.
//   3. next_turn and set_hash, until there is no turn
//      A turn is a tick for which InputLog has every player's input. PlayoutClock spaces the turns evenly, and
//      DesyncDetector compares the game's hashes with those of the other players.
//   4. flush
//      PeerLinks flushes the links, and FilmRecorder writes the turns that have become final.
#pragma once

#include "ring/film/film_player.h"
#include "ring/film/film_recorder.h"
#include "ring/lobby.h"
#include "ring/match_session.h"

struct rep_ring {
 public:
  rep_ring(std::shared_ptr<const replicate::impl::Schema> schema, rep_type input, const rep_ring_config* config);
  rep_ring(const rep_ring&) = delete;
  rep_ring& operator=(const rep_ring&) = delete;
  ~rep_ring();

  rep_error listen(const replicate::impl::Endpoint& endpoint);
  // Listens in memory, and returns the endpoint by which players in this process can connect.
  std::shared_ptr<const replicate::impl::Endpoint> local(std::string address);
  rep_error record(const std::string& path);

  void open_lobby(replicate::impl::ring::Lobby::Options options);
  // Ends a ring that was asked to begin with invalid arguments. The game learns why from the Ended notice.
  void refuse_to_begin(const replicate::impl::Error& why);
  void start();
  rep_error play_film(const std::string& path);

  void set_input(const void* input) { sampler_.set(input, warnings_); }
  void receive(rep_time now);
  bool next_turn(rep_ring_turn& out);
  void set_hash(std::uint64_t hash);
  void flush();
  void finish();

  rep_ring_state state() const;
  rep_ring_match match() const;
  rep_ring_stats stats() const;
  bool poll(rep_ring_notice& notice);
  const std::string& address() const { return links_.address(); }

  replicate::impl::ring::Settings settings;
  double speed = 1;  // How fast a film plays. Infinity releases every turn at once.

 private:
  void require_idle(const char* call) const;
  // Replaces the lobby with a MatchSession, if the lobby has started the match.
  void leave_lobby_if_due();
  void end(rep_error why);

  std::shared_ptr<const replicate::impl::Schema> schema_;
  const replicate::impl::Type* input_;
  rep_ring_stats stats_{};
  replicate::impl::MisuseWarnings warnings_;
  replicate::impl::ring::Notices notices_;
  replicate::impl::ring::PeerLinks links_;
  replicate::impl::ring::InputSampler sampler_;
  replicate::impl::ring::Match match_;

  // At most one of the lobby, the session and the film player exists at a time.
  std::optional<replicate::impl::ring::Lobby> lobby_;
  std::optional<replicate::impl::ring::MatchSession> session_;
  std::optional<replicate::impl::ring::FilmPlayer> film_player_;
  std::optional<replicate::impl::ring::FilmRecorder> recorder_;
  bool ended_ = false;

  std::optional<rep_time> now_;       // Empty until the first receive. It never goes back.
  replicate::impl::ring::Turn turn_;  // The last turn that the game took.
  replicate::impl::Buffer values_;    // That turn's inputs as the game's structs, by player. Their padding stays zero.
  replicate::impl::ring::Notice polled_;  // Owns the text of the last polled notice.
};

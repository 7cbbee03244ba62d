#pragma once

#include "ring/film/film_player.h"
#include "ring/film/film_recorder.h"
#include "ring/lobby.h"
#include "ring/match_session.h"

// The pump, and the way from one stage of a match to the next.
struct rep_ring {
 public:
  rep_ring(std::shared_ptr<const replicate::impl::Schema> schema, rep_type input, const rep_ring_config* config);
  rep_ring(const rep_ring&) = delete;
  rep_ring& operator=(const rep_ring&) = delete;
  ~rep_ring();

  rep_error listen(const replicate::impl::Endpoint& endpoint);
  std::shared_ptr<const replicate::impl::Endpoint> local(std::string address);
  rep_error record(const std::string& path);

  void open_lobby(replicate::impl::ring::Lobby::Options options);
  void refuse_to_begin(const replicate::impl::Error& why);
  void start();
  rep_error play_film(const std::string& path);

  void set_input(const void* input) { sampler_.set(input, clamp_warnings_); }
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
  double speed = 1;

 private:
  void require_idle(const char* call) const;
  void leave_lobby_if_due();
  void end(rep_error why);

  std::shared_ptr<const replicate::impl::Schema> schema_;
  const replicate::impl::Type* input_;
  rep_ring_stats stats_{};
  replicate::impl::ClampWarnings clamp_warnings_;
  replicate::impl::ring::Notices notices_;
  replicate::impl::ring::PeerLinks links_;
  replicate::impl::ring::InputSampler sampler_;
  replicate::impl::ring::Match match_;

  // At most one of these three.
  std::optional<replicate::impl::ring::Lobby> lobby_;
  std::optional<replicate::impl::ring::MatchSession> session_;
  std::optional<replicate::impl::ring::FilmPlayer> film_player_;
  std::optional<replicate::impl::ring::FilmRecorder> recorder_;
  bool ended_ = false;

  std::optional<rep_time> now_;
  replicate::impl::ring::Turn turn_;  // The last taken.
  std::vector<std::max_align_t> values_;
  replicate::impl::ring::Notice polled_;
};

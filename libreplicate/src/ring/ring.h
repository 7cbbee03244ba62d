#pragma once

#include "ring/lobby.h"
#include "ring/play.h"
#include "ring/projector.h"
#include "ring/recorder.h"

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

  void open_lobby(replicate::impl::ring::Lobby::Plan plan);
  void refuse_to_begin(const replicate::impl::Error& why);
  void start();
  rep_error play_film(const std::string& path);

  void set_input(const void* input) { sampler_.set(input, corrections_); }
  void receive(rep_time now);
  bool next_turn(rep_ring_turn& out);
  void set_hash(std::uint64_t hash);
  void flush();
  void finish();

  rep_ring_state state() const;
  rep_ring_match match() const;
  rep_ring_stats stats() const;
  bool poll(rep_ring_notice& notice);
  const std::string& address() const { return mesh_.address(); }

  replicate::impl::ring::Settings settings;
  double speed = 1;

 private:
  void require_idle(const char* call) const;
  void leave_lobby_if_due();
  void end(rep_error why);

  std::shared_ptr<const replicate::impl::Schema> schema_;
  const replicate::impl::Type* input_;
  rep_ring_stats stats_{};
  replicate::impl::ClampWarnings corrections_;
  replicate::impl::ring::Notices notices_;
  replicate::impl::ring::Mesh mesh_;
  replicate::impl::ring::Sampler sampler_;
  replicate::impl::ring::Match match_;

  // At most one of these three.
  std::optional<replicate::impl::ring::Lobby> lobby_;
  std::optional<replicate::impl::ring::Play> play_;
  std::optional<replicate::impl::ring::Projector> projector_;
  std::optional<replicate::impl::ring::Recorder> recorder_;
  bool ended_ = false;

  std::optional<rep_time> now_;
  replicate::impl::ring::Turn turn_;  // The last taken.
  std::vector<std::max_align_t> values_;
  replicate::impl::ring::Notice polled_;
};

#include "ring/ring.h"

#include "codec/message/message.h"
#include "codec/value/input_rules.h"
#include "link/memory_link.h"

using namespace replicate::impl;
using namespace replicate::impl::ring;

rep_ring::rep_ring(std::shared_ptr<const Schema> schema, rep_type input, const rep_ring_config* config)
    : settings(config),
      schema_(std::move(schema)),
      input_(&require_type(*schema_, input, {replicate::impl::Kind::Input})),
      warnings_(settings.log),
      links_(settings, *input_, stats_),
      sampler_(*input_, stats_) {}

rep_ring::~rep_ring() {
  if (recorder_ && session_) static_cast<void>(recorder_->close(session_->stable(), false));
}

void rep_ring::require_idle(const char* call) const {
  if (state() != REP_RING_IDLE) fatal(std::string(call) + " is for a ring that has not begun; a ring plays one match");
}

Error rep_ring::listen(const Endpoint& endpoint) {
  require_idle("listen");
  std::unique_ptr<Link> link;
  if (Error error = endpoint.listen(settings.link_options(), link)) return error;
  std::string address = link->local_address();
  links_.listen(std::move(link), std::move(address));
  return {};
}

std::shared_ptr<const Endpoint> rep_ring::local(std::string address) {
  require_idle("local");
  MemoryListener listener = listen_in_memory(nullptr);
  links_.listen(std::move(listener.link), std::move(address));
  return listener.endpoint;
}

Error rep_ring::record(const std::string& path) {
  if (state() > REP_RING_GATHERING) return {REP_INVALID, "a film must be started before play begins"};
  std::unique_ptr<FilmWriter> writer;
  if (Error error = FilmWriter::open(path, *input_, writer)) return error;
  recorder_.emplace(std::move(writer), settings.log);
  return {};
}

void rep_ring::open_lobby(Lobby::Options options) {
  require_idle("gather, join or meet");
  lobby_.emplace(settings, *schema_, *input_, links_, std::move(options));
}

void rep_ring::refuse_to_begin(const Error& why) {
  require_idle("gather or meet");
  end(why);
}

void rep_ring::start() {
  if (lobby_) lobby_->start();
}

Error rep_ring::play_film(const std::string& path) {
  require_idle("play_film");
  std::unique_ptr<FilmReader> reader;
  if (Error error = FilmReader::open(path, *input_, reader)) return error;
  recorder_.reset();
  match_ = film_player_.emplace(std::move(reader)).match();
  film_player_->advance(speed, 0);
  notices_.push_back({REP_RING_NOTICE_STARTED, match_.me});
  return {};
}

void rep_ring::leave_lobby_if_due() {
  if (!lobby_ || !lobby_->started()) return;
  match_ = std::move(lobby_->started()->match);
  session_.emplace(settings, *input_, match_, lobby_->started()->epoch, links_, sampler_, notices_, stats_, *now_);
  session_->begin_frame(*now_);
  lobby_.reset();
  if (recorder_) recorder_->begin(match_);
  notices_.push_back({REP_RING_NOTICE_STARTED, match_.me});
}

void rep_ring::receive(Time now) {
  const Time passed = std::max<Time>(0, now - now_.value_or(now));
  now_ = now = now_.value_or(now) + passed;
  if (film_player_) return film_player_->advance(speed, passed);
  if (session_) session_->begin_frame(now);
  leave_lobby_if_due();
  if (!lobby_ && !session_) return;
  links_.poll(now, [this](PeerLinks::Event& event) {
    if (session_) return session_->handle(event);
    // The match can start between two packets of one poll, and the later packets are then the session's.
    lobby_->handle(event);
    leave_lobby_if_due();
  });
  if (lobby_) {
    lobby_->advance(now);
    if (lobby_->failure()) end(lobby_->failure());
    return;
  }
  session_->advance();
  if (const Error* why = session_->end()) end(*why);
}

bool rep_ring::next_turn(rep_ring_turn& out) {
  if (film_player_) film_player_->advance(speed, 0);
  if (film_player_ ? !film_player_->next_turn(turn_) : !session_ || !session_->next_turn(turn_)) {
    if (film_player_ && film_player_->end()) end(*film_player_->end());
    return false;
  }
  if (recorder_) recorder_->add(turn_);
  const Layout& layout = input_->layout;
  values_.resize(std::size_t{match_.players} * layout.size);
  for (Player player = 0; player < match_.players; ++player) {
    decode_input(layout, turn_.inputs[player].data(), offset_by(values_.data(), player * layout.size));
  }
  out = {0, turn_.tick, match_.players, turn_.present, values_.data()};
  return true;
}

void rep_ring::set_hash(std::uint64_t hash) {
  if (film_player_) film_player_->check_hash(turn_, hash, notices_);
  if (session_) session_->add_hash(hash);
  if (recorder_) recorder_->add_hash(turn_.tick, hash);
}

void rep_ring::flush() {
  if (!now_) return;
  links_.flush(*now_);
  if (recorder_ && session_) recorder_->advance(session_->stable(), *now_);
}

void rep_ring::finish() {
  if (session_) return session_->finish();
  if (!ended_) end({});
}

void rep_ring::end(Error why) {
  if (recorder_) {
    Error failure = recorder_->close(session_ ? session_->stable() : 0, true);
    if (!why) why = std::move(failure);
  }
  stats_ = stats();
  if (now_) links_.close_all(*now_);
  lobby_.reset();
  session_.reset();
  film_player_.reset();
  recorder_.reset();
  ended_ = true;
  notices_.push_back({REP_RING_NOTICE_ENDED, match_.me, turn_.tick, std::move(why)});
}

rep_ring_state rep_ring::state() const {
  if (ended_) return REP_RING_ENDED;
  if (session_ && session_->closing()) return REP_RING_FINISHING;
  return session_ || film_player_ ? REP_RING_PLAYING : lobby_ ? REP_RING_GATHERING : REP_RING_IDLE;
}

rep_ring_match rep_ring::match() const {
  return {0,           lobby_ ? lobby_->player_count() : match_.players, match_.me, match_.tick_rate,
          match_.seed, {match_.settings.data(), match_.settings.size()}};
}

rep_ring_stats rep_ring::stats() const {
  rep_ring_stats stats = stats_;
  if (session_) session_->fill_stats(stats);
  return stats;
}

bool rep_ring::poll(rep_ring_notice& notice) {
  if (notices_.empty()) return false;
  polled_ = std::move(notices_.front());
  notices_.pop_front();
  const std::string& reason = polled_.error.message;
  notice = {0, polled_.kind, polled_.player, polled_.tick, polled_.error.code, {reason.data(), reason.size()}};
  return true;
}

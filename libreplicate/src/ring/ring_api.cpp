// The C functions of replicate/c/ring.h. They check their arguments and forward to rep_ring.
#include <replicate/c/ring.h>

#include "base/sized.h"
#include "ring/ring.h"

using namespace replicate::impl;
using namespace replicate::impl::ring;

namespace {

Error check(const rep_ring_setup& setup) {
  if (setup.tick_rate > kHighestTickRate) return invalid("a ring's tick_rate must be from 1 to 1,000");
  if (setup.settings.size > REP_MAX_RING_SETTINGS_SIZE)
    return invalid("a ring's settings must be at most 65,536 bytes");
  return {};
}

Match match_of(rep_ring_setup setup, Player me) {
  default_to(setup.tick_rate, 30);
  const auto* bytes = static_cast<const std::uint8_t*>(setup.settings.data);
  return {1, me, setup.tick_rate, setup.seed, Buffer(bytes, bytes + setup.settings.size)};
}

}  // namespace

rep_error* rep_ring_check_config(const rep_ring_config* config) noexcept { return release(Settings::check(config)); }

rep_ring* rep_ring_create(const rep_schema* schema, rep_type input, const rep_ring_config* config) noexcept {
  if (schema == nullptr) fatal("a ring needs a schema");
  return new rep_ring(schema->model, input, config);
}

void rep_ring_destroy(rep_ring* ring) noexcept { delete ring; }

rep_error* rep_ring_listen(rep_ring* ring, rep_text address) noexcept {
  return release(ring->listen(*ring->settings.udp(string_of(address))));
}
rep_error* rep_ring_listen_at(rep_ring* ring, const rep_endpoint* endpoint) noexcept {
  if (!ring->settings.key.empty()) {
    return release({REP_INVALID, "a ring's match_key guards only an address; give an endpoint its own instead"});
  }
  return release(ring->listen(*endpoint->endpoint));
}
rep_endpoint* rep_ring_local(rep_ring* ring, rep_text address) noexcept {
  return new rep_endpoint{ring->local(string_of(address))};
}
const char* rep_ring_address(const rep_ring* ring) noexcept { return ring->address().c_str(); }
rep_error* rep_ring_record(rep_ring* ring, rep_text path) noexcept { return release(ring->record(string_of(path))); }

void rep_ring_gather(rep_ring* ring, const rep_ring_setup* setup) noexcept {
  if (const Error error = check(read_sized(setup))) return ring->refuse_to_begin(error);
  ring->open_lobby({match_of(read_sized(setup), 0), true, false, {}});
}
void rep_ring_start(rep_ring* ring) noexcept { ring->start(); }
void rep_ring_join(rep_ring* ring, rep_text gatherer) noexcept {
  ring->open_lobby({{}, false, false, {string_of(gatherer)}});
}

void rep_ring_meet(rep_ring* ring, uint32_t player, const rep_text* addresses, uint32_t count,
                   const rep_ring_setup* setup) noexcept {
  if (count > REP_MAX_RING_PLAYERS || player >= count) {
    return ring->refuse_to_begin(invalid("a ring's list must have 1 to 8 players, this one among them"));
  }
  if (const Error error = check(read_sized(setup))) return ring->refuse_to_begin(error);
  Lobby::Options options{match_of(read_sized(setup), player), player == 0, true, {}};
  for (const rep_text address : std::span(addresses, count)) options.addresses.push_back(string_of(address));
  ring->open_lobby(std::move(options));
}

rep_error* rep_ring_play_film(rep_ring* ring, rep_text path) noexcept {
  return release(ring->play_film(string_of(path)));
}

void rep_ring_set_speed(rep_ring* ring, double speed) noexcept {
  if (!(speed >= 0)) fatal("a film's speed must be a number, and not negative");
  ring->speed = speed;
}

rep_ring_state rep_ring_get_state(const rep_ring* ring) noexcept { return ring->state(); }
void rep_ring_get_match(const rep_ring* ring, rep_ring_match* match) noexcept { write_sized(match, ring->match()); }
void rep_ring_set_input(rep_ring* ring, const void* input) noexcept { ring->set_input(input); }
void rep_ring_receive(rep_ring* ring, rep_time now) noexcept { ring->receive(now); }

bool rep_ring_next_turn(rep_ring* ring, rep_ring_turn* turn) noexcept {
  rep_ring_turn ours{};
  if (!ring->next_turn(ours)) return false;
  write_sized(turn, ours);
  return true;
}

void rep_ring_set_hash(rep_ring* ring, uint64_t hash) noexcept { ring->set_hash(hash); }
void rep_ring_flush(rep_ring* ring) noexcept { ring->flush(); }
void rep_ring_finish(rep_ring* ring) noexcept { ring->finish(); }

bool rep_ring_poll(rep_ring* ring, rep_ring_notice* notice) noexcept {
  rep_ring_notice ours{};
  if (!ring->poll(ours)) return false;
  write_sized(notice, ours);
  return true;
}

void rep_ring_get_stats(const rep_ring* ring, rep_ring_stats* stats) noexcept { write_sized(stats, ring->stats()); }

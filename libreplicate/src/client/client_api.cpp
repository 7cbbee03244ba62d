// The C functions of replicate/c/client.h. They forward to rep_client, or to one of its components.
#include <replicate/c/client.h>

#include "base/finite.h"
#include "base/sized.h"
#include "client/client.h"
#include "codec/message/message.h"

using namespace replicate::impl;

static_assert(sizeof(Replicas::Cursor) <= sizeof(rep_cursor::hidden));

namespace {

// It is all zero for a client that is not shown a recording.
PlaybackSession::Status playback_of(const rep_client* client) {
  return client->playback ? client->playback->status : PlaybackSession::Status();
}

}  // namespace

rep_error* rep_client_check_config(const rep_client_config* config) noexcept {
  return release(rep_client::check(config));
}

rep_client* rep_client_create(const rep_schema* schema, const rep_client_config* config) noexcept {
  if (schema == nullptr) fatal("a client needs a schema");
  return new rep_client(*schema, config);
}

void rep_client_destroy(rep_client* client) noexcept { delete client; }
void rep_client_connect(rep_client* client, const rep_endpoint* endpoint, const void* hello) noexcept {
  client->connect(endpoint->endpoint, hello);
}
void rep_client_set_token(rep_client* client, rep_text token) noexcept {
  client->token = token.size != 0 ? std::string(token.data, token.size) : std::string();
}
bool rep_client_interrupted(const rep_client* client) noexcept { return client->interrupted(); }
bool rep_client_paused(const rep_client* client) noexcept { return client->session && client->session->paused; }
uint32_t rep_client_tick_rate(const rep_client* client) noexcept {
  return client->session ? client->session->tick_rate() : playback_of(client).tick_rate;
}
void rep_client_disconnect(rep_client* client) noexcept { client->leave(); }
bool rep_client_closed(const rep_client* client) noexcept { return client->closed(); }
rep_client_state rep_client_get_state(const rep_client* client) noexcept { return client->state; }
float rep_client_progress(const rep_client* client) noexcept {
  return client->session ? client->session->progress : client->state == REP_CLIENT_READY ? 1 : 0;
}
rep_space rep_client_space(const rep_client* client) noexcept {
  return client->session ? client->session->last_travel.space : playback_of(client).space;
}
rep_connection rep_client_connection(const rep_client* client) noexcept {
  return client->session ? client->session->id() : playback_of(client).connection;
}
rep_tick rep_client_tick(const rep_client* client) noexcept {
  return client->session ? client->session->receiver().tick() : playback_of(client).tick;
}
void rep_client_receive(rep_client* client, rep_time now) noexcept { client->receive(now); }
bool rep_client_next_step(rep_client* client, rep_step* step) noexcept { return client->next_step(*step); }
void rep_client_flush(rep_client* client) noexcept { client->flush(); }

void rep_client_set_smoothing(rep_client* client, bool prediction, bool interpolation) noexcept {
  client->replicas.set_prediction(prediction);
  client->replicas.interpolation = interpolation && !client->in_place();
}

void rep_client_set_corrections(rep_client* client, const rep_correction_config* given) noexcept {
  rep_correction_config config = read_sized(given);
  if (config.ease_time < 0 || is_nan(config.snap_distance) || config.snap_distance < 0) {
    fatal("a correction's ease_time and snap_distance must be numbers, and not negative");
  }
  default_to(config.ease_time, Predictor::kDefaultEaseTime);
  // The smoother multiplies the time, which must not overflow.
  client->replicas.predictor.ease_time = std::min(config.ease_time, 3600 * kSecond);
  client->replicas.predictor.snap_distance = config.snap_distance;
  client->replicas.corrections.logs = config.log;
}

double rep_client_shown_time(const rep_client* client) noexcept {
  return client->session ? client->session->shown_time() : playback_of(client).shown_time;
}
double rep_client_host_time(const rep_client* client) noexcept {
  return client->session ? client->session->host_time(client->now()) : playback_of(client).shown_time;
}

const void* rep_client_find(const rep_client* client, rep_timeline timeline, rep_id id, rep_type type) noexcept {
  // A shown value is computed and cached when it is first asked for, so this lookup is not const inside.
  return const_cast<rep_client*>(client)->replicas.find(timeline, id, type, client->shared_world());
}

rep_type rep_client_type_of(const rep_client* client, rep_id id) noexcept {
  const std::uint32_t slot = client->replicas.latest.find(id);
  if (slot == kNotHeld || rep_client_find(client, REP_TIMELINE_LATEST, id, 0) == nullptr) return 0;
  return client->replicas.latest.held()[slot].type_codec->type->key;
}

bool rep_client_owns(const rep_client* client, rep_id id) noexcept {
  const std::uint32_t slot = client->replicas.latest.find(id);
  return slot != kNotHeld && client->replicas.latest.info(slot).access == FieldAccess::Owner;
}

void rep_client_begin(rep_client* client, rep_timeline timeline, rep_type type, bool owned_only,
                      rep_cursor* cursor) noexcept {
  Replicas::Cursor loop{.timeline = timeline,
                        .end_type = static_cast<std::uint32_t>(client->type_codecs.size()),
                        .spawns = static_cast<std::uint32_t>(client->replicas.predicted_spawns.objects().size()),
                        .owned_only = owned_only};
  if (type != 0) {
    loop.type = loop.first_type = require_type(*client->schema, type, {Kind::Object}).index;
    loop.end_type = loop.type + 1;
  }
  *cursor = {};
  store(cursor->hidden, loop);
}

bool rep_client_next(rep_client* client, rep_cursor* cursor) noexcept {
  auto loop = load<Replicas::Cursor>(cursor->hidden);
  cursor->value = client->replicas.next(loop, cursor->id, cursor->type, client->shared_world());
  store(cursor->hidden, loop);
  return cursor->value != nullptr;
}

void rep_client_resync(rep_client* client, rep_id id) noexcept {
  const std::uint32_t slot = client->replicas.latest.find(id);
  if (slot != kNotHeld && client->session) client->session->resync(slot);
}

bool rep_client_set_predicted(rep_client* client, rep_id id, bool predicted) noexcept {
  return client->replicas.set_predicted(id, predicted);
}

void rep_client_teleport(rep_client* client, rep_id id) noexcept { client->replicas.teleport(id); }

void rep_client_set_input(rep_client* client, rep_id id, rep_type input_type, const void* input) noexcept {
  const Type& type = require_type(*client->schema, input_type, {Kind::Input});
  if (input == nullptr) input = type.layout.defaults.data();
  if (client->session) client->session->input_buffer().set(id, type, input, client->warnings);
}

const void* rep_client_input(rep_client* client, rep_id id, rep_type input_type) noexcept {
  const Type& type = require_type(*client->schema, input_type, {Kind::Input});
  if (!client->session || client->session->paused) return type.layout.defaults.data();
  const void* input = client->session->input_buffer().find(id, type);
  if (input == nullptr) input = client->replicas.predictor.shared_input(id, type);
  return input != nullptr ? input : type.layout.defaults.data();
}

rep_ticket rep_client_send(rep_client* client, rep_type type, const void* message) noexcept {
  return client->send(require_type(*client->schema, type, {Kind::Request, Kind::Command}), message);
}

rep_id rep_client_predict_spawn(rep_client* client, rep_ticket ticket, rep_type type, const void* value) noexcept {
  const TypeCodec& type_codec = client->type_codecs[require_type(*client->schema, type, {Kind::Object}).index];
  if (ticket == 0 || !client->requests.is_pending(ticket)) return 0;
  return client->replicas.predicted_spawns.add(ticket, type_codec, value, client->now());
}

bool rep_client_poll(rep_client* client, rep_client_notice* notice) noexcept {
  rep_client_notice ours{};
  if (!client->replicas.notices.poll(client->shared_world(), ours)) return false;
  write_sized(notice, ours);
  return true;
}

void rep_client_get_stats(const rep_client* client, rep_client_stats* stats) noexcept {
  rep_client_stats ours = client->stats;
  ours.objects = static_cast<std::uint32_t>(client->replicas.latest.count());
  ours.loss = client->session ? client->session->receiver().loss() : 0;
  ours.round_trip = client->session ? client->session->round_trip() : 0;
  ours.interpolation_delay = client->session ? client->session->interpolation_delay(client->now()) : 0;
  write_sized(stats, ours);
}

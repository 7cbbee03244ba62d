// rep_client_json, which a game may call at any point in a frame. It is compiled apart from the rest of the client, so
// that a game that links the static library and never calls it links no JSON.
#include <replicate/c/client.h>

#include "client/client.h"
#include "codec/reflect/json.h"

using namespace replicate::impl;

rep_text rep_client_json(rep_client* client, rep_id id) noexcept {
  client->json.clear();
  const std::uint32_t slot = client->replicas.latest.find(id);
  if (slot == kNotHeld) return {client->json.data(), 0};
  // This state has no remainders, and so matches the host's JSON.
  const auto& [type_codec, state] = client->replicas.latest.held()[slot];
  // A playback shows every field unless it is of one player's view, but the client owns nothing.
  const bool sees_all = client->playback && client->playback->status.connection == 0;
  const FieldAccess access = sees_all ? FieldAccess::Owner : client->replicas.latest.info(slot).access;
  if (const void* value = state ? state.value() : rep_client_find(client, REP_TIMELINE_LATEST, id, 0))
    append_json(*type_codec->type, value, access, client->json);
  return {client->json.data(), client->json.size()};
}

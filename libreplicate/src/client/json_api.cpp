// rep_client_json, which a game may call at any point in a frame. It is compiled apart from the rest of the client, so
// that a game that links the static library and never calls it links no JSON.
#include <replicate/c/client.h>

#include "client/client.h"
#include "codec/reflect/json.h"

using namespace replicate::impl;

rep_text rep_client_json(rep_client* client, rep_id id) noexcept {
  client->json.clear();
  if (const void* value = rep_client_find(client, REP_TIMELINE_LATEST, id, 0)) {
    const std::uint32_t slot = client->replicas.latest.find(id);
    append_json(*client->replicas.latest.held()[slot].type_codec->type, value,
                client->replicas.latest.info(slot).access, client->json);
  }
  return {client->json.data(), client->json.size()};
}

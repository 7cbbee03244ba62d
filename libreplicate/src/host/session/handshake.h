// Decides who may join. While the host receives, it checks each Join: the protocol, the schema's fingerprint, the build
// id, the room and the connect token. If the schema has a hello, the game then gets that in its step, and accepts or
// refuses it. The host's flush keeps the client waiting meanwhile, and refuses a hello that waits too long.
#pragma once

#include <memory>

#include "host/session/connection_table.h"

namespace replicate::impl {

class Handshake {
 public:
  Handshake(const Schema& schema, const OlderSchemas& older_schemas, const HostSettings& settings,
            ConnectionTable& connections, WorldNotices& notices, rep_host_stats& stats)
      : schema_(&schema),
        revision_(revision_of(schema)),
        older_schemas_(&older_schemas),
        settings_(&settings),
        connections_(&connections),
        notices_(&notices),
        stats_(&stats) {}

  // On an error the caller ends the connection.
  Error receive(Connection& connection, const envelope::Join& join, rep_tick tick, Time now);
  // The game is about to be given the connection's hello. Returns false if the hello has been withdrawn.
  static bool mark_read(Connection& connection);
  // Returns false unless the game has read the connection's hello and not yet answered it.
  bool answer(Connection& connection, bool accepted, std::int64_t refusal, rep_tick tick);
  void check_deadline(Connection& connection, Time now);

  void require_tokens(std::unique_ptr<TokenChecker> tokens) {
    if (tokens_) tokens->take_over_from(*tokens_);
    tokens_ = std::move(tokens);
  }
  // Turns every later Join away with this error. An empty one lets clients in again.
  void refuse_joins(Error why) { refusal_ = std::move(why); }
  // Names the link to clients in the host's own process. Only they may read in place.
  void set_local_link(const Link& link) { local_link_ = &link; }

 private:
  Error check(Connection& connection, const envelope::Join& join);
  OlderSchema* find_older(std::uint64_t fingerprint) const;
  void send_if_it_has_hello(Connection& connection, const Envelope& body) const;
  Error pass_hello_to_game(Connection& connection, Bytes hello, Time now);

  const Schema* schema_;
  std::uint32_t revision_;
  const OlderSchemas* older_schemas_;
  const HostSettings* settings_;
  ConnectionTable* connections_;
  WorldNotices* notices_;
  rep_host_stats* stats_;
  std::unique_ptr<TokenChecker> tokens_;
  Error refusal_;
  const Link* local_link_ = nullptr;
};

}  // namespace replicate::impl

#pragma once

#include <map>
#include <vector>

#include "codec/value/clamp_warnings.h"
#include "host/interest/spatial_index.h"
#include "host/interest/visibility_rules.h"
#include "host/session/connection_table.h"

namespace replicate::impl {

// Events, effects and the outcomes of commands, from the game's call to each client's link.
class MessageRouter {
 public:
  MessageRouter(const Store& store, const VisibilityRules& visibility, const SpatialIndex& spatial_index,
                const ConnectionTable& connections, const HostSettings& settings)
      : store_(&store),
        visibility_(&visibility),
        spatial_index_(&spatial_index),
        connections_(&connections),
        settings_(&settings) {}

  bool post(const rep_recipients& to, const Type& type, const void* message, rep_tick tick,
            ClampWarnings& clamp_warnings);
  // In order with the events.
  void post_outcome(rep_connection to, const Envelope& outcome);

  // What has been posted belongs to a finished step, and may go.
  void seal() { sealed_ = letters_.size(); }
  bool has_sealed() const { return sealed_ != 0; }
  bool empty() const { return letters_.empty(); }
  // Hands sealed letters to their recipients. Call once every view is up to date.
  void distribute();
  void trim() { trim_scratch(letters_); }

  // Sends what fits `room` bytes, and returns how many of those it took. Events and answers should take turns to go
  // first.
  static std::size_t send(Connection& connection, std::size_t room, bool may_save, bool events_first);
  // Drops the effects that did not fit. An error if the client is too far behind with its events.
  Error finish_send(Connection& connection, rep_host_stats& stats) const;
  // Sends what it can of a leaving client's last events.
  static void send_last(Connection& connection);

 private:
  struct OutgoingMessage {
    rep_recipients to{};
    const Type* type = nullptr;  // Null for an outcome.
    Outbox::Item content;
    std::uint64_t admitted = 0;  // Later joiners do not get it.
    Position at{};
    std::vector<rep_connection> watchers;  // Those of the moment, since the object may be gone by the time it is sent.
  };

  void list_watchers(rep_id id, std::vector<rep_connection>& connections) const;
  void list_candidates(const OutgoingMessage& letter);
  static void deliver(const OutgoingMessage& letter, Connection& connection);
  void deliver_to_recipients(const OutgoingMessage& letter);
  bool is_for(const OutgoingMessage& letter, const Connection& connection) const;

  const Store* store_;
  const VisibilityRules* visibility_;
  const SpatialIndex* spatial_index_;
  const ConnectionTable* connections_;
  const HostSettings* settings_;
  TableWriter writer_;
  std::vector<OutgoingMessage> letters_;
  std::size_t sealed_ = 0;
  rep_ticket last_effect_ = 0;
  std::vector<rep_connection> candidates_;            // Scratch.
  std::multimap<rep_team, rep_connection> released_;  // While distributing.
};

}  // namespace replicate::impl

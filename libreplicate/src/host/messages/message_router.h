// Takes events, effects and the outcomes of commands from the game's call to each recipient's link.
//
// A message is packed once, when the game sends it in a step. The end of the step seals it. The next send first
// distributes the sealed messages to their recipients' SendQueues, which is when a message is given an envelope if one
// of them needs it. It then empties the queues as far as each client's budget allows.
//
// A client's departure and arrival are posted like messages. So what the game sends to a space before it calls `travel`
// goes to those who were there, and what it sends afterwards goes to those who will be.
#pragma once

#include <map>
#include <vector>

#include "codec/message/message_encoder.h"
#include "codec/value/misuse_warnings.h"
#include "host/interest/spatial_index.h"
#include "host/interest/visibility_rules.h"
#include "host/session/connection_table.h"
#include "host/world_observer.h"

namespace replicate::impl {

class MessageRouter {
 public:
  MessageRouter(const Schema& schema, const OlderSchemas& older_schemas, const Store& store,
                const VisibilityRules& visibility, const SpatialIndex& spatial_index,
                const ConnectionTable& connections, const HostSettings& settings, const WorldObservers& observers)
      : older_schemas_(&older_schemas),
        store_(&store),
        visibility_(&visibility),
        spatial_index_(&spatial_index),
        connections_(&connections),
        settings_(&settings),
        observers_(&observers),
        encoder_(schema) {}

  // Returns false, with a warning in the log, if the message is too large to send.
  bool post(rep_recipients to, const Type& type, const void* message, rep_tick tick, MisuseWarnings& warnings);
  // A command's outcome keeps its place among the events.
  void post_outcome(rep_connection to, const Envelope& outcome);
  // From its departure until its arrival, a connection's events are held back and its effects are dropped.
  void post_departure(rep_connection connection, rep_space to);
  void post_arrival(rep_connection connection);
  // A request's outcome goes at the next send, whatever else is waiting.
  void queue_answer(Connection& connection, const Envelope& outcome);

  // Marks everything that has been posted as belonging to a finished step, so that it may go.
  void seal() { sealed_ = posted_.size(); }
  bool has_sealed() const { return sealed_ != 0; }
  bool empty() const { return posted_.empty(); }
  // Moves the sealed messages to their recipients' queues. Every view must be up to date.
  // `now` is the stamp of the present `tick`.
  void distribute(rep_tick tick, Stamp now);
  // Tells an observer that is leaving of the sealed messages. Their recipients are not known yet, so it gets none.
  void tell_of_sealed(WorldObserver& observer) const;
  void trim() { trim_scratch(posted_, by_space_); }

  // Sends what fits `room` bytes, and returns how many of those it took. MessageShare explains the last two arguments.
  static std::size_t send(Connection& connection, MessageWriter& writer, std::size_t room, bool may_save,
                          bool events_first);
  // Drops the effects that did not fit. Returns an error if more is waiting for the client than max_queued_bytes
  // allows.
  Error finish_send(Connection& connection, rep_tick tick, rep_host_stats& stats) const;
  // Sends what it can of a leaving client's last events.
  static void send_last(Connection& connection);

 private:
  enum class Posting : std::uint8_t { Message, Departure, Arrival };

  struct PostedMessage {
    rep_recipients to{};  // Its scope is never one of those that name a space, since `space` says that.
    std::shared_ptr<OutgoingMessage> content;
    std::uint64_t last_join_order = 0;  // Clients that join after this one do not get the message.
    Position at{};                      // For a message to those nearby.
    // For a message to an object's watchers: who they were when it was posted. The object may be gone by the send.
    std::vector<rep_connection> watchers;
    // The message in each older schema, or null in one that lacks its type or has no client.
    std::vector<std::shared_ptr<OutgoingMessage>> older = {};
    rep_space space = REP_ALL_SPACES;  // Only the connections in this space get the message. A departure leads there.
    Posting posting = Posting::Message;
  };

  void convert_for_older(const void* message, PostedMessage& posted) const;
  void list_watchers(rep_id id, std::vector<rep_connection>& connections) const;
  void list_candidates(const PostedMessage& posted);
  void deliver(const PostedMessage& posted, Connection& connection);
  void queue_event(std::shared_ptr<const OutgoingMessage> event, rep_id watched, Connection& connection) const;
  void order_event(const OutgoingMessage& event, rep_id watched, Connection& connection) const;
  void follow_travel(const PostedMessage& posted) const;
  void list_in_space(rep_space space);
  rep_space addressed_space(const PostedMessage& posted) const;
  void deliver_effect(const std::shared_ptr<OutgoingMessage>& effect, Connection& connection);
  void deliver_to_recipients(const PostedMessage& posted);
  void tell(WorldObserver& observer, const PostedMessage& posted) const;
  bool is_for(const PostedMessage& posted, const Connection& connection) const;

  const OlderSchemas* older_schemas_;
  const Store* store_;
  const VisibilityRules* visibility_;
  const SpatialIndex* spatial_index_;
  const ConnectionTable* connections_;
  const HostSettings* settings_;
  const WorldObservers* observers_;
  MessageEncoder encoder_;
  std::vector<PostedMessage> posted_;
  std::size_t sealed_ = 0;      // How many at the front of `posted_` are sealed.
  rep_ticket last_effect_ = 0;  // Effects are numbered, so that a client can drop one that the link repeats.
  bool warned_of_level_1_ = false;
  rep_tick tick_ = 0;  // During `distribute`, these two are its arguments.
  Stamp now_ = 0;
  std::vector<rep_connection> candidates_;  // Scratch.
  std::vector<rep_connection> recipients_;  // Those of the message in hand, if the world has observers.
  // During `distribute`: the released connections, by the teams that they were on.
  std::multimap<rep_team, rep_connection> released_;
  // During `distribute`, once a message has needed it: each connection with each space but 0 that it is in meanwhile.
  std::vector<std::pair<rep_space, rep_connection>> by_space_;
  bool by_space_listed_ = false;
};

}  // namespace replicate::impl

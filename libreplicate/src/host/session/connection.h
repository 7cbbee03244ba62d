#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <replicate/c/world.h>

#include "auth/checker.h"
#include "base/fifo.h"
#include "codec/encoding.h"
#include "codec/message/pieces.h"
#include "host/inspection/bandwidth_profiler.h"
#include "host/interest/past_visibility.h"
#include "host/interest/viewpoints.h"
#include "host/messages/input_queue.h"
#include "host/replication/deferred_updates.h"
#include "host/replication/fragment_sender.h"
#include "host/replication/view.h"
#include "host/session/packet_batch.h"
#include "host/session/rate_limiter.h"
#include "link/link.h"
#include "link/reliability/replay_window.h"
#include "link/reliability/resend_log.h"
#include "link/reliability/sent_packets.h"

namespace replicate::impl {

struct Team;

// What the game said of one object for one connection or team.
struct Override {
  rep_visibility visibility = REP_VISIBILITY_AUTOMATIC;
  float priority = 1;

  bool operator==(const Override&) const = default;
};

// All of those for one connection or team. Scene changes them.
struct Overrides {
  struct Entry {
    Override value;
    std::uint32_t listed_at = 0;  // The place of this table in the object's list of them.
  };

  Override of(Index object) const {
    const auto found = entries.find(object);
    return found != entries.end() ? found->second.value : Override();
  }

  rep_team team = 0;  // 0 for a connection's.
  boost::unordered_flat_map<Index, Entry> entries = {};
};

// An object that is near and not yet within a radius, and so is measured when it or a viewpoint moves. Most stand
// still, and for those this copy saves a look far away in memory.
struct BoundaryObject {
  Index object = 0;
  float radius = 0;  // Its type's, or 0 for the viewpoint's.
  Position at{};
};

// Objects in the order in which a connection came to own them.
struct OwnedList {
  std::vector<rep_id> ids;  // With 0 for those given up, until the gaps are closed at the end of a step.
  std::uint32_t gaps = 0;

  bool is_mostly_gaps() const { return 2 * std::size_t{gaps} > ids.size(); }
};

// What Relevance keeps for a connection.
struct Interest {
  bool introduced = false;         // Its view has been filled for the first time.
  bool boundary_is_stale = false;  // Viewpoints have moved since it was measured.
  rep_team team = 0;
  Team* teammates = nullptr;    // Null without a team, and once the connection is retired.
  std::uint32_t member_at = 0;  // Its place among them.
  Viewpoints viewpoints;
  std::vector<Index> recheck;            // Objects whose relevance may have changed.
  std::vector<BoundaryObject> boundary;  // By rising object.
  // Objects that are relevant again, and enter when the client has confirmed their removal.
  boost::unordered_flat_set<rep_id> returning;
  PastVisibility past_visibility;
  Overrides overrides;
  OwnedList owned;
  boost::unordered_flat_map<std::uint16_t, OwnedList> owned_by_type;
};

// The objects that a connection's events are waiting for, in the order of those events.
struct Awaited {
  void add(rep_id id) {
    if (listed.insert(id).second) ids.push_back(id);
  }
  void forget_arrived(const View& view) {
    if (ids.empty()) return;
    std::erase_if(ids, [&](rep_id id) { return !view.is_on_its_way(id) && listed.erase(id) != 0; });
    trim(ids);
    trim_table(listed);
  }

  std::vector<rep_id> ids;
  boost::unordered_flat_set<rep_id> listed;
};

// What the state sender keeps for a connection.
struct StateSendState {
  SentPackets packets;
  Fifo<SentUpdate> updates;
  Fifo<SentFragment> fragments;
  FragmentSender transfers;
  Stamp last_send = 0;
  Stamp contested_since = 0;
  std::unique_ptr<DeferredUpdates> deferred;  // While contested.
  Awaited awaited;
  std::uint32_t sends_skipped = 0;  // To keep within what the link carries.
  std::uint32_t contested_sends = 0;
  float cut = 0;         // The debt at which the room ran out, last time,
  float margin = 0.05F;  // and by what share that may move in one send.
  Time heartbeat_at = INT64_MIN;
  Time tell_round_trip_at = INT64_MIN;
  Time renew_resyncs_at = INT64_MIN;
  std::uint32_t resyncs_left = 0;
};

// What the postbox keeps for a connection.
struct SendQueues {
  std::size_t queued() const { return answers.queued() + reliable.queued(); }

  Outbox answers;  // To requests, which cannot wait behind events.
  Outbox reliable;
  std::vector<std::shared_ptr<const Buffer>> effects;  // For this send only.
  std::size_t saved = 0;                               // Budget put by for a packet that one tick's is too small for.
  std::size_t backlog = 0;                             // The link's, as of this send.
  std::size_t unbudgeted = 0;                          // Bytes that could not wait, which the next send pays for.
};

// A hello, request or command that the game has not answered.
struct PendingRequest {
  const Type* type = nullptr;
  Time deadline = 0;
  Time due_at = 0;     // The deadline, or before it when to tell the client that the answer is still to come.
  bool asked = false;  // The game has polled it.
  double shown = 0;    // The time in ticks that the client says it was showing,
  std::vector<envelope::Lag> lags = {};  // but for these objects.
};

// What the inbox keeps for a connection.
struct ReceiveState {
  Assembler assembler;
  ReplayWindow requests;
  rep_ticket last_command = 0;
  std::map<rep_ticket, PendingRequest> pending;
  std::set<std::pair<Time, rep_ticket>> timers;  // Each question by its `due_at`.
  std::size_t unread_bytes = 0;
  SilenceMeter silence;
  RateLimiter packets;
  RateLimiter messages;
  RateLimiter resyncs;
};

// The first download: the objects that a client must hold to be ready, each with its share of the work.
struct Loading {
  bool started = false;
  bool done = false;
  std::vector<std::pair<rep_id, float>> objects;
  float total = 0;
  float told = 0;
  Time tell_at = INT64_MIN;
};

// What it takes to carry a connection over to a new link.
struct Resumption {
  ResumeSecret secret{};
  std::uint32_t attempt = 0;  // The client's last that succeeded.
  ResendLog resend_log;
  Error why_away;
};

struct Connection {
  enum class Phase : std::uint8_t {
    Greeting,  // No valid Join yet, and unknown to the game.
    Asking,    // The game has its hello.
    Joined,
  };

  Connection(Link& on, Peer as, InputQueue queue) : link(&on), peer(as), inputs(std::move(queue)) {}

  bool playing() const { return phase == Phase::Joined && !ending; }
  // Reliable bytes that it is not known to have.
  std::size_t backlog() const { return away ? 0 : link->backlog(peer); }
  void send(Channel channel, Bytes packet) {
    if (channel == Channel::Reliable && resumption && phase == Phase::Joined) resumption->resend_log.note_sent(packet);
    if (!away) transmit(channel, packet);
  }
  // Without a place in the journal.
  void transmit(Channel channel, Bytes packet) {
    bytes_out += packet.size();
    if (channel == Channel::Reliable) queues.backlog += packet.size();
    if (batch != nullptr) return batch->push(*link, peer, channel, packet);
    link->send(peer, channel, packet);
    *host_bytes_out += packet.size();
  }
  void send_answer(const Envelope& outcome) {
    queues.answers.push({std::make_shared<Buffer>(write_envelope(outcome)), {}});
  }
  // For the few small envelopes of joining and leaving.
  void send_now(const Envelope& body) {
    const Buffer packet = write_envelope(body);
    send(Channel::Reliable, packet);
    queues.unbudgeted += packet.size();
  }

  Link* link;
  Peer peer;
  rep_connection id = 0;  // 0 while greeting.
  Phase phase = Phase::Greeting;
  bool away = false;  // It has no link, since `heard_at`.
  bool knows_of_pause = false;
  const Encoding* encoding = nullptr;
  bool counted_by_address = false;
  std::uint64_t arrival_order = 0;
  std::uint64_t join_order = 0;
  std::uint32_t budget = 0;
  Time heard_at = 0;
  std::uint64_t bytes_out = 0;
  std::uint64_t bytes_in = 0;
  std::uint64_t* host_bytes_out = nullptr;
  PacketBatch* batch = nullptr;                 // While a worker serves it.
  std::unique_ptr<BandwidthProfiler> profiler;  // While metering is on.

  // A connection that is ending is erased once the client has been told, and the game has had a step to react.
  Error ending;
  bool told = false;
  bool game_knows = false;
  bool retired = false;

  View view;
  Interest interest;
  StateSendState sending;
  SendQueues queues;
  ReceiveState receiving;
  InputQueue inputs;
  Loading loading;
  std::unique_ptr<Resumption> resumption;  // Null unless both sides want it.
  std::string address;
  Identity identity;
};

}  // namespace replicate::impl

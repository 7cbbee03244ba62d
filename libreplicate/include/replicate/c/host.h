/* A host owns a world and replicates it. Each frame: receive, run the steps that are due, flush. */
#ifndef REPLICATE_C_HOST_H
#define REPLICATE_C_HOST_H

#include <replicate/c/endpoint.h>
#include <replicate/c/executor.h>
#include <replicate/c/schema.h>
#include <replicate/c/token.h>
#include <replicate/c/world.h>

typedef struct rep_host rep_host;

/* The axes of a position that distance is measured along. */
typedef enum rep_axes { REP_AXES_XYZ = 0, REP_AXES_XY = 1, REP_AXES_XZ = 2, REP_AXES_MAX = 0x7fffffff } rep_axes;

typedef struct rep_host_config {
  uint32_t size;
  uint32_t tick_rate;       /* Steps a second, 1 to 1,000. Default 30. */
  uint32_t send_rate;       /* State packets a second, rounded to a whole number of ticks. Default: every tick. */
  uint32_t max_connections; /* Default 64. */
  uint32_t budget;          /* Payload bytes a tick for each client, at least 32. Default 1,200. */
  rep_axes axes;
  const char* build_id;     /* If set, a client must give the same. */
  rep_time timeout;         /* Silence after which a client is dropped. Default 10 s. */
  rep_time verdict_timeout; /* How long the game may put off an answer. Default 10 s. */
  uint32_t max_size;   /* Most bytes of a message, or of an object's or group's update. Default 1 MiB; up to 256. */
  bool check_edits;    /* Compare unedited objects too, and warn of a write through a stale pointer. Slow. */
  rep_tick first_tick; /* For a world that carries on from a save. Default 1. */
  rep_log log;
  rep_time max_rewind; /* How far back rep_world_rewind goes, whatever a client claims. Default 0.5 s; up to 60. */
  bool fixed_budget;   /* No congestion control: always spend up to the whole budget. */
  /* Shares out the work for each client, and that of UDP sockets. The packets are the same without one. */
  rep_executor executor;
  bool portable; /* Leave out the code that is chosen for the processor at hand. The packets are the same. */
  /* For how long a connection is kept after its link has broken or timed out, so that its client can resume it. By
   * default, not at all; up to 24 hours. */
  rep_time grace;

  /* Limits on each client, with `max_size`. One that passes a limit is dropped with the reason. A rate is an average,
   * and up to four seconds' worth may come at once. */
  uint32_t max_message_rate;  /* Requests and commands a second. Default 1,000. */
  uint32_t max_packet_rate;   /* Packets of any kind a second. Default 4,000. */
  uint32_t max_resync_rate;   /* Full updates asked for a second, repeats included. Default 16,000. */
  uint32_t max_open_messages; /* That await the game's answer. Default 4,096. */
  uint32_t max_queued_bytes;  /* Reliable ones that it has yet to read, and 128 more for each waiting message. Default:
                               * 8 times max_size, and at least 8 MiB. */
  /* The defaults of these two spare loopback, where load tests come from. */
  uint32_t max_connections_per_address; /* Default 256. */
  uint32_t max_handshakes_per_address;  /* Unfinished ones. The oldest is dropped. docs/security.md has the defaults. */
  rep_time handshake_timeout;           /* Default: `timeout`. */
} rep_host_config;

/* Fails if a value is outside its limits. For a config that comes from a file or a menu. */
REP_API rep_error* rep_host_check_config(const rep_host_config* config) REP_NOEXCEPT;

/* Keeps its own reference to the schema. A null config gives the defaults; one that fails the check is fatal. */
REP_API rep_host* rep_host_create(const rep_schema* schema, const rep_host_config* config) REP_NOEXCEPT;
/* Closes first, without waiting for the clients to hear of it. */
REP_API void rep_host_destroy(rep_host* host) REP_NOEXCEPT;

/* Lasts as long as the host. */
REP_API rep_world* rep_host_world(rep_host* host) REP_NOEXCEPT;

/* From now on, admits only clients with a valid token that has not been used. Fails if a key cannot be read. */
REP_API rep_error* rep_host_require_tokens(rep_host* host, const rep_token_options* options) REP_NOEXCEPT;

/* Starts taking connections at an endpoint. A host may listen at several. */
REP_API rep_error* rep_host_listen(rep_host* host, const rep_endpoint* endpoint) REP_NOEXCEPT;
/* Where the last listen succeeded, with the port that the system chose for port 0. Empty before that. */
REP_API const char* rep_host_address(const rep_host* host) REP_NOEXCEPT;
/* An endpoint through which clients in this process reach the host, with no socket. They must share its thread. The
 * caller frees it. */
REP_API rep_endpoint* rep_host_local(rep_host* host) REP_NOEXCEPT;

/* Takes in what has arrived, and works out how many steps are due. The first call makes one due. After a stall, at most
 * a quarter of a second is made up. */
REP_API void rep_host_receive(rep_host* host, rep_time now) REP_NOEXCEPT;
/* Ends the step in progress, and begins the next if one is due. */
REP_API bool rep_host_next_step(rep_host* host, rep_step* step) REP_NOEXCEPT;
/* Ends the step in progress, and sends what the steps produced. */
REP_API void rep_host_flush(rep_host* host) REP_NOEXCEPT;
/* When the next step falls due, for a loop that sleeps. */
REP_API rep_time rep_host_next_step_time(const rep_host* host) REP_NOEXCEPT;

/* While paused, steps have a length of 0, inputs are neutral, and requests and commands are refused unseen. Joins and
 * replication carry on. */
REP_API void rep_host_set_paused(rep_host* host, bool paused) REP_NOEXCEPT;

/* Turns new clients away with REP_HOST_CLOSED and this reason, until joins are allowed again. Those who are in play on,
 * and may resume. */
REP_API void rep_host_refuse_joins(rep_host* host, rep_text reason) REP_NOEXCEPT;
REP_API void rep_host_allow_joins(rep_host* host) REP_NOEXCEPT;

/* Refuses new connections, gives the others up to 2 s to get the world's last state and events, and then ends
 * them with this reason. No step falls due during those 2 s. Keep calling receive and flush until closed is true, so
 * that all of this gets through on a lossy link; that takes 5 s at most. The LEFT notices, and what those connections
 * own, wait for the game: poll once more to hear them. */
REP_API void rep_host_close(rep_host* host, rep_text reason) REP_NOEXCEPT;
REP_API bool rep_host_closed(const rep_host* host) REP_NOEXCEPT;

/* Totals since the host was created, but for the first two. */
typedef struct rep_host_stats {
  uint32_t size;
  uint32_t connections;
  uint64_t objects;
  uint64_t ticks;
  uint64_t skipped_ticks; /* Not made up after a stall. */
  uint64_t joined;
  uint64_t dropped; /* Connections ended for a bad packet, a limit or silence. */
  uint64_t full_updates;
  uint64_t delta_updates;
  uint64_t removals;
  uint64_t resyncs;
  uint64_t lost_packets;
  uint64_t accepted;
  uint64_t refused;
  uint64_t dropped_effects; /* Did not fit a budget. */
  uint64_t bytes_out;       /* Payload, without the transport's headers. */
  uint64_t bytes_in;
  uint64_t corrected_values; /* Out of range and clamped, or NaN and not sent. */
  uint64_t resumed;
  uint64_t bad_packets; /* Clients dropped for one. */
  uint64_t bad_tokens;
  uint64_t undecryptable_packets; /* Changed, forged or replayed on the way. */
  /* Clients dropped or turned away at each limit. */
  uint64_t over_size;
  uint64_t over_message_rate;
  uint64_t over_packet_rate;
  uint64_t over_resync_rate;
  uint64_t over_open_messages;
  uint64_t over_queued_bytes;
  uint64_t over_connections_per_address;
  uint64_t over_handshakes_per_address;
  uint64_t over_handshake_timeout;

  uint64_t settled_packets; /* State packets known to be delivered or lost. lost_packets is a share of these. */
} rep_host_stats;

REP_API void rep_host_get_stats(const rep_host* host, rep_host_stats* stats) REP_NOEXCEPT;

#endif

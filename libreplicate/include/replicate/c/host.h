/* A host owns a world of objects, and replicates it to clients. The game creates a host and has it listen, and then
 * does this in each frame:
 *
 *   1. rep_host_receive takes in packets, and works out how many steps are due.
 *   2. While rep_host_next_step returns true, the game runs one step, using the functions of c/world.h.
 *   3. rep_host_flush sends each client what has changed.
 *
 * All spans of time are in nanoseconds. c/base.h has the conventions for configs, errors and threads. */
#ifndef REPLICATE_C_HOST_H
#define REPLICATE_C_HOST_H

#include <replicate/c/endpoint.h>
#include <replicate/c/executor.h>
#include <replicate/c/schema.h>
#include <replicate/c/token.h>
#include <replicate/c/world.h>

typedef struct rep_host rep_host;

/* The axes along which the host measures the distance from a viewpoint to an object. */
typedef enum rep_axes { REP_AXES_XYZ = 0, REP_AXES_XY = 1, REP_AXES_XZ = 2, REP_AXES_MAX = 0x7fffffff } rep_axes;

typedef struct rep_host_config {
  uint32_t size;
  uint32_t tick_rate; /* Steps a second, 1 to 1,000. Default 30. */
  /* How many times a second state is sent. The interval is rounded to a whole number of ticks. Default: every tick. */
  uint32_t send_rate;
  uint32_t max_connections; /* Default 64. */
  uint32_t budget;          /* Bytes of payload that each client may be sent a tick. At least 32. Default 1,200. */
  rep_axes axes;
  const char* build_id;     /* If this is set, the host admits only clients that give the same text. */
  rep_time timeout;         /* A client that is silent for this long is dropped. Default 10 s. */
  rep_time verdict_timeout; /* How long the game may take to answer a message. Default 10 s. */
  /* The most bytes in one message, or in one update of an object or group. Default 1 MiB, and at most 256 MiB. */
  uint32_t max_size;
  /* For debugging. The host also compares the objects that were not edited, and warns if one has changed, as after a
   * write through a stale pointer. This is slow. */
  bool check_edits;
  rep_tick first_tick; /* The tick of the first step, unless the world is loaded from a save. Default 1. */
  rep_log log;
  /* The furthest that rep_world_rewind goes back, whatever a client claims. Default 0.5 s, and at most 60 s. */
  rep_time max_rewind;
  bool fixed_budget; /* Switches congestion control off, so that the whole budget may always be spent. */
  /* Threads among which the host shares out the work for each client, and for its UDP sockets. Clients get the same
   * packets with or without them. */
  rep_executor executor;
  /* Stops the host from using instructions that only some processors have, such as AVX2. Clients get the same packets
   * either way. */
  bool portable;
  /* How long the host keeps a connection whose link has broken or timed out, so that its client can resume it. By
   * default it keeps none. At most 24 hours. */
  rep_time grace;

  /* The members from here on, and `max_size`, are limits on each client. A client that passes one is dropped, and is
   * told why. Each rate is an average, and up to four seconds' worth may come at once. */
  uint32_t max_message_rate;  /* Requests and commands a second. Default 1,000. */
  uint32_t max_packet_rate;   /* Packets of any kind a second. Default 4,000. */
  uint32_t max_resync_rate;   /* Requests for a full update a second, repeats included. Default 16,000. */
  uint32_t max_open_messages; /* Messages that await the game's answer. Default 4,096. */
  /* Bytes of reliable messages that the client has yet to read. Each waiting message counts 128 bytes more than its
   * size, or 192 if it is packed. The default is 8 times `max_size`, and at least 8 MiB. */
  uint32_t max_queued_bytes;
  /* Connections from one IP address. Default 256. The default does not apply to loopback, where load tests come
   * from. */
  uint32_t max_connections_per_address;
  /* Unfinished handshakes from one IP address. Past this many, the oldest is dropped. docs/security.md has the
   * defaults, which also spare loopback. */
  uint32_t max_handshakes_per_address;
  rep_time handshake_timeout; /* How long each stage of the handshake may take. Default: `timeout`. */

  /* What a user owns on leaving is kept for them, and not destroyed. If the same user has a second connection, that
   * takes the objects over from the first. c/save.h says what a user is. */
  bool keep_owned;
} rep_host_config;

/* Returns an error if a value is outside its limits. Use it on a config that comes from a file or a menu, because
 * rep_host_create treats such a value as fatal. */
REP_API rep_error* rep_host_check_config(const rep_host_config* config) REP_NOEXCEPT;

/* Creates a host with an empty world. The host keeps its own reference to the schema. A null config gives the defaults,
 * and a config that fails rep_host_check_config is fatal. */
REP_API rep_host* rep_host_create(const rep_schema* schema, const rep_host_config* config) REP_NOEXCEPT;
/* Closes the host and frees it, without waiting for the clients to hear of that. To end in good order, use
 * rep_host_close first. */
REP_API void rep_host_destroy(rep_host* host) REP_NOEXCEPT;

/* The host's world, which lasts as long as the host. */
REP_API rep_world* rep_host_world(rep_host* host) REP_NOEXCEPT;

/* From this call on, the host admits only clients with a valid connect token that has not been used before. Fails if a
 * key in the options cannot be read. */
REP_API rep_error* rep_host_require_tokens(rep_host* host, const rep_token_options* options) REP_NOEXCEPT;

/* Starts to take connections at an endpoint. A host may listen at several. Fails if the endpoint cannot be opened, as
 * with a bad address or a busy port. */
REP_API rep_error* rep_host_listen(rep_host* host, const rep_endpoint* endpoint) REP_NOEXCEPT;
/* The address of the last listen that succeeded, or an empty text if none has. If that asked for port 0, this has the
 * port that the system chose. */
REP_API const char* rep_host_address(const rep_host* host) REP_NOEXCEPT;
/* Makes an endpoint through which clients in this process reach the host, with no socket. Those clients must run on the
 * host's thread. The caller frees the endpoint. */
REP_API rep_endpoint* rep_host_local(rep_host* host) REP_NOEXCEPT;

/* Begins a frame. It takes in the packets that have arrived, and works out from `now` how many steps are due. The first
 * call makes one step due. After a stall, the host catches up by at most a quarter of a second's steps, and skips the
 * rest. */
REP_API void rep_host_receive(rep_host* host, rep_time now) REP_NOEXCEPT;
/* Ends the step in progress, if there is one. If another step is due, it begins that, fills in `step` and returns
 * true. */
REP_API bool rep_host_next_step(rep_host* host, rep_step* step) REP_NOEXCEPT;
/* Ends a frame. It ends the step in progress, if there is one, and sends what the frame's steps produced. */
REP_API void rep_host_flush(rep_host* host) REP_NOEXCEPT;
/* The time at which the next step falls due, on the clock that rep_host_receive is given. A loop may sleep until
 * then. */
REP_API rep_time rep_host_next_step_time(const rep_host* host) REP_NOEXCEPT;

/* Pauses the world, or lets it go on. While it is paused, steps have a length of 0 and inputs are neutral. The host
 * refuses requests and commands without showing them to the game. Clients can still join, and objects are still
 * replicated. */
REP_API void rep_host_set_paused(rep_host* host, bool paused) REP_NOEXCEPT;

/* Turns new clients away with REP_HOST_CLOSED and this reason, until rep_host_allow_joins is called. Clients that have
 * already joined play on, and may resume their connections. */
REP_API void rep_host_refuse_joins(rep_host* host, rep_text reason) REP_NOEXCEPT;
REP_API void rep_host_allow_joins(rep_host* host) REP_NOEXCEPT;

/* Begins to shut the host down. The host refuses new connections, and gives its clients up to 2 s to get the world's
 * last state and events. No step falls due in that time. It then ends their connections with this reason.
 *
 * Keep calling receive and flush until rep_host_closed is true, so that all of this gets through on a lossy link. That
 * takes at most 5 s. The connections' LEFT notices wait for the game, and so do the objects that they own. Poll the
 * world once more to get the notices. */
REP_API void rep_host_close(rep_host* host, rep_text reason) REP_NOEXCEPT;
/* Whether the shutdown that rep_host_close began is over. */
REP_API bool rep_host_closed(const rep_host* host) REP_NOEXCEPT;

/* `connections` and `objects` are the present numbers. The other members are totals since the host was created. */
typedef struct rep_host_stats {
  uint32_t size;
  uint32_t connections;
  uint64_t objects;
  uint64_t ticks;
  uint64_t skipped_ticks; /* Steps that were skipped, and not caught up on, after a stall. */
  uint64_t joined;        /* Clients that have joined. */
  uint64_t dropped;       /* Connections ended for a bad packet, a limit or silence. */
  uint64_t full_updates;
  uint64_t delta_updates;
  uint64_t removals;
  uint64_t resyncs;         /* Full updates that clients asked for, and were granted. */
  uint64_t lost_packets;    /* State packets that were taken for lost. */
  uint64_t accepted;        /* Requests and commands that were accepted. */
  uint64_t refused;         /* Requests and commands that were refused. */
  uint64_t dropped_effects; /* Effects that were not sent to a client, being too large for its budget or its wire. */
  uint64_t bytes_out;       /* Payload, without the transport's headers. */
  uint64_t bytes_in;
  uint64_t corrected_values;      /* Values that were out of range and so clamped, or were NaN and so not sent. */
  uint64_t resumed;               /* Times that a client resumed its connection. */
  uint64_t bad_packets;           /* Clients that were dropped for a malformed or misplaced packet. */
  uint64_t bad_tokens;            /* Clients that were turned away for their connect token. */
  uint64_t undecryptable_packets; /* Packets that were changed, forged or replayed on the way. */
  /* Each of these counts the clients that were dropped or turned away for passing one of the config's limits. */
  uint64_t over_size;
  uint64_t over_message_rate;
  uint64_t over_packet_rate;
  uint64_t over_resync_rate;
  uint64_t over_open_messages;
  uint64_t over_queued_bytes;
  uint64_t over_connections_per_address;
  uint64_t over_handshakes_per_address;
  uint64_t over_handshake_timeout;

  uint64_t settled_packets; /* State packets known to be delivered or lost, `lost_packets` included. */
} rep_host_stats;

REP_API void rep_host_get_stats(const rep_host* host, rep_host_stats* stats) REP_NOEXCEPT;

#endif

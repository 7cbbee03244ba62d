/* A client holds replicas of the objects that it may see. Each frame: receive, poll, run the steps that are due, flush.
 *
 * A pointer to a replica lasts until the next receive, connect or disconnect. */
#ifndef REPLICATE_C_CLIENT_H
#define REPLICATE_C_CLIENT_H

#include <replicate/c/endpoint.h>
#include <replicate/c/schema.h>

typedef struct rep_client rep_client;

typedef enum rep_encoding {
  REP_ENCODING_PACKED = 0, /* Bit-packed from the schema. */
  REP_ENCODING_TABLES = 1, /* FlatBuffers: much larger, and readable from any language. */
  /* No copies: replicas are the host's own objects, unrounded and with every field. Needs a host's local endpoint, and
   * the host's thread. Pointers then last only until the host's next step. */
  REP_ENCODING_IN_PLACE = 2,
  REP_ENCODING_MAX = 0x7fffffff
} rep_encoding;

typedef struct rep_client_config {
  uint32_t size;
  rep_encoding encoding;
  const char* build_id;
  rep_time connect_timeout; /* Until the host first answers. Default 8 s. */
  rep_time timeout;         /* Silence after which the host is given up. Default 10 s. */
  uint32_t max_size;        /* Most bytes of one message, or of one update of an object or group. Default 1 MiB. */
  rep_log log;
  rep_time resume_after; /* Silence after which a new link is tried, if the host has a grace period. Default 3 s. */
  uint32_t max_objects;  /* Most that the host may have this client hold. Default 262,144. */
} rep_client_config;

/* Fails if a value is outside its limits. For a config that comes from a file or a menu. */
REP_API rep_error* rep_client_check_config(const rep_client_config* config) REP_NOEXCEPT;

/* Keeps its own reference to the schema. A null config gives the defaults; one that fails the check is fatal. */
REP_API rep_client* rep_client_create(const rep_schema* schema, const rep_client_config* config) REP_NOEXCEPT;
/* Disconnects first, and sends what is left once, without waiting. See rep_client_closed. */
REP_API void rep_client_destroy(rep_client* client) REP_NOEXCEPT;

/* The token for later connects, which is copied. It is sent only once the host's key has matched the pin, if any. */
REP_API void rep_client_set_token(rep_client* client, rep_text token) REP_NOEXCEPT;

/* Leaves any present host and starts to join another. `hello` is a value of the schema's hello table, which is copied,
 * or null for its defaults. The hello gets an OUTCOME notice with ticket 0, and every failure a DISCONNECTED one. A
 * hello that would be INVALID as a command is not sent, and fails with REP_INVALID. */
REP_API void rep_client_connect(rep_client* client, const rep_endpoint* endpoint, const void* hello) REP_NOEXCEPT;
/* Leaves. Every replica vanishes, every open ticket gets its outcome, and a DISCONNECTED notice follows. A client that
 * had joined still sends its commands, though their outcomes are UNKNOWN, and then its goodbye. */
REP_API void rep_client_disconnect(rep_client* client) REP_NOEXCEPT;
/* Whether the client is disconnected and has nothing left to send. After a disconnect, keep calling receive and flush
 * until this is true, so that the last commands and the goodbye get through on a lossy link. It also becomes true when
 * the host has acknowledged nothing for the config's `timeout`. */
REP_API bool rep_client_closed(const rep_client* client) REP_NOEXCEPT;

typedef enum rep_client_state {
  REP_CLIENT_DISCONNECTED = 0,
  REP_CLIENT_CONNECTING = 1,
  REP_CLIENT_LOADING = 2, /* Joined, and fetching the objects whose audience is everyone. */
  REP_CLIENT_READY = 3,
  REP_CLIENT_STATE_MAX = 0x7fffffff
} rep_client_state;

REP_API rep_client_state rep_client_get_state(const rep_client* client) REP_NOEXCEPT;
/* Whether the link is down and the client is trying to resume. The state stays as it was meanwhile. */
REP_API bool rep_client_interrupted(const rep_client* client) REP_NOEXCEPT;
/* Whether the host has paused its world. Steps then have a length of 0 and neutral inputs here too. */
REP_API bool rep_client_paused(const rep_client* client) REP_NOEXCEPT;
/* How much of the loading is done. Rises from 0, and is 1 exactly when ready. */
REP_API float rep_client_progress(const rep_client* client) REP_NOEXCEPT;
/* The id that the host gave this connection; 0 unless joined. */
REP_API rep_connection rep_client_connection(const rep_client* client) REP_NOEXCEPT;
/* The host's steps a second; 0 unless joined. */
REP_API uint32_t rep_client_tick_rate(const rep_client* client) REP_NOEXCEPT;
/* The host's tick in the newest state received. */
REP_API rep_tick rep_client_tick(const rep_client* client) REP_NOEXCEPT;

REP_API void rep_client_receive(rep_client* client, rep_time now) REP_NOEXCEPT;
/* Ends the step in progress, and begins the next if one is due: first those replayed after a correction, then new ones.
 * New steps come at the host's tick rate, give or take a few percent so that their inputs arrive just in time. Each
 * sends one input for every object that this client steers, and its tick is the one in which the host should consume
 * it. */
REP_API bool rep_client_next_step(rep_client* client, rep_step* step) REP_NOEXCEPT;
REP_API void rep_client_flush(rep_client* client) REP_NOEXCEPT;

/* Both are on at first. Without prediction, the client's own objects are shown like any other. Without interpolation,
 * the latest state is shown and notices fire on arrival. */
REP_API void rep_client_set_smoothing(rep_client* client, bool prediction, bool interpolation) REP_NOEXCEPT;
/* In ticks, at the last receive: the moment that is being shown, and an estimate of the host's present. */
REP_API double rep_client_shown_time(const rep_client* client) REP_NOEXCEPT;
REP_API double rep_client_host_time(const rep_client* client) REP_NOEXCEPT;

/* Replicas. */

typedef enum rep_timeline {
  REP_TIMELINE_LATEST = 0, /* The newest state received. */
  REP_TIMELINE_SHOWN = 1,  /* For drawing, and in step with the notices: interpolated, or predicted and eased. */
  /* For simulating, and to be written during steps: owned objects with `predicted` fields, and predicted spawns. */
  REP_TIMELINE_PREDICTED = 2,
  REP_TIMELINE_MAX = 0x7fffffff
} rep_timeline;

/* Null unless the client holds the object and it is of this type. A reference to an object out of view reads so. */
REP_API const void* rep_client_find(const rep_client* client, rep_timeline timeline, rep_id id,
                                    rep_type type) REP_NOEXCEPT;
/* 0 unless the object is on the latest timeline. On the others, a cursor or a notice gives the type. */
REP_API rep_type rep_client_type_of(const rep_client* client, rep_id id) REP_NOEXCEPT;
REP_API bool rep_client_owns(const rep_client* client, rep_id id) REP_NOEXCEPT;

/* Starts a loop over one type, or over all for 0. Finish it before the next receive. */
REP_API void rep_client_begin(rep_client* client, rep_timeline timeline, rep_type type, bool owned_only,
                              rep_cursor* cursor) REP_NOEXCEPT;
/* Moves to the first or next replica. False at the end. */
REP_API bool rep_client_next(rep_client* client, rep_cursor* cursor) REP_NOEXCEPT;

/* The latest state of the fields that this client may see, as a JSON object. Empty for an object that it does not hold.
 * Lasts until the next call. */
REP_API rep_text rep_client_json(rep_client* client, rep_id id) REP_NOEXCEPT;

/* Asks for a full update of an object. Lost updates are repaired without this. */
REP_API void rep_client_resync(rep_client* client, rep_id id) REP_NOEXCEPT;

/* Messages. */

/* Sets the input for an object that this client owns, for the step in progress or else the next. It stays in force
 * until set again, except that `press` fields count for one step. Does nothing for any other object. A client steers at
 * most 31 objects, whose inputs must fit one packet together. */
REP_API void rep_client_set_input(rep_client* client, rep_id id, rep_type input_type, const void* input) REP_NOEXCEPT;
/* The input of the step in progress, rounded as the host will see it. Never null; lasts until the step ends. */
REP_API const void* rep_client_input(rep_client* client, rep_id id, rep_type input_type) REP_NOEXCEPT;

/* Sends a request or a command, copying it. Exactly one OUTCOME notice carries the ticket. One sent while connecting
 * waits for the join. Without a connection it is UNKNOWN. It is INVALID if it is too large (a request must fit one
 * packet), or has an integer or enum out of range or too long a vector. Other numbers are clamped, and text is cut to
 * length. */
REP_API rep_ticket rep_client_send(rep_client* client, rep_type type, const void* message) REP_NOEXCEPT;

/* Shows at once, under an id of its own, an object that the host should spawn for a request or command just sent. It is
 * on the shown timeline, and on the predicted one in new steps. It vanishes once: as MATCHED when the object that the
 * host spawned with this ticket appears, or else as UNMATCHED. 0 if the ticket already has its outcome. */
REP_API rep_id rep_client_predict_spawn(rep_client* client, rep_ticket ticket, rep_type type,
                                        const void* value) REP_NOEXCEPT;

typedef enum rep_client_notice_kind {
  REP_CLIENT_NOTICE_CONNECTED = 0,
  REP_CLIENT_NOTICE_READY = 1,
  REP_CLIENT_NOTICE_DISCONNECTED = 2, /* code, reason. The last notice of a connection. */
  REP_CLIENT_NOTICE_MESSAGE = 3,      /* type, value: an event or an effect. */
  REP_CLIENT_NOTICE_OUTCOME = 4,      /* type, ticket, status, refusal. */
  REP_CLIENT_NOTICE_APPEARED = 5,     /* type, id, value. */
  REP_CLIENT_NOTICE_CHANGED = 6,      /* type, id, value, before, fields, notify. */
  REP_CLIENT_NOTICE_VANISHED = 7,     /* type, id, value, cause. */
  REP_CLIENT_NOTICE_REBOUND = 8,     /* type, id, value, target, present: an object that this one names came or went. */
  REP_CLIENT_NOTICE_INTERRUPTED = 9, /* code, reason. RESUMED or DISCONNECTED follows. */
  REP_CLIENT_NOTICE_RESUMED = 10,
  REP_CLIENT_NOTICE_MAX = 0x7fffffff
} rep_client_notice_kind;

typedef enum rep_vanish_cause {
  REP_VANISH_DESTROYED = 0,
  REP_VANISH_OUT_OF_VIEW = 1,
  REP_VANISH_DISCONNECTED = 2,
  REP_VANISH_MATCHED = 3,   /* A predicted spawn, whose place the object `target` takes. */
  REP_VANISH_UNMATCHED = 4, /* A predicted spawn for which no object came. */
  REP_VANISH_CAUSE_MAX = 0x7fffffff
} rep_vanish_cause;

typedef struct rep_client_notice {
  uint32_t size;
  rep_client_notice_kind kind;
  rep_type type;
  rep_id id;
  rep_tick tick; /* The host's tick when it sent this. */
  const void* value;
  const void* before;     /* Equal to `value` when reading in place, which keeps no copies. */
  const uint64_t* fields; /* Bit i % 64 of word i / 64 is set if the table's field i changed. */
  bool notify;            /* One of those is marked `notify`. */
  bool present;
  rep_vanish_cause cause;
  rep_id target;
  rep_ticket ticket;
  rep_status status;
  int64_t refusal;
  rep_code code;
  rep_text reason;
} rep_client_notice;

/* Takes the oldest notice; false when there is none. What it points to lasts until the next call. */
REP_API bool rep_client_poll(rep_client* client, rep_client_notice* notice) REP_NOEXCEPT;

/* Totals since the client was created, except the first three and those that say otherwise. */
typedef struct rep_client_stats {
  uint32_t size;
  uint32_t objects;
  float loss; /* Recent share of state packets lost, 0 to 1. */
  rep_time round_trip;
  uint64_t full_updates;
  uint64_t delta_updates;
  uint64_t removals;
  uint64_t resyncs; /* Full updates asked for. */
  uint64_t accepted;
  uint64_t refused;
  uint64_t unknown;
  uint64_t bytes_in; /* Payload, without the transport's headers. */
  uint64_t bytes_out;
  uint64_t steps;               /* New ones. */
  uint64_t corrections;         /* Times that the host's state differed from the prediction. */
  uint64_t interpolated;        /* Looks at a shown object, one a frame at most, that lay between two updates, */
  uint64_t extrapolated;        /* or beyond the last of one that was moving. */
  rep_time interpolation_delay; /* At present: how long a typical update waits to be shown. */
  uint64_t resumed;
} rep_client_stats;

REP_API void rep_client_get_stats(const rep_client* client, rep_client_stats* stats) REP_NOEXCEPT;

#endif

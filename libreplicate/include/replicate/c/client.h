/* A client connects to a host, and holds replicas of the objects that it may see. The game creates a client and has it
 * connect, and then does this in each frame:
 *
 *   1. rep_client_receive takes in packets, and updates the replicas.
 *   2. While rep_client_poll returns true, the game handles one notice.
 *   3. While rep_client_next_step returns true, the game sets its inputs and predicts one step.
 *   4. rep_client_flush sends the inputs, messages and acknowledgements.
 *
 * A pointer to a replica lasts until the next receive, connect or disconnect. All spans of time are in nanoseconds.
 * c/base.h has the conventions for configs, errors and threads. */
#ifndef REPLICATE_C_CLIENT_H
#define REPLICATE_C_CLIENT_H

#include <replicate/c/endpoint.h>
#include <replicate/c/schema.h>

typedef struct rep_client rep_client;

/* The form in which a client asks to be sent objects. */
typedef enum rep_encoding {
  REP_ENCODING_PACKED = 0, /* Each value takes only the bits that the schema says it needs. */
  REP_ENCODING_TABLES = 1, /* FlatBuffers: much larger, and readable from any language. */
  /* The client keeps no copies, and reads the host's own objects. So it sees every field, and values are not rounded.
   * It must connect through rep_host_local, and run on the host's thread. A pointer to a replica then lasts only until
   * the host's next step. */
  REP_ENCODING_IN_PLACE = 2,
  REP_ENCODING_MAX = 0x7fffffff
} rep_encoding;

typedef struct rep_client_config {
  uint32_t size;
  rep_encoding encoding;
  const char* build_id;     /* If the host has a build id, this must be the same text. */
  rep_time connect_timeout; /* How long to wait for the host's first answer. Default 8 s. */
  rep_time timeout;         /* The client gives up on a host that is silent for this long. Default 10 s. */
  /* The most bytes in one message, or in one update of an object or group. Default 1 MiB. */
  uint32_t max_size;
  rep_log log;
  /* If the host has a grace period and is silent for this long, the client tries to resume over a new link. Default
   * 3 s. */
  rep_time resume_after;
  uint32_t max_objects; /* The most replicas that a host may make this client hold. Default 262,144. */
  /* The highest wire level that the client offers. Level 1 is the wire of release 1.0, and level 2 takes fewer bytes. A
   * host of an older release chooses a lower level by itself. Default: the highest that the library speaks. */
  uint64_t wire_level;
} rep_client_config;

/* Returns an error if a value is outside its limits. Use it on a config that comes from a file or a menu, because
 * rep_client_create treats such a value as fatal. */
REP_API rep_error* rep_client_check_config(const rep_client_config* config) REP_NOEXCEPT;

/* Creates a client that is not connected. The client keeps its own reference to the schema. A null config gives the
 * defaults, and a config that fails rep_client_check_config is fatal. */
REP_API rep_client* rep_client_create(const rep_schema* schema, const rep_client_config* config) REP_NOEXCEPT;
/* Disconnects the client and frees it. Whatever it still has to send is sent once, without waiting to see whether it
 * arrives. To be sure of that, see rep_client_closed. */
REP_API void rep_client_destroy(rep_client* client) REP_NOEXCEPT;

/* Sets the connect token that later connects will give the host. The token is copied. If the endpoint pins a key, the
 * token is sent only once the host's key has matched it. */
REP_API void rep_client_set_token(rep_client* client, rep_text token) REP_NOEXCEPT;

/* Leaves the present host, if there is one, and starts to join another. The call does not wait, and every failure
 * arrives later as a DISCONNECTED notice.
 *
 * `hello` points to a value of the schema's hello table, which is copied. Null gives that table's defaults. The host's
 * answer to the hello is an OUTCOME notice with ticket 0. A hello that rep_client_send would call INVALID is not sent,
 * and the attempt fails with REP_INVALID. */
REP_API void rep_client_connect(rep_client* client, const rep_endpoint* endpoint, const void* hello) REP_NOEXCEPT;
/* Leaves the host. Every replica vanishes, every unanswered message gets its outcome, and a DISCONNECTED notice
 * follows. A client that had joined still sends its waiting commands, although their outcomes are UNKNOWN, and then its
 * goodbye. */
REP_API void rep_client_disconnect(rep_client* client) REP_NOEXCEPT;
/* Whether the client is disconnected and has nothing left to send. After a disconnect, keep calling receive and flush
 * until this is true, so that the last commands and the goodbye get through on a lossy link. It also becomes true when
 * the host has acknowledged nothing for the config's `timeout`. */
REP_API bool rep_client_closed(const rep_client* client) REP_NOEXCEPT;

typedef enum rep_client_state {
  REP_CLIENT_DISCONNECTED = 0,
  REP_CLIENT_CONNECTING = 1,
  REP_CLIENT_LOADING = 2, /* It has joined or is travelling, and lacks objects whose audience is everyone. */
  REP_CLIENT_READY = 3,   /* The client holds all of those objects. */
  REP_CLIENT_STATE_MAX = 0x7fffffff
} rep_client_state;

REP_API rep_client_state rep_client_get_state(const rep_client* client) REP_NOEXCEPT;
/* Whether the link is down and the client is trying to resume the connection. The client's state does not change
 * meanwhile. */
REP_API bool rep_client_interrupted(const rep_client* client) REP_NOEXCEPT;
/* Whether the host has paused its world. The client's steps then also have a length of 0 and neutral inputs. */
REP_API bool rep_client_paused(const rep_client* client) REP_NOEXCEPT;
/* How much of the loading is done, from 0 to 1. It is 1 only when the client is ready. */
REP_API float rep_client_progress(const rep_client* client) REP_NOEXCEPT;
/* The id that the host gave this connection; 0 unless joined. */
REP_API rep_connection rep_client_connection(const rep_client* client) REP_NOEXCEPT;
/* The space whose objects the client holds. It is 0 until the host makes the client travel, and changes in the
 * rep_client_receive that queues the TRAVELED notice. */
REP_API rep_space rep_client_space(const rep_client* client) REP_NOEXCEPT;
/* How many steps the host runs a second, or 0 if the client has not joined. */
REP_API uint32_t rep_client_tick_rate(const rep_client* client) REP_NOEXCEPT;
/* The host's tick in the newest state received. */
REP_API rep_tick rep_client_tick(const rep_client* client) REP_NOEXCEPT;

/* Begins a frame. It takes in the packets that have arrived, and moves the client's clocks on to `now`. */
REP_API void rep_client_receive(rep_client* client, rep_time now) REP_NOEXCEPT;
/* Ends the step in progress, if there is one. If another step is due, it begins that, fills in `step` and returns true.
 *
 * If the host has corrected a prediction, the steps to replay come first, and then the new ones. New steps come at the
 * host's tick rate, give or take a few percent so that their inputs reach the host just in time. Each new step sends
 * one input for every object that this client steers. Its `tick` is the one in which the host should consume those
 * inputs. */
REP_API bool rep_client_next_step(rep_client* client, rep_step* step) REP_NOEXCEPT;
/* Ends a frame, and sends the inputs, messages and acknowledgements that are waiting. */
REP_API void rep_client_flush(rep_client* client) REP_NOEXCEPT;

/* Switches prediction and interpolation on or off. Both are on at first. Without prediction, the client's own objects
 * are shown like any other, and no step is replayed. Without interpolation, the latest state is shown, and notices fire
 * as soon as they arrive. */
REP_API void rep_client_set_smoothing(rep_client* client, bool prediction, bool interpolation) REP_NOEXCEPT;

/* What the client does when the host's state differs from its prediction. */
typedef struct rep_correction_config {
  uint32_t size;
  /* A correction is eased in on the screen. After this long, about a third of it is still hidden. Default 100 ms. */
  rep_time ease_time;
  /* An object that would be drawn further than this from its corrected place jumps there instead. The distance is in
   * the units of positions. Default: no limit. */
  float snap_distance;
  bool log; /* Writes a line to the client's log for each correction, with the tick, the fields and both values. */
} rep_correction_config;

/* A null config gives the defaults. A negative time or distance is fatal. */
REP_API void rep_client_set_corrections(rep_client* client, const rep_correction_config* config) REP_NOEXCEPT;

/* The moment that the shown timeline stands at, in the host's ticks, as of the last receive. */
REP_API double rep_client_shown_time(const rep_client* client) REP_NOEXCEPT;
/* An estimate of the host's present time, in ticks, as of the last receive. */
REP_API double rep_client_host_time(const rep_client* client) REP_NOEXCEPT;

/* Replicas. */

/* A client keeps up to three versions of an object, each for a different moment. */
typedef enum rep_timeline {
  REP_TIMELINE_LATEST = 0, /* The newest state received. */
  /* The state to draw, which keeps step with the notices. An object here is interpolated, or else is predicted with its
   * corrections eased in. The position and rotation of an `attached` object are those in the world here, and are
   * relative to its parent everywhere else. For a predicted object, the vectors, collections and strings without a
   * `max_length` are those on the predicted timeline, and last only until the game next writes them. */
  REP_TIMELINE_SHOWN = 1,
  /* The state to simulate, which the game writes during its steps. This timeline has the client's own objects that
   * have `predicted` fields, those named by rep_client_set_predicted, and its predicted spawns. */
  REP_TIMELINE_PREDICTED = 2,
  REP_TIMELINE_MAX = 0x7fffffff
} rep_timeline;

/* Returns an object's struct on a timeline. Returns null unless the client holds the object and it is of this type. So
 * following a reference to an object that is out of view gives null.
 *
 * While the game polls its notices, an object stays findable on the shown timeline until the game has passed its
 * VANISHED notice. During a MESSAGE notice it is then findable on the latest timeline too. */
REP_API const void* rep_client_find(const rep_client* client, rep_timeline timeline, rep_id id,
                                    rep_type type) REP_NOEXCEPT;
/* Returns an object's type, or 0 if the object is not on the latest timeline. For an object that is only on another
 * timeline, take the type from a cursor or a notice. */
REP_API rep_type rep_client_type_of(const rep_client* client, rep_id id) REP_NOEXCEPT;
REP_API bool rep_client_owns(const rep_client* client, rep_id id) REP_NOEXCEPT;

/* Starts a loop over the replicas of one type, or of all types if `type` is 0. Finish the loop before the next
 * receive. */
REP_API void rep_client_begin(rep_client* client, rep_timeline timeline, rep_type type, bool owned_only,
                              rep_cursor* cursor) REP_NOEXCEPT;
/* Moves the cursor to the first replica, or to the next. Returns false at the end. */
REP_API bool rep_client_next(rep_client* client, rep_cursor* cursor) REP_NOEXCEPT;

/* Returns an object's latest state as a JSON object, with the fields that this client may see. The text is empty if the
 * client does not hold the object. It lasts until the next call. */
REP_API rep_text rep_client_json(rep_client* client, rep_id id) REP_NOEXCEPT;

/* Asks the host for a full update of an object. A game need not call this to repair lost updates, which the library
 * does by itself. */
REP_API void rep_client_resync(rep_client* client, rep_id id) REP_NOEXCEPT;

/* Puts an object that this client does not own on the predicted timeline, or takes it off again. The object is eased
 * across on the screen. From then on the host sends it in every tick, with its owner's inputs if those are `shared`.
 * The setting ends when the object leaves the view, and makes no difference while the client owns the object. It may be
 * changed at any time, even in a loop over objects.
 *
 * Returns false, and does nothing, unless the client holds the object and the object has `predicted` fields. It also
 * does so at wire level 1, and for a client that reads in place. */
REP_API bool rep_client_set_predicted(rep_client* client, rep_id id, bool predicted) REP_NOEXCEPT;
/* Marks a predicted object's changes in this step as a jump, so that it is not drawn on the way. Call it in replayed
 * steps too. It does nothing for any other object. */
REP_API void rep_client_teleport(rep_client* client, rep_id id) REP_NOEXCEPT;

/* Messages. */

/* Sets the input for an object that this client owns, and does nothing for any other object. The input applies from the
 * step in progress, or from the next step if none is in progress. It stays in force until it is set again, except that
 * `press` fields count for one step only. A client steers at most 31 objects, and their inputs must fit one packet
 * together. */
REP_API void rep_client_set_input(rep_client* client, rep_id id, rep_type input_type, const void* input) REP_NOEXCEPT;
/* Returns an object's input for the step in progress, rounded as the host will see it. For another's object that this
 * client predicts, it is the last known input if the input's table is `shared`, and otherwise neutral. The result is
 * never null, and lasts until the step ends. */
REP_API const void* rep_client_input(rep_client* client, rep_id id, rep_type input_type) REP_NOEXCEPT;

/* Copies a request or a command, and sends it. Returns a ticket, which exactly one OUTCOME notice will carry. A message
 * that is sent while the client is connecting waits until it has joined. If there is no connection, the outcome is
 * UNKNOWN.
 *
 * The host's game gets the message in the step that consumes the input with which it was sent, unless the message
 * arrives later than that.
 *
 * The message is not sent, and its outcome is INVALID, if it has an integer or enum out of range, has too long a
 * vector, or is too large. A request must fit one packet. Other numbers that are out of range are clamped, and text is
 * cut to length. */
REP_API rep_ticket rep_client_send(rep_client* client, rep_type type, const void* message) REP_NOEXCEPT;

/* Shows an object at once, without waiting for the host to spawn it. `ticket` is that of a request or command that was
 * just sent, and for which the host should spawn the real object. Returns an id of the stand-in's own, or 0 if the
 * ticket already has its outcome.
 *
 * The stand-in is on the shown timeline, and on the predicted timeline during steps that are not replays. It vanishes
 * exactly once. The cause is MATCHED when the object that the host spawned with this ticket appears, and otherwise
 * UNMATCHED. */
REP_API rep_id rep_client_predict_spawn(rep_client* client, rep_ticket ticket, rep_type type,
                                        const void* value) REP_NOEXCEPT;

/* Where a comment lists names, they are the members of rep_client_notice that this kind sets. */
typedef enum rep_client_notice_kind {
  REP_CLIENT_NOTICE_CONNECTED = 0,    /* The host has let this client in. */
  REP_CLIENT_NOTICE_READY = 1,        /* The client holds every object in its space whose audience is everyone. */
  REP_CLIENT_NOTICE_DISCONNECTED = 2, /* code, reason. The last notice of a connection. */
  REP_CLIENT_NOTICE_MESSAGE = 3,      /* type, value: an event or an effect. */
  REP_CLIENT_NOTICE_OUTCOME = 4,      /* type, ticket, status, refusal. */
  REP_CLIENT_NOTICE_APPEARED = 5,     /* type, id, value. */
  REP_CLIENT_NOTICE_CHANGED = 6,      /* type, id, value, before, fields, notify. */
  REP_CLIENT_NOTICE_VANISHED = 7,     /* type, id, value, cause. */
  /* type, id, value, target, present. An object that this one refers to has appeared or vanished. */
  REP_CLIENT_NOTICE_REBOUND = 8,
  REP_CLIENT_NOTICE_INTERRUPTED = 9, /* code, reason. The link is down. RESUMED or DISCONNECTED follows. */
  REP_CLIENT_NOTICE_RESUMED = 10,
  /* type, id, value, before, fields. The host's state in `tick`, which is `value`, differs from the prediction, which
   * is `before`. This notice does not wait for the shown timeline. */
  REP_CLIENT_NOTICE_CORRECTED = 11,
  /* space. The host has moved this client. The objects of the old space have vanished, and none of the new one has
   * appeared yet. READY comes again when that is loaded. */
  REP_CLIENT_NOTICE_TRAVELED = 12,
  REP_CLIENT_NOTICE_MAX = 0x7fffffff
} rep_client_notice_kind;

typedef enum rep_vanish_cause {
  REP_VANISH_DESTROYED = 0,
  REP_VANISH_OUT_OF_VIEW = 1,
  REP_VANISH_DISCONNECTED = 2,
  REP_VANISH_MATCHED = 3,   /* A predicted spawn gave way to the host's object, which the notice's `target` names. */
  REP_VANISH_UNMATCHED = 4, /* A predicted spawn ended, and no object came from the host to replace it. */
  REP_VANISH_CAUSE_MAX = 0x7fffffff
} rep_vanish_cause;

typedef struct rep_client_notice {
  uint32_t size;
  rep_client_notice_kind kind;
  rep_type type;
  rep_id id;
  rep_tick tick;     /* The tick in which the host sent what this notice reports. */
  const void* value; /* The object's or message's struct. */
  /* The object as it was before the change. A client that reads in place keeps no copies, so there this is the same as
   * `value`. */
  const void* before;
  const uint64_t* fields; /* Bit i % 64 of word i / 64 is set if the table's field i changed. */
  bool notify;            /* Whether any of the changed fields is marked `notify`. */
  bool present;           /* Whether `target` has appeared, as opposed to vanished. */
  rep_vanish_cause cause;
  rep_id target;
  rep_ticket ticket;
  rep_status status;
  int64_t refusal; /* If the status is REFUSED, a value of the message's refusal enum. */
  rep_code code;
  rep_text reason;
  rep_space space;
} rep_client_notice;

/* Takes the oldest notice, or returns false if there is none. What the notice points to lasts until the next call. */
REP_API bool rep_client_poll(rep_client* client, rep_client_notice* notice) REP_NOEXCEPT;

/* How often the host has corrected one field. */
typedef struct rep_field_corrections {
  rep_type type;
  uint32_t field;   /* Its index among the type's fields. */
  const char* name; /* Such as "Car.velocity". */
  uint64_t corrections;
} rep_field_corrections;

/* `objects`, `loss`, `round_trip` and `interpolation_delay` describe the present. The other members are totals since
 * the client was created. */
typedef struct rep_client_stats {
  uint32_t size;
  uint32_t objects;
  float loss; /* Recent share of state packets lost, 0 to 1. */
  rep_time round_trip;
  uint64_t full_updates;
  uint64_t delta_updates;
  uint64_t removals;
  uint64_t resyncs;  /* Full updates asked for. */
  uint64_t accepted; /* Requests and commands that were accepted. */
  uint64_t refused;  /* Requests and commands with any outcome but ACCEPTED or UNKNOWN. */
  uint64_t unknown;  /* Requests and commands with the outcome UNKNOWN. */
  uint64_t bytes_in; /* Payload, without the transport's headers. */
  uint64_t bytes_out;
  uint64_t steps;       /* Steps that were run, without replays. */
  uint64_t corrections; /* Times that the host's state differed from the prediction. */
  /* Times that the game read a shown object that lay between two updates. An object counts at most once a frame. */
  uint64_t interpolated;
  /* Times that the game read a shown object that was moving and had run past its last update, counted in the same
   * way. */
  uint64_t extrapolated;
  rep_time interpolation_delay; /* How long a typical update waits before it is shown. */
  uint64_t resumed;             /* Times that the client resumed its connection. */
  /* Each field that has been corrected, in the order of their first corrections. The list lasts until the next
   * receive. */
  const rep_field_corrections* corrected_fields;
  size_t corrected_field_count;
} rep_client_stats;

REP_API void rep_client_get_stats(const rep_client* client, rep_client_stats* stats) REP_NOEXCEPT;

#endif

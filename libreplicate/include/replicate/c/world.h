/* The host's world as game logic sees it: objects, who sees them, connections and messages.
 *
 * Objects are plain structs laid out as the schema says. A pointer to one lasts until the current step ends, through
 * any spawn or destroy. What is done outside a step counts as part of the next one.
 *
 * Ids may come from the network, so every function accepts a dead or made-up id or connection, and does nothing. */
#ifndef REPLICATE_C_WORLD_H
#define REPLICATE_C_WORLD_H

#include <replicate/c/base.h>

typedef struct rep_world rep_world;

/* The step in progress, or the last one. */
REP_API rep_tick rep_world_tick(const rep_world* world) REP_NOEXCEPT;

/* Objects. */

typedef struct rep_spawn_options {
  uint32_t size;
  rep_team team;
  rep_connection owner;
  float view_radius;
  uint32_t group;
  rep_ticket ticket; /* Of the owner's request or command for which it may have predicted this object. */
} rep_spawn_options;

/* Copies `value`, vectors too, into a new object. A null value gives the schema's defaults; options may be null. An
 * object that is destroyed before any update of it was sent never appears on a client. */
REP_API rep_id rep_world_spawn(rep_world* world, rep_type type, const void* value,
                               const rep_spawn_options* options) REP_NOEXCEPT;
/* False if there was no such object. */
REP_API bool rep_world_destroy_object(rep_world* world, rep_id id) REP_NOEXCEPT;

/* Null unless the object is alive and of this type. */
REP_API const void* rep_world_find(const rep_world* world, rep_id id, rep_type type) REP_NOEXCEPT;
/* As find, and has the object compared when the step ends, so that what differs is sent. */
REP_API void* rep_world_edit(rep_world* world, rep_id id, rep_type type) REP_NOEXCEPT;
/* 0 unless the object is alive. */
REP_API rep_type rep_world_type_of(const rep_world* world, rep_id id) REP_NOEXCEPT;
REP_API size_t rep_world_count(const rep_world* world, rep_type type) REP_NOEXCEPT;

/* Starts a loop over one type, or over all for 0; with an owner, over that connection's objects only. It skips those
 * destroyed during it and does not visit those spawned. Finish it within the step. */
REP_API void rep_world_begin(rep_world* world, rep_type type, rep_connection owner, bool edit,
                             rep_cursor* cursor) REP_NOEXCEPT;
/* Moves to the first or next object. False at the end. */
REP_API bool rep_world_next(rep_world* world, rep_cursor* cursor) REP_NOEXCEPT;

/* This step's input for an object whose type is controlled by `input_type`: one of its owner's, or neutral. Never null;
 * lasts until the step ends. */
REP_API const void* rep_world_input(rep_world* world, rep_id id, rep_type input_type) REP_NOEXCEPT;

/* Says that the object's changes in this step are a jump, so that clients do not draw it on the way. */
REP_API void rep_world_teleport(rep_world* world, rep_id id) REP_NOEXCEPT;

/* A copy of the object as the sender of an unanswered request or command was shown it when sending, at most the host's
 * max_rewind ago. Vectors and host fields are the present ones. Null unless the object is alive and of this type, and
 * was in the sender's view then. The type must be marked `history`; with 0 for any type, an object without gives null.
 * Lasts until the step ends, or until a rewind for another message.
 *
 * The result is the object itself if the sender predicts it or reads in place, or the message has been answered. */
REP_API const void* rep_world_rewind(rep_world* world, rep_connection sender, rep_ticket ticket, rep_id id,
                                     rep_type type) REP_NOEXCEPT;

/* The object's fields as a JSON object, with the values that the wire carried when the last step ended. Empty for a
 * dead id. Lasts until the next call. */
REP_API rep_text rep_world_json(rep_world* world, rep_id id) REP_NOEXCEPT;

/* Who sees what. */

/* An owner sees its object at any distance, gets its owner and team fields, and steers it. 0 is nobody. */
REP_API void rep_world_set_owner(rep_world* world, rep_id id, rep_connection owner) REP_NOEXCEPT;
REP_API rep_connection rep_world_owner(const rep_world* world, rep_id id) REP_NOEXCEPT;

/* An object without a team of its own is on its owner's. */
REP_API void rep_world_set_team(rep_world* world, rep_id id, rep_team team) REP_NOEXCEPT;
REP_API rep_team rep_world_team(const rep_world* world, rep_id id) REP_NOEXCEPT;
REP_API void rep_world_set_connection_team(rep_world* world, rep_connection connection, rep_team team) REP_NOEXCEPT;
REP_API rep_team rep_world_connection_team(const rep_world* world, rep_connection connection) REP_NOEXCEPT;

typedef enum rep_visibility {
  REP_VISIBILITY_AUTOMATIC = 0,
  REP_VISIBILITY_SHOWN = 1, /* At any distance, though never outside the type's audience. */
  REP_VISIBILITY_HIDDEN = 2,
  REP_VISIBILITY_MAX = 0x7fffffff
} rep_visibility;

/* For one connection, or with 0 for all that have no setting of their own. */
REP_API void rep_world_set_visibility(rep_world* world, rep_id id, rep_connection connection,
                                      rep_visibility visibility) REP_NOEXCEPT;

/* For the connections of a team that have no setting of their own. It wins over the setting for all. Team 0 has
 * no members. */
REP_API void rep_world_set_team_visibility(rep_world* world, rep_id id, rep_team team,
                                           rep_visibility visibility) REP_NOEXCEPT;

/* Makes an object with a position a viewpoint of whoever owns it, and warns of any other. A radius of 0 ends that; less
 * is fatal. */
REP_API void rep_world_set_view_radius(rep_world* world, rep_id id, float radius) REP_NOEXCEPT;
/* Places a viewpoint that follows no object, such as a spectator's camera. `index` is the game's own name for it among
 * the connection's. `position` is x, y and z. A radius of 0 removes it. */
REP_API void rep_world_set_viewpoint(rep_world* world, rep_connection connection, uint32_t index, const float* position,
                                     float radius) REP_NOEXCEPT;

/* Whether the object was relevant to the connection at the last flush. */
REP_API bool rep_world_sees(const rep_world* world, rep_connection connection, rep_id id) REP_NOEXCEPT;

/* Multiplies the type's priority, for one connection or with 0 for all; both apply. 1 by default, never negative. */
REP_API void rep_world_set_priority(rep_world* world, rep_id id, rep_connection connection,
                                    float priority) REP_NOEXCEPT;

/* A client applies the changes to a group's objects, with their spawns and removals, together or not at all. The game
 * chooses the number; 0 is no group. */
REP_API void rep_world_set_group(rep_world* world, rep_id id, uint32_t group) REP_NOEXCEPT;

/* Connections. */

/* Copies up to `capacity` of the joined connections, oldest first, and returns how many there are. */
REP_API size_t rep_world_connections(const rep_world* world, rep_connection* out, size_t capacity) REP_NOEXCEPT;

typedef struct rep_connection_stats {
  uint32_t size;
  bool ready;
  uint32_t budget;     /* Bytes a tick, after congestion control. */
  uint32_t relevant;   /* Objects in view. */
  float loss;          /* Recent share of state packets lost, 0 to 1. */
  rep_time round_trip; /* Smoothed. */
  uint64_t bytes_out;  /* Payload, without the transport's headers. */
  uint64_t bytes_in;
  uint64_t queued_bytes; /* Reliable messages not yet delivered. */
  char address[64];
  uint32_t inputs_waiting; /* Frames that have arrived and await their step. */
  uint64_t inputs_smeared; /* Ticks whose input had not arrived. */
  uint64_t inputs_ditched;
  bool away; /* Its link is down, and it may yet be resumed. */
} rep_connection_stats;

/* False if there is no such connection. */
REP_API bool rep_world_get_connection_stats(const rep_world* world, rep_connection connection,
                                            rep_connection_stats* stats) REP_NOEXCEPT;

/* From the connection's token: its `sub`, and all of its claims as a JSON object. Both are empty if the host asks for
 * no tokens. They are there from the hello on, and last until the step of the LEFT notice ends. */
REP_API rep_text rep_world_user(const rep_world* world, rep_connection connection) REP_NOEXCEPT;
REP_API rep_text rep_world_claims(const rep_world* world, rep_connection connection) REP_NOEXCEPT;

/* Bytes a tick for this connection, in place of the host's setting. Less than 32 counts as 32. */
REP_API void rep_world_set_budget(rep_world* world, rep_connection connection, uint32_t budget) REP_NOEXCEPT;

/* Ends a connection and tells the client why. A LEFT notice follows. */
REP_API void rep_world_kick(rep_world* world, rep_connection connection, rep_text reason) REP_NOEXCEPT;

/* Messages. */

typedef enum rep_scope {
  REP_TO_EVERYONE = 0,
  REP_TO_NEARBY = 1,     /* Those with the message's position field in range. */
  REP_TO_CONNECTION = 2, /* `target` is a connection. */
  REP_TO_TEAM = 3,       /* `target` is a team. */
  REP_TO_WATCHERS = 4,   /* Those who see the object `target`. */
  REP_SCOPE_MAX = 0x7fffffff
} rep_scope;

typedef struct rep_recipients {
  rep_scope scope;
  uint64_t target;
  rep_connection except;
} rep_recipients;

/* Sends an event or an effect, copying it. False, with a warning, if it is too large: an effect must fit one packet. */
REP_API bool rep_world_send(rep_world* world, const rep_recipients* to, rep_type type,
                            const void* message) REP_NOEXCEPT;

typedef enum rep_world_notice_kind {
  REP_WORLD_NOTICE_MESSAGE = 0, /* A hello, request or command, which needs an answer. */
  REP_WORLD_NOTICE_JOINED = 1,  /* The hello was accepted, or the schema has none. */
  REP_WORLD_NOTICE_LOADED = 2,  /* The client holds every object whose audience is everyone. */
  REP_WORLD_NOTICE_LEFT = 3,    /* What the connection still owns when this step ends is destroyed. */
  /* The link is down. The connection keeps its objects and gets its events later, until RETURNED or LEFT. */
  REP_WORLD_NOTICE_AWAY = 4,
  REP_WORLD_NOTICE_RETURNED = 5,
  REP_WORLD_NOTICE_MAX = 0x7fffffff
} rep_world_notice_kind;

typedef struct rep_world_notice {
  uint32_t size;
  rep_world_notice_kind kind;
  rep_connection connection;
  rep_type type;
  const void* message; /* Checked against the schema's ranges and lengths. */
  rep_ticket ticket;
  rep_code code; /* Why it left, or is away. */
  rep_text reason;
} rep_world_notice;

/* Takes the oldest notice; false when there is none. What it points to lasts until the next call. */
REP_API bool rep_world_poll(rep_world* world, rep_world_notice* notice) REP_NOEXCEPT;

/* Answers a message, at once or within the host's verdict time-out. `refusal` is a value of the message's refusal enum.
 * False if the message no longer awaits an answer. */
REP_API bool rep_world_answer(rep_world* world, rep_connection connection, rep_ticket ticket, bool accepted,
                              int64_t refusal) REP_NOEXCEPT;

#endif

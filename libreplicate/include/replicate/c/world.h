/* The host's world, as the game's logic sees it: objects, who sees them, connections and messages. A game calls these
 * functions during the host's steps (c/host.h). In a step it usually polls for notices, reads its players' inputs, and
 * edits objects. What it does outside a step counts as part of the next one.
 *
 * Objects are plain structs, laid out as the schema says. A pointer to one lasts until the current step ends, even if
 * objects are spawned or destroyed meanwhile.
 *
 * Ids may come from the network. So every function accepts an id or connection that is dead or made up, and then does
 * nothing. */
#ifndef REPLICATE_C_WORLD_H
#define REPLICATE_C_WORLD_H

#include <replicate/c/base.h>
#include <replicate/c/schema.h>

typedef struct rep_world rep_world;

/* The tick of the step in progress, or else of the last step. */
REP_API rep_tick rep_world_tick(const rep_world* world) REP_NOEXCEPT;

/* Objects. */

typedef struct rep_spawn_options {
  uint32_t size;
  rep_team team;        /* As for rep_world_set_team. */
  rep_connection owner; /* As for rep_world_set_owner. */
  float view_radius;    /* As for rep_world_set_view_radius. */
  uint32_t group;       /* As for rep_world_set_group. */
  /* The ticket of the owner's request or command that asked for this object. If the owner predicted a spawn with that
   * ticket, this object takes its place. */
  rep_ticket ticket;
} rep_spawn_options;

/* Creates an object as a copy of `value`, vectors included, and returns its id. A null value gives the schema's
 * defaults, and `options` may be null. An object that is destroyed before any update of it was sent never appears on a
 * client. */
REP_API rep_id rep_world_spawn(rep_world* world, rep_type type, const void* value,
                               const rep_spawn_options* options) REP_NOEXCEPT;
/* Returns false if there was no such object. Clients get the object's last values with its removal. When the step ends,
 * the objects that are `attached` to it lose their parent and keep their places in the world. */
REP_API bool rep_world_destroy_object(rep_world* world, rep_id id) REP_NOEXCEPT;

/* Returns an object's struct for reading. Returns null unless the object is alive and of this type. */
REP_API const void* rep_world_find(const rep_world* world, rep_id id, rep_type type) REP_NOEXCEPT;
/* Like rep_world_find, but for writing. When the step ends, the host compares the object with its last state, and sends
 * the fields that differ. */
REP_API void* rep_world_edit(rep_world* world, rep_id id, rep_type type) REP_NOEXCEPT;
/* Returns an object's type, or 0 if it is not alive. */
REP_API rep_type rep_world_type_of(const rep_world* world, rep_id id) REP_NOEXCEPT;
/* Counts the objects of one type, or of all types if `type` is 0. */
REP_API size_t rep_world_count(const rep_world* world, rep_type type) REP_NOEXCEPT;

/* Starts a loop over the objects of one type, or of all types if `type` is 0. If `owner` is not 0, the loop visits only
 * that connection's objects. With `edit`, each object may be written, as after rep_world_edit. The loop skips objects
 * that are destroyed during it, and does not visit those that are spawned. Finish it within the step. */
REP_API void rep_world_begin(rep_world* world, rep_type type, rep_connection owner, bool edit,
                             rep_cursor* cursor) REP_NOEXCEPT;
/* Moves the cursor to the first object, or to the next. Returns false at the end. */
REP_API bool rep_world_next(rep_world* world, rep_cursor* cursor) REP_NOEXCEPT;

/* Returns this step's input for an object whose type is controlled by `input_type`. That is an input from the object's
 * owner, or a neutral one if there is none. The result is never null, and lasts until the step ends. */
REP_API const void* rep_world_input(rep_world* world, rep_id id, rep_type input_type) REP_NOEXCEPT;

/* Marks the object's changes in this step as a jump, so that clients do not interpolate across it. */
REP_API void rep_world_teleport(rep_world* world, rep_id id) REP_NOEXCEPT;

/* For lag compensation. Returns a copy of an object as a client saw it when it sent a request or command. `sender` and
 * `ticket` name that message, which should still be unanswered. The host goes back no further than its `max_rewind`.
 * Vectors, and fields that only the host sees, keep their present values. An `attached` object has its position and
 * rotation in the world, for which its parent is rewound too if it has a history. The copy lasts until the step ends,
 * or until a rewind for another message. Its vectors, collections and strings without a `max_length` are the object's
 * own, and last only until the game next writes them.
 *
 * Returns null unless the object is alive, is of this type, and was in the sender's view at that time. A type that is
 * not marked `history` is fatal. If `type` is 0, for any type, an object without `history` gives null instead.
 *
 * Returns the object's present state if the sender predicts it, if the sender reads in place, or if the message
 * has been answered. */
REP_API const void* rep_world_rewind(rep_world* world, rep_connection sender, rep_ticket ticket, rep_id id,
                                     rep_type type) REP_NOEXCEPT;

/* Returns an object's fields as a JSON object. The values are those at the end of the last step, rounded as for the
 * wire. The text is empty for a dead id, and lasts until the next call. */
REP_API rep_text rep_world_json(rep_world* world, rep_id id) REP_NOEXCEPT;

/* Who sees what. */

/* Gives an object to a connection, or to nobody if `owner` is 0. An owner sees its object at any distance, is sent its
 * owner fields and team fields, and steers it. */
REP_API void rep_world_set_owner(rep_world* world, rep_id id, rep_connection owner) REP_NOEXCEPT;
REP_API rep_connection rep_world_owner(const rep_world* world, rep_id id) REP_NOEXCEPT;

/* Puts an object on a team. An object without a team of its own is on its owner's team. */
REP_API void rep_world_set_team(rep_world* world, rep_id id, rep_team team) REP_NOEXCEPT;
REP_API rep_team rep_world_team(const rep_world* world, rep_id id) REP_NOEXCEPT;
REP_API void rep_world_set_connection_team(rep_world* world, rep_connection connection, rep_team team) REP_NOEXCEPT;
REP_API rep_team rep_world_connection_team(const rep_world* world, rep_connection connection) REP_NOEXCEPT;

/* A setting by which the game overrides who sees an object. */
typedef enum rep_visibility {
  REP_VISIBILITY_AUTOMATIC = 0, /* No override. */
  REP_VISIBILITY_SHOWN = 1,     /* Seen at any distance, but never by a connection outside the type's audience. */
  REP_VISIBILITY_HIDDEN = 2,
  REP_VISIBILITY_MAX = 0x7fffffff
} rep_visibility;

/* Sets an object's visibility for one connection. If `connection` is 0, it sets it for all connections that have no
 * setting of their own. */
REP_API void rep_world_set_visibility(rep_world* world, rep_id id, rep_connection connection,
                                      rep_visibility visibility) REP_NOEXCEPT;

/* Sets an object's visibility for the connections of a team. A connection's own setting wins over this, and this wins
 * over the setting for all. Team 0 has no members. */
REP_API void rep_world_set_team_visibility(rep_world* world, rep_id id, rep_team team,
                                           rep_visibility visibility) REP_NOEXCEPT;

/* Makes an object a viewpoint of its owner, who then sees the objects within `radius` of it. The radius is in the units
 * of positions. A radius of 0 ends that, and a negative one is fatal. The object needs a position, and the host logs a
 * warning if it has none. */
REP_API void rep_world_set_view_radius(rep_world* world, rep_id id, float radius) REP_NOEXCEPT;
/* Gives a connection a viewpoint that follows no object, such as a spectator's camera, or moves one. The game chooses
 * `index`, to tell that connection's viewpoints apart. `position` points to x, y and z. A radius of 0 removes the
 * viewpoint. */
REP_API void rep_world_set_viewpoint(rep_world* world, rep_connection connection, uint32_t index, const float* position,
                                     float radius) REP_NOEXCEPT;

/* Whether the object was relevant to the connection at the last flush. */
REP_API bool rep_world_sees(const rep_world* world, rep_connection connection, rep_id id) REP_NOEXCEPT;

/* Sets a factor by which the type's priority is multiplied for this object. The factor is for one connection, or for
 * all if `connection` is 0. If both are set, both apply. The default is 1, and a negative factor is fatal. */
REP_API void rep_world_set_priority(rep_world* world, rep_id id, rep_connection connection,
                                    float priority) REP_NOEXCEPT;

/* Puts an object in an atomic group. A client applies the changes to a group's objects, with their spawns and removals,
 * together or not at all. The game chooses the group's number, and 0 is no group. */
REP_API void rep_world_set_group(rep_world* world, rep_id id, uint32_t group) REP_NOEXCEPT;

/* Spaces. An object is in one space or in all, and a connection is in one. A connection sees only the objects of its
 * space and those in all spaces, even of its own objects. A space needs no making, and costs nothing while it is empty.
 * docs/spaces.md has examples. */

/* Moves an object and its descendants to a space. With REP_ALL_SPACES, it moves the object alone, which can then be
 * seen from every space and at any distance. The owner stays where it is, and cannot use an object in another space as
 * a viewpoint.
 *
 * A new object starts in its owner's space, or in space 0 if it has no owner. An object that is given a parent moves to
 * the parent's space when the step ends, unless the parent is in all spaces. */
REP_API void rep_world_set_space(rep_world* world, rep_id id, rep_space space) REP_NOEXCEPT;
REP_API rep_space rep_world_space(const rep_world* world, rep_id id) REP_NOEXCEPT;

/* Moves a connection to a space. The objects that it owns go along with their descendants, except for those in all
 * spaces. It may be called from the hello on. It does nothing if the connection is in that space already, and only logs
 * a warning for REP_ALL_SPACES.
 *
 * The client first loses every object that is not in all spaces, then gets a TRAVELED notice, and then loads the new
 * space. Once it holds all that it could see on arriving, READY comes on the client and LOADED on the host. Events and
 * the outcomes of commands wait for the client to arrive, and effects are dropped meanwhile. */
REP_API void rep_world_travel(rep_world* world, rep_connection connection, rep_space space) REP_NOEXCEPT;
/* The space that a connection is in, or is travelling to. */
REP_API rep_space rep_world_connection_space(const rep_world* world, rep_connection connection) REP_NOEXCEPT;

/* Copies up to `capacity` of the objects in a space into `out`, in rising order of id. Returns how many there are in
 * all. Those in all spaces are listed only for REP_ALL_SPACES. The call takes time for each object of that space, and
 * for space 0, for each object of the world. */
REP_API size_t rep_world_objects_in(const rep_world* world, rep_space space, rep_id* out, size_t capacity) REP_NOEXCEPT;
/* Copies up to `capacity` of the spaces in use into `out`, in rising order. Returns how many there are in all. Space 0
 * is always in use, and any other until the end of the step in which its last object and connection go. REP_ALL_SPACES
 * is never listed. */
REP_API size_t rep_world_spaces(const rep_world* world, rep_space* out, size_t capacity) REP_NOEXCEPT;

/* Connections. */

/* Copies up to `capacity` of the connections that have joined into `out`, oldest first. Returns how many there are in
 * all. */
REP_API size_t rep_world_connections(const rep_world* world, rep_connection* out, size_t capacity) REP_NOEXCEPT;

typedef struct rep_connection_stats {
  uint32_t size;
  bool ready;          /* The client holds every object in its space whose audience is everyone. */
  uint32_t budget;     /* Bytes a tick that it may be sent, after congestion control. */
  uint32_t relevant;   /* Objects in view. */
  float loss;          /* Recent share of state packets lost, 0 to 1. */
  rep_time round_trip; /* A smoothed average. */
  uint64_t bytes_out;  /* Payload, without the transport's headers. */
  uint64_t bytes_in;
  uint64_t queued_bytes; /* Bytes of reliable messages that are not yet delivered. */
  char address[64];
  uint32_t inputs_waiting; /* Frames of input that have arrived and await their step. */
  uint64_t inputs_smeared; /* Ticks whose input had not arrived, so that the host repeated or made up one. */
  uint64_t inputs_ditched; /* Frames of input that the host discarded, because too many were waiting. */
  bool away;               /* Its link is down, and it may yet be resumed. */
} rep_connection_stats;

/* Returns false if there is no such connection. */
REP_API bool rep_world_get_connection_stats(const rep_world* world, rep_connection connection,
                                            rep_connection_stats* stats) REP_NOEXCEPT;

/* These read the connect token that a client joined with. The first returns its `sub`, and the second all of its claims
 * as a JSON object. Both are empty if the host asks for no tokens. The texts are there from the hello on, and last
 * until the end of the step in which the LEFT notice comes. rep_world_set_user replaces the first. */
REP_API rep_text rep_world_user(const rep_world* world, rep_connection connection) REP_NOEXCEPT;
REP_API rep_text rep_world_claims(const rep_world* world, rep_connection connection) REP_NOEXCEPT;

/* Returns the schema that a client speaks, from its hello on. That is the host's own, or an older one that the host's
 * accepts. For a connection that is not there, it is the host's own. The handle lasts as long as the host, and the
 * caller must not free it. */
REP_API const rep_schema* rep_world_connection_schema(const rep_world* world, rep_connection connection) REP_NOEXCEPT;

/* Sets how many bytes a tick this connection may be sent, in place of the config's `budget`. Less than 32 counts as
 * 32. */
REP_API void rep_world_set_budget(rep_world* world, rep_connection connection, uint32_t budget) REP_NOEXCEPT;

/* Ends a connection and tells the client why. A LEFT notice follows. */
REP_API void rep_world_kick(rep_world* world, rep_connection connection, rep_text reason) REP_NOEXCEPT;

/* Messages. */

/* A message to a connection or a team reaches it in whichever space it is. */
typedef enum rep_scope {
  REP_TO_EVERYONE = 0,   /* Every connection in space 0. */
  REP_TO_NEARBY = 1,     /* Those in space 0 that have the message's position field in range of a viewpoint. */
  REP_TO_CONNECTION = 2, /* `target` is a connection. */
  REP_TO_TEAM = 3,       /* `target` is a team. */
  REP_TO_WATCHERS = 4,   /* Those who see the object `target`. */
  /* These two are as the first two, for the space `target`. That may be REP_ALL_SPACES. */
  REP_TO_SPACE = 5,
  REP_TO_NEARBY_IN_SPACE = 6,
  REP_SCOPE_MAX = 0x7fffffff
} rep_scope;

/* Who is sent an event or an effect. */
typedef struct rep_recipients {
  rep_scope scope;
  uint64_t target;
  rep_connection except; /* A connection to leave out, or 0. */
} rep_recipients;

/* Copies an event or an effect, and sends it. Returns false and logs a warning if the message is too large. An effect
 * may hold 16 KiB, but a client of release 1.0 gets only those that fit one packet. */
REP_API bool rep_world_send(rep_world* world, const rep_recipients* to, rep_type type,
                            const void* message) REP_NOEXCEPT;

typedef enum rep_world_notice_kind {
  REP_WORLD_NOTICE_MESSAGE = 0, /* A hello, request or command, which needs an answer. */
  REP_WORLD_NOTICE_JOINED = 1,  /* The hello was accepted, or the schema has none. */
  REP_WORLD_NOTICE_LOADED = 2,  /* The client holds every object in its space whose audience is everyone. */
  /* The connection has ended. What it still owns when this step ends is destroyed, unless the host has `keep_owned`
   * and the connection has a user. */
  REP_WORLD_NOTICE_LEFT = 3,
  /* The connection's link is down. Until RETURNED or LEFT follows, the connection keeps its objects, and its events
   * wait. */
  REP_WORLD_NOTICE_AWAY = 4,
  REP_WORLD_NOTICE_RETURNED = 5, /* A connection that was away has resumed. */
  REP_WORLD_NOTICE_MAX = 0x7fffffff
} rep_world_notice_kind;

typedef struct rep_world_notice {
  uint32_t size;
  rep_world_notice_kind kind;
  rep_connection connection;
  rep_type type;       /* The message's table. */
  const void* message; /* The message's struct, already checked against the schema's ranges and lengths. */
  rep_ticket ticket;   /* Names the message for rep_world_answer. */
  rep_code code;       /* Why the connection has left, or is away. */
  rep_text reason;
} rep_world_notice;

/* Takes the oldest notice, or returns false if there is none. What the notice points to lasts until the next call. */
REP_API bool rep_world_poll(rep_world* world, rep_world_notice* notice) REP_NOEXCEPT;

/* Accepts or refuses a hello, request or command. The game may answer at once, or later within the config's
 * `verdict_timeout`. `refusal` is a value of the message's refusal enum. Returns false if the message no longer awaits
 * an answer. */
REP_API bool rep_world_answer(rep_world* world, rep_connection connection, rep_ticket ticket, bool accepted,
                              int64_t refusal) REP_NOEXCEPT;

#endif

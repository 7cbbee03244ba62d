/* Lets a tool look inside a host: why a client does or does not see an object, where the objects are, and what the
 * bytes are spent on. docs/inspecting.md has examples.
 *
 * Call these functions on the host's thread, best after the flush that ends a frame. None of them changes what is sent.
 * As in c/world.h, an id or connection that is dead or made up is harmless.
 *
 * A function that fills a list copies up to `capacity` items into `out`, and returns how many there are in all. `out`
 * may be null if `capacity` is 0. Items have no `size` member, so pass the sizeof of one item as `item_size`. */
#ifndef REPLICATE_C_INSPECT_H
#define REPLICATE_C_INSPECT_H

#include <replicate/c/client.h>
#include <replicate/c/host.h>

/* Why an object is seen. */

/* The rule that decides whether an object is relevant to a connection. Later versions may add more. */
typedef enum rep_relevance {
  /* Relevant. */
  REP_RELEVANCE_OWNER = 0,
  REP_RELEVANCE_SHOWN = 1, /* The game has shown it to this connection. */
  REP_RELEVANCE_SHOWN_TO_ALL = 2,
  REP_RELEVANCE_EVERYONE = 3, /* Its type's audience is everyone. */
  REP_RELEVANCE_TEAM = 4,     /* Its type's audience is its team, and the connection is on that team. */
  REP_RELEVANCE_WITHIN_RADIUS = 5,
  /* It was within the radius, and has moved out. It stays in view for a margin, which ends by 1.1 times the radius. */
  REP_RELEVANCE_WITHIN_MARGIN = 6,
  REP_RELEVANCE_SHOWN_TO_TEAM = 7,
  REP_RELEVANCE_IN_ALL_SPACES = 8, /* Its audience is those nearby, but distance does not count in all spaces. */
  /* Not relevant. */
  REP_RELEVANCE_OUTSIDE_AUDIENCE = 32,
  REP_RELEVANCE_HIDDEN = 33, /* The game has hidden it from this connection. */
  REP_RELEVANCE_HIDDEN_FROM_ALL = 34,
  REP_RELEVANCE_TOO_FAR = 35,
  REP_RELEVANCE_NO_VIEWPOINT = 36,
  REP_RELEVANCE_NO_POSITION = 37,   /* Its audience is those nearby, and it has neither a position nor a parent. */
  REP_RELEVANCE_NOT_COMMITTED = 38, /* The step that spawns it has not ended. */
  REP_RELEVANCE_NOT_JOINED = 39,    /* No step has ended since the connection joined, or it is leaving. */
  REP_RELEVANCE_HIDDEN_FROM_TEAM = 40,
  REP_RELEVANCE_NOT_IN_SCHEMA = 41, /* The connection has an older schema, which lacks its type. */
  REP_RELEVANCE_IN_OTHER_SPACE = 42,
  REP_RELEVANCE_TRAVELING = 43, /* The connection is on its way to the object's space, and has not arrived. */
  REP_RELEVANCE_MAX = 0x7fffffff
} rep_relevance;

typedef struct rep_explanation {
  uint32_t size;
  rep_relevance why;
  /* The object that `why`, `distance` and `radius` are about. That is the object itself, or else the parent or further
   * ancestor whose relevance it follows. */
  rep_id decided_by;
  /* Whether the object should be in view, by the game's present settings and the positions at the end of the last
   * step. */
  bool relevant;
  /* Whether the object is in view, as rep_world_sees says. This catches up with `relevant` at the next send. If the
   * object or an ancestor has only just left the view, it catches up once the client has acknowledged that. */
  bool in_view;
  /* Whether the client is known to hold a replica. This stays true until the client acknowledges a removal. */
  bool held;
  bool rate_limited; /* Whether a change is waiting because of the type's max_rate. */
  /* The distance to a viewpoint, and the radius that applies there. Of several viewpoints, this is the one for which
   * distance / radius is least. Both are 0 if there is no viewpoint, if the type has no position, if its audience is
   * not those nearby, or if the object is in another space or in all. */
  float distance;
  float radius;

  /* While more is due than fits the budget, the objects with the highest accumulated priority are sent first. In each
   * tick that an object waits, its accumulated priority grows by the product of the next four members. */
  float type_priority;
  float object_priority;
  float connection_priority;
  float closeness; /* From 1.1 at a viewpoint to about 0.2 at its radius. 0 until the spawning step has ended. */
  float debt;      /* The accumulated priority. 0 unless more is due than fits, and a change is waiting. */

  /* The next three members are ticks, and each is 0 for never. */
  rep_tick changed;   /* The last change to a field that this connection may see. */
  rep_tick sent;      /* The newest update that is not known to be lost. */
  rep_tick confirmed; /* The newest state that the client is known to have. */
  uint32_t staleness; /* As in rep_view_item. */

  char sentence[256]; /* `why` in one line of English, for people. Its wording may change. */
} rep_explanation;

/* Returns false if there is no such connection or object. */
REP_API bool rep_inspect_explain(const rep_world* world, rep_connection connection, rep_id id,
                                 rep_explanation* explanation) REP_NOEXCEPT;

/* The map. A position is x, y and z at the end of the last step, with 0 along an axis that distance ignores. A position
 * field of two numbers lies in x and z if the host's axes are XZ, and otherwise in x and y. */

REP_API rep_axes rep_inspect_axes(const rep_world* world) REP_NOEXCEPT;
/* The host finds nearby objects through grids, whose cells start at the origin. This returns the length of a cell's
 * edge in the grid that holds this type. It is a power of two, chosen to suit the radii from which the type is seen. It
 * is 0 if distance does not decide who sees the type, which is then in no grid. */
REP_API float rep_inspect_cell_size(const rep_world* world, rep_type type) REP_NOEXCEPT;

/* A box, which includes its faces. Any bound may be infinite. */
typedef struct rep_box {
  float low[3];
  float high[3];
} rep_box;

typedef struct rep_map_item {
  rep_id id;
  rep_type type;
  float at[3]; /* NaN if the type has no position. */
  rep_space space;
} rep_map_item;

/* Lists the living objects that were there when the last step ended, of every space and in no particular order. If
 * `within` is not null, it lists only those that have a position in that box. There are never more than rep_world_count
 * gives for type 0. */
REP_API size_t rep_inspect_objects(const rep_world* world, const rep_box* within, rep_map_item* out, size_t capacity,
                                   size_t item_size) REP_NOEXCEPT;

typedef struct rep_viewpoint_item {
  rep_id follows; /* The object that is this viewpoint, or 0 if the game placed it with rep_world_set_viewpoint. */
  uint32_t index; /* For a viewpoint that the game placed, the index that it gave. */
  float at[3];
  float radius; /* A type with a radius of its own is seen from that distance instead. */
} rep_viewpoint_item;

REP_API size_t rep_inspect_viewpoints(const rep_world* world, rep_connection connection, rep_viewpoint_item* out,
                                      size_t capacity, size_t item_size) REP_NOEXCEPT;

typedef struct rep_view_item {
  rep_id id;
  /* For how many ticks a change, or the whole object, has waited to be sent. It is 0 if everything has been sent and
   * nothing is known to be lost, so time on the network does not count. It is an estimate if the object has changed on
   * and off meanwhile. */
  uint32_t staleness;
  bool held; /* Whether the client is known to hold a replica. */
} rep_view_item;

/* Lists the objects for which rep_world_sees is true, in no particular order. */
REP_API size_t rep_inspect_view(const rep_world* world, rep_connection connection, rep_view_item* out, size_t capacity,
                                size_t item_size) REP_NOEXCEPT;

/* More about a connection than rep_connection_stats has. c/world.h has the functions for its team and its user. */
typedef struct rep_connection_details {
  uint32_t size;
  rep_encoding encoding;
  uint32_t full_budget;    /* Bytes a tick, before congestion control. */
  bool contested;          /* Whether more was due than fitted the budget, at the last send. */
  uint32_t owned;          /* How many objects the connection owns. */
  uint32_t stale;          /* How many objects in view have a staleness above 0. */
  uint32_t most_staleness; /* The largest staleness of any object in view, in ticks. */
} rep_connection_details;

/* Returns false if there is no such connection. The call takes time for each object in view that has changed lately. */
REP_API bool rep_inspect_connection(const rep_world* world, rep_connection connection,
                                    rep_connection_details* details) REP_NOEXCEPT;

/* Where the bytes go. */

/* Switches the counting of costs on or off. It is off at first. Switching it on starts from zero, and switching it off
 * forgets the totals. Asking for the setting that is already in force does nothing. */
REP_API void rep_inspect_set_metering(rep_world* world, bool on) REP_NOEXCEPT;
REP_API bool rep_inspect_metering(const rep_world* world) REP_NOEXCEPT;

/* What bits were spent on. Later versions may add more. */
typedef enum rep_cost_kind {
  /* The first three kinds are updates of the objects of `type`. An item with a field has the bits of that field's
   * values, and counts the updates that carried it, which leaves out those that predicted it exactly. An item without a
   * field has the bits that the updates took besides their fields, and counts all of them. */
  REP_COST_FULL = 0,
  REP_COST_DELTA = 1,
  REP_COST_REMOVAL = 2,
  /* Messages of `type`. Events and effects are outbound, and requests, commands and inputs are inbound. An input is
   * repeated until it is acknowledged, and counts once for each packet that holds it. */
  REP_COST_MESSAGE = 3,
  REP_COST_OUTCOME = 4, /* Answers to requests and commands. */
  /* The bits of state packets besides their updates, and of the client's replies besides their inputs. The count is the
   * number of packets. */
  REP_COST_PACKET = 5,
  /* Everything else: joining, progress, receipts, what a resumed connection is sent again, and leaving. The count is 0.
   * The pieces of a large command are counted here until its last piece arrives, so this is the only total that can
   * fall. */
  REP_COST_OTHER = 6,
  REP_COST_MAX = 0x7fffffff
} rep_cost_kind;

typedef struct rep_cost_item {
  rep_cost_kind kind;
  rep_type type; /* 0 if the kind has none. */
  int32_t field; /* An index for rep_schema_field, or -1 for none. */
  bool inbound;  /* True for what clients sent to the host. */
  uint64_t count;
  uint64_t bits;
} rep_cost_item;

/* Lists the totals since metering began, for one connection. If `connection` is 0, it lists them for the whole host,
 * including clients that have left. Items that would be all zero are left out, and the list is empty while metering is
 * off.
 *
 * Every bit is in exactly one item. So the items of each direction add up to 8 times the growth of `bytes_out` or
 * `bytes_in`. */
REP_API size_t rep_inspect_costs(const rep_world* world, rep_connection connection, rep_cost_item* out, size_t capacity,
                                 size_t item_size) REP_NOEXCEPT;

#endif

/* A look inside a host: why a client does or does not see an object, where things are, and where the bytes go.
 * docs/inspecting.md has examples.
 *
 * Call these on the host's thread, best after a flush. None changes what is sent. As in c/world.h, a dead or made-up id
 * or connection is harmless.
 *
 * A function that fills a list copies up to `capacity` items and returns how many there are; `out` may be null if
 * `capacity` is 0. `item_size` is the sizeof of one item, and does the work of other structs' `size`. */
#ifndef REPLICATE_C_INSPECT_H
#define REPLICATE_C_INSPECT_H

#include <replicate/c/client.h>
#include <replicate/c/host.h>

/* Why an object is seen. */

/* The rule that decides whether an object is relevant to a connection. Later versions may add more. */
typedef enum rep_relevance {
  /* Relevant. */
  REP_RELEVANCE_OWNER = 0,
  REP_RELEVANCE_SHOWN = 1, /* To this connection. */
  REP_RELEVANCE_SHOWN_TO_ALL = 2,
  REP_RELEVANCE_EVERYONE = 3, /* That is its type's audience. */
  REP_RELEVANCE_TEAM = 4,     /* That is its type's audience, and the connection is on its team. */
  REP_RELEVANCE_WITHIN_RADIUS = 5,
  REP_RELEVANCE_WITHIN_MARGIN = 6, /* It was within the radius, and stays until at most 1.1 times that. */
  REP_RELEVANCE_SHOWN_TO_TEAM = 7,
  /* Not relevant. */
  REP_RELEVANCE_OUTSIDE_AUDIENCE = 32,
  REP_RELEVANCE_HIDDEN = 33, /* From this connection. */
  REP_RELEVANCE_HIDDEN_FROM_ALL = 34,
  REP_RELEVANCE_TOO_FAR = 35,
  REP_RELEVANCE_NO_VIEWPOINT = 36,
  REP_RELEVANCE_NO_POSITION = 37,   /* Its audience is those nearby, and it has neither a position nor a parent. */
  REP_RELEVANCE_NOT_COMMITTED = 38, /* The step that spawns it has not ended. */
  REP_RELEVANCE_NOT_JOINED = 39,    /* No step has ended since the connection joined, or it is leaving. */
  REP_RELEVANCE_HIDDEN_FROM_TEAM = 40,
  REP_RELEVANCE_MAX = 0x7fffffff
} rep_relevance;

typedef struct rep_explanation {
  uint32_t size;
  rep_relevance why;
  /* What `why`, `distance` and `radius` speak of: the object itself, or the parent or further ancestor it follows. */
  rep_id decided_by;
  bool relevant; /* By the game's settings as they are now, and positions as of the last step. */
  /* As rep_world_sees. It follows `relevant` at the next send; or if the object or an ancestor has just left the view,
   * once the client has confirmed that. */
  bool in_view;
  bool held;         /* The client surely holds a replica, or did until a removal that it has yet to confirm. */
  bool rate_limited; /* A change is waiting for the type's max_rate. */
  /* To the viewpoint that has it nearest in radii, and the radius that applies there. Both are 0 if there is no
   * viewpoint, or if the type has no position or its audience is not those nearby. */
  float distance;
  float radius;

  /* While more is due than fits the budget, the largest debts go first. A debt grows in each tick by the product of
   * these four. */
  float type_priority;
  float object_priority;
  float connection_priority;
  float closeness; /* From 1.1 at a viewpoint to about 0.2 at its radius. 0 while not committed. */
  float debt;      /* 0 unless the budget is contested and a change is waiting. */

  /* Each tick is 0 for never. */
  rep_tick changed;   /* The last change to a field that this connection may see. */
  rep_tick sent;      /* The newest update that is not known to be lost. */
  rep_tick confirmed; /* The newest state that the client is known to have. */
  uint32_t staleness; /* As in rep_view_item. */

  char sentence[256]; /* `why` in one line of English, for people. Its wording may change. */
} rep_explanation;

/* False if there is no such connection or object. */
REP_API bool rep_inspect_explain(const rep_world* world, rep_connection connection, rep_id id,
                                 rep_explanation* explanation) REP_NOEXCEPT;

/* The map. Positions are x, y and z as of the last step, with 0 along an axis that distance ignores. A position of two
 * numbers lies in x and z if the axes are XZ, and otherwise in x and y. */

REP_API rep_axes rep_inspect_axes(const rep_world* world) REP_NOEXCEPT;
/* The edge of the cells, which start at the origin, in the grid that holds this type. It is a power of two that
 * follows the radii from which the type is seen. 0 for a type that is in no grid, since distance does not decide who
 * sees it. */
REP_API float rep_inspect_cell_size(const rep_world* world, rep_type type) REP_NOEXCEPT;

/* With its faces. Either end may be infinite. */
typedef struct rep_box {
  float low[3];
  float high[3];
} rep_box;

typedef struct rep_map_item {
  rep_id id;
  rep_type type;
  float at[3]; /* NaN if the type has no position. */
} rep_map_item;

/* Lists, in no order, the living objects that were there when the last step ended. With a box, only those that have a
 * position within it. They are never more than rep_world_count gives for type 0. */
REP_API size_t rep_inspect_objects(const rep_world* world, const rep_box* within, rep_map_item* out, size_t capacity,
                                   size_t item_size) REP_NOEXCEPT;

typedef struct rep_viewpoint_item {
  rep_id follows; /* An object, or 0 for a viewpoint that the game places, */
  uint32_t index; /* and names by this. */
  float at[3];
  float radius; /* A type with a radius of its own is seen from that distance instead. */
} rep_viewpoint_item;

REP_API size_t rep_inspect_viewpoints(const rep_world* world, rep_connection connection, rep_viewpoint_item* out,
                                      size_t capacity, size_t item_size) REP_NOEXCEPT;

typedef struct rep_view_item {
  rep_id id;
  /* For how many ticks the client has lacked a change, or the whole object: 0 if all has been sent and is not known to
   * be lost. So it leaves out the time on the way. An estimate if the object has changed on and off meanwhile. */
  uint32_t staleness;
  bool held; /* The client surely holds a replica. */
} rep_view_item;

/* Lists, in no order, the objects for which rep_world_sees is true. */
REP_API size_t rep_inspect_view(const rep_world* world, rep_connection connection, rep_view_item* out, size_t capacity,
                                size_t item_size) REP_NOEXCEPT;

/* What rep_connection_stats leaves out. The team and the user are in c/world.h. */
typedef struct rep_connection_details {
  uint32_t size;
  rep_encoding encoding;
  uint32_t full_budget;    /* Bytes a tick, before congestion control. */
  bool contested;          /* More was due than fitted, at the last send. */
  uint32_t owned;          /* Objects. */
  uint32_t stale;          /* Objects in view whose staleness is above 0, */
  uint32_t most_staleness; /* and the largest of those. */
} rep_connection_details;

/* False if there is no such connection. It looks at each object in view that has changed lately. */
REP_API bool rep_inspect_connection(const rep_world* world, rep_connection connection,
                                    rep_connection_details* details) REP_NOEXCEPT;

/* Where the bytes go. */

/* Starts counting from nothing, or stops and forgets. It is off at first, and setting what is set does nothing. */
REP_API void rep_inspect_set_metering(rep_world* world, bool on) REP_NOEXCEPT;
REP_API bool rep_inspect_metering(const rep_world* world) REP_NOEXCEPT;

/* What bits were spent on. Later versions may add more. */
typedef enum rep_cost_kind {
  /* Updates of objects of `type`. With a field: its values, and how many updates carried it. Without: what the updates
   * take besides their fields, and how many they were. */
  REP_COST_FULL = 0,
  REP_COST_DELTA = 1,
  REP_COST_REMOVAL = 2,
  /* Messages of `type`: events and effects out, requests, commands and inputs in. An input counts each time that a
   * packet spells it out. */
  REP_COST_MESSAGE = 3,
  REP_COST_OUTCOME = 4, /* Answers to requests and commands. */
  /* What state packets take besides updates, and the client's replies besides inputs, and how many they were. */
  REP_COST_PACKET = 5,
  /* The rest, with a count of 0: joining, progress, receipts, what a resumed connection is sent again, and leaving. The
   * pieces of a large command are here until the last arrives, so this is the one figure that can fall. */
  REP_COST_OTHER = 6,
  REP_COST_MAX = 0x7fffffff
} rep_cost_kind;

typedef struct rep_cost_item {
  rep_cost_kind kind;
  rep_type type; /* 0 if the kind has none. */
  int32_t field; /* An index for rep_schema_field, or -1 for none. */
  bool inbound;
  uint64_t count;
  uint64_t bits;
} rep_cost_item;

/* Lists the totals since metering began, for one connection or with 0 for the whole host, those who have left included.
 * Items that would be all zero are left out. No bit is in two items: those of each direction add up to 8 times what
 * `bytes_out` or `bytes_in` has grown by. Empty while metering is off. */
REP_API size_t rep_inspect_costs(const rep_world* world, rep_connection connection, rep_cost_item* out, size_t capacity,
                                 size_t item_size) REP_NOEXCEPT;

#endif

/* What every part of the C API shares: the types of ids and times, errors, logging and the fatal hook. These
 * conventions hold in all of the C headers.
 *
 * Structs of options and of results begin with `size`. Zero the struct, set `size` to its sizeof, and then fill in what
 * you need. An option that is zero takes its default. Later versions add members only at the end, beyond today's
 * sizeof. Structs without a `size` never change. Enums may gain values. The _MAX value of each enum means nothing, and
 * only makes the enum 32 bits wide.
 *
 * The library copies a config together with its strings. Whatever the config's callbacks use must outlive the host,
 * client or ring that was given it. A function that frees or destroys accepts null. Where a result lasts "until the
 * next call", that means the next call of the same function on the same handle.
 *
 * Use a host or client, and everything that it hands out, from one thread at a time. */
#ifndef REPLICATE_C_BASE_H
#define REPLICATE_C_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32)
#define REP_VISIBLE
#else
#define REP_VISIBLE __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
#define REP_API extern "C" REP_VISIBLE
#define REP_NOEXCEPT noexcept
#else
#define REP_API REP_VISIBLE
#define REP_NOEXCEPT
#endif

/* Names an object. An id is the same on every machine, and is never given to a second object. 0 is no object. */
typedef uint64_t rep_id;
/* Names one client's connection to a host, from joining to leaving. The host never reuses it. 0 is no connection. */
typedef uint64_t rep_connection;
/* Names a table of the schema. It is the 32-bit FNV-1a hash of the table's qualified name, such as "coop.Player". Where
 * a function takes a type to filter by, 0 is any type. */
typedef uint32_t rep_type;
/* A number that the game chooses for a team. 0 is no team. */
typedef uint32_t rep_team;
/* A number that the game chooses for a space: a part of the world, such as a dungeon or a level, that is not seen from
 * the others. Objects and connections start in space 0. */
typedef uint32_t rep_space;
/* An object that is in all spaces can be seen from each of them. */
#define REP_ALL_SPACES UINT32_MAX
/* The number that a client gives a request or command when it sends it. The message's outcome has the same number. */
typedef uint64_t rep_ticket;
/* The number of a step of the simulation. It rises by one with each step. */
typedef uint64_t rep_tick;
/* Nanoseconds on any clock that never runs backward. The library reads no clock of its own. */
typedef int64_t rep_time;

/* UTF-8 text that is borrowed, and has no terminator. A string field of a message has this layout. A string field of an
 * object is different: it is `uint32_t size; char data[max_length + 1];`. */
typedef struct rep_text {
  const char* data;
  size_t size;
} rep_text;

/* An array that is borrowed. `size` counts its elements. A vector field of a message has this layout. */
typedef struct rep_list {
  const void* data;
  size_t size;
} rep_list;

/* Why something failed, or why a connection ended. */
typedef enum rep_code {
  REP_OK = 0,
  REP_INVALID = 1,              /* An address, option or value makes no sense. Retrying cannot help. */
  REP_BAD_SCHEMA = 2,           /* A schema cannot be read or breaks a rule. */
  REP_SYSTEM = 3,               /* The operating system refused: a busy port, a missing file. */
  REP_UNREACHABLE = 4,          /* Nothing answered at the address. */
  REP_PROTOCOL_MISMATCH = 5,    /* The two sides speak different versions of the wire protocol. */
  REP_SCHEMA_MISMATCH = 6,      /* The two sides have different schemas. */
  REP_BUILD_MISMATCH = 7,       /* The two sides have different build ids. */
  REP_FULL = 8,                 /* The host has no room. Worth retrying later. */
  REP_REFUSED = 9,              /* The game turned the hello down. */
  REP_TIMED_OUT = 10,           /* The other side fell silent. */
  REP_KICKED = 11,              /* The game ended the connection. */
  REP_HOST_CLOSED = 12,         /* The host shut down. */
  REP_LEFT = 13,                /* The client chose to leave. */
  REP_BAD_PACKET = 14,          /* One side sent something malformed or out of place. */
  REP_OVER_LIMIT = 15,          /* One side sent too much, or read too slowly. */
  REP_INTERRUPTED = 16,         /* The link broke, but the connection may be resumed. */
  REP_KEY_MISMATCH = 17,        /* The server's key is not the pinned one, or the match keys differ. */
  REP_ENCRYPTION_MISMATCH = 18, /* One side encrypts, and the other was told not to. */
  REP_BAD_TOKEN = 19,           /* The connect token is missing, forged, expired, used or for another server. */
  REP_CODE_MAX = 0x7fffffff
} rep_code;

/* A function that can fail returns null on success. Otherwise it returns an error, which the caller must free. */
typedef struct rep_error rep_error;
REP_API rep_code rep_error_code(const rep_error* error) REP_NOEXCEPT;
/* Describes the cause, for a person to read. The text lasts as long as the error. */
REP_API const char* rep_error_message(const rep_error* error) REP_NOEXCEPT;
REP_API void rep_error_free(rep_error* error) REP_NOEXCEPT;

typedef enum rep_log_level {
  REP_LOG_INFO = 0,
  REP_LOG_WARNING = 1,
  REP_LOG_ERROR = 2,
  REP_LOG_LEVEL_MAX = 0x7fffffff
} rep_log_level;

/* Where the library writes its log. It calls `write` with `user` once for each line. The library prints nothing by
 * itself, so with a null `write` the lines are lost. */
typedef struct rep_log {
  void (*write)(void* user, rep_log_level level, const char* line);
  void* user;
} rep_log;

/* Sets the function that is called for a bug in the calling program, such as passing a type that is not in the schema.
 * These headers call such a bug "fatal". It is detected in release builds too, and nothing that comes from the network
 * can cause it. The process aborts when the hook returns. The default hook prints the message to standard error, and a
 * null `hook` restores it. */
REP_API void rep_set_fatal_hook(void (*hook)(void* user, const char* message), void* user) REP_NOEXCEPT;
/* Reports a caller's bug through the fatal hook. Does not return. */
REP_API void rep_fatal(const char* message) REP_NOEXCEPT;

/* The library's version, such as "1.0.0". */
REP_API const char* rep_version(void) REP_NOEXCEPT;

/* The position of a loop over a host's objects or a client's replicas. After each rep_world_next or rep_client_next
 * that returns true, the first three members describe the present object. */
typedef struct rep_cursor {
  rep_id id;
  rep_type type;
  /* The object's struct. Write to it only in a host's loop that was begun with `edit`, or in a loop over a client's
   * predicted timeline. */
  void* value;
  uint64_t hidden[8]; /* For the library's own use. */
} rep_cursor;

/* One fixed step of the simulation, which the game is to run. */
typedef struct rep_step {
  rep_tick tick;
  float dt;    /* The step's length in seconds. It is 0 while the host is paused. */
  bool replay; /* True if a client is running this step again, because the host corrected its prediction. */
} rep_step;

/* How a hello, request or command ended. */
typedef enum rep_status {
  REP_STATUS_ACCEPTED = 0,
  REP_STATUS_REFUSED = 1,    /* The game refused it, and gave a reason. */
  REP_STATUS_UNKNOWN = 2,    /* No answer came. The host may or may not have run it. */
  REP_STATUS_PAUSED = 3,     /* The host was paused, and refused it without showing it to the game. */
  REP_STATUS_UNANSWERED = 4, /* The host refused it, because the game gave no verdict in time. */
  /* The client never sent it. It is too large, or has an integer, enum or length that the schema does not allow. */
  REP_STATUS_INVALID = 5,
  REP_STATUS_MAX = 0x7fffffff
} rep_status;

#endif

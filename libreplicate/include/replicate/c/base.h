/* What every part of the C API shares: names for things, errors, logging and the fatal hook.
 *
 * Option and result structs begin with `size`. Zero the struct, set `size` to its sizeof, then fill in what you need: a
 * zero always means the default. Later versions add members at the end only, beyond today's sizeof. Structs without
 * a `size` never change. Enums may gain values; each one's _MAX only makes it 32 bits wide.
 *
 * A config is copied with its strings, but what its callbacks use must outlive its holder. A function that frees or
 * destroys takes null. "Until the next call" means of the same function, on the same handle.
 *
 * A host or client, and everything that it hands out, belongs to one thread at a time. */
#ifndef REPLICATE_C_BASE_H
#define REPLICATE_C_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(REPLICATE_BUILDING_SHARED)
#define REP_VISIBLE __declspec(dllexport)
#elif defined(_WIN32)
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

/* An object. The same on every machine, never given to a second object, and 0 for none. */
typedef uint64_t rep_id;
/* A client's stay on a host. Never reused by that host, and 0 for none. */
typedef uint64_t rep_connection;
/* A table of the schema: the 32-bit FNV-1a hash of its qualified name, such as "coop.Player". 0 is any type. */
typedef uint32_t rep_type;
/* A number that the game chooses for a team. 0 is no team. */
typedef uint32_t rep_team;
/* Ties an outcome to the request or command that it answers. */
typedef uint64_t rep_ticket;
typedef uint64_t rep_tick;
/* Nanoseconds on any clock that never runs backward. The library reads no clock of its own. */
typedef int64_t rep_time;

/* Borrowed UTF-8, not terminated. A string field of a message has this layout. A string field of an object is
 * `uint32_t size; char data[max_length + 1];`. */
typedef struct rep_text {
  const char* data;
  size_t size;
} rep_text;

/* Borrowed elements. A vector field of a message has this layout. */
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

/* Functions that can fail return null, or an error that the caller frees. */
typedef struct rep_error rep_error;
REP_API rep_code rep_error_code(const rep_error* error) REP_NOEXCEPT;
/* Names the cause, for a person to read. Lasts as long as the error. */
REP_API const char* rep_error_message(const rep_error* error) REP_NOEXCEPT;
REP_API void rep_error_free(rep_error* error) REP_NOEXCEPT;

typedef enum rep_log_level {
  REP_LOG_INFO = 0,
  REP_LOG_WARNING = 1,
  REP_LOG_ERROR = 2,
  REP_LOG_LEVEL_MAX = 0x7fffffff
} rep_log_level;

/* Where the library's remarks go, one line a call. It prints nothing itself; with a null `write` they are dropped. */
typedef struct rep_log {
  void (*write)(void* user, rep_log_level level, const char* line);
  void* user;
} rep_log;

/* Called for a bug in the calling program, such as a type that is not in the schema, in release builds too. Nothing
 * from the network leads here. The process aborts when the hook returns. The default, which null restores, prints the
 * message to standard error. */
REP_API void rep_set_fatal_hook(void (*hook)(void* user, const char* message), void* user) REP_NOEXCEPT;
/* Reports a caller's bug through the fatal hook. Does not return. */
REP_API void rep_fatal(const char* message) REP_NOEXCEPT;

/* The library's version, such as "1.0.0". */
REP_API const char* rep_version(void) REP_NOEXCEPT;

/* A place in a loop over a host's objects or a client's replicas. */
typedef struct rep_cursor {
  rep_id id;
  rep_type type;
  void* value; /* Writable only in a host's loop that edits, and on a client's predicted timeline. */
  uint64_t hidden[8];
} rep_cursor;

/* One turn of the simulation. */
typedef struct rep_step {
  rep_tick tick;
  float dt;    /* Seconds; 0 while the host is paused. */
  bool replay; /* A client is running this step again after a correction. */
} rep_step;

/* How a hello, request or command ended. */
typedef enum rep_status {
  REP_STATUS_ACCEPTED = 0,
  REP_STATUS_REFUSED = 1,    /* By the game, with its reason. */
  REP_STATUS_UNKNOWN = 2,    /* No answer came. It may have run. */
  REP_STATUS_PAUSED = 3,     /* Refused unseen, because the host is paused. */
  REP_STATUS_UNANSWERED = 4, /* Refused, because the game gave no verdict in time. */
  REP_STATUS_INVALID =
      5, /* Never sent: it is too large, or has an integer, enum or length that the schema does not allow. */
  REP_STATUS_MAX = 0x7fffffff
} rep_status;

#endif

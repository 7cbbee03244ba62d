/* A game module is a shared object that replicate-server loads. The server runs the host and its frames, and calls the
 * module once for each step. A module exports one function, `replicate_module`, and calls the server's copy of the
 * library. A game in C++ gets all of this from REPLICATE_MODULE in <replicate/module.h>. */
#ifndef REPLICATE_C_MODULE_H
#define REPLICATE_C_MODULE_H

#include <replicate/c/host.h>
#include <replicate/c/save.h>

/* Rises when a change would break modules that are already built. Adding a member at the end of a struct does not. */
#define REP_MODULE_VERSION 1
#define REP_MODULE_SYMBOL "replicate_module"

#if defined(_WIN32)
#define REP_MODULE_VISIBLE __declspec(dllexport)
#else
#define REP_MODULE_VISIBLE __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
#define REP_MODULE_EXPORT extern "C" REP_MODULE_VISIBLE
#else
#define REP_MODULE_EXPORT REP_MODULE_VISIBLE
#endif

/* What the server gives a game. It and all that it points to last until the game is destroyed. */
typedef struct rep_module_context {
  uint32_t size;
  size_t argument_count;
  const char* const* arguments; /* What followed `--` on the server's command line, or its `game-args`. */
  rep_log log;
  void* server; /* Pass this to the two functions below. Call them only on the thread that steps the game. */
  /* Shuts the server down when this step is over, as at the end of a match. Clients are told the reason, and the server
   * exits with status 0. */
  void (*stop)(void* server, rep_text reason);
  /* Returns how long the players have left, in nanoseconds, once the server has been told to shut down. Until then the
   * result is negative. */
  rep_time (*drain_left)(void* server);
} rep_module_context;

/* What a module gives the server. The server reads `size` and `version` before anything else. It calls the functions
 * from one thread, and no exception may leave them. A function that fails must first write the cause to the context's
 * log, as one line of REP_LOG_ERROR. The server then closes, and exits with status 1. */
typedef struct rep_module {
  uint32_t size;
  uint32_t version; /* Set this to REP_MODULE_VERSION. */
  /* Returns the game's schema, which must last as long as the module is loaded. */
  const rep_schema* (*schema)(void);
  /* The host's config, or null for the defaults. The server supplies the log, and its options override some of the
   * other members. */
  const rep_host_config* config;
  /* Makes the game, before the first step. If the server has a save, the world has been loaded from it already.
   * Returns the pointer that the next functions get as `game`, or null on failure. */
  void* (*create)(rep_world* world, const rep_module_context* context);
  /* Runs one step. Returns false on failure, after which the server calls only `destroy`. */
  bool (*step)(void* game, const rep_step* step);
  /* Frees the game. The world still exists during this call. */
  void (*destroy)(void* game);
  /* This may be null. The server calls it between steps, just before each save, so that the game can put what it keeps
   * elsewhere into the world or into rep_world_set_save_data. Returns false on failure, after which the server saves
   * nothing and calls only `destroy`. */
  bool (*before_save)(void* game);
} rep_module;

/* The type of `replicate_module`. Its result lasts as long as the module is loaded. */
typedef const rep_module* (*rep_module_entry)(void);

#endif

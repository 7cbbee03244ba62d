/* A game module is a shared object that replicate-server loads. It exports one function, `replicate_module`, and calls
 * the server's copy of the library. C++ games get all of this from REPLICATE_MODULE in <replicate/module.h>. */
#ifndef REPLICATE_C_MODULE_H
#define REPLICATE_C_MODULE_H

#include <replicate/c/host.h>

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
  void* server; /* For the functions below, which belong to the thread that steps the game. */
  /* Ends the server when this step is over, as at the end of a match. Clients are told the reason, and it exits with 0.
   */
  void (*stop)(void* server, rep_text reason);
  /* How long the players have left once the server has been told to shut down. Negative until then. */
  rep_time (*drain_left)(void* server);
} rep_module_context;

/* The server reads `size` and `version` before anything else, and calls the functions from one thread. No exception may
 * leave them. A function that fails first writes the cause to the context's log, as one line of REP_LOG_ERROR; the
 * server then closes and exits with status 1. */
typedef struct rep_module {
  uint32_t size;
  uint32_t version; /* REP_MODULE_VERSION */
  /* The result lasts as long as the module is loaded. */
  const rep_schema* (*schema)(void);
  /* Null for the defaults. The server supplies the log, and its options override some of the rest. */
  const rep_host_config* config;
  /* Makes the game, before the first step. Null on failure. */
  void* (*create)(rep_world* world, const rep_module_context* context);
  /* False on failure, after which the game is only destroyed. */
  bool (*step)(void* game, const rep_step* step);
  /* The world is still there. */
  void (*destroy)(void* game);
} rep_module;

/* The type of `replicate_module`. Its result lasts as long as the module is loaded. */
typedef const rep_module* (*rep_module_entry)(void);

#endif

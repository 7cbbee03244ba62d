/* An executor lends the game's threads to a host, which starts no workers of its own. The game puts one in the host's
 * config. The host then uses it inside its own calls in each frame, to compare edited objects, to build each client's
 * packets, and to serve its sockets. */
#ifndef REPLICATE_C_EXECUTOR_H
#define REPLICATE_C_EXECUTOR_H

#include <replicate/c/base.h>

/* One share of the host's work. */
typedef void (*rep_task)(void* context, uint32_t index);

/* With a null `run`, or fewer than 2 workers, the host does all of its work on the calling thread. */
typedef struct rep_executor {
  /* Must call task(context, i) once for each i below `count`, and return when all of those calls have finished. They
   * may run in any order and on any threads. `count` is at most `workers`. Tasks never wait for each other, and never
   * call the game. */
  void (*run)(void* user, uint32_t count, rep_task task, void* context);
  void* user;
  uint32_t workers; /* How many tasks can run at once, at most 256. */
} rep_executor;

#endif

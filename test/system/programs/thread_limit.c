/* Preloaded into a program, this refuses every thread after the first THREAD_LIMIT, as a container's limit would.
 * RLIMIT_NPROC cannot stand in for it: that counts all of a user's threads, and does not bind root. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): it declares RTLD_NEXT. */
#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef int Create(void* thread, const void* attributes, void* (*start)(void*), void* argument);

int pthread_create(void* thread, const void* attributes, void* (*start)(void*), void* argument) {
  static atomic_long started;
  const char* limit = getenv("THREAD_LIMIT");
  if (limit != NULL && started++ >= strtol(limit, NULL, 10)) return EAGAIN;
  void* symbol = dlsym(RTLD_NEXT, "pthread_create");
  Create* create = NULL;
  memcpy(&create, &symbol, sizeof create);
  return create(thread, attributes, start, argument);
}

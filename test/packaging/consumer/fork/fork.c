/* A fake of a fork of ENet: the same names, with other structs and other arguments. */
#include <stdio.h>
#include <stdlib.h>

static int in_use;
static int calls;

static unsigned called(const char* name) {
  if (!in_use) {
    fprintf(stderr, "the fork's %s was called from outside the game\n", name);
    abort();
  }
  ++calls;
  return 0x020405;
}

/* Replicate calls some of these, and ENet calls the others itself. */
// clang-format off
#define FUNCTIONS(X)                                                                                  \
  X(enet_linked_version) X(enet_initialize) X(enet_host_create) X(enet_host_service) X(enet_time_get) \
  X(enet_malloc) X(enet_socket_create) X(enet_peer_reset) X(enet_packet_create) X(enet_list_clear)
// clang-format on

#define DEFINE(name) \
  unsigned name(void) { return called(#name); }
FUNCTIONS(DEFINE)

/* Uses the fork as a game would. True if every call reached the fork. */
int fork_works(void) {
  int expected = 0;
  calls = 0;
  in_use = 1;
#define CALL(name) name(), ++expected;
  FUNCTIONS(CALL)
  in_use = 0;
  return calls == expected;
}

/* A game that uses its own ENet beside Replicate: game SCHEMA [FORK], where FORK is a library to load in mid-game. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <replicate/c/client.h>
#include <replicate/c/host.h>
#include <replicate/c/udp.h>

/* Null unless the fork was linked. */
int fork_works(void) __attribute__((weak));

static void require(bool condition, const char* complaint) {
  if (condition) return;
  fprintf(stderr, "%s\n", complaint);
  exit(1);
}

static rep_endpoint* udp(const char* address) { return rep_udp((rep_text){address, strlen(address)}, NULL); }

static rep_error* listen_on(rep_host* host, const char* address) {
  rep_endpoint* endpoint = udp(address);
  rep_error* error = rep_host_listen(host, endpoint);
  rep_endpoint_free(endpoint);
  return error;
}

static void play(const rep_schema* schema) {
  rep_host* host = rep_host_create(schema, NULL);
  rep_error* error = listen_on(host, "127.0.0.1:0");
  require(error == NULL, error != NULL ? rep_error_message(error) : "");
  error = listen_on(host, rep_host_address(host));
  require(error != NULL && strstr(rep_error_message(error), "already in use") != NULL, "a busy port is not named");
  rep_error_free(error);

  rep_client* client = rep_client_create(schema, NULL);
  rep_endpoint* endpoint = udp(rep_host_address(host));
  rep_client_connect(client, endpoint, NULL);
  rep_endpoint_free(endpoint);
  for (rep_time now = 0; rep_client_get_state(client) != REP_CLIENT_READY; now += 5000000) {
    require(now < 7000000000, "the client did not join");
    rep_step step;
    rep_host_receive(host, now);
    while (rep_host_next_step(host, &step)) continue;
    rep_host_flush(host);
    rep_client_receive(client, now);
    rep_client_flush(client);
    usleep(1000);
  }
  rep_client_destroy(client);
  rep_host_destroy(host);
}

int main(int argc, char** argv) {
  const char* path = argv[1];
  rep_schema* schema = NULL;
  require(rep_schema_load(&path, 1, NULL, &schema) == NULL, "the schema does not load");
  play(schema);
  int (*works)(void) = fork_works;
  if (argc > 2) *(void**)&works = dlsym(dlopen(argv[2], RTLD_NOW | RTLD_GLOBAL), "fork_works");
  require(works != NULL && works(), "the game's calls did not reach its fork");
  play(schema);
  rep_schema_free(schema);
  return 0;
}

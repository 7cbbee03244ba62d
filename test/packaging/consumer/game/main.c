/* A host and a client in plain C. The host also opens a port, so that a static link needs every library. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <replicate/c/client.h>
#include <replicate/c/host.h>
#include <replicate/c/udp.h>

static rep_text text(const char* string) { return (rep_text){string, strlen(string)}; }

static void check(rep_error* error) {
  if (error == NULL) return;
  fprintf(stderr, "%s\n", rep_error_message(error));
  exit(1);
}

int main(void) {
  const char* path = "minimal.fbs";
  rep_schema* schema = NULL;
  check(rep_schema_load(&path, 1, NULL, &schema));

  rep_host* host = rep_host_create(schema, &(rep_host_config){.size = sizeof(rep_host_config)});
  rep_endpoint* port = rep_udp(text("127.0.0.1:0"), NULL);
  check(rep_host_listen(host, port));
  const rep_id ball =
      rep_world_spawn(rep_host_world(host), rep_schema_find_type(schema, text("minimal.Ball")), NULL, NULL);

  rep_client* client = rep_client_create(schema, &(rep_client_config){.size = sizeof(rep_client_config)});
  rep_endpoint* local = rep_host_local(host);
  rep_client_connect(client, local, NULL);

  for (rep_time now = 0; now < 1000000000; now += 20000000) {
    rep_step step;
    rep_host_receive(host, now);
    while (rep_host_next_step(host, &step)) continue;
    rep_host_flush(host);

    rep_client_notice notice = {.size = sizeof(notice)};
    rep_client_receive(client, now);
    while (rep_client_poll(client, &notice)) {
      if (notice.kind == REP_CLIENT_NOTICE_APPEARED && notice.id == ball) puts("a ball appeared");
    }
    rep_client_flush(client);
  }

  rep_client_destroy(client);
  rep_endpoint_free(local);
  rep_endpoint_free(port);
  rep_host_destroy(host);
  rep_schema_free(schema);
  return 0;
}

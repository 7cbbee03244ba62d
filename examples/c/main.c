/* A Cubes client in plain C. It joins, takes a player, turns and walks, asks to place bedrock, and leaves once it has
 * the answer. Each pass of the loop in main() is one frame: receive, handle the notices, run the steps that are due,
 * and send. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <replicate/c/udp.h>

#include "binding.h"

#define PRINT(from, index, ...) print_fields(from, index, (const char* const[]){__VA_ARGS__, NULL})

typedef struct game {
  rep_client* client;
  rep_id player;
  int steps_walked;
  bool shown_a_thing;
  bool placing;
  bool over;
  bool failed;
} game;

static rep_time now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (rep_time)time.tv_sec * 1000000000 + time.tv_nsec;
}

static void join(game* self, const char* address) {
  const table hello = new_table("Hello");
  set_text(hello, "name", "Plain C");
  rep_endpoint* server = rep_udp(text_of(address), NULL);
  rep_client_connect(self->client, server, hello.data);
  rep_endpoint_free(server);
  free_table(hello);
}

static void send_and_free(game* self, table message) {
  rep_client_send(self->client, message.type, message.data);
  free_table(message);
}

static void print_player(table player) { PRINT(player, 0, "name", "health", "at.x", "at.y", "yaw", "controller"); }

static void on_appeared(game* self, rep_id id, table object) {
  if (object.type == type_named("Modifications")) {
    PRINT(object, 0, "entries");
    for (size_t i = 0; i < get_length(object, "entries") && i < 3; ++i) {
      PRINT(object, i, "entries[].cell.x", "entries[].cell.y", "entries[].material");
    }
  } else if (object.type == type_named("Thing") && !self->shown_a_thing) {
    PRINT(object, 0, "species", "at.x", "at.y");
    self->shown_a_thing = true;
  } else if (object.type == type_named("Player") && rep_client_owns(self->client, id)) {
    print_player(object);
    self->player = id;
  }
}

static void on_outcome(game* self, const rep_client_notice* outcome) {
  print_outcome(outcome);
  if (outcome->type != type_named("PlaceCube")) { /* The hello has an outcome too. */
    if (outcome->status != REP_STATUS_ACCEPTED) self->over = self->failed = true;
  } else if (outcome->status == REP_STATUS_UNKNOWN) {
    self->placing = false; /* A request may be lost, and asking for bedrock twice does no harm. */
  } else {
    self->over = true;
  }
}

static void on_notice(game* self, const rep_client_notice* notice) {
  switch (notice->kind) {
    case REP_CLIENT_NOTICE_READY:
      send_and_free(self, new_table("AddController"));
      break;
    case REP_CLIENT_NOTICE_APPEARED:
      on_appeared(self, notice->id, (table){notice->type, notice->value, NULL});
      break;
    case REP_CLIENT_NOTICE_OUTCOME:
      on_outcome(self, notice);
      break;
    case REP_CLIENT_NOTICE_DISCONNECTED:
      fprintf(stderr, "%.*s\n", (int)notice->reason.size, notice->reason.data);
      self->over = self->failed = true;
      break;
    default:
      break;
  }
}

static void place_bedrock(game* self, table player) {
  const rep_id id = get_reference(player, "controller");
  const table controller = replica(self->client, id);
  if (controller.data == NULL) return;
  print_player(player);
  PRINT(controller, 0, "player", "cubes");

  const table request = new_table("PlaceCube");
  set_reference(request, "controller", id);
  set_number(request, "offset.z", 2);
  set_text(request, "material", "Bedrock");
  send_and_free(self, request);
  self->placing = true;
}

static void step(game* self, table move) {
  const table player = replica(self->client, self->player);
  if (player.data == NULL) return;
  set_number(move, "look", true);
  set_number(move, "yaw", 1.5);
  set_number(move, "walk.forward", 1);
  rep_client_set_input(self->client, self->player, move.type, move.data);

  /* Nothing is predicted here, so a player that has turned shows that the host has the input. */
  if (get_number(player, "yaw") > 1) ++self->steps_walked;
  if (self->steps_walked >= 30 && !self->placing) place_bedrock(self, player);
}

int main(int argc, char** argv) {
  if (argc != 3) {
    fprintf(stderr, "usage: cubes-c cubes.fbs ADDRESS:PORT\n");
    return 2;
  }
  load_schema(argv[1]);
  const table move = new_table("Move");
  game self = {.client = rep_client_create(schema(), NULL)};
  rep_client_set_smoothing(self.client, false, false);
  join(&self, argv[2]);

  while (!self.over) {
    rep_client_receive(self.client, now());
    rep_client_notice notice = {.size = sizeof notice};
    while (rep_client_poll(self.client, &notice)) on_notice(&self, &notice);
    rep_step turn = {0};
    while (rep_client_next_step(self.client, &turn)) step(&self, move);
    rep_client_flush(self.client);
    nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
  }

  rep_client_disconnect(self.client);
  /* Keep the client running until it has closed, since its last commands and goodbye may have to be sent again. */
  while (!rep_client_closed(self.client)) {
    nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    rep_client_receive(self.client, now());
    rep_client_flush(self.client);
  }
  rep_client_destroy(self.client);
  free_table(move);
  free_schema();
  return self.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

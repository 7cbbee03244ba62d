#include "binding.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A cache of field paths, so that each name is looked up once. The names are literals, so they need no copying. */
typedef struct known_path {
  rep_type type;
  const char* name;
  rep_path* path;
  struct known_path* next;
} known_path;

static rep_schema* loaded;
static known_path* known;

static void fail(const char* what, const char* detail) {
  fprintf(stderr, "%s%s\n", what, detail);
  exit(EXIT_FAILURE);
}

static void check(rep_error* error) {
  if (error != NULL) fail(rep_error_message(error), "");
}

rep_text text_of(const char* string) { return (rep_text){string, strlen(string)}; }

void load_schema(const char* file) { check(rep_schema_load(&file, 1, NULL, &loaded)); }

void free_schema(void) {
  while (known != NULL) {
    known_path* next = known->next;
    rep_path_destroy(known->path);
    free(known);
    known = next;
  }
  rep_schema_free(loaded);
}

const rep_schema* schema(void) { return loaded; }

rep_type type_named(const char* name) {
  const rep_type type = rep_schema_find_type(loaded, text_of(name));
  if (type == 0) fail("the schema has no table ", name);
  return type;
}

static rep_type_info describe(rep_type type) {
  rep_type_info info = {.size = sizeof info};
  rep_schema_type(loaded, type, &info);
  return info;
}

static const rep_path* path_of(table value, const char* name) {
  for (const known_path* one = known; one != NULL; one = one->next) {
    if (one->type == value.type && strcmp(one->name, name) == 0) return one->path;
  }
  known_path* added = malloc(sizeof *added);
  if (added == NULL) fail("out of memory", "");
  *added = (known_path){.type = value.type, .name = name, .next = known};
  known = added;
  check(rep_path_create(loaded, value.type, text_of(name), &added->path));
  return added->path;
}

table new_table(const char* type_name) {
  const rep_type type = type_named(type_name);
  rep_value* owner = rep_value_create(loaded, type);
  return (table){type, rep_value_data(owner), owner};
}

void free_table(table value) { rep_value_destroy(value.owner); }

table replica(const rep_client* client, rep_id id) {
  const rep_type type = rep_client_type_of(client, id);
  return (table){type, type != 0 ? rep_client_find(client, REP_TIMELINE_LATEST, id, type) : NULL, NULL};
}

double get_number(table from, const char* name) { return rep_path_get_number(path_of(from, name), from.data, 0); }

rep_id get_reference(table from, const char* name) {
  return (rep_id)rep_path_get_integer(path_of(from, name), from.data, 0);
}

size_t get_length(table from, const char* name) { return rep_path_get_length(path_of(from, name), from.data); }

void set_number(table to, const char* name, double number) {
  check(rep_path_set_number(path_of(to, name), rep_value_data(to.owner), 0, number, to.owner));
}

void set_reference(table to, const char* name, rep_id id) {
  check(rep_path_set_integer(path_of(to, name), rep_value_data(to.owner), 0, (int64_t)id, to.owner));
}

void set_text(table to, const char* name, const char* text) {
  check(rep_path_set_text(path_of(to, name), rep_value_data(to.owner), 0, text_of(text), to.owner));
}

/* Asks the schema what kind of field this is, and reads it accordingly. A binding would choose between its language's
 * types in the same way. */
static void print_field(const rep_path* path, const void* data, size_t index) {
  rep_variable_info info = {.size = sizeof info};
  rep_path_describe(path, &info);
  if (info.coding == REP_CODING_VECTOR) {
    printf("[%zu]", rep_path_get_length(path, data));
  } else if (info.coding == REP_CODING_COLLECTION) {
    printf("[%zu]", rep_collection_size(rep_path_get_collection(path, data, index)));
  } else if (info.coding == REP_CODING_STRING || info.coding == REP_CODING_DYNAMIC_STRING || info.enumeration != NULL) {
    const rep_text text = rep_path_get_text(path, data, index);
    printf("%.*s", (int)text.size, text.data);
  } else if (info.coding == REP_CODING_REFERENCE) {
    printf("#%" PRIu64, (rep_id)rep_path_get_integer(path, data, index));
  } else {
    printf("%.10g", rep_path_get_number(path, data, index));
  }
}

void print_fields(table from, size_t index, const char* const* names) {
  printf("%s", describe(from.type).name);
  for (; *names != NULL; ++names) {
    printf(" %s=", *names);
    print_field(path_of(from, *names), from.data, index);
  }
  printf("\n");
}

void print_outcome(const rep_client_notice* outcome) {
  const rep_type_info message = describe(outcome->type);
  if (outcome->status == REP_STATUS_ACCEPTED) {
    printf("%s: accepted\n", message.name);
  } else if (outcome->status == REP_STATUS_REFUSED) {
    const char* why = message.refusal != NULL ? rep_enum_name(message.refusal, outcome->refusal) : NULL;
    printf("%s: refused, %s\n", message.name, why != NULL ? why : "with no reason");
  } else {
    printf("%s: no verdict\n", message.name);
  }
}

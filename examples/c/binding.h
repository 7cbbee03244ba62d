/* Access to tables and fields by name, as a binding for another language would offer it to scripts. It knows no game,
 * and works from a schema that is loaded at run time. main.c uses it in each frame, to read replicas and to fill in
 * inputs and messages.
 *
 * A wrong name or value ends the program with the library's message. A real binding would throw instead. */
#ifndef BINDING_H
#define BINDING_H

#include <replicate/c/client.h>
#include <replicate/c/value.h>

rep_text text_of(const char* string);

void load_schema(const char* file);
void free_schema(void);
const rep_schema* schema(void);
rep_type type_named(const char* name);

/* A value of one of the schema's tables. If `owner` is null, it is a replica, which can only be read. Otherwise
 * new_table() made it: it can be written, and must be freed with free_table(). */
typedef struct table {
  rep_type type;
  const void* data;
  rep_value* owner;
} table;

table new_table(const char* type_name);
void free_table(table value);
/* Returns an object's latest state. The result's `data` is null if the client holds no such object. */
table replica(const rep_client* client, rep_id id);

double get_number(table from, const char* name);
rep_id get_reference(table from, const char* name);
size_t get_length(table from, const char* name);

void set_number(table to, const char* name, double number);
void set_reference(table to, const char* name, rep_id id);
void set_text(table to, const char* name, const char* text);

/* Prints one line with the table's name and each of the named fields, whatever its kind. A null name ends the list.
 * `index` picks the vector's element for names that contain "[]". */
void print_fields(table from, size_t index, const char* const* names);
void print_outcome(const rep_client_notice* outcome);

#endif

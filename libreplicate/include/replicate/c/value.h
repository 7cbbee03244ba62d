/* Values of any table, apart from a host or client: rounding, JSON, and structs and fields known only at run time.
 *
 * A value is a struct laid out as the schema says. A type that is not in the schema is fatal. */
#ifndef REPLICATE_C_VALUE_H
#define REPLICATE_C_VALUE_H

#include <replicate/c/schema.h>

/* Gives every field the value that the wire would carry: rounded, clamped and cut to length, or the default where there
 * is none (NaN, or no member of an enum). A message's vectors are borrowed, so their elements are left as they are. */
REP_API void rep_round(const rep_schema* schema, rep_type type, void* value) REP_NOEXCEPT;

/* Every field as one JSON object on one line. Structs nest. An enum is its name, and flags are names with spaces
 * between. A reference is a decimal string or null. A float is the shortest text that reads back the same, or null if
 * it is not finite. Control characters are escaped, so the text is safe to print.
 *
 * Works as snprintf does: writes at most `capacity` bytes, terminator included, and returns the whole length. */
REP_API size_t rep_json(const rep_schema* schema, rep_type type, const void* value, char* out,
                        size_t capacity) REP_NOEXCEPT;

/* A value that owns its strings and vectors. */
typedef struct rep_value rep_value;

/* Starts at the schema's defaults, and keeps its own reference to the schema. */
REP_API rep_value* rep_value_create(const rep_schema* schema, rep_type type) REP_NOEXCEPT;
REP_API void rep_value_destroy(rep_value* value) REP_NOEXCEPT;

/* The struct, to be written, sent or spawned. It lasts until the value is next parsed or freed. */
REP_API void* rep_value_data(rep_value* value) REP_NOEXCEPT;

/* Replaces the value with a JSON object in the form of rep_json. What is left out takes its default. An enum may also
 * be a number, and an integer a decimal string. A double may come out one or two last bits off.
 *
 * Fails with REP_INVALID, naming the field and leaving the value as it was, for an unknown name, a value of the wrong
 * kind, or one outside the schema's range or length. */
REP_API rep_error* rep_value_parse(rep_value* value, rep_text json) REP_NOEXCEPT;

/* The way to one number, string or vector of a table. Look it up once, and use it on any value of that table: a
 * replica, an object, an input or a message. It never changes, so any thread may use it. */
typedef struct rep_path rep_path;

/* `name` is such as "health", "at.x" or "box.corners[1].y"; "items" for a vector, and "items[]" or "items[].count" for
 * its elements. A quaternion's floats go by their names, or as "turn[0]" to "turn[3]".
 *
 * Sets `*path`, which keeps its own reference to the schema. For a name that leads nowhere, or to a whole struct, sets
 * it to null and fails with REP_INVALID, listing the names that there are. */
REP_API rep_error* rep_path_create(const rep_schema* schema, rep_type type, rep_text name,
                                   rep_path** path) REP_NOEXCEPT;
REP_API void rep_path_destroy(rep_path* path) REP_NOEXCEPT;
/* What it leads to, or the quaternion that holds that. `field` is the table's, in an element too. */
REP_API void rep_path_describe(const rep_path* path, rep_variable_info* info) REP_NOEXCEPT;

/* Below, `value` is a struct of the path's table. `index` picks the element if the path has "[]", and is otherwise
 * ignored. A null value, or an index past the end, reads as 0 or empty. Reading a path of another kind is fatal. */

/* Any float, integer, bool, enum or reference. Beyond 2^53, use the next. */
REP_API double rep_path_get_number(const rep_path* path, const void* value, size_t index) REP_NOEXCEPT;
/* An integer, bool, enum or reference. For a ulong, these are its bits. */
REP_API int64_t rep_path_get_integer(const rep_path* path, const void* value, size_t index) REP_NOEXCEPT;
/* A string, which lasts until the value changes, or an enum's name, which is empty unless it is exactly one member. */
REP_API rep_text rep_path_get_text(const rep_path* path, const void* value, size_t index) REP_NOEXCEPT;
/* How many elements there are in the vector that the path leads to or through. */
REP_API size_t rep_path_get_length(const rep_path* path, const void* value) REP_NOEXCEPT;

/* These fail with REP_INVALID and change nothing for a path of another kind, a null value, an index past the end, or
 * something that the field cannot hold: a fraction in an integer, no member of an enum, a string or vector past its
 * max_length. Ranges and steps apply when the value is sent, as for any struct.
 *
 * `owner` is the rep_value whose struct `value` is, and keeps a message's strings and elements. Without it, setting
 * those fails. For an object or an input it may be null. */
REP_API rep_error* rep_path_set_number(const rep_path* path, void* value, size_t index, double number,
                                       rep_value* owner) REP_NOEXCEPT;
REP_API rep_error* rep_path_set_integer(const rep_path* path, void* value, size_t index, int64_t integer,
                                        rep_value* owner) REP_NOEXCEPT;
/* Copies a string, which must be UTF-8, or sets an enum by name. Flags are names with spaces between. */
REP_API rep_error* rep_path_set_text(const rep_path* path, void* value, size_t index, rep_text text,
                                     rep_value* owner) REP_NOEXCEPT;
/* New elements start at their defaults. */
REP_API rep_error* rep_path_set_length(const rep_path* path, void* value, size_t length, rep_value* owner) REP_NOEXCEPT;

#endif

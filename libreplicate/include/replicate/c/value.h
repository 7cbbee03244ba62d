/* Works with the values of any table, for tools and for bindings to other languages. It rounds them, converts them to
 * and from JSON, and reaches fields that are known only at run time. Nothing here needs a host or client, so it may be
 * used at any point in a frame.
 *
 * A value is a struct, laid out as the schema says. Passing a type that is not in the schema is fatal. */
#ifndef REPLICATE_C_VALUE_H
#define REPLICATE_C_VALUE_H

#include <replicate/c/collection.h>
#include <replicate/c/schema.h>

/* Changes every field to the value that the wire would carry: rounded, clamped and cut to length. A field that the wire
 * cannot carry, such as NaN or a number that is not in its enum, gets its default. The elements of a vector that a
 * message only borrows are left as they are. */
REP_API void rep_round(const rep_schema* schema, rep_type type, void* value) REP_NOEXCEPT;

/* Writes a value as one JSON object on one line. A struct becomes a nested object. An enum is written as its member's
 * name, and flags as names with spaces between them. A reference is a decimal string, or null. A float is the shortest
 * text that reads back as the same number, or null if it is not finite. Control characters are escaped, so the text is
 * safe to print.
 *
 * A nested table is an object too, and a list or a map is an array. A union is an object with its one member, as in
 * {"Sphere":{"radius":2}}. Whatever is absent is null. A float that its schema lets be infinite or NaN is then written
 * as "inf", "-inf" or "nan".
 *
 * Like snprintf, it writes at most `capacity` bytes, terminator included, and returns the length of the whole text. */
REP_API size_t rep_json(const rep_schema* schema, rep_type type, const void* value, char* out,
                        size_t capacity) REP_NOEXCEPT;

/* A value that owns its strings and vectors. */
typedef struct rep_value rep_value;

/* Creates a value with the schema's defaults. The value keeps its own reference to the schema. */
REP_API rep_value* rep_value_create(const rep_schema* schema, rep_type type) REP_NOEXCEPT;
REP_API void rep_value_destroy(rep_value* value) REP_NOEXCEPT;

/* Returns the value's struct, to be written, sent or spawned. It lasts until the value is next parsed, or is
 * destroyed. */
REP_API void* rep_value_data(rep_value* value) REP_NOEXCEPT;

/* Replaces the value with a JSON object in the form that rep_json writes. A field that is left out takes its default.
 * An enum may also be given as a number, and an integer as a decimal string. A double may be off in its last one or two
 * bits.
 *
 * Fails with REP_INVALID for an unknown name, a value of the wrong kind, or a value outside the schema's range or
 * length. The error names the field, and the value stays as it was. */
REP_API rep_error* rep_value_parse(rep_value* value, rep_text json) REP_NOEXCEPT;

/* A path locates one number, string, vector or collection in a table. Look it up once by name, and then use it on any
 * value of that table: a replica, an object, an input or a message. A path never changes, so any thread may use it. */
typedef struct rep_path rep_path;

/* Looks up a name such as "health", "at.x" or "box.corners[1].y". "items" names a vector, and "items[]" or
 * "items[].count" its elements. A quaternion's floats are named by their members, or as "turn[0]" to "turn[3]".
 *
 * A name goes through nested tables and the members of unions in the same way: "shape.Sphere.radius". The union itself,
 * "shape", is an enum that says which member it holds. "burning?" is a bool that says whether an optional value is
 * there. What is not there reads as its default, and setting it makes it present. A name may have only one "[]". To go
 * deeper, take an entry from its collection, and use a path of the `entry_type` on that.
 *
 * Sets `*path` to a path that keeps its own reference to the schema. If the name leads nowhere, or to a whole struct,
 * it sets `*path` to null and fails with REP_INVALID. The error lists the names that there are. */
REP_API rep_error* rep_path_create(const rep_schema* schema, rep_type type, rep_text name,
                                   rep_path** path) REP_NOEXCEPT;
REP_API void rep_path_destroy(rep_path* path) REP_NOEXCEPT;
/* Describes the variable that the path leads to. For one float of a quaternion, that is the whole quaternion. `field`
 * is the index of the table's field, even if the path leads into a vector's element. */
REP_API void rep_path_describe(const rep_path* path, rep_variable_info* info) REP_NOEXCEPT;

/* In the functions below, `value` is a struct of the path's table. If the path has "[]", `index` picks the element, and
 * otherwise it is ignored. A null value, or an index past the end, reads as 0 or as empty. Reading a path with a
 * function for another kind of variable is fatal. */

/* Reads any float, integer, bool, enum or reference. A double is exact only up to 2^53, so use rep_path_get_integer for
 * larger integers. */
REP_API double rep_path_get_number(const rep_path* path, const void* value, size_t index) REP_NOEXCEPT;
/* Reads an integer, bool, enum or reference. For a ulong, cast the result to uint64_t. */
REP_API int64_t rep_path_get_integer(const rep_path* path, const void* value, size_t index) REP_NOEXCEPT;
/* Reads a string, which lasts until the value changes. For an enum it returns the member's name, or an empty text if
 * the value is not exactly one member. */
REP_API rep_text rep_path_get_text(const rep_path* path, const void* value, size_t index) REP_NOEXCEPT;
/* Returns the number of elements in the vector that the path leads to, or into. */
REP_API size_t rep_path_get_length(const rep_path* path, const void* value) REP_NOEXCEPT;
/* Returns a list or a map, for the functions of c/collection.h. It is null if it is empty. */
REP_API const rep_collection* rep_path_get_collection(const rep_path* path, const void* value,
                                                      size_t index) REP_NOEXCEPT;

/* Each of the setters fails with REP_INVALID, and changes nothing, for a path of another kind, a null value or an index
 * past the end. It also fails for something that the field cannot hold: a fraction in an integer, a number that is not
 * in its enum, or a string or vector longer than its max_length. Ranges and steps are applied only when the value is
 * sent, as for any struct.
 *
 * A message only borrows its strings and elements, so something else must keep them. Pass as `owner` the rep_value that
 * `value` belongs to. Without an owner, setting a message's string or elements fails. For an object or an input,
 * `owner` may be null. */
REP_API rep_error* rep_path_set_number(const rep_path* path, void* value, size_t index, double number,
                                       rep_value* owner) REP_NOEXCEPT;
REP_API rep_error* rep_path_set_integer(const rep_path* path, void* value, size_t index, int64_t integer,
                                        rep_value* owner) REP_NOEXCEPT;
/* Copies a string, which must be UTF-8, or sets an enum by name. Flags are names with spaces between. */
REP_API rep_error* rep_path_set_text(const rep_path* path, void* value, size_t index, rep_text text,
                                     rep_value* owner) REP_NOEXCEPT;
/* Resizes a vector or a list. New elements start at their defaults. A map can only shrink. */
REP_API rep_error* rep_path_set_length(const rep_path* path, void* value, size_t length, rep_value* owner) REP_NOEXCEPT;
/* Sets `*field` to the place of a list or a map, through which the functions of c/collection.h change it. */
REP_API rep_error* rep_path_edit_collection(const rep_path* path, void* value, size_t index,
                                            rep_collection*** field) REP_NOEXCEPT;

#endif

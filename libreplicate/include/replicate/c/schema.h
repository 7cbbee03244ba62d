/* A game's schema, which describes its objects and messages. A game gets it from generated code, and a tool loads it
 * from .fbs files. Either does so at start-up, because a host, client or ring is created with a schema. docs/schema.md
 * describes the language.
 *
 * A schema never changes, so any thread may use it. Every name, pointer and handle that describes it lasts until the
 * last copy of the schema is freed. Passing a null schema, or an index that is past its count, is fatal. */
#ifndef REPLICATE_C_SCHEMA_H
#define REPLICATE_C_SCHEMA_H

#include <replicate/c/base.h>

typedef struct rep_schema rep_schema;

/* A .fbs file that is in memory. Its text may have any encoding that a file may have. */
typedef struct rep_schema_file {
  const char* path; /* Such as "game.fbs" or "shared/items.fbs". Either kind of slash separates its folders. */
  rep_text text;
} rep_schema_file;

typedef struct rep_schema_options {
  uint32_t size;
  /* Folders to search for an included file that is not beside the file that names it. "replicate.fbs" is built in, and
   * needs none. */
  const char* const* include_dirs;
  size_t include_dir_count;
  /* Unless this is null, these files take the place of the file system, which is then never read. Paths and includes
   * are looked up among them by the same rules. They need not outlive the call. */
  const rep_schema_file* files;
  size_t file_count;
} rep_schema_options;

/* Each of the next three functions sets `*schema` to a schema that the caller frees, or to null if it fails. The error
 * is then REP_BAD_SCHEMA, and its message has a line for each mistake: "FILE:LINE: error: Table.field: what is wrong;
 * the fix". Paths are UTF-8, and `options` may be null. */

/* Loads .fbs files. Several files combine into one schema, and their order does not matter. */
REP_API rep_error* rep_schema_load(const char* const* paths, size_t count, const rep_schema_options* options,
                                   rep_schema** schema) REP_NOEXCEPT;
/* Parses `text` as if it were a file at the path `name`. That path appears in messages, and includes are looked for
 * beside it. */
REP_API rep_error* rep_schema_parse(rep_text text, const char* name, const rep_schema_options* options,
                                    rep_schema** schema) REP_NOEXCEPT;
/* Loads a binary schema (.bfbs) that was made with FlatBuffers' built-in attributes kept. Generated code holds one of
 * these. The bytes need not outlive the call. */
REP_API rep_error* rep_schema_from_binary(const void* data, size_t size, rep_schema** schema) REP_NOEXCEPT;

/* Returns a second handle to the same schema. Free each handle separately. */
REP_API rep_schema* rep_schema_copy(const rep_schema* schema) REP_NOEXCEPT;
REP_API void rep_schema_free(rep_schema* schema) REP_NOEXCEPT;

/* Sets `*accepting` to a new handle of `schema`, which the caller frees. A host that is made with it also takes clients
 * that have the schema `older`, besides those that `schema` accepts already. What `older` itself accepts is not added.
 * If any change from `older` would break such a client, `*accepting` is null, and the error is REP_BAD_SCHEMA with a
 * line for each of those changes. docs/patching.md has the rules. */
REP_API rep_error* rep_schema_accept(const rep_schema* schema, const rep_schema* older,
                                     rep_schema** accepting) REP_NOEXCEPT;
/* Lists the older schemas that a schema accepts, in the order in which they were added. It returns null for an index
 * that is past the last. The handle lasts as long as `schema`, and the caller must not free it. */
REP_API const rep_schema* rep_schema_accepted(const rep_schema* schema, size_t index) REP_NOEXCEPT;

/* A host takes a client whose schema has the fingerprint of its own, or of one that its own accepts. */
REP_API uint64_t rep_schema_fingerprint(const rep_schema* schema) REP_NOEXCEPT;

typedef enum rep_kind {
  REP_KIND_OBJECT = 0,
  REP_KIND_INPUT = 1,
  REP_KIND_HELLO = 2,
  REP_KIND_REQUEST = 3,
  REP_KIND_COMMAND = 4,
  REP_KIND_EFFECT = 5,
  REP_KIND_EVENT = 6,
  REP_KIND_VALUE = 7, /* A table without a kind, which travels only inside others. */
  REP_KIND_MAX = 0x7fffffff
} rep_kind;

/* The audience of an object or a field. A field's is never NEARBY. */
typedef enum rep_seen_by {
  REP_SEEN_BY_NEARBY = 0,
  REP_SEEN_BY_EVERYONE = 1,
  REP_SEEN_BY_TEAM = 2,
  REP_SEEN_BY_OWNER = 3,
  REP_SEEN_BY_HOST = 4,
  REP_SEEN_BY_MAX = 0x7fffffff
} rep_seen_by;

typedef enum rep_scalar {
  REP_SCALAR_BOOL = 0,
  REP_SCALAR_I8 = 1,
  REP_SCALAR_U8 = 2,
  REP_SCALAR_I16 = 3,
  REP_SCALAR_U16 = 4,
  REP_SCALAR_I32 = 5,
  REP_SCALAR_U32 = 6,
  REP_SCALAR_I64 = 7,
  REP_SCALAR_U64 = 8,
  REP_SCALAR_F32 = 9,
  REP_SCALAR_F64 = 10,
  REP_SCALAR_MAX = 0x7fffffff
} rep_scalar;

/* What a variable holds in memory, and which values are valid. */
typedef enum rep_coding {
  REP_CODING_INTEGER = 0,    /* A bool, integer or enum from `lowest` to `highest`; for an enum, only its members. */
  REP_CODING_EXACT = 1,      /* Any finite float or double. */
  REP_CODING_QUANTISED = 2,  /* A float or double from `minimum` to `maximum`, sent to the nearest `step`. */
  REP_CODING_ANGLE = 3,      /* Any finite float or double. It arrives wrapped to `minimum`..`maximum`. */
  REP_CODING_QUATERNION = 4, /* Four floats, which together have a length of 1. */
  REP_CODING_REFERENCE = 5,  /* A rep_id. */
  REP_CODING_STRING = 6,     /* Up to `max_length` bytes of UTF-8, laid out as c/base.h says. */
  REP_CODING_VECTOR = 7,     /* Up to `max_length` elements: a rep_list if borrowed, or else a `rep_vector*`. */
  REP_CODING_DYNAMIC_STRING = 8, /* Up to `max_length` bytes of UTF-8, as a `rep_string*`. */
  REP_CODING_COLLECTION = 9,     /* Up to `max_length` entries, as a `rep_collection*`. */
  REP_CODING_MAX = 0x7fffffff
} rep_coding;

/* Describes the memory of a table's struct, or of one element of a vector. */
typedef struct rep_layout rep_layout;
typedef struct rep_enum rep_enum;

/* Describes one table. Most members are the attributes of the same name, which docs/schema.md explains. */
typedef struct rep_type_info {
  uint32_t size;
  rep_type type;
  const char* name; /* The qualified name, such as "coop.Player". */
  rep_kind kind;
  rep_seen_by audience;    /* Only for an object. */
  rep_type input;          /* The table that `controlled_by` names, or 0. */
  const rep_enum* refusal; /* The enum that `refusal` names, or null. */
  const rep_layout* layout;
  uint32_t field_count;
  int32_t position_field; /* The index of the field that is marked `position`, or holds that, or -1. */
  int32_t parent_field;   /* The index of the field that is marked `parent`, or -1. */
  float priority;
  float radius;   /* 0 if the viewpoint's radius applies. */
  float max_rate; /* Updates a second, or 0 for every tick. */
  bool atomic;
  bool history;
  /* The indices in `layout` of the position's coordinates, at whatever depth they lie. There are 0, 2 or 3. */
  const uint32_t* position_variables;
  uint32_t position_variable_count;
} rep_type_info;

typedef struct rep_field_info {
  uint32_t size;
  const char* name;
  uint32_t id;     /* The field's id in the FlatBuffers table. */
  uint32_t offset; /* Where the field starts in the table's struct, in bytes. */
  uint32_t bytes;
  /* An index into the type's layout, in which a field's variables are consecutive. The exception is a field of a nested
   * table that has a narrower audience than the table, whose variables come later. */
  uint32_t first_variable;
  uint32_t variable_count;
  rep_seen_by audience;
  bool notify;
} rep_field_info;

typedef struct rep_layout_info {
  uint32_t size;
  uint32_t bytes;
  uint32_t alignment; /* At most 16. */
  uint32_t variable_count;
  const void* defaults; /* A valid value of `bytes` bytes, which may be copied with memcpy. */
  /* True for a message that no other table holds, in which a string is a rep_text and a vector is a rep_list. The
   * tables and unions inside it own their contents all the same, so see each variable's `borrowed`. */
  bool borrowed;
} rep_layout_info;

/* Describes a variable, which is one number, quaternion, reference, string, vector or collection. A field that is a
 * struct, an array, a union or a table is flattened into several variables.
 *
 * An optional value or table has a variable more, which is a bool that says whether it is there. A union has an enum
 * that says which member is there, counting from 1. Both are called selectors, and have the path of their field. The
 * variables of a value that is not there hold their defaults. */
typedef struct rep_variable_info {
  uint32_t size;
  const char* path; /* Such as "Player.at.x", or "Player.items[].count" in a vector's element. */
  rep_coding coding;
  rep_scalar scalar; /* Has no meaning for a string or vector. */
  uint32_t field;    /* The index of the field that it is part of. 0 in a vector's element. */
  uint32_t offset;   /* Where the variable starts in its layout, in bytes. */
  uint32_t bytes;
  /* The size of a whole value in the packed encoding. For a string or vector, this is the size of its length. */
  uint32_t bits;
  int64_t lowest; /* For REP_SCALAR_U64, read `lowest` and `highest` as uint64_t. */
  int64_t highest;
  double minimum;
  double maximum;
  double step;
  uint32_t max_length;
  uint32_t real_part;          /* Which of a quaternion's floats is w. */
  rep_type target;             /* The type of object that a reference names, or 0 for any. */
  const rep_enum* enumeration; /* Null unless it is an enum. */
  const rep_layout* element;   /* Null unless it is a vector or a collection. */
  bool smooth;
  bool predicted;
  bool press;
  /* If the elements are tables or unions, the rep_type by which rep_schema_type describes them. Otherwise 0. */
  uint64_t entry_type;
  int32_t key; /* For a map, the index of the key among the variables of `element`. Otherwise -1. */
  /* The variable is there only if the selector with this index is there and has the value `selected`. The index is -1
   * for a variable that is always there. */
  int32_t selector;
  uint32_t selected;
  rep_seen_by audience;
  bool selects;  /* It is a selector. */
  bool borrowed; /* It is a rep_text or a rep_list. */
  bool boxed;    /* It is a collection that stands for one table, which may hold itself. */
} rep_variable_info;

typedef struct rep_enum_info {
  uint32_t size;
  const char* name; /* The qualified name. */
  rep_scalar scalar;
  uint32_t member_count;
  bool flags; /* The members are bit flags. Any combination of them is valid, and so is 0. */
} rep_enum_info;

/* These list the schema's tables that have a kind, in order of name. */
REP_API size_t rep_schema_type_count(const rep_schema* schema) REP_NOEXCEPT;
REP_API rep_type rep_schema_type_at(const rep_schema* schema, size_t index) REP_NOEXCEPT;
/* Finds a type by its qualified name, or by the last part of that name if no other type shares it. Returns 0 if there
 * is none. */
REP_API rep_type rep_schema_find_type(const rep_schema* schema, rep_text name) REP_NOEXCEPT;
/* Returns the type of the schema's hello table, or 0 if it has none. */
REP_API rep_type rep_schema_hello(const rep_schema* schema) REP_NOEXCEPT;
/* Describes a type, which may be of the kind VALUE. Returns false if the schema has no such type. */
REP_API bool rep_schema_type(const rep_schema* schema, rep_type type, rep_type_info* info) REP_NOEXCEPT;
/* Describes one of a type's fields, which are in the order of its struct. A type that is not in the schema is fatal. */
REP_API void rep_schema_field(const rep_schema* schema, rep_type type, size_t index, rep_field_info* info) REP_NOEXCEPT;

REP_API void rep_layout_describe(const rep_layout* layout, rep_layout_info* info) REP_NOEXCEPT;
REP_API void rep_layout_variable(const rep_layout* layout, size_t index, rep_variable_info* info) REP_NOEXCEPT;

REP_API void rep_enum_describe(const rep_enum* enumeration, rep_enum_info* info) REP_NOEXCEPT;
/* Returns the name of the member at `index`, and sets `*value` unless `value` is null. Members are in order of
 * value. */
REP_API const char* rep_enum_member(const rep_enum* enumeration, size_t index, int64_t* value) REP_NOEXCEPT;
/* The name of an enum's member, which lasts as long as the schema. Null if no member has this value. */
REP_API const char* rep_enum_name(const rep_enum* enumeration, int64_t value) REP_NOEXCEPT;

#endif

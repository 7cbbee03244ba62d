/* A game's schema: built into generated code, or loaded from .fbs files by a tool. docs/schema.md has the language.
 *
 * A schema never changes, so any thread may use it. Every name, pointer and handle that describes it lasts until the
 * last copy of the schema is freed. A null schema, or an index past its count, is fatal. */
#ifndef REPLICATE_C_SCHEMA_H
#define REPLICATE_C_SCHEMA_H

#include <replicate/c/base.h>

typedef struct rep_schema rep_schema;

typedef struct rep_schema_options {
  uint32_t size;
  /* Searched for an include that is not beside the file that names it. "replicate.fbs" is built in. */
  const char* const* include_dirs;
  size_t include_dir_count;
} rep_schema_options;

/* Each of these three sets `*schema`, to null on failure. The error is REP_BAD_SCHEMA, and its message has a line for
 * each mistake: "FILE:LINE: error: Table.field: what is wrong; the fix". Paths are UTF-8, and options may be null. */

/* Several files combine into one schema, in any order. */
REP_API rep_error* rep_schema_load(const char* const* paths, size_t count, const rep_schema_options* options,
                                   rep_schema** schema) REP_NOEXCEPT;
/* `text` stands for a file at the path `name`, both in messages and for finding includes. */
REP_API rep_error* rep_schema_parse(rep_text text, const char* name, const rep_schema_options* options,
                                    rep_schema** schema) REP_NOEXCEPT;
/* From a binary schema (.bfbs) with built-in attributes, as generated code holds. The bytes are not kept. */
REP_API rep_error* rep_schema_from_binary(const void* data, size_t size, rep_schema** schema) REP_NOEXCEPT;

/* A second handle to the same schema, to be freed on its own. */
REP_API rep_schema* rep_schema_copy(const rep_schema* schema) REP_NOEXCEPT;
REP_API void rep_schema_free(rep_schema* schema) REP_NOEXCEPT;

/* A host accepts only clients whose schema has the same fingerprint. */
REP_API uint64_t rep_schema_fingerprint(const rep_schema* schema) REP_NOEXCEPT;

typedef enum rep_kind {
  REP_KIND_OBJECT = 0,
  REP_KIND_INPUT = 1,
  REP_KIND_HELLO = 2,
  REP_KIND_REQUEST = 3,
  REP_KIND_COMMAND = 4,
  REP_KIND_EFFECT = 5,
  REP_KIND_EVENT = 6,
  REP_KIND_MAX = 0x7fffffff
} rep_kind;

/* Who sees an object or a field. A field is never NEARBY. */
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
  REP_CODING_QUATERNION = 4, /* Four floats, of length 1 together. */
  REP_CODING_REFERENCE = 5,  /* A rep_id. */
  REP_CODING_STRING = 6,     /* Up to `max_length` bytes of UTF-8, laid out as c/base.h says. */
  REP_CODING_VECTOR = 7,     /* Up to `max_length` elements: a rep_list if borrowed, or else a `rep_vector*`. */
  REP_CODING_MAX = 0x7fffffff
} rep_coding;

/* The struct of a table, or one element of a vector. */
typedef struct rep_layout rep_layout;
typedef struct rep_enum rep_enum;

typedef struct rep_type_info {
  uint32_t size;
  rep_type type;
  const char* name; /* Qualified: "coop.Player". */
  rep_kind kind;
  rep_seen_by audience;    /* Of an object. */
  rep_type input;          /* What `controlled_by` names, or 0. */
  const rep_enum* refusal; /* What `refusal` names, or null. */
  const rep_layout* layout;
  uint32_t field_count;
  int32_t position_field; /* An index, or -1 for none. */
  int32_t parent_field;   /* An index, or -1 for none. */
  float priority;
  float radius;   /* 0 for the viewpoint's. */
  float max_rate; /* 0 for every tick. */
  bool atomic;
  bool history;
} rep_type_info;

typedef struct rep_field_info {
  uint32_t size;
  const char* name;
  uint32_t id;     /* In the FlatBuffers table. */
  uint32_t offset; /* Of its bytes in the table's struct. */
  uint32_t bytes;
  uint32_t first_variable; /* Its variables are consecutive in the type's layout. */
  uint32_t variable_count;
  rep_seen_by audience;
  bool notify;
} rep_field_info;

typedef struct rep_layout_info {
  uint32_t size;
  uint32_t bytes;
  uint32_t alignment; /* At most 8. */
  uint32_t variable_count;
  const void* defaults; /* `bytes` bytes that are a valid value, and may be copied as they lie. */
  bool borrowed;        /* A message's: a string is a rep_text and a vector a rep_list. */
} rep_layout_info;

/* One number, quaternion, reference, string or vector. Nested structs and arrays are flattened into these. */
typedef struct rep_variable_info {
  uint32_t size;
  const char* path; /* Such as "Player.at.x", or "Player.items[].count" in an element. */
  rep_coding coding;
  rep_scalar scalar; /* Not for a string or vector. */
  uint32_t field;    /* An index; 0 in an element. */
  uint32_t offset;   /* Of its bytes in the layout. */
  uint32_t bytes;
  uint32_t bits;  /* Of a whole value on the packed wire; for a string or vector, of its length. */
  int64_t lowest; /* For REP_SCALAR_U64, read these two as uint64_t. */
  int64_t highest;
  double minimum;
  double maximum;
  double step;
  uint32_t max_length;
  uint32_t real_part;          /* Which of a quaternion's floats is w. */
  rep_type target;             /* What a reference names; 0 for any object. */
  const rep_enum* enumeration; /* Null unless it is an enum. */
  const rep_layout* element;   /* Null unless it is a vector. */
  bool smooth;
  bool predicted;
  bool press;
} rep_variable_info;

typedef struct rep_enum_info {
  uint32_t size;
  const char* name; /* Qualified. */
  rep_scalar scalar;
  uint32_t member_count;
  bool flags; /* Any combination of members is valid, and so is none. */
} rep_enum_info;

/* Types are in order of name. */
REP_API size_t rep_schema_type_count(const rep_schema* schema) REP_NOEXCEPT;
REP_API rep_type rep_schema_type_at(const rep_schema* schema, size_t index) REP_NOEXCEPT;
/* By qualified name, or by its last part if only one type has that. 0 if there is none. */
REP_API rep_type rep_schema_find_type(const rep_schema* schema, rep_text name) REP_NOEXCEPT;
/* 0 if the schema has no hello. */
REP_API rep_type rep_schema_hello(const rep_schema* schema) REP_NOEXCEPT;
/* False if the schema has no such type. */
REP_API bool rep_schema_type(const rep_schema* schema, rep_type type, rep_type_info* info) REP_NOEXCEPT;
/* Fields are in the order of the struct. A type that is not in the schema is fatal. */
REP_API void rep_schema_field(const rep_schema* schema, rep_type type, size_t index, rep_field_info* info) REP_NOEXCEPT;

REP_API void rep_layout_describe(const rep_layout* layout, rep_layout_info* info) REP_NOEXCEPT;
REP_API void rep_layout_variable(const rep_layout* layout, size_t index, rep_variable_info* info) REP_NOEXCEPT;

REP_API void rep_enum_describe(const rep_enum* enumeration, rep_enum_info* info) REP_NOEXCEPT;
/* Members are in order of value. Returns the name, and sets `*value` unless that is null. */
REP_API const char* rep_enum_member(const rep_enum* enumeration, size_t index, int64_t* value) REP_NOEXCEPT;
/* The name of an enum's member, which lasts as long as the schema. Null if no member has this value. */
REP_API const char* rep_enum_name(const rep_enum* enumeration, int64_t value) REP_NOEXCEPT;

#endif

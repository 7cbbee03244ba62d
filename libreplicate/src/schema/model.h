// The model of a checked schema: how each table lies in memory, and how each value is represented on the wire. It is
// built once, before any host or client exists, and never changes afterwards. Hosts, clients, both encodings, the
// generator and the tools all work from it.
#pragma once

#include <array>
#include <cstdint>
#include <forward_list>
#include <memory>
#include <string>
#include <vector>

#include <replicate/c/schema.h>

#include "base/bytes.h"
#include "schema/location.h"
#include "schema/string_storage.h"

namespace replicate::impl {

// What a table is for. A Value has no kind in the schema, and travels only inside other tables.
enum class Kind : std::uint8_t { Object, Input, Hello, Request, Command, Effect, Event, Value };
// Which clients are sent the objects of a type.
enum class Audience : std::uint8_t { Nearby, Everyone, Team, Owner, Host };
enum class Scalar : std::uint8_t { Bool, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64 };

// Which of an object's fields a viewer may see. Each level includes the levels before it.
enum class FieldAccess : std::uint8_t { Public, Team, Owner, Host };

// How a variable is held in memory, and how it converts to its wire value. A wire value is a run of 32-bit words. It is
// what the host compares to detect a change, and what an encoding packs into bits.
enum class Coding : std::uint8_t {
  Integer,     // A bool, integer or enum. The wire value is value - `lowest`, in two words if `bits` > 32.
  Exact,       // A float or double. The wire value is its bits, in one or two words.
  Quantised,   // A float or double. One word q in 0..`span` stands for `origin` + (q + `lowest`) * `step`.
  Angle,       // A float or double. One word of `bits` bits counts `step`s round the circle.
  Quaternion,  // Four floats. Two words hold the largest one's index and the other three, in `bits` bits each.
  Reference,   // An object's id, in two words.
  // The wire value is a length word, then `max_length` bytes padded to whole words. A borrowed string is a rep_text and
  // has no words.
  String,
  // The rest are *indirect*: their contents lie outside the struct, and they have no words. codec/value/operations.h
  // has the operations on each.
  Vector,         // A rep_vector*, or if borrowed a rep_list. Its elements hold nothing that is indirect.
  DynamicString,  // A rep_string*.
  Collection,     // A rep_collection*: a list, a map, or a boxed table, which is a list of at most one.
};

// Which values that are not finite a float may have. Its default decides that.
enum class NonFinite : std::uint8_t { None, Infinite, Any };

// Whatever memory holds a struct for the game is aligned to this, or to the struct's own alignment. The memory comes
// from operator new, which gives only 8 on most 32-bit systems.
constexpr std::size_t kMostAlignment = __STDCPP_DEFAULT_NEW_ALIGNMENT__ >= 16 ? 16 : 8;

// The most collections that may lie one inside another in any value.
constexpr unsigned kMostDepth = 32;

constexpr bool is_real(Scalar scalar) { return scalar == Scalar::F32 || scalar == Scalar::F64; }

constexpr std::uint32_t size_of(Scalar scalar) {
  constexpr std::array<std::uint32_t, 11> kSizes{1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
  return kSizes[static_cast<std::size_t>(scalar)];
}

struct Enum {
  struct Member {
    std::string name;
    std::int64_t value = 0;
  };

  std::string name;  // With its namespace.
  Scalar scalar = Scalar::U8;
  bool flags = false;           // If set, any combination of members is valid.
  std::vector<Member> members;  // Sorted by value.
  Location location = {};
};

struct Layout;
struct Schema;
struct Type;

// The smallest unit of state that changes and is sent alone: a number, quaternion, reference, string, vector or
// collection. Structs, fixed arrays, unions and nested tables are flattened into variables.
//
// An optional value, and a table that is not `required`, has one more variable: a bool that says whether it is there. A
// union has one that says which member is there, counting from 1. Both are called *selectors*. A value that is not
// there still has its variables, which hold their defaults.
struct Variable {
  bool indirect() const { return coding >= Coding::Vector; }
  bool is_string() const { return coding == Coding::String || coding == Coding::DynamicString; }

  Coding coding = Coding::Integer;
  Scalar scalar = Scalar::U8;
  FieldAccess access = FieldAccess::Public;  // The lowest level that may see the variable.
  // The width on the wire, which is 0 for an integer with only one possible value. For a quaternion it is the width of
  // each component, and for a string or vector the width of its length.
  std::uint8_t bits = 0;
  bool smooth = false;     // Clients interpolate it between updates. Only floats and quaternions can be smooth.
  bool predicted = false;  // A client can simulate it ahead of the host.
  bool press = false;      // It is part of an input, and stays set for only one step.
  bool borrowed = false;   // It is a string or vector that points to memory which the struct does not own.
  bool keyed = false;      // It is a collection that is a map.
  bool selects = false;    // It is a selector.
  NonFinite non_finite = NonFinite::None;
  std::uint8_t real_part = 3;  // Which of a quaternion's floats is w.
  std::uint32_t offset = 0;    // In bytes, from the start of the table's struct or of the vector's element.
  std::uint32_t size = 0;      // In bytes of memory.
  std::uint32_t word = 0;      // The index of its first word in the layout's wire value.
  std::uint32_t words = 0;
  std::uint32_t field = 0;  // The index in Type::fields of the field that it is part of, at whatever depth.
  // The variables of the innermost field that holds it. There are several only if that is a struct.
  std::uint32_t field_first = 0;
  std::uint32_t field_count = 1;
  // The variable is there only if the selector with this index is there and has the value `selected`. A selector comes
  // before the variables that depend on it. The index is -1 for a variable that is always there.
  std::int32_t selector = -1;
  std::uint32_t selector_offset = 0;
  std::uint8_t selected = 0;
  // The members of one innermost struct or array share a number, and every other variable has its own. Variables that
  // share one tend to change together, so the packed encoding may group them.
  std::uint32_t cluster = 0;
  std::int64_t lowest = 0;  // See Coding. For a U64, this holds the bits of the unsigned value.
  std::uint64_t span = 0;   // The largest wire value of an Integer, Quantised or Angle.
  double origin = 0;
  double step = 0;
  double minimum = 0;  // With `maximum`, the declared range of a Quantised, or the range that an Angle decodes to.
  double maximum = 0;
  std::uint32_t max_length = 0;
  rep_type target = 0;  // The type that a reference points to, or 0 for any object.
  const Enum* enumeration = nullptr;
  const Type* entry = nullptr;      // The type of each element, for a vector or a collection.
  const Layout* element = nullptr;  // Its layout.
  std::string path;                 // The name that errors and tools show, such as "Player.at.x".
};

// Reads a string of any coding from the struct `value`.
std::string_view load_string(const Variable& variable, const void* value);

// The memory layout of a table's struct, or of one element of a vector. It follows C's natural alignment. FlatBuffers
// structs keep their own layout inside it, so they can be copied to and from a FlatBuffer unchanged.
struct Layout {
  std::uint32_t size = 0;  // In bytes, and at least 1.
  std::uint32_t alignment = 1;
  std::uint32_t words = 0;
  // True for a message that no other table holds. Its own strings, and its vectors of anything but tables and unions,
  // are then borrowed.
  bool borrowed = false;
  const Type* type = nullptr;  // The type whose layout this is.
  // Sorted by access level, then by field, then by offset, so each viewer sees a prefix of the list. The words of the
  // wire value are in the same order.
  std::vector<Variable> variables;
  std::vector<std::uint32_t> owning;  // The indices of the variables that are indirect and not borrowed.
  // A valid value of `size` bytes, with empty vectors and identity quaternions. Its strings belong to the schema.
  Buffer defaults;
};

struct Struct;
struct Union;

// The declared type of a field or of a struct's member. Variables are flat, so code that must show the nesting uses
// this instead: the generator and JSON.
struct Shape {
  enum class Form : std::uint8_t { Scalar, Struct, String, Table, Union };

  Form form = Form::Scalar;  // For a vector or an array, this describes one element.
  Scalar scalar = Scalar::U8;
  const Enum* enumeration = nullptr;
  const Struct* structure = nullptr;
  const Type* table = nullptr;
  const Union* variant = nullptr;
  // A scalar that is declared `= null`, or a table that is neither `required` nor boxed. In memory its selector follows
  // its value. A vector is never optional, and nor is a union or one of its members.
  bool optional = false;
  // A table that may hold the table or union which declares this field, and so cannot lie inside that. It is a
  // collection of at most one entry.
  bool boxed = false;
  bool reference = false;
  rep_type target = 0;
  bool vector = false;
  std::uint32_t array_length = 0;  // Above 0 for a struct's fixed array.
};

struct Struct {
  struct Member {
    std::string name;
    Shape shape;
    std::uint32_t offset = 0;
  };

  std::string name;  // With its namespace.
  std::uint32_t size = 0;
  std::uint32_t alignment = 1;
  std::vector<Member> members;
  // A value of `size` bytes that follows the struct's own attributes. A field that holds the struct may add attributes,
  // and so have other defaults.
  Buffer defaults;
};

// The size in bytes of one scalar or struct of this shape, ignoring any array or vector around it.
inline std::uint32_t plain_size(const Shape& shape) {
  return shape.form == Shape::Form::Struct ? shape.structure->size : size_of(shape.scalar);
}

// A table's field, or a union's member, as it was declared. Offsets and indices are those of the outermost layout,
// however deep the field lies in it.
struct Field {
  // Whether `members` describes it. If not, its value is the run of variables that the field gives.
  bool is_inline() const { return shape.form >= Shape::Form::Table && !shape.vector && !shape.boxed; }

  std::string name;
  Shape shape;
  // The field's id in the FlatBuffers table. A union also takes the id before, for its type. For a union's member, this
  // is the value of that type.
  std::uint16_t id = 0;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;  // With its selector, if it has one.
  std::uint32_t alignment = 1;
  // The variables of its value, without its selector. For an inline field, these are the selector and those of the
  // members' variables that have the field's own access.
  std::uint32_t first_variable = 0;
  std::uint32_t variable_count = 0;
  std::int32_t selector = -1;                // The index of its selector, if it is optional or a union.
  FieldAccess access = FieldAccess::Public;  // It is never lower than that of a field around it.
  bool notify = false;
  bool required = false;
  std::vector<Field> members;  // An inline table's fields by id, or a union's members in the order of its selector.
  Location location;           // Where it is declared.
};

struct DeprecatedField {
  std::string name;
  std::uint16_t id = 0;
};

// In memory a union is all of its members side by side, and then its selector. They are nested from the right, as in
// `struct { A a; struct { B b; struct { uint8_t selector; }; }; }`.
struct Union {
  std::string name;  // With its namespace.
  Enum tags;         // The names of the selector's values. 0 is NONE.
  // The offsets are from the union's start. The indices of variables are not set.
  std::vector<Field> members;
  std::uint32_t size = 1;
  std::uint32_t alignment = 1;
  std::uint32_t selector_offset = 0;
};

// One table of the schema. The elements of a vector that are not tables have a Type too, which is called *bare*.
struct Type {
  // What a value holds at any depth, the entries of its collections included.
  struct Contents {
    bool references = false;
    bool smooth = false;
    bool notify = false;
    bool restricted = false;  // A variable whose audience is the team or the owner.
    bool team = false;        // One whose audience is the team.
  };

  std::string name;         // With its namespace.
  rep_type key = 0;         // A hash of the name, by which the API identifies the type.
  std::uint16_t index = 0;  // Its index among the types of the same kind. The packed encoding sends this number.
  Kind kind = Kind::Object;
  Audience audience = Audience::Nearby;
  bool unplaced = false;  // The object's audience is everyone only because it has no position and no parent.
  bool bare = false;      // It has a single field without a name, which is the element.
  bool attached = false;  // The object's position and rotation are relative to its parent.
  bool shared = false;    // The input is passed on to the clients that predict its object.
  bool atomic = false;    // A client always holds the whole state of a single tick.
  bool history = false;   // The host keeps recent states, for lag compensation.
  float priority = 1;
  float radius = 0;               // 0 means that the viewpoint's radius applies.
  float max_rate = 0;             // The most updates a second to one client. 0 allows one in every tick.
  const Type* input = nullptr;    // The input table that controls objects of this type, if any.
  const Enum* refusal = nullptr;  // The reasons that the host may give for refusing this message, if any.
  std::vector<Field> fields;      // Sorted by id. Deprecated fields are left out.
  std::vector<DeprecatedField> deprecated;
  std::int32_t key_field = -1;  // The index of the field marked `key`, or -1.
  Contents contents;
  const Schema* schema = nullptr;
  Location location;
  Layout layout;
  std::array<std::uint32_t, 4> visible{};  // For each FieldAccess, how many of the variables it may see.
  std::vector<std::uint32_t> position;     // The indices of the position's two or three variables, or empty.
  std::int32_t parent = -1;                // The index of the variable marked `parent`, or -1.
  std::int32_t rotation = -1;  // The index of the first public quaternion, or else of the first public angle, or -1.

  std::uint32_t visible_to(FieldAccess access) const { return visible[static_cast<std::size_t>(access)]; }
  // The index of the key's variable. The type must have a key.
  std::uint32_t key_variable() const { return fields[static_cast<std::size_t>(key_field)].first_variable; }
};

// The parts of a schema point to each other, so they are allocated one by one and never move.
struct Schema : std::enable_shared_from_this<Schema> {
  std::vector<std::unique_ptr<Enum>> enums;
  std::vector<std::unique_ptr<Struct>> structs;  // Each struct comes after those that it contains.
  std::vector<std::unique_ptr<Union>> unions;    // Only those that some table with a kind reaches.
  std::vector<std::unique_ptr<Type>> types;      // The tables that have a kind, sorted by name.
  std::vector<std::unique_ptr<Type>> values;     // The other tables that those reach, sorted by name.
  std::vector<std::unique_ptr<Type>> bare_types;
  std::vector<const Type*> tables;  // `types` and `values`. Each comes after those that lie inline in it.
  std::forward_list<StringStorage> default_strings;
  std::vector<const Type*> objects;  // Indexed by Type::index.
  std::vector<const Type*> inputs;   // Indexed by Type::index.
  std::vector<const Type*> by_key;   // `types`, sorted by key.
  const Type* hello = nullptr;
  std::uint64_t fingerprint = 0;
  Buffer binary;  // The .bfbs that it was built from, which saves and recordings hold.

  // Returns null if no table with a kind has this key.
  const Type* find(rep_type key) const;
  // Also finds the tables in `values`, more slowly, and by its name the bare type of a union.
  const Type* find_table(rep_type key) const;
};

struct AcceptedSchema;

}  // namespace replicate::impl

struct rep_schema {
  std::shared_ptr<const replicate::impl::Schema> model;
  std::vector<std::shared_ptr<const replicate::impl::AcceptedSchema>> accepted = {};  // See schema/accepted.h.
};

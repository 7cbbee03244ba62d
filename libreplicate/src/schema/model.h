// The model of a checked schema: how each table lies in memory, and how each value is represented on the wire. It is
// built once, before any host or client exists, and never changes afterwards. Hosts, clients, both encodings, the
// generator and the tools all work from it.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <replicate/c/schema.h>

#include "base/bytes.h"

namespace replicate::impl {

// What a table is for.
enum class Kind : std::uint8_t { Object, Input, Hello, Request, Command, Effect, Event };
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
  // The wire value is a length word, then `max_length` bytes padded to whole words. In a message, a string is a
  // rep_text and has no words.
  String,
  // A rep_vector*, or in a message a rep_list. It has no words, because its elements are stored separately.
  Vector,
};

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
};

struct Layout;

// The smallest unit of state that changes and is sent alone: a number, quaternion, reference, string or vector. Nested
// structs and fixed arrays are flattened into variables.
struct Variable {
  Coding coding = Coding::Integer;
  Scalar scalar = Scalar::U8;
  FieldAccess access = FieldAccess::Public;  // The lowest level that may see the variable.
  // The width on the wire, which is 0 for an integer with only one possible value. For a quaternion it is the width of
  // each component, and for a string or vector the width of its length.
  std::uint8_t bits = 0;
  bool smooth = false;         // Clients interpolate it between updates. Only floats and quaternions can be smooth.
  bool predicted = false;      // A client can simulate it ahead of the host.
  bool press = false;          // It is part of an input, and stays set for only one step.
  std::uint8_t real_part = 3;  // Which of a quaternion's floats is w.
  std::uint32_t offset = 0;    // In bytes, from the start of the table's struct or of the vector's element.
  std::uint32_t size = 0;      // In bytes of memory.
  std::uint32_t word = 0;      // The index of its first word in the layout's wire value.
  std::uint32_t words = 0;
  std::uint32_t field = 0;  // Its field's index in Type::fields, or 0 inside a vector's element.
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
  std::shared_ptr<const Layout> element;  // The layout of each element, for a vector.
  std::string path;                       // The name that errors and tools show, such as "Player.at.x".
};

// The memory layout of a table's struct, or of one element of a vector. It follows C's natural alignment. FlatBuffers
// structs keep their own layout inside it, so they can be copied to and from a FlatBuffer unchanged.
struct Layout {
  std::uint32_t size = 0;  // In bytes, and at least 1.
  std::uint32_t alignment = 1;
  std::uint32_t words = 0;
  bool borrowed = false;  // True for a message, whose strings and vectors point to memory that it does not own.
  // Sorted by access level, then by field, then by offset, so each viewer sees a prefix of the list. The words of the
  // wire value are in the same order.
  std::vector<Variable> variables;
  Buffer defaults;  // A valid value of `size` bytes, with empty vectors and identity quaternions.
};

struct Struct;

// The declared type of a field or of a struct's member. Variables are flat, so code that must show the nesting uses
// this instead: the generator and JSON.
struct Shape {
  enum class Form : std::uint8_t { Scalar, Struct, String };

  Form form = Form::Scalar;  // For a vector or an array, this describes one element.
  Scalar scalar = Scalar::U8;
  const Enum* enumeration = nullptr;
  const Struct* structure = nullptr;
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

// A table's field as it was declared. It covers a run of the layout's variables.
struct Field {
  std::string name;
  Shape shape;
  std::uint16_t id = 0;  // The field's id in the FlatBuffers table.
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  std::uint32_t alignment = 1;
  std::uint32_t first_variable = 0;
  std::uint32_t variable_count = 0;
  FieldAccess access = FieldAccess::Public;
  bool notify = false;
};

// One table of the schema.
struct Type {
  std::string name;         // With its namespace.
  rep_type key = 0;         // A hash of the name, by which the API identifies the type.
  std::uint16_t index = 0;  // Its index among the types of the same kind. The packed encoding sends this number.
  Kind kind = Kind::Object;
  Audience audience = Audience::Nearby;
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
  Layout layout;
  std::array<std::uint32_t, 4> visible{};  // For each FieldAccess, how many of the variables it may see.
  std::vector<std::uint32_t> position;     // The indices of the position's two or three variables, or empty.
  std::int32_t parent = -1;                // The index of the variable marked `parent`, or -1.
  std::int32_t rotation = -1;  // The index of the first public quaternion, or else of the first public angle, or -1.

  std::uint32_t visible_to(FieldAccess access) const { return visible[static_cast<std::size_t>(access)]; }
};

// The parts of a schema point to each other, so they are allocated one by one and never move.
struct Schema {
  std::vector<std::unique_ptr<Enum>> enums;
  std::vector<std::unique_ptr<Struct>> structs;  // Each struct comes after those that it contains.
  std::vector<std::unique_ptr<Type>> types;      // Sorted by name.
  std::vector<const Type*> objects;              // Indexed by Type::index.
  std::vector<const Type*> inputs;               // Indexed by Type::index.
  std::vector<const Type*> by_key;               // Every type, sorted by key.
  const Type* hello = nullptr;
  std::uint64_t fingerprint = 0;

  // Returns null if no type has this key.
  const Type* find(rep_type key) const;
};

}  // namespace replicate::impl

struct rep_schema {
  std::shared_ptr<const replicate::impl::Schema> model;
};

// A checked schema: every table's layout in memory and every value's form on the wire. The generator, both encodings
// and the tools all work from this one description. Immutable once built.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <replicate/c/schema.h>

#include "base/bytes.h"

namespace replicate::impl {

enum class Kind : std::uint8_t { Object, Input, Hello, Request, Command, Effect, Event };
enum class Audience : std::uint8_t { Nearby, Everyone, Team, Owner, Host };
enum class Scalar : std::uint8_t { Bool, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64 };

// How much of an object a viewer may see. Each level includes those before it.
enum class FieldAccess : std::uint8_t { Public, Team, Owner, Host };

// What a variable holds in memory, and in the 32-bit words of its wire value.
enum class Coding : std::uint8_t {
  Integer,     // A bool, integer or enum. value - `lowest`, in one word, or two if `bits` > 32.
  Exact,       // A float or double. Its bits, in one or two words.
  Quantised,   // A float or double. One word q in 0..`span`, meaning `origin` + (q + `lowest`) * `step`.
  Angle,       // A float or double. One word of `bits` bits, counting `step`s round the circle.
  Quaternion,  // Four floats. Two words: the largest one's index, then the others in `bits` bits each.
  Reference,   // An id. Two words.
  String,      // A length word, then `max_length` bytes padded to whole words. In a message: a rep_text, no words.
  Vector,      // A rep_vector*, or in a message a rep_list. No words: its elements are kept apart.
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

  std::string name;  // Qualified.
  Scalar scalar = Scalar::U8;
  bool flags = false;           // Any combination of members is valid.
  std::vector<Member> members;  // By value.
};

struct Layout;

// The smallest unit that changes and is sent alone. Nested structs and arrays are flattened into these.
struct Variable {
  Coding coding = Coding::Integer;
  Scalar scalar = Scalar::U8;
  FieldAccess access = FieldAccess::Public;  // The least that sees it.
  // On the wire; 0 for an integer with one possible value. Of each part of a quaternion, and of the length of a string
  // or vector.
  std::uint8_t bits = 0;
  bool smooth = false;  // Interpolated between updates. Floats, angles and quaternions only.
  bool predicted = false;
  bool press = false;
  std::uint8_t real_part = 3;  // Which of a quaternion's floats is w.
  std::uint32_t offset = 0;    // In the table's struct, or in the element.
  std::uint32_t size = 0;      // In memory.
  std::uint32_t word = 0;      // Its first word in the wire value.
  std::uint32_t words = 0;
  std::uint32_t field = 0;    // Index in Type::fields; 0 in an element.
  std::uint32_t cluster = 0;  // Equal for the members of one innermost struct or array, and otherwise unique.
  std::int64_t lowest = 0;    // For U64, the bits of the unsigned value.
  std::uint64_t span = 0;     // The largest wire value of an Integer, Quantised or Angle.
  double origin = 0;
  double step = 0;
  double minimum = 0;  // The declared ends of a Quantised, or the ends that an Angle is read back within.
  double maximum = 0;
  std::uint32_t max_length = 0;
  rep_type target = 0;  // What a reference names; 0 for any object.
  const Enum* enumeration = nullptr;
  std::shared_ptr<const Layout> element;
  std::string path;  // For messages to people: "Player.at.x".
};

// A table's struct, or one element of a vector, with C's natural alignment. FlatBuffers structs keep their own layout,
// so they are copied to and from a FlatBuffer as they lie.
struct Layout {
  std::uint32_t size = 0;  // At least 1.
  std::uint32_t alignment = 1;
  std::uint32_t words = 0;
  bool borrowed = false;            // A message's: strings and vectors point elsewhere.
  std::vector<Variable> variables;  // By sight, then by field, then by offset. Words follow the same order.
  Buffer defaults;                  // `size` bytes: a valid value, with empty vectors and identity quaternions.
};

struct Struct;

// The declared shape of a field or struct member, for code that must show nesting: the generator and JSON.
struct Shape {
  enum class Form : std::uint8_t { Scalar, Struct, String };

  Form form = Form::Scalar;  // Of the element, for a vector or an array.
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

  std::string name;  // Qualified.
  std::uint32_t size = 0;
  std::uint32_t alignment = 1;
  std::vector<Member> members;
  Buffer defaults;  // `size` bytes, from its own attributes alone. Those of a field that holds it may demand others.
};

// The bytes of one scalar or struct of this shape.
inline std::uint32_t plain_size(const Shape& shape) {
  return shape.form == Shape::Form::Struct ? shape.structure->size : size_of(shape.scalar);
}

struct Field {
  std::string name;
  Shape shape;
  std::uint16_t id = 0;  // In the FlatBuffers table.
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  std::uint32_t alignment = 1;
  std::uint32_t first_variable = 0;
  std::uint32_t variable_count = 0;
  FieldAccess access = FieldAccess::Public;
  bool notify = false;
};

struct Type {
  std::string name;  // Qualified.
  rep_type key = 0;
  std::uint16_t index = 0;  // Among the schema's types of the same kind, which is how the packed encoding names it.
  Kind kind = Kind::Object;
  Audience audience = Audience::Nearby;
  bool atomic = false;
  bool history = false;
  float priority = 1;
  float radius = 0;    // 0 for the viewpoint's.
  float max_rate = 0;  // 0 for every tick.
  const Type* input = nullptr;
  const Enum* refusal = nullptr;
  std::vector<Field> fields;  // By id, without deprecated ones.
  Layout layout;
  std::array<std::uint32_t, 4> visible{};  // For each sight, how many of the variables it sees.
  std::vector<std::uint32_t> position;     // The position's two or three variables, or none.
  std::int32_t parent = -1;                // The variable marked `parent`.

  std::uint32_t visible_to(FieldAccess access) const { return visible[static_cast<std::size_t>(access)]; }
};

// Holds pointers into itself, so it stays where it was built.
struct Schema {
  std::vector<std::unique_ptr<Enum>> enums;
  std::vector<std::unique_ptr<Struct>> structs;  // A struct follows those that it contains.
  std::vector<std::unique_ptr<Type>> types;      // By name.
  std::vector<const Type*> objects;              // By Type::index.
  std::vector<const Type*> inputs;               // By Type::index.
  std::vector<const Type*> by_key;
  const Type* hello = nullptr;
  std::uint64_t fingerprint = 0;

  // Null if there is none.
  const Type* find(rep_type key) const;
};

}  // namespace replicate::impl

struct rep_schema {
  std::shared_ptr<const replicate::impl::Schema> model;
};

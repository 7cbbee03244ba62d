// An object type as the hot loops want it: its sent variables in a compact array, and the layout of its record.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "codec/value/value.h"
#include "schema/model.h"

namespace replicate::impl {

constexpr std::uint32_t kNoDeltaGroup = UINT32_MAX;

// Numbers that move together, such as a position's, and so share one choice of how many low bits to send.
struct DeltaGroup {
  unsigned width_bits = 0;  // The size of that choice on the wire.
};

struct VariableCodec {
  // Whether the variable's whole value is simply the low `bits` bits of one wire word.
  bool is_number() const { return delta_group != kNoDeltaGroup || fast_path != FastPath::None; }

  const Variable* variable = nullptr;
  std::uint64_t bit = 0;  // In a mask of the first 64 public variables.
  std::uint32_t word = 0;
  std::uint32_t delta_group = kNoDeltaGroup;
  std::uint32_t offset = 0;
  std::uint32_t field_first = 0;  // The variables of its field.
  std::uint32_t field_end = 0;
  std::uint8_t bits = 0;
  bool smooth = false;
  bool wraps = false;
  FieldAccess access = FieldAccess::Public;
  std::uint8_t width_bits = 0;  // Its track's.
  // The commonest kinds are quantised in line, with the members below.
  enum class FastPath : std::uint8_t { None, Float, Angle, Unsigned } fast_path = FastPath::None;
  std::uint8_t size = 0;
  Word span = 0;
  double step = 0;
  Quantiser quantiser;
};

// Up to 64 bytes of a struct, with a bit for each.
struct CompareBlock {
  std::uint32_t size = 0;     // A multiple of 16.
  std::uint64_t sent = 0;     // Bytes of variables that are sent.
  std::uint64_t vectors = 0;  // Bytes that stay the same when the variable changes.
};

struct ByteOwner {
  std::uint64_t later = 0;  // The bytes of its stretch that lie beyond its variable.
  std::uint32_t variable = 0;
};

struct TypeCodec {
  explicit TypeCodec(const Type& object);

  // For any sight but the host's.
  std::uint32_t visible_to(FieldAccess access) const { return visible[static_cast<std::size_t>(access)]; }

  const Type* type;
  std::vector<VariableCodec> variables;  // Without the host's own.
  std::vector<DeltaGroup> delta_groups;
  std::vector<std::uint32_t> vectors;     // Variables that are vectors.
  std::vector<std::uint32_t> references;  // Variables that are references, or vectors that hold some.
  std::vector<const Variable*> smooth;
  std::vector<Word> defaults;
  std::vector<CompareBlock> compare_blocks;
  std::vector<ByteOwner> byte_owners;
  std::vector<std::uint64_t> struct_members;  // A bit for each variable that shares its field with others.
  std::array<std::uint32_t, 3> visible{};     // How many variables, by sight.
  bool predicted = false;
  bool needs_post_commit = false;  // It has a parent or a history.
  // Masks of the first 64 variables.
  std::uint64_t smooth_mask = 0;
  std::uint64_t number_mask = 0;  // Those whose whole value is the bits of one word.

  std::uint32_t value_bytes = 0;  // The struct lies this far before its record.
  // In words from the start of a record.
  std::uint32_t stamps_at = 0;
  std::uint32_t travel_bounds_at = 0;
  std::uint32_t vectors_at = 0;
  std::uint32_t copy_at = 0;
  std::uint32_t record_words = 0;
};

// By Type::index.
std::vector<TypeCodec> make_type_codecs(const Schema& schema);

}  // namespace replicate::impl

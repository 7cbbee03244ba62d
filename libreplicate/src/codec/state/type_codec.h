// What the hot loops need to know about an object type, worked out once from the schema and packed close together. A
// host uses it to find and encode changes in every tick, and a client to decode and interpolate them in every frame.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "codec/state/sample_layout.h"
#include "codec/value/value.h"
#include "schema/model.h"

namespace replicate::impl {

constexpr std::uint32_t kNoDeltaGroup = UINT32_MAX;

// Numbers that move together, such as the coordinates of a position. A delta makes one choice for all of them of how
// many low bits to send, which is called the width.
struct DeltaGroup {
  unsigned width_bits = 0;  // How many bits the width itself takes on the wire.
  bool smooth = false;      // At least one of its numbers is smooth.
};

// The sorts of change that an edit can make. An edit may make several.
enum ChangeKind : std::uint8_t {
  kSmoothChange = 1,
  kSampleChange = 2,
  kPublicDiscreteChange = 4,
  kPublicSmoothChange = 8,
};

// One variable that is sent. Many members are copies from the Variable, which save the hot loops a cache miss.
struct VariableCodec {
  bool smooth() const { return (change_kinds & kSmoothChange) != 0; }
  // Whether the variable's whole value is simply the low `bits` bits of one wire word.
  bool is_number() const { return delta_group != kNoDeltaGroup || fast_path != FastPath::None; }

  const Variable* variable = nullptr;
  std::uint64_t bit = 0;  // Its bit in Changes::mask, or 0 if it is not among the first 64 public variables.
  std::uint32_t word = 0;
  std::uint32_t delta_group = kNoDeltaGroup;
  std::uint32_t offset = 0;
  std::uint32_t field_first = 0;  // The index of the first variable of its field.
  std::uint32_t field_end = 0;    // One more than the index of its field's last variable.
  std::uint8_t bits = 0;
  std::uint8_t change_kinds = 0;  // The ChangeKinds that a change to it is.
  bool wraps = false;             // It is an angle, so its highest wire value lies next to 0.
  FieldAccess access = FieldAccess::Public;
  std::uint8_t width_bits = 0;  // These two are copies from its DeltaGroup.
  bool in_smooth_group = false;
  // ChangeRecord quantises the commonest kinds of variable inline, using the four members after this one.
  enum class FastPath : std::uint8_t { None, Float, Angle, Unsigned } fast_path = FastPath::None;
  std::uint8_t size = 0;
  Word span = 0;
  double step = 0;
  Quantiser quantiser;
};

// Up to 64 bytes of the game's struct, which change detection compares at once. Each mask has a bit for each byte.
struct CompareBlock {
  std::uint32_t size = 0;     // A multiple of 16.
  std::uint64_t sent = 0;     // The bytes that belong to variables which are sent.
  std::uint64_t vectors = 0;  // The bytes of vectors' pointers, which may stay the same when the elements change.
};

// Says which variable a byte of the game's struct belongs to.
struct ByteOwner {
  std::uint64_t later = 0;  // A mask of the bytes in the same CompareBlock that lie beyond that variable.
  std::uint32_t variable = 0;
  std::uint32_t word = 0;  // A copy of VariableCodec::word, which saves the commit loop a dependent load.
};

struct TypeCodec {
  explicit TypeCodec(const Type& object);

  // The same as Type::visible_to, from a copy that spares the encoder a cache miss. `access` must not be Host.
  std::uint32_t visible_to(FieldAccess access) const { return visible[static_cast<std::size_t>(access)]; }

  bool is_interpolated() const { return !smooth.empty() || smooth_entries; }

  const Type* type;
  std::vector<VariableCodec> variables;  // In the layout's order, without those that only the host sees.
  std::vector<DeltaGroup> delta_groups;
  SampleLayout samples;
  std::vector<std::uint32_t> indirect;     // The indices of the variables that are indirect.
  std::vector<std::uint32_t> movable;      // The offsets of the collections and dynamic strings.
  std::vector<std::uint32_t> restricted;   // Those of the collections in which some variable has an audience.
  std::vector<std::uint32_t> references;   // Those of references, and of whatever holds some.
  std::vector<const Variable*> smooth;     // The variables that a client interpolates.
  std::vector<const Variable*> predicted;  // The variables that a client can simulate.
  std::vector<Word> defaults;              // The wire value of the type's defaults.
  std::vector<CompareBlock> compare_blocks;
  std::vector<ByteOwner> byte_owners;         // By offset in the struct.
  std::vector<std::uint64_t> struct_members;  // A bit for each variable that shares its field with others.
  std::array<std::uint32_t, 3> visible{};
  bool smooth_entries = false;     // Some collection holds a variable that is smooth.
  bool has_selectors = false;      // Some variable may be absent.
  bool needs_post_commit = false;  // The type has a parent or a history.
  // These two have a bit for each of the first 64 variables that is smooth, or that is a number.
  std::uint64_t smooth_mask = 0;
  std::uint64_t number_mask = 0;

  std::uint32_t value_bytes = 0;  // In the host's store, the struct lies this far before its ChangeRecord.
  // Where the sections of a ChangeRecord begin, and where it ends, in words from its start.
  std::uint32_t stamps_at = 0;
  std::uint32_t travel_bounds_at = 0;
  std::uint32_t records_at = 0;
  std::uint32_t copy_at = 0;
  std::uint32_t resting_at = 0;
  std::uint32_t record_words = 0;
};

// The result is indexed by Type::index.
std::vector<TypeCodec> make_type_codecs(const Schema& schema);

}  // namespace replicate::impl

// Writing and comparing objects of any type, from the schema's public description of them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <replicate/schema.h>

#include "support/random.h"

namespace property {

namespace rep = replicate;

using Random = support::TestRandom;
using Point = std::array<float, 3>;
// One number for each variable of an object. Equal numbers stand for equal values, bit for bit.
using Digest = std::vector<std::uint64_t>;

struct Variable : rep::VariableInfo {
  rep_seen_by audience = REP_SEEN_BY_EVERYONE;
  std::uint32_t element_bytes = 0;
  std::vector<Variable> members;  // Of a vector's element.
};

struct ObjectType : rep::TypeInfo {
  std::vector<Variable> variables;
  Digest defaults;
  int position_offset = -1;
  int parent_offset = -1;
};

const rep::Schema& test_schema();
const std::vector<ObjectType>& object_types();

void take_digest(const ObjectType& type, const void* value, Digest& digest);
// Of the values that the wire should carry.
Digest rounded_digest(const ObjectType& type, const void* value);

// Makes random changes, always to valid values.
class Mutator {
 public:
  // References name one of `ids`, or nothing.
  Mutator(Random& random, const std::vector<rep_id>& ids) : random_(&random), ids_(&ids) {}

  // Any value at all; for a vector, a new length or some new elements.
  void jump(const Variable& variable, void* value);
  // A value near the present one, where there is such a thing.
  void nudge(const Variable& variable, void* value);

 private:
  void jump_scalar(const Variable& variable, std::byte* at);
  std::int64_t any_integer(const Variable& variable);
  void write_quaternion(std::byte* at);
  void write_string(const Variable& variable, std::byte* at);
  void edit_vector(const Variable& variable, std::byte* at, bool resize);

  Random* random_;
  const std::vector<rep_id>* ids_;
};

// The bytes that pad the message with this serial number: now and then more than a packet holds.
std::vector<std::uint8_t> padding_for(std::uint32_t serial);

}  // namespace property

// Changes and compares objects of any type, using only the schema's public description of them. Game changes objects
// through a Mutator, and the checks compare Digests.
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
  std::vector<Variable> members;  // For a vector, the variables of one element.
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
// The same for a client's replica. It leaves out the remainders that an owner is sent of its predicted variables.
void take_replica_digest(const ObjectType& type, const void* value, Digest& digest);
// The digest of the object as the wire should carry it, with its fields rounded.
Digest rounded_digest(const ObjectType& type, const void* value);

// Makes random changes, always to valid values.
class Mutator {
 public:
  // The references that it writes name one of `ids`, or no object.
  Mutator(Random& random, const std::vector<rep_id>& ids) : random_(&random), ids_(&ids) {}

  // Sets the variable to any valid value. A vector gets a new length, or some new elements.
  void jump(const Variable& variable, void* value);
  // Sets the variable to a value near its present one, if its type has such values.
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

// The bytes that pad the message with this serial number. Now and then they are more than a packet holds.
std::vector<std::uint8_t> padding_for(std::uint32_t serial);

}  // namespace property

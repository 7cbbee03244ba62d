#include "sim/property/values.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string_view>

#include <property.net.h>
#include <replicate/value.h>

namespace property {
namespace {

template <class T>
T load(const std::byte* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

std::vector<Variable> variables_of(const rep_layout* layout) {
  std::vector<Variable> all;
  for (const rep::VariableInfo& info : rep::variables(layout)) {
    Variable& variable = all.emplace_back(Variable{info, REP_SEEN_BY_EVERYONE, 0, {}});
    if (info.element == nullptr) continue;
    variable.element_bytes = rep::describe(info.element).bytes;
    variable.members = variables_of(info.element);
  }
  return all;
}

ObjectType describe_type(const rep::TypeInfo& info) {
  ObjectType type{info, variables_of(info.layout), {}};
  const std::vector<rep::FieldInfo> fields = test_schema().fields(info);
  for (Variable& variable : type.variables) variable.audience = fields[variable.field].audience;
  if (info.position_field >= 0) type.position_offset = static_cast<int>(fields[info.position_field].offset);
  if (info.parent_field >= 0) type.parent_offset = static_cast<int>(fields[info.parent_field].offset);
  take_digest(type, rep::describe(info.layout).defaults, type.defaults);
  return type;
}

std::uint64_t hash(const void* data, std::size_t size) {
  return std::hash<std::string_view>{}({static_cast<const char*>(data), size});
}

rep_vector elements_at(const std::byte* at) {
  const auto* vector = static_cast<const rep_vector*>(load<const void*>(at));
  return vector != nullptr ? *vector : rep_vector{};
}

std::uint64_t digest_of(const Variable& variable, const std::byte* value) {
  const std::byte* at = value + variable.offset;
  if (variable.coding == REP_CODING_STRING) return hash(at, sizeof(std::uint32_t) + load<std::uint32_t>(at));
  if (variable.coding != REP_CODING_VECTOR) {
    if (variable.bytes == 1) return load<std::uint8_t>(at);
    if (variable.bytes == 2) return load<std::uint16_t>(at);
    if (variable.bytes == 4) return load<std::uint32_t>(at);
    return variable.bytes == 8 ? load<std::uint64_t>(at) : hash(at, variable.bytes);
  }
  const rep_vector vector = elements_at(at);
  if (vector.size == 0) return 0;
  const bool unpadded = variable.members.size() == 1 && variable.members[0].coding != REP_CODING_STRING;
  if (unpadded) return hash(vector.data, vector.size * variable.element_bytes);
  std::uint64_t digest = vector.size;
  for (std::size_t i = 0; i < vector.size; ++i) {
    const std::byte* element = static_cast<const std::byte*>(vector.data) + i * variable.element_bytes;
    for (const Variable& member : variable.members) {
      digest = (digest ^ digest >> 29U ^ digest_of(member, element)) * 0x9e3779b97f4a7c15U;
    }
  }
  return digest;
}

void copy_variable(const Variable& variable, const std::byte* from, std::byte* to) {
  if (variable.coding != REP_CODING_VECTOR) {
    std::memcpy(to + variable.offset, from + variable.offset, variable.bytes);
  } else if (const rep_vector vector = elements_at(from + variable.offset); vector.size != 0) {
    auto* field = reinterpret_cast<rep_vector**>(to + variable.offset);
    rep_vector_resize(field, variable.element_bytes, vector.size);
    std::memcpy(rep_vector_edit(field, 0, vector.size), vector.data, vector.size * variable.element_bytes);
  }
}

void store_real(const Variable& variable, std::byte* at, double real) {
  const auto narrow = static_cast<float>(real);
  std::memcpy(at, variable.scalar == REP_SCALAR_F32 ? static_cast<const void*>(&narrow) : &real, variable.bytes);
}

}  // namespace

const rep::Schema& test_schema() {
  static const rep::Schema schema = net::schema();
  return schema;
}

const std::vector<ObjectType>& object_types() {
  static const std::vector<ObjectType> types = [] {
    std::vector<ObjectType> all;
    for (const rep::TypeInfo& info : test_schema().types()) {
      if (info.kind == REP_KIND_OBJECT) all.push_back(describe_type(info));
    }
    return all;
  }();
  return types;
}

void take_digest(const ObjectType& type, const void* value, Digest& digest) {
  digest.resize(type.variables.size());
  for (std::size_t i = 0; i < digest.size(); ++i) {
    digest[i] = digest_of(type.variables[i], static_cast<const std::byte*>(value));
  }
}

Digest rounded_digest(const ObjectType& type, const void* value) {
  rep::Value copy(test_schema(), type.type);
  for (const Variable& variable : type.variables) {
    copy_variable(variable, static_cast<const std::byte*>(value), static_cast<std::byte*>(copy.data()));
  }
  rep_round(test_schema().handle(), type.type, copy.data());
  Digest digest;
  take_digest(type, copy.data(), digest);
  return digest;
}

void take_replica_digest(const ObjectType& type, const void* value, Digest& digest) {
  take_digest(type, value, digest);
  if (std::ranges::none_of(type.variables, &Variable::predicted)) return;
  const Digest rounded = rounded_digest(type, value);
  for (std::size_t i = 0; i < digest.size(); ++i) {
    if (type.variables[i].predicted) digest[i] = rounded[i];
  }
}

void Mutator::jump(const Variable& variable, void* value) {
  std::byte* at = static_cast<std::byte*>(value) + variable.offset;
  if (variable.coding == REP_CODING_VECTOR) return edit_vector(variable, at, random_->chance(0.5));
  if (variable.coding == REP_CODING_STRING) return write_string(variable, at);
  if (variable.coding == REP_CODING_QUATERNION) return write_quaternion(at);
  jump_scalar(variable, at);
}

void Mutator::jump_scalar(const Variable& variable, std::byte* at) {
  if (variable.coding == REP_CODING_REFERENCE) {
    const rep_id id = ids_->empty() || random_->chance(0.2) ? 0 : random_->pick(*ids_);
    std::memcpy(at, &id, sizeof id);
  } else if (variable.coding == REP_CODING_INTEGER) {
    const std::int64_t integer = any_integer(variable);
    std::memcpy(at, &integer, variable.bytes);
  } else if (variable.coding == REP_CODING_QUANTISED) {
    const double inside = random_->between(variable.minimum, variable.maximum);
    store_real(variable, at, random_->one_of({variable.minimum, variable.maximum, inside, inside, inside}));
  } else {
    const double real = random_->between(-1000, 1000);
    store_real(variable, at, random_->one_of({0.0, -0.0, 0.5, real, real, real}));
  }
}

void Mutator::nudge(const Variable& variable, void* value) {
  std::byte* at = static_cast<std::byte*>(value) + variable.offset;
  if (variable.coding == REP_CODING_VECTOR) return edit_vector(variable, at, false);
  if (variable.coding == REP_CODING_QUANTISED || variable.coding == REP_CODING_ANGLE) {
    const double present = variable.scalar == REP_SCALAR_F32 ? load<float>(at) : load<double>(at);
    const double next = present + variable.step * random_->between(-3, 9);
    const bool wraps = variable.coding == REP_CODING_ANGLE;
    return store_real(variable, at, wraps ? next : std::clamp(next, variable.minimum, variable.maximum));
  }
  if (variable.coding != REP_CODING_INTEGER || variable.enumeration != nullptr || variable.bytes == 8) {
    return jump(variable, value);
  }
  // This works with the distance from the lowest value, which is the same for signed and unsigned types.
  const std::uint64_t mask = (std::uint64_t{1} << 8 * variable.bytes) - 1;
  const std::uint64_t above = (digest_of(variable, static_cast<std::byte*>(value)) - variable.lowest) & mask;
  const std::uint64_t next = variable.lowest + (above + random_->below(4)) % (variable.highest - variable.lowest + 1);
  std::memcpy(at, &next, variable.bytes);
}

std::int64_t Mutator::any_integer(const Variable& variable) {
  if (variable.enumeration != nullptr) {
    const std::vector<rep::EnumMember> members = rep::members(variable.enumeration);
    const std::int64_t member = random_->pick(members).value;
    return rep::describe(variable.enumeration).flags ? member ^ random_->pick(members).value : member;
  }
  if (random_->chance(0.2)) return random_->one_of({variable.lowest, variable.highest});
  const auto lowest = static_cast<std::uint64_t>(variable.lowest);
  const std::uint64_t count = static_cast<std::uint64_t>(variable.highest) - lowest + 1;
  return static_cast<std::int64_t>(lowest + (count == 0 ? random_->bits() : random_->bits() % count));
}

void Mutator::write_quaternion(std::byte* at) {
  // Now and then components are equal, so that they tie for the largest.
  const bool tied = random_->chance(0.1);
  std::array<float, 4> parts{};
  for (float& part : parts) part = tied ? random_->one_of({-1.0F, 1.0F}) : static_cast<float>(random_->between(-1, 1));
  const float length = std::hypot(std::hypot(parts[0], parts[1]), std::hypot(parts[2], parts[3]));
  for (float& part : parts) part /= length;
  std::memcpy(at, parts.data(), sizeof parts);
}

void Mutator::write_string(const Variable& variable, std::byte* at) {
  std::string text;
  for (const std::uint32_t most = random_->below(variable.max_length + 1);;) {
    const auto letter = random_->one_of<std::string_view>({"a", "Z", " ", "\"", "\xc3\xa9", "\xe2\x82\xac"});
    if (text.size() + letter.size() > most) break;
    text += letter;
  }
  const auto size = static_cast<std::uint32_t>(text.size());
  std::memcpy(at, &size, sizeof size);
  std::memcpy(at + sizeof size, text.c_str(), size + 1);
}

void Mutator::edit_vector(const Variable& variable, std::byte* at, bool resize) {
  auto* field = reinterpret_cast<rep_vector**>(at);
  const auto fill = [&](std::size_t index) {
    void* element = rep_vector_edit(field, index, 1);
    for (const Variable& member : variable.members) jump(member, element);
  };
  const std::size_t before = elements_at(at).size;
  if (!resize && before != 0) return fill(random_->below(before));
  const std::size_t near = before + random_->below(5) - std::min<std::size_t>(before, 2);
  const std::size_t any = random_->below(variable.max_length + 1);
  const std::size_t size =
      std::min<std::size_t>(random_->one_of<std::size_t>({0, near, near, any, any}), variable.max_length);
  rep_vector_resize(field, variable.element_bytes, size);
  for (std::size_t i = before; i < size; ++i) fill(i);
}

std::vector<std::uint8_t> padding_for(std::uint32_t serial) {
  std::vector<std::uint8_t> bytes(serial % 16 == 5 ? 1500 : serial % 7);
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<std::uint8_t>(serial + i % 251);
  return bytes;
}

}  // namespace property

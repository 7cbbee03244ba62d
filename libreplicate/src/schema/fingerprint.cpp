#include "schema/fingerprint.h"

#include <bit>
#include <map>
#include <set>
#include <string_view>

namespace replicate::impl {
namespace {

constexpr std::uint64_t kPrime = 1099511628211U;

// 64-bit FNV-1a. Every number is hashed as eight bytes, and every list is preceded by its length.
class Hasher {
 public:
  std::uint64_t result() const { return hash_; }

  template <class... T>
  void add(T... numbers) {
    (add_bits(static_cast<std::uint64_t>(numbers)), ...);
  }

  void add_type(const Type& type) {
    add_text(type.name);
    add(type.kind, type.audience, type.atomic, type.input != nullptr ? type.input->key : 0, type.parent);
    // A schema without these attributes keeps the fingerprint that release 1.0 gives it.
    if (type.attached || type.shared) add(type.attached, type.shared);
    add_enum(type.refusal);
    add(type.position.size());
    for (const std::uint32_t variable : type.position) add(variable);
    add_fields(type.fields);
    for (const Variable& variable : type.layout.variables) add_variable(type.layout, variable);
  }

 private:
  // The effect that hashing some run of bytes has: the hash becomes `hash * factor + offset`.
  struct Transform {
    std::uint64_t factor = 1;
    std::uint64_t offset = 0;
  };

  void add_byte(std::uint8_t byte) {
    hash_ = (hash_ ^ byte) * kPrime;
    factor_ *= kPrime;
  }

  void add_bits(std::uint64_t bits) {
    for (unsigned shift = 0; shift < 64; shift += 8) add_byte(static_cast<std::uint8_t>(bits >> shift));
  }

  void add_text(std::string_view text) {
    add(text.size());
    for (const char c : text) add_byte(static_cast<std::uint8_t>(c));
  }

  // Every variable of an enum type hashes all of the enum's members. Done plainly, that takes time in proportion to
  // variables times members, so the result is cached.
  //
  // FNV-1a XORs a byte into the hash, then multiplies. The XOR adds an amount that depends only on the hash's lowest
  // byte, and the next lowest byte also depends only on that one. Hashing the members is therefore the same Transform
  // for all hashes that share a lowest byte, and each enum is walked at most 256 times.
  void add_enum(const Enum* enumeration) {
    add(enumeration != nullptr);
    if (enumeration == nullptr) return;
    const std::uint64_t before = hash_;
    const auto [known, fresh] = enum_transforms_.try_emplace({enumeration, static_cast<std::uint8_t>(before)});
    Transform& transform = known->second;
    if (fresh) {
      factor_ = 1;
      add_members(*enumeration);
      transform = {factor_, hash_ - before * factor_};
    }
    hash_ = before * transform.factor + transform.offset;
  }

  void add_members(const Enum& enumeration) {
    add(enumeration.scalar, enumeration.flags, enumeration.members.size());
    for (const Enum::Member& member : enumeration.members) {
      add_text(member.name);
      add(member.value);
    }
  }

  void add_fields(const std::vector<Field>& fields) {
    add(fields.size());
    for (const Field& field : fields) {
      const Struct* structure = field.shape.structure;
      add(field.id, field.first_variable, field.variable_count);
      add(structure != nullptr ? structure->size : 0, structure != nullptr ? structure->alignment : 0);
      if (field.shape.form >= Shape::Form::Table) add(field.shape.form, field.shape.vector);
      if (field.is_inline()) add_fields(field.members);
    }
  }

  // A table may hold itself, so it is only named here, and hashed on its own.
  void add_entries(const Variable& collection) {
    const Type& entry = *collection.entry;
    add(entry.key, collection.keyed ? entry.key_field : -1);
    if (entry.bare && bare_types_.insert(&entry).second) add_type(entry);
  }

  // Offsets are hashed relative to the field, since an offset within the table depends on the size of a pointer.
  void add_variable(const Layout& layout, const Variable& variable) {
    const std::uint32_t field_offset = layout.variables[variable.field_first].offset;
    add_text(variable.path);
    add(variable.coding, variable.scalar, variable.access, variable.bits, variable.smooth, variable.predicted,
        variable.press, variable.real_part, variable.offset - field_offset, variable.cluster, variable.lowest,
        variable.span, std::bit_cast<std::uint64_t>(variable.origin), std::bit_cast<std::uint64_t>(variable.step),
        variable.max_length, variable.target);
    add_enum(variable.enumeration);
    if (variable.selector >= 0) add(variable.selector, variable.selected);
    if (variable.coding == Coding::Collection) {
      add_entries(variable);
    } else if (variable.coding == Coding::Vector) {
      add(variable.element->variables.size());
      for (const Variable& inner : variable.element->variables) add_variable(*variable.element, inner);
    } else if (variable.is_string()) {
      const std::string_view text = load_string(variable, layout.defaults.data());
      if (!text.empty()) add_text(text);
    } else {
      for (std::uint32_t i = 0; i < variable.size; ++i) add_byte(layout.defaults[variable.offset + i]);
    }
  }

  std::uint64_t hash_ = 14695981039346656037U;
  std::set<const Type*> bare_types_;  // Those that have been hashed.
  std::uint64_t factor_ = 1;          // What the hash has been multiplied by since the current enum began.
  std::map<std::pair<const Enum*, std::uint8_t>, Transform> enum_transforms_;
};

}  // namespace

std::uint64_t fingerprint_of(const Schema& schema) {
  Hasher hasher;
  hasher.add(schema.types.size());
  for (const auto& type : schema.types) hasher.add_type(*type);
  for (const auto& type : schema.values) hasher.add_type(*type);
  return hasher.result();
}

}  // namespace replicate::impl

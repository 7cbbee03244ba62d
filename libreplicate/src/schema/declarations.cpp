#include "schema/declarations.h"

#include <algorithm>
#include <utility>

#include <flatbuffers/reflection_generated.h>

#include "common/sort.h"
#include "schema/names.h"
#include "schema/nesting.h"
#include "schema/rules/attributes.h"
#include "schema/size_limits.h"

namespace replicate::impl {
namespace {

using Form = FieldDeclaration::Form;

// Reads a base type as a plain number, since a damaged schema may hold a value that FlatBuffers' enum cannot.
int base_of(const reflection::Type& type, flatbuffers::voffset_t field = reflection::Type::VT_BASE_TYPE) {
  return reinterpret_cast<const flatbuffers::Table&>(type).GetField<std::uint8_t>(field, 0);
}

int element_of(const reflection::Type& type) { return base_of(type, reflection::Type::VT_ELEMENT); }

std::optional<Scalar> scalar_of(int type) {
  if (type < reflection::Bool || type > reflection::Double) return std::nullopt;
  static_assert(reflection::Double - reflection::Bool == static_cast<int>(Scalar::F64));
  return static_cast<Scalar>(type - reflection::Bool);
}

// A binary schema can point many times at one long string, so a string is measured before it is copied.
std::string read_text(const flatbuffers::String& text, const Location& location, LimitCounter& limits) {
  return limits.check(limit::kNameBytes, text.size(), location) ? text.str() : std::string();
}

// Reads what every declaration has: its name, and those of its attributes that Replicate knows.
template <class Reflected>
void read_common(const Reflected& from, const Declaration& owner, Declaration& to, LimitCounter& limits) {
  to.name = read_text(*from.name(), owner.location, limits);
  to.location.subject = qualify(last_part(owner.name), last_part(to.name));
  if (from.attributes() == nullptr || !limits.add(limit::kAttributes, from.attributes()->size(), to.location)) return;
  for (const reflection::KeyValue* pair : *from.attributes()) {
    const std::string_view name = meaning_of({pair->key()->c_str(), pair->key()->size()});
    if (name.empty() || to.find(name) != nullptr) continue;
    std::string value = pair->value() != nullptr ? read_text(*pair->value(), to.location, limits) : "0";
    to.attributes.push_back({std::string(name), std::move(value), to.location});
  }
}

void read_type(const reflection::Type& type, FieldDeclaration& field) {
  field.vector = base_of(type) == reflection::Vector;
  field.array_length = base_of(type) == reflection::Array ? type.fixed_length() : 0;
  const int base = field.vector || field.array_length != 0 ? element_of(type) : base_of(type);
  if (const auto scalar = scalar_of(base)) {
    field.form = type.index() >= 0 ? Form::Enum : Form::Scalar;
    field.scalar = *scalar;
  } else if (base == reflection::String) {
    field.form = Form::String;
  } else {
    field.form = base == reflection::Obj ? Form::Record : Form::Union;
  }
  field.index = static_cast<std::size_t>(type.index());
}

FieldDeclaration read_field(const reflection::Field& from, const RecordDeclaration& owner, LimitCounter& limits) {
  FieldDeclaration field;
  read_common(from, owner, field, limits);
  read_type(*from.type(), field);
  field.optional = from.optional() && field.form <= Form::Enum && !field.vector && !owner.is_struct;
  field.required = from.required();
  field.key = from.key();
  field.id = from.id();
  field.offset = from.offset();
  field.default_integer = from.default_integer();
  field.default_real = from.default_real();
  field.explicit_default = field.default_integer != 0 || field.default_real != 0;
  return field;
}

RecordDeclaration read_record(const reflection::Object& from, LimitCounter& limits) {
  RecordDeclaration record;
  read_common(from, {}, record, limits);
  limits.add(from.is_struct() ? limit::kStructs : limit::kTables, 1, record.location);
  limits.check(limit::kFieldsOfOne, from.fields()->size(), record.location);
  if (!limits.add(limit::kFields, from.fields()->size(), record.location)) return record;
  record.is_struct = from.is_struct();
  record.size = static_cast<std::uint32_t>(from.bytesize());
  record.alignment = static_cast<std::uint32_t>(from.minalign());
  std::vector<const reflection::Field*> fields(from.fields()->begin(), from.fields()->end());
  common::sort_by(fields, &reflection::Field::id);
  for (const reflection::Field* field : fields) {
    const bool union_tag =
        base_of(*field->type()) == reflection::UType || element_of(*field->type()) == reflection::UType;
    if (union_tag) continue;
    if (field->deprecated()) {
      record.deprecated.push_back({field->name()->str(), field->id()});
    } else {
      record.fields.push_back(read_field(*field, record, limits));
    }
  }
  return record;
}

EnumDeclaration read_enum(const reflection::Enum& from, LimitCounter& limits) {
  EnumDeclaration enumeration;
  read_common(from, {}, enumeration, limits);
  limits.add(limit::kEnums, 1, enumeration.location);
  if (!limits.add(limit::kEnumValues, from.values()->size(), enumeration.location)) return enumeration;
  enumeration.is_union = from.is_union();
  enumeration.scalar = scalar_of(base_of(*from.underlying_type())).value_or(Scalar::U8);
  for (const reflection::EnumVal* value : *from.values()) {
    enumeration.members.push_back({read_text(*value->name(), enumeration.location, limits), value->value()});
    if (!enumeration.is_union || value->value() == 0) continue;
    FieldDeclaration& member = enumeration.fields.emplace_back();
    member.name = enumeration.members.back().name;
    member.id = static_cast<std::uint16_t>(std::clamp<std::int64_t>(value->value(), 0, UINT16_MAX));
    if (value->union_type() != nullptr) read_type(*value->union_type(), member);
  }
  return enumeration;
}

// Whether the enum or record that the field refers to exists, and suits the field.
bool names_something(const Declarations& all, const FieldDeclaration& field) {
  if (field.form == Form::Record) return field.index < all.records.size();
  if (field.form != Form::Enum && field.form != Form::Union) return true;
  if (field.index >= all.enums.size()) return false;
  const EnumDeclaration& enumeration = all.enums[field.index];
  if (field.form == Form::Union) return enumeration.is_union && field.id != 0;
  return !enumeration.is_union && !enumeration.members.empty() && enumeration.scalar == field.scalar &&
         !is_real(field.scalar);
}

bool fits_in_struct(const Declarations& all, const FieldDeclaration& member) {
  if (member.vector || member.form == Form::String || member.form == Form::Union) return false;
  return member.form != Form::Record || all.records[member.index].is_struct;
}

// Checks what FlatBuffers' parser guarantees but its verifier does not, since the bytes may not have come from flatc.
bool is_sound(const Declarations& all, const RecordDeclaration& record) {
  if (record.is_struct && record.fields.empty()) return false;
  return std::ranges::all_of(record.fields, [&](const FieldDeclaration& field) {
    return names_something(all, field) && (record.is_struct ? fits_in_struct(all, field) : field.array_length == 0);
  });
}

bool is_sound(const Declarations& all, const EnumDeclaration& enumeration) {
  std::uint16_t last = 0;
  return std::ranges::all_of(enumeration.fields, [&](const FieldDeclaration& member) {
    const bool single = !member.vector && member.array_length == 0;
    return single && (member.form == Form::Record || member.form == Form::String) && names_something(all, member) &&
           std::exchange(last, member.id) < member.id && member.id <= UINT8_MAX;
  });
}

bool is_binary_schema(const Buffer& bytes) {
  // The verifier may visit twice as many FlatBuffers tables as a schema within our limits has. A schema that is a
  // little too large then passes here, and later gets an error that names the limit.
  constexpr auto kMostTables = static_cast<flatbuffers::uoffset_t>(
      2 * (2 * limit::kFields.most + 2 * limit::kEnumValues.most + limit::kAttributes.most));
  constexpr flatbuffers::uoffset_t kDeepestTable = 64;
  flatbuffers::Verifier verifier(bytes.data(), bytes.size(), kDeepestTable, kMostTables);
  return bytes.size() >= 8 && reflection::VerifySchemaBuffer(verifier);
}

}  // namespace

const Attribute* Declaration::find(std::string_view attribute) const {
  const auto found = std::ranges::find(attributes, attribute, &Attribute::name);
  return found != attributes.end() ? &*found : nullptr;
}

std::optional<Declarations> read_declarations(Bytes binary, Diagnostics& diagnostics) {
  LimitCounter limits(diagnostics);
  if (!limits.check(limit::kBinaryBytes, binary.size(), {})) return std::nullopt;
  const Buffer aligned(binary.begin(), binary.end());
  if (is_binary_schema(aligned)) {
    const reflection::Schema& schema = *reflection::GetSchema(aligned.data());
    Declarations all;
    for (const reflection::Object* object : *schema.objects()) {
      all.records.push_back(read_record(*object, limits));
      if (limits.exceeded()) return std::nullopt;
    }
    for (const reflection::Enum* enumeration : *schema.enums()) {
      all.enums.push_back(read_enum(*enumeration, limits));
      if (limits.exceeded()) return std::nullopt;
    }
    const auto sound = [&](const auto& declaration) { return is_sound(all, declaration); };
    if (std::ranges::all_of(all.records, sound) && std::ranges::all_of(all.enums, sound)) {
      find_nesting(all);
      return all;
    }
  }
  diagnostics.add({}, "{}", kNotBinarySchema);
  return std::nullopt;
}

}  // namespace replicate::impl

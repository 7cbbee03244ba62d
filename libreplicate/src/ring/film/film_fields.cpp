#include "ring/film/film_fields.h"

#include <algorithm>
#include <map>
#include <string_view>

#include <fmt/core.h>

#include "base/utf8.h"

namespace replicate::impl::ring {
namespace {

struct FieldCoding {
  film::Coding kind = film::Coding::Integer;
  std::int64_t lowest = 0;
  std::uint64_t span = 0;
  double origin = 0;
  double step = 0;
  std::uint8_t bits = 0;
  std::uint8_t real_part = 0;

  bool operator==(const FieldCoding&) const = default;
};

FieldCoding coding_of(const Variable& variable) {
  switch (variable.coding) {
    case Coding::Exact:
      return {variable.scalar == Scalar::F32 ? film::Coding::Float32 : film::Coding::Float64};
    case Coding::Quantised:
      return {film::Coding::Quantised, variable.lowest, variable.span, variable.origin, variable.step};
    case Coding::Angle:
      return {.kind = film::Coding::Angle, .span = variable.span, .step = variable.step};
    case Coding::Quaternion:
      return {.kind = film::Coding::Quaternion, .bits = variable.bits, .real_part = variable.real_part};
    case Coding::Reference:
      return {film::Coding::Reference};
    default:  // An input has no strings or vectors.
      return {film::Coding::Integer, variable.lowest, variable.span};
  }
}

FieldCoding coding_of(const film::Field& field) {
  return {field.coding(), field.lowest(), field.span(), field.origin(), field.step(), field.bits(), field.real_part()};
}

// An optional scalar and its selector have the same path.
std::string name_of(const Variable& variable) {
  return variable.path.substr(variable.path.find('.') + 1) + (variable.selects ? "?" : "");
}

std::span<const Enum::Member> members_of(const Variable& variable) {
  if (variable.enumeration == nullptr) return {};
  return variable.enumeration->members;
}

bool same_members(const film::Field& field, const Variable& variable) {
  const std::span<const Enum::Member> ours = members_of(variable);
  if (field.members() == nullptr) return ours.empty();
  return std::equal(ours.begin(), ours.end(), field.members()->begin(), field.members()->end(),
                    [](const Enum::Member& our, const film::Member* their) {
                      return our.value == their->value() && our.name == their->name()->string_view();
                    });
}

}  // namespace

flatbuffers::Offset<FilmFields> describe_fields(flatbuffers::FlatBufferBuilder& builder, const Type& input) {
  const Input neutral = default_words(input.layout);
  std::vector<flatbuffers::Offset<film::Field>> fields;
  for (const Variable& variable : input.layout.variables) {
    std::vector<flatbuffers::Offset<film::Member>> members;
    for (const Enum::Member& member : members_of(variable)) {
      members.push_back(film::CreateMember(builder, builder.CreateSharedString(member.name), member.value));
    }
    const FieldCoding coding = coding_of(variable);
    fields.push_back(film::CreateFieldDirect(builder, name_of(variable).c_str(), coding.kind, coding.lowest,
                                             coding.span, coding.origin, coding.step, coding.bits, coding.real_part,
                                             members.empty() ? nullptr : &members, get_field(variable, neutral)));
  }
  return builder.CreateVector(fields);
}

std::string match_fields(const FilmFields& fields, const Type& input, std::vector<const Variable*>& variables) {
  std::map<std::string, const Variable*> unmatched;
  for (const Variable& variable : input.layout.variables) unmatched.emplace(name_of(variable), &variable);
  for (const film::Field* field : fields) {
    const std::string name = field->name()->str();
    const auto found = unmatched.find(name);
    if (found == unmatched.end()) return fmt::format("only the film has the field \"{}\"", printable(name));
    const Variable& variable = *found->second;
    if (!same_members(*field, variable)) return fmt::format("the enum of \"{}\" has other members", name);
    if (coding_of(*field) != coding_of(variable)) return fmt::format("\"{}\" has another type, range or step", name);
    variables.push_back(&variable);
    unmatched.erase(found);
  }
  return unmatched.empty() ? "" : fmt::format("the film lacks the field \"{}\"", unmatched.begin()->first);
}

std::uint64_t get_field(const Variable& variable, const Input& input) {
  return load_words(variable, &input[variable.word]);
}

bool set_field(const Variable& variable, std::uint64_t value, Input& input) {
  store_words(variable, &input[variable.word], value);
  const bool spare_bits = variable.coding == Coding::Quaternion && value >> 2U >> (3U * variable.bits) != 0;
  return !spare_bits && get_field(variable, input) == value && is_valid_wire(variable, input.data());
}

}  // namespace replicate::impl::ring

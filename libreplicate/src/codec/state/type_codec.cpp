#include "codec/state/type_codec.h"

#include "codec/state/change_record.h"
#include "codec/value/operations.h"

namespace replicate::impl {
namespace {

// For a number with fewer bits than this, a width would cost about as much as it saves.
constexpr unsigned kLeastDeltaBits = 9;

bool joins_delta_group(const Variable& variable) {
  const bool number = variable.coding == Coding::Quantised || variable.coding == Coding::Angle ||
                      (variable.coding == Coding::Integer && variable.enumeration == nullptr);
  return number && variable.words == 1 && variable.bits >= kLeastDeltaBits;
}

void choose_fast_path(const Variable& variable, VariableCodec& variable_codec) {
  using enum VariableCodec::FastPath;
  variable_codec.size = static_cast<std::uint8_t>(variable.size);
  variable_codec.span = static_cast<Word>(variable.span);
  variable_codec.step = variable.step;
  if (variable.scalar == Scalar::F32 && variable.coding == Coding::Quantised) {
    variable_codec.fast_path = Float;
    variable_codec.quantiser = Quantiser(variable);
  } else if (variable.scalar == Scalar::F32 && variable.coding == Coding::Angle) {
    variable_codec.fast_path = Angle;
  } else if (variable.coding == Coding::Integer && variable.enumeration == nullptr && variable.lowest == 0 &&
             variable.size <= 4) {
    variable_codec.fast_path = Unsigned;
  }
}

std::uint8_t change_kinds(const Variable& variable, bool sampled) {
  unsigned kinds = (variable.smooth ? kSmoothChange : 0) | (sampled ? kSampleChange : 0);
  if (variable.access == FieldAccess::Public && !sampled) kinds |= kPublicDiscreteChange;
  if (variable.access == FieldAccess::Public && variable.smooth) kinds |= kPublicSmoothChange;
  return static_cast<std::uint8_t>(kinds);
}

void list_variable(TypeCodec& type_codec, const Variable& variable, std::uint32_t index) {
  const Type::Contents inside = variable.entry != nullptr ? variable.entry->contents : Type::Contents();
  if (variable.indirect()) type_codec.indirect.push_back(index);
  if (variable.coding > Coding::Vector) type_codec.movable.push_back(variable.offset);
  if (inside.restricted) type_codec.restricted.push_back(index);
  if (holds_references(variable)) type_codec.references.push_back(index);
  if (variable.smooth) type_codec.smooth.push_back(&variable);
  if (variable.predicted) type_codec.predicted.push_back(&variable);
  type_codec.smooth_entries = type_codec.smooth_entries || inside.smooth;
}

void make_masks(TypeCodec& type_codec) {
  for (std::size_t i = 0; i < std::min<std::size_t>(type_codec.variables.size(), 64); ++i) {
    VariableCodec& variable_codec = type_codec.variables[i];
    const std::uint64_t bit = std::uint64_t{1} << i;
    if (variable_codec.access == FieldAccess::Public) variable_codec.bit = bit;
    if (variable_codec.smooth()) type_codec.smooth_mask |= bit;
    if (variable_codec.is_number()) type_codec.number_mask |= bit;
  }
}

void copy_from_delta_groups(TypeCodec& type_codec) {
  for (VariableCodec& variable_codec : type_codec.variables) {
    if (variable_codec.delta_group == kNoDeltaGroup) continue;
    const DeltaGroup& group = type_codec.delta_groups[variable_codec.delta_group];
    variable_codec.width_bits = static_cast<std::uint8_t>(group.width_bits);
    variable_codec.in_smooth_group = group.smooth;
  }
}

// Builds the tables that lead from a byte which differs to the variable which must be quantised again.
void find_byte_owners(TypeCodec& type_codec) {
  type_codec.struct_members.resize(type_codec.variables.size() / 64 + 1);
  for (std::uint32_t i = 0; i < type_codec.variables.size(); ++i) {
    const VariableCodec& variable_codec = type_codec.variables[i];
    const std::uint32_t end = variable_codec.offset + variable_codec.variable->size;
    if (variable_codec.field_end - variable_codec.field_first > 1)
      type_codec.struct_members[i / 64] |= std::uint64_t{1} << i % 64;
    type_codec.byte_owners.resize(std::max(type_codec.byte_owners.size(), round_up(end, 16)));
    type_codec.compare_blocks.resize((type_codec.byte_owners.size() + 63) / 64);
    for (std::uint32_t byte = variable_codec.offset; byte < end; ++byte) {
      type_codec.byte_owners[byte] = {end / 64 > byte / 64 ? 0 : UINT64_MAX << end % 64, i, variable_codec.word};
      CompareBlock& block = type_codec.compare_blocks[byte / 64];
      block.sent |= std::uint64_t{1} << byte % 64;
      if (variable_codec.variable->coding == Coding::Vector) block.vectors |= std::uint64_t{1} << byte % 64;
    }
  }
  for (std::size_t i = 0; i < type_codec.compare_blocks.size(); ++i) {
    type_codec.compare_blocks[i].size =
        static_cast<std::uint32_t>(std::min<std::size_t>(type_codec.byte_owners.size() - 64 * i, 64));
  }
}

}  // namespace

// Neighbouring numbers share a delta group if they are members of the same innermost struct or array.
TypeCodec::TypeCodec(const Type& object) : type(&object), samples(object), defaults(default_words(object.layout)) {
  const Variable* last_in_group = nullptr;
  for (std::uint32_t i = 0; i < object.visible_to(FieldAccess::Owner); ++i) {
    const Variable& variable = object.layout.variables[i];
    VariableCodec& variable_codec = variables.emplace_back();
    variable_codec.variable = &variable;
    variable_codec.word = variable.word;
    variable_codec.offset = variable.offset;
    variable_codec.wraps = variable.coding == Coding::Angle;
    variable_codec.access = variable.access;
    variable_codec.field_first = variable.field_first;
    variable_codec.field_end = variable.field_first + variable.field_count;
    variable_codec.bits = variable.bits;
    variable_codec.change_kinds = change_kinds(variable, samples.discrete_at[i] == SampleLayout::kSampled);
    if (variable.words == 1 && variable.coding != Coding::String) choose_fast_path(variable, variable_codec);
    if (joins_delta_group(variable)) {
      if (last_in_group == nullptr || last_in_group->cluster != variable.cluster ||
          last_in_group->field_first != variable.field_first) {
        delta_groups.emplace_back();
      }
      last_in_group = &variable;
      variable_codec.delta_group = static_cast<std::uint32_t>(delta_groups.size() - 1);
      delta_groups.back().smooth = delta_groups.back().smooth || variable.smooth;
      delta_groups.back().width_bits = std::max(delta_groups.back().width_bits, variable.bits > 10 ? 4U : 3U);
    }
    list_variable(*this, variable, i);
  }
  copy_from_delta_groups(*this);
  visible = {object.visible_to(FieldAccess::Public), object.visible_to(FieldAccess::Team),
             object.visible_to(FieldAccess::Owner)};
  make_masks(*this);
  find_byte_owners(*this);
  has_selectors = std::ranges::any_of(object.layout.variables, &Variable::selects);
  needs_post_commit = object.history || object.parent >= 0;
  value_bytes = static_cast<std::uint32_t>(round_up(object.layout.size, sizeof(Word)));
  stamps_at = ChangeRecord::kWordsAt + object.layout.words;
  travel_bounds_at = stamps_at + static_cast<std::uint32_t>(variables.size());
  records_at = travel_bounds_at + static_cast<std::uint32_t>(delta_groups.size() * sizeof(TravelBound) / sizeof(Word));
  copy_at = records_at + (indirect.empty() ? 0 : std::uint32_t{sizeof(void*) / sizeof(Word)});
  resting_at = copy_at + static_cast<std::uint32_t>(byte_owners.size() / sizeof(Word));
  record_words = resting_at + 1 + samples.size() * kBlockComponents;
}

std::vector<TypeCodec> make_type_codecs(const Schema& schema) {
  std::vector<TypeCodec> type_codecs;
  type_codecs.reserve(schema.objects.size());
  std::uint32_t blocks = 0;
  for (const Type* type : schema.objects) {
    SampleLayout& samples = type_codecs.emplace_back(*type).samples;
    samples.first_block = blocks;
    blocks += static_cast<std::uint32_t>(samples.blocks.size());
  }
  return type_codecs;
}

}  // namespace replicate::impl

#include "codec/state/type_codec.h"

#include "codec/state/change_record.h"

namespace replicate::impl {
namespace {

// Below this, saying how many low bits follow would cost about what it saves.
constexpr unsigned kLeastTrackedBits = 9;

bool is_tracked(const Variable& variable) {
  const bool number = variable.coding == Coding::Quantised || variable.coding == Coding::Angle ||
                      (variable.coding == Coding::Integer && variable.enumeration == nullptr);
  return number && variable.words == 1 && variable.bits >= kLeastTrackedBits;
}

void choose_shortcut(const Variable& variable, PlannedVariable& planned) {
  using enum PlannedVariable::Shortcut;
  planned.size = static_cast<std::uint8_t>(variable.size);
  planned.span = static_cast<Word>(variable.span);
  planned.step = variable.step;
  if (variable.scalar == Scalar::F32 && variable.coding == Coding::Quantised) {
    planned.shortcut = Float;
    planned.quantiser = Quantiser(variable);
  } else if (variable.scalar == Scalar::F32 && variable.coding == Coding::Angle) {
    planned.shortcut = Angle;
  } else if (variable.coding == Coding::Integer && variable.enumeration == nullptr && variable.lowest == 0 &&
             variable.size <= 4) {
    planned.shortcut = Unsigned;
  }
}

void make_masks(Plan& plan) {
  for (std::size_t i = 0; i < std::min<std::size_t>(plan.variables.size(), 64); ++i) {
    PlannedVariable& planned = plan.variables[i];
    const std::uint64_t bit = std::uint64_t{1} << i;
    if (planned.sight == Sight::Public) planned.bit = bit;
    if (planned.smooth) plan.smooth_mask |= bit;
    if (planned.track != kNoTrack || planned.shortcut != PlannedVariable::Shortcut::None) plan.number_mask |= bit;
  }
}

void map_bytes(Plan& plan) {
  plan.struct_members.resize(plan.variables.size() / 64 + 1);
  for (std::uint32_t i = 0; i < plan.variables.size(); ++i) {
    const PlannedVariable& planned = plan.variables[i];
    const std::uint32_t end = planned.offset + planned.variable->size;
    if (planned.field_end - planned.field_first > 1) plan.struct_members[i / 64] |= std::uint64_t{1} << i % 64;
    plan.bytes.resize(std::max(plan.bytes.size(), round_up(end, 16)));
    plan.stretches.resize((plan.bytes.size() + 63) / 64);
    for (std::uint32_t byte = planned.offset; byte < end; ++byte) {
      plan.bytes[byte] = {end / 64 > byte / 64 ? 0 : UINT64_MAX << end % 64, i};
      Stretch& stretch = plan.stretches[byte / 64];
      stretch.sent |= std::uint64_t{1} << byte % 64;
      if (planned.variable->coding == Coding::Vector) stretch.vectors |= std::uint64_t{1} << byte % 64;
    }
  }
  for (std::size_t i = 0; i < plan.stretches.size(); ++i) {
    plan.stretches[i].size = static_cast<std::uint32_t>(std::min<std::size_t>(plan.bytes.size() - 64 * i, 64));
  }
}

}  // namespace

Plan::Plan(const Type& object) : type(&object), defaults(default_words(object.layout)) {
  const Variable* last_tracked = nullptr;
  for (std::uint32_t i = 0; i < object.visible_to(Sight::Owner); ++i) {
    const Variable& variable = object.layout.variables[i];
    PlannedVariable& planned = variables.emplace_back();
    planned.variable = &variable;
    planned.word = variable.word;
    planned.offset = variable.offset;
    planned.wraps = variable.coding == Coding::Angle;
    planned.sight = variable.sight;
    planned.field_first = object.fields[variable.field].first_variable;
    planned.field_end = object.fields[variable.field].first_variable + object.fields[variable.field].variable_count;
    planned.bits = variable.bits;
    planned.smooth = variable.smooth;
    if (variable.words == 1 && variable.coding != Coding::String) choose_shortcut(variable, planned);
    if (is_tracked(variable)) {
      if (last_tracked == nullptr || last_tracked->cluster != variable.cluster ||
          last_tracked->field != variable.field) {
        tracks.emplace_back();
      }
      last_tracked = &variable;
      planned.track = static_cast<std::uint32_t>(tracks.size() - 1);
      tracks.back().width_bits = std::max(tracks.back().width_bits, variable.bits > 10 ? 4U : 3U);
    }
    if (variable.coding == Coding::Vector) vectors.push_back(i);
    if (holds_references(variable)) references.push_back(i);
    if (variable.smooth) smooth.push_back(&variable);
    predicted = predicted || variable.predicted;
  }
  for (PlannedVariable& planned : variables) {
    if (planned.track != kNoTrack) planned.width_bits = static_cast<std::uint8_t>(tracks[planned.track].width_bits);
  }
  visible = {object.visible_to(Sight::Public), object.visible_to(Sight::Team), object.visible_to(Sight::Owner)};
  make_masks(*this);
  map_bytes(*this);
  tended = object.history || object.parent >= 0;
  value_bytes = static_cast<std::uint32_t>(round_up(object.layout.size, sizeof(Word)));
  stamps_at = Record::kWordsAt + object.layout.words;
  motions_at = stamps_at + static_cast<std::uint32_t>(variables.size());
  vectors_at = motions_at + static_cast<std::uint32_t>(tracks.size() * sizeof(Motion) / sizeof(Word));
  copy_at = vectors_at + (vectors.empty() ? 0 : std::uint32_t{sizeof(void*) / sizeof(Word)});
  record_words = copy_at + static_cast<std::uint32_t>(bytes.size() / sizeof(Word));
}

std::vector<Plan> make_plans(const Schema& schema) {
  std::vector<Plan> plans;
  plans.reserve(schema.objects.size());
  for (const Type* type : schema.objects) plans.emplace_back(*type);
  return plans;
}

}  // namespace replicate::impl

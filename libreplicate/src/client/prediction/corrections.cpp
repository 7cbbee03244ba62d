#include "client/prediction/corrections.h"

#include <fmt/core.h>

#include "base/utf8.h"
#include "codec/value/blend.h"
#include "codec/value/remainders.h"
#include "schema/names.h"

namespace replicate::impl {
namespace {

// Whether the two values lie within so many wire steps of each other. A variable that is sent exactly must be equal.
bool is_within(const Comparison& comparison, const Variable& variable, double steps) {
  const void* predicted = comparison.predicted.value();
  const void* host = comparison.host.value();
  if (std::memcmp(offset_by(predicted, variable.offset), offset_by(host, variable.offset), variable.size) == 0)
    return true;
  const double most = steps * wire_step(variable);
  return most != 0 &&
         std::ranges::all_of(difference(variable, predicted, host), [&](double gap) { return std::abs(gap) <= most; });
}

std::string text_of(const Variable& variable, const ObjectState& state) {
  const void* at = offset_by(state.value(), variable.offset);
  switch (variable.coding) {
    case Coding::Integer:
    case Coding::Reference:
      return variable.scalar == Scalar::U64 ? fmt::format("{}", load<std::uint64_t>(at))
                                            : fmt::format("{}", load_integer(variable.scalar, at));
    case Coding::Quaternion: {
      const auto parts = load<std::array<float, 4>>(at);
      return fmt::format("({}, {}, {}, {})", parts[0], parts[1], parts[2], parts[3]);
    }
    case Coding::String:
      return '"' + printable(load_string(variable, state.value())) + '"';
    default:
      return variable.scalar == Scalar::F32 ? fmt::format("{}", load<float>(at)) : fmt::format("{}", load<double>(at));
  }
}

}  // namespace

// The owner is sent the host's own values. Another client is sent values that are up to half a step out, and began its
// prediction from such a value too. A quaternion's largest member can be three times as far out as the others.
std::vector<const Variable*> find_mispredicted(const Comparison& comparison) {
  std::vector<const Variable*> variables;
  for (const Variable* variable : comparison.host.type_codec().predicted) {
    const double rounding = variable->coding == Coding::Quaternion ? 3 : 1;
    const double steps = comparison.access == FieldAccess::Owner ? 0.5 : 1.01 * rounding;
    if (variable->access <= comparison.access && !is_within(comparison, *variable, steps))
      variables.push_back(variable);
  }
  return variables;
}

bool prediction_is_finer(const Comparison& comparison, const Variable& variable) {
  return variable.access > comparison.access ||
         (comparison.access != FieldAccess::Owner && is_within(comparison, variable, 0.5));
}

void Corrections::report(const Comparison& comparison, std::span<const Variable* const> variables, bool appeared) {
  const Type& type = *comparison.host.type_codec().type;
  ++stats_->corrections;
  std::vector<std::uint64_t> fields(type.fields.size() / 64 + 1);
  std::string line;
  for (const Variable* variable : variables) {
    const std::uint64_t bit = std::uint64_t{1} << variable->field % 64;
    if ((fields[variable->field / 64] & bit) == 0) count(type, variable->field);
    fields[variable->field / 64] |= bit;
    if (!logs) continue;
    line += fmt::format("{} {} was predicted as {} and is {}", line.empty() ? ':' : ';', variable->path,
                        text_of(*variable, comparison.predicted), text_of(*variable, comparison.host));
  }
  if (logs) log_.info(fmt::format("tick {} corrects object {}{}", comparison.tick, comparison.id, line));
  if (!appeared) return;
  notices_->push({.kind = REP_CLIENT_NOTICE_CORRECTED,
                  .type = &type,
                  .id = comparison.id,
                  .tick = comparison.tick,
                  .value = comparison.host,
                  .before = comparison.predicted,
                  .fields = std::move(fields)});
}

void Corrections::count(const Type& type, std::uint32_t field) {
  const auto [place, fresh] = places_.try_emplace(&type.fields[field], counts_.size());
  if (fresh) {
    counts_.push_back(
        {type.key, field, names_.emplace_back(qualify(last_part(type.name), type.fields[field].name)).c_str(), 0});
    stats_->corrected_fields = counts_.data();
    stats_->corrected_field_count = counts_.size();
  }
  ++counts_[place->second].corrections;
}

}  // namespace replicate::impl

#include "codec/value/remainders.h"

#include <boost/container/small_vector.hpp>

#include "codec/value/blend.h"

namespace replicate::impl {
namespace {

constexpr double kUnitsInAStep = 65536;

std::size_t remainder_count(const Variable& variable) {
  return variable.coding == Coding::Quaternion ? 4 : wire_step(variable) != 0 ? 1 : 0;
}

// A quaternion's largest member is worked out from the other three, so it can be a few steps out.
double unit_of(const Variable& variable) {
  return wire_step(variable) * (variable.coding == Coding::Quaternion ? 4 : 1) / kUnitsInAStep;
}

// A value that is further from its wire value than rounding explains did not fit the schema, and has no remainder.
Components remainders_of(const Variable& variable, const void* rounded, const void* value) {
  Components units = difference(variable, rounded, value);
  for (double& each : units) {
    each /= unit_of(variable);
    if (!is_finite(each) || std::abs(each) > kUnitsInAStep) return {};
    each = std::clamp<double>(std::round(each), -INT16_MAX, INT16_MAX);
  }
  return units;
}

// Calls visit(variable, rounded) for each predicted variable. `rounded` is a struct that has the variable's wire value.
template <class Visit>
void for_each_rounded(const TypeCodec& type_codec, const Word* words, Visit visit) {
  boost::container::small_vector<std::uint8_t, 256> rounded(type_codec.type->layout.size,
                                                            boost::container::default_init);
  for (const Variable* variable : type_codec.predicted) {
    dequantise(*variable, words, rounded.data());
    visit(*variable, rounded.data());
  }
}

}  // namespace

double wire_step(const Variable& variable) {
  if (variable.coding == Coding::Quaternion) return quaternion_step(variable);
  return variable.coding == Coding::Quantised || variable.coding == Coding::Angle ? variable.step : 0;
}

std::vector<std::int16_t> find_remainders(const TypeCodec& type_codec, const Word* words, const void* value) {
  std::vector<std::int16_t> remainders;
  for_each_rounded(type_codec, words, [&](const Variable& variable, const void* rounded) {
    if (remainder_count(variable) == 0) return;
    const Components units = remainders_of(variable, rounded, value);
    for (const double each : std::span(units).first(remainder_count(variable)))
      remainders.push_back(static_cast<std::int16_t>(each));
  });
  while (!remainders.empty() && remainders.back() == 0) remainders.pop_back();
  return remainders;
}

void add_remainders(const TypeCodec& type_codec, std::span<const std::int16_t> remainders, void* value) {
  for (const Variable* variable : type_codec.predicted) {
    const std::size_t count = std::min(remainder_count(*variable), remainders.size());
    if (count == 0) continue;
    Components units{};
    std::copy_n(remainders.begin(), count, units.begin());
    displace(*variable, value, units, unit_of(*variable), value);
    remainders = remainders.subspan(count);
  }
}

void round_predicted(const TypeCodec& type_codec, const Word* words, bool keep_remainders, void* value) {
  for_each_rounded(type_codec, words, [&](const Variable& variable, const void* rounded) {
    const bool kept = keep_remainders && remainder_count(variable) != 0;
    displace(variable, rounded, kept ? remainders_of(variable, rounded, value) : Components(), unit_of(variable),
             value);
  });
}

}  // namespace replicate::impl

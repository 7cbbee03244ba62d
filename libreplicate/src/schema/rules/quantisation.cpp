#include "schema/rules/quantisation.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <numbers>

#include "base/finite.h"
#include "schema/characters.h"
#include "schema/names.h"
#include "schema/rules/attributes.h"

namespace replicate::impl {
namespace {

// An integer's range. The ends are held as raw bits, so that one type serves signed and unsigned integers.
struct Bounds {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
};

bool is_signed(Scalar scalar) {
  return scalar == Scalar::I8 || scalar == Scalar::I16 || scalar == Scalar::I32 || scalar == Scalar::I64;
}

bool less(Scalar scalar, std::uint64_t a, std::uint64_t b) {
  return is_signed(scalar) ? static_cast<std::int64_t>(a) < static_cast<std::int64_t>(b) : a < b;
}

std::string to_text(Scalar scalar, std::uint64_t bits) {
  return is_signed(scalar) ? std::to_string(static_cast<std::int64_t>(bits)) : std::to_string(bits);
}

Bounds bounds_of(Scalar scalar) {
  if (scalar == Scalar::Bool) return {0, 1};
  const std::uint64_t all = ~std::uint64_t{0} >> (64 - 8 * size_of(scalar));
  return is_signed(scalar) ? Bounds{~(all >> 1U), all >> 1U} : Bounds{0, all};
}

Bounds bounds_of(const Enum& enumeration) {
  if (!enumeration.flags) {
    return {static_cast<std::uint64_t>(enumeration.members.front().value),
            static_cast<std::uint64_t>(enumeration.members.back().value)};
  }
  Bounds bounds;
  for (const Enum::Member& member : enumeration.members) bounds.high |= static_cast<std::uint64_t>(member.value);
  return bounds;
}

std::optional<std::uint64_t> to_integer(Scalar scalar, std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const char* end = text.data() + text.size();
  std::int64_t with_sign = 0;
  std::uint64_t bits = 0;
  const auto read =
      is_signed(scalar) ? std::from_chars(text.data(), end, with_sign) : std::from_chars(text.data(), end, bits);
  bits |= static_cast<std::uint64_t>(with_sign);
  const Bounds limits = bounds_of(scalar);
  if (read.ec != std::errc() || read.ptr != end) return std::nullopt;
  if (less(scalar, bits, limits.low) || less(scalar, limits.high, bits)) return std::nullopt;
  return bits;
}

std::optional<std::pair<std::string_view, std::string_view>> split_range(const Attribute& range,
                                                                         Diagnostics& diagnostics) {
  const std::string_view text = range.value;
  const std::size_t dots = text.find("..");
  if (dots != std::string_view::npos && text.find("...") == std::string_view::npos) {
    const std::pair ends{trim(text.substr(0, dots)), trim(text.substr(dots + 2))};
    if (to_real(ends.first) && to_real(ends.second)) return ends;
  }
  diagnostics.add(
      range.location, "{}",
      explain_text(text, fmt::format("the range \"{}\" is not two numbers", text), R"(write it as range: "MIN..MAX")"));
  return std::nullopt;
}

void report_empty(const Attribute& range, Diagnostics& diagnostics) {
  diagnostics.add(range.location, "the range \"{}\" is empty; put the lower end first and the higher end second",
                  range.value);
}

std::optional<Bounds> read_integer_range(Scalar scalar, const Attribute& range, Diagnostics& diagnostics) {
  const auto ends = split_range(range, diagnostics);
  if (!ends) return std::nullopt;
  const auto low = to_integer(scalar, ends->first);
  const auto high = to_integer(scalar, ends->second);
  if (!low || !high) {
    const Bounds limits = bounds_of(scalar);
    diagnostics.add(range.location,
                    "the range \"{}\" does not fit `{}`; use whole numbers within {}..{}, or another type", range.value,
                    name_of(scalar), to_text(scalar, limits.low), to_text(scalar, limits.high));
    return std::nullopt;
  }
  if (!less(scalar, *high, *low)) return Bounds{*low, *high};
  report_empty(range, diagnostics);
  return std::nullopt;
}

// Whether a quotient is a whole number, allowing for rounding. Decimal steps are not exact in binary, so the tolerance
// grows with the magnitude of the numbers involved.
bool is_whole(double quotient, double magnitude) {
  return std::abs(quotient - std::round(quotient)) <= std::max(1e-9, std::abs(magnitude) * 1e-15);
}

// The smallest step for which a number as large as `end` survives the round trip from wire value to float and back.
double finest_step(Scalar scalar, double end) {
  // A double gets a margin, because the quantiser's own arithmetic is no more precise than it is.
  if (scalar == Scalar::F64) return 16 * (end - std::nextafter(end, 0.0));
  const auto narrow = static_cast<float>(end);
  return narrow - std::nextafter(narrow, 0.0F);
}

// Rounds up to two significant digits, so that an error can suggest a step that is fit to paste into the schema.
double round_up_for_display(double value) {
  const double unit = std::pow(10.0, std::floor(std::log10(value)) - 1);
  return (std::floor(value / unit) + 1) * unit;
}

bool check_step(Scalar scalar, double low, double high, double step, const Location& location,
                Diagnostics& diagnostics) {
  const double end = std::max(std::abs(low), std::abs(high));
  if (scalar == Scalar::F32 && end > std::numeric_limits<float>::max()) {
    diagnostics.add(location, "the range does not fit `float`; narrow it, or use double");
  } else if (const double finest = finest_step(scalar, end); step < finest) {
    diagnostics.add(location, "a {} near {} cannot hold steps of {}; use a step of at least {:.2g}, {}",
                    name_of(scalar), end, step, round_up_for_display(finest),
                    scalar == Scalar::F32 ? "a narrower range, or double" : "or a narrower range");
  } else if ((high - low) / step > std::numeric_limits<std::uint32_t>::max()) {
    diagnostics.add(
        location, "the range has more steps than 32 bits can count; use a step of at least {:.2g}, or a narrower range",
        round_up_for_display((high - low) / std::numeric_limits<std::uint32_t>::max()));
  } else if (step > (high - low) * (1 + 1e-9)) {
    diagnostics.add(location, "the step {} is larger than the whole range; use a smaller step", step);
  } else {
    return true;
  }
  return false;
}

// Divides a float's range into equal steps. If the lower end is a whole number of steps, values are counted from zero,
// so that 0 and other multiples of the step decode without an offset's rounding error. Otherwise they are counted from
// the lower end.
void set_quantised_coding(Variable& variable, const Attribute& range, const Attribute& precision,
                          Diagnostics& diagnostics) {
  const auto ends = split_range(range, diagnostics);
  const auto step = read_positive(precision, diagnostics);
  if (!ends) return;
  const double low = to_real(ends->first).value_or(0);
  const double high = to_real(ends->second).value_or(0);
  if (low >= high) return report_empty(range, diagnostics);
  if (!step || !check_step(variable.scalar, low, high, *step, precision.location, diagnostics)) return;
  const double magnitude = std::max(std::abs(low), std::abs(high)) / *step;
  const double steps = (high - low) / *step;
  variable.coding = Coding::Quantised;
  variable.step = *step;
  variable.span = static_cast<std::uint64_t>(is_whole(steps, magnitude) ? std::round(steps) : std::floor(steps));
  variable.bits = static_cast<std::uint8_t>(std::bit_width(variable.span));
  variable.words = 1;
  variable.minimum = low;
  variable.maximum = high;
  if (is_whole(low / *step, magnitude)) {
    variable.lowest = std::llround(low / *step);
  } else {
    variable.origin = low;
  }
}

// A default that the author wrote must be valid. An implicit 0 that is not valid becomes the nearer end of the range,
// or an enum's lowest member.
std::uint64_t default_integer(const Variable& variable, const FieldDeclaration& field, Diagnostics& diagnostics) {
  const auto wanted = static_cast<std::uint64_t>(field.default_integer);
  const auto low = static_cast<std::uint64_t>(variable.lowest);
  const std::uint64_t high = low + variable.span;
  bool valid = wanted - low <= variable.span;
  if (const Enum* enumeration = variable.enumeration) {
    valid = enumeration->flags ? (wanted & ~high) == 0 : find_member(*enumeration, field.default_integer) != nullptr;
    if (!valid && field.explicit_default) {
      diagnostics.add(field.location, "the default {} is not in `{}`; use one of its members",
                      to_text(variable.scalar, wanted), enumeration->name);
    }
    return valid ? wanted : low;
  }
  if (valid) return wanted;
  if (field.explicit_default) {
    diagnostics.add(field.location,
                    "the default {} is outside the range {}..{}; change the default, or widen the range",
                    to_text(variable.scalar, wanted), to_text(variable.scalar, low), to_text(variable.scalar, high));
  }
  return less(variable.scalar, wanted, low) ? low : high;
}

double default_real(const Variable& variable, const FieldDeclaration& field, Diagnostics& diagnostics) {
  const double wanted = field.default_real;
  // Every NaN is made the same, so that the fingerprint does not depend on how one was parsed.
  if (variable.non_finite == NonFinite::Any) return std::numeric_limits<double>::quiet_NaN();
  if (variable.non_finite == NonFinite::Infinite) return wanted;
  if (!is_finite(wanted) || (variable.scalar == Scalar::F32 && std::abs(wanted) > std::numeric_limits<float>::max())) {
    diagnostics.add(field.location,
                    "the default is not finite, or too large for the field's type or range; use an ordinary number");
    return 0;
  }
  if (variable.coding != Coding::Quantised || (wanted >= variable.minimum && wanted <= variable.maximum)) return wanted;
  if (field.explicit_default) {
    diagnostics.add(field.location,
                    "the default {} is outside the range {}..{}; change the default, or widen the range", wanted,
                    variable.minimum, variable.maximum);
  }
  const std::int64_t steps = variable.lowest + static_cast<std::int64_t>(wanted < variable.minimum ? 0 : variable.span);
  return variable.origin + static_cast<double>(steps) * variable.step;
}

}  // namespace

void set_integer_coding(Variable& variable, const Attribute* range, Diagnostics& diagnostics) {
  Bounds bounds = variable.enumeration != nullptr ? bounds_of(*variable.enumeration) : bounds_of(variable.scalar);
  if (range != nullptr) bounds = read_integer_range(variable.scalar, *range, diagnostics).value_or(bounds);
  variable.coding = Coding::Integer;
  variable.lowest = static_cast<std::int64_t>(bounds.low);
  variable.span = bounds.high - bounds.low;
  variable.bits = static_cast<std::uint8_t>(std::bit_width(variable.span));
  variable.words = variable.bits > 32 ? 2 : 1;
}

void set_angle_coding(Variable& variable, const Attribute& angle, const Attribute* bits, Diagnostics& diagnostics) {
  const bool degrees = has_value(angle) && read_choice(angle, {"radians", "degrees"}, diagnostics) == 1U;
  variable.coding = Coding::Angle;
  variable.bits = static_cast<std::uint8_t>(bits != nullptr ? read_count(*bits, 2, 24, diagnostics).value_or(12) : 12);
  variable.span = (std::uint64_t{1} << variable.bits) - 1;
  variable.maximum = degrees ? 180 : std::numbers::pi;
  variable.minimum = -variable.maximum;
  variable.step = 2 * variable.maximum / static_cast<double>(variable.span + 1);
  variable.words = 1;
}

void set_quaternion_coding(Variable& variable, const Attribute* bits, Diagnostics& diagnostics) {
  variable.coding = Coding::Quaternion;
  variable.bits = static_cast<std::uint8_t>(bits != nullptr ? read_count(*bits, 4, 20, diagnostics).value_or(10) : 10);
  variable.words = 2;
}

void set_real_coding(Variable& variable, const Attribute* range, const Attribute* step, Diagnostics& diagnostics) {
  variable.coding = Coding::Exact;
  variable.bits = static_cast<std::uint8_t>(8 * size_of(variable.scalar));
  variable.words = variable.bits / 32U;
  if (range != nullptr && step != nullptr) {
    set_quantised_coding(variable, *range, *step, diagnostics);
  } else if (range != nullptr) {
    diagnostics.add(
        range->location,
        "a float with a `range` needs a `step`; add one such as step: \"0.01\", or remove the range to send "
        "it exactly");
  } else if (step != nullptr) {
    diagnostics.add(
        step->location,
        "`step` needs a `range`; add one such as range: \"-100..100\", or remove the step to send it exactly");
  }
}

void write_default(const Variable& variable, const FieldDeclaration& field, Buffer& value, Diagnostics& diagnostics) {
  std::uint8_t* at = value.data() + variable.offset;
  if (variable.scalar == Scalar::F32) {
    store(at, static_cast<float>(default_real(variable, field, diagnostics)));
  } else if (variable.scalar == Scalar::F64) {
    store(at, default_real(variable, field, diagnostics));
  } else {
    const std::uint64_t bits = default_integer(variable, field, diagnostics);
    std::memcpy(at, &bits, variable.size);
  }
}

}  // namespace replicate::impl

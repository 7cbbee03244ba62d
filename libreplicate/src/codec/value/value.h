// Quantising: the conversion between a variable's value in the game's struct and its wire value, which is the whole
// numbers that are sent. Coding, in schema/model.h, describes both forms for each kind of variable.
//
// The host quantises each edited object when a step ends, and a client dequantises each update that it reads. Inputs
// and messages are rounded in the same way.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/finite.h"
#include "schema/model.h"

namespace replicate::impl {

using Word = std::uint32_t;

// How well a value fitted the schema.
enum class Fit : std::uint8_t {
  Good,
  Clamped,  // It was out of range, too long or not UTF-8, and the nearest valid value was taken.
  Refused,  // It was NaN, an infinity or no member of its enum, and the wire value was left as it was.
};

// The arithmetic of Coding::Quantised, reduced to one multiplication and one addition. The bias includes half a step,
// so that the cast rounds to the nearest.
class Quantiser {
 public:
  Quantiser() = default;
  explicit Quantiser(const Variable& variable)
      : scale_(1 / variable.step),
        bias_(0.5 - variable.origin * scale_ - static_cast<double>(variable.lowest)),
        limit_(static_cast<double>(variable.span) + 1) {}

  Fit operator()(double value, Word& wire) const {
    const double steps = value * scale_ + bias_;
    if (steps >= 0 && steps < limit_) [[likely]] {
      wire = static_cast<Word>(steps);
      return Fit::Good;
    }
    if (is_nan(value)) return Fit::Refused;
    wire = steps < 0 ? 0 : static_cast<Word>(limit_ - 1);
    // A range that is not a whole number of steps ends less than one step past the last.
    return steps >= 0 && steps < limit_ + 0.5 ? Fit::Good : Fit::Clamped;
  }

 private:
  double scale_ = 0;
  double bias_ = 0;
  double limit_ = 0;
};

// `wrap_angle` takes fewer steps than this in either direction. The number is a whole number of turns, so adding it
// changes no angle, but makes the sum positive so that the cast rounds it.
constexpr double kMostAngleSteps = 0x1p40;

// The arithmetic of Coding::Angle: rounds to a whole number of steps, and reduces that to one turn.
inline Word wrap_angle(double steps, std::uint64_t span) {
  const double positive = steps + kMostAngleSteps + 0.5;
  return static_cast<Word>(static_cast<std::uint64_t>(static_cast<std::int64_t>(positive)) & span);
}

inline bool is_allowed_real(const Variable& variable, double value) {
  return is_finite(value) || variable.non_finite >= (is_nan(value) ? NonFinite::Any : NonFinite::Infinite);
}

// These two move the wire value of a variable of one or two words, which begin at `at`.
inline std::uint64_t load_words(const Variable& variable, const Word* at) {
  return variable.words == 2 ? load<std::uint64_t>(at) : at[0];
}
inline void store_words(const Variable& variable, Word* at, std::uint64_t value) {
  if (variable.words == 2) {
    store(at, value);
  } else {
    at[0] = static_cast<Word>(value);
  }
}

// In the next four functions, `value` is the whole struct or element, and `words` is its whole wire value. None of them
// applies to a variable that is indirect or borrowed.
Fit quantise(const Variable& variable, const void* value, Word* words);
void dequantise(const Variable& variable, const Word* words, void* value);
// Whether quantise could have given these words.
bool is_valid_wire(const Variable& variable, const Word* words);
// Whether a value from the network is one that the schema allows. A float may lie between two steps. An allowed value
// is also brought into the form that a game expects: inside its range, wrapped, or of length 1.
bool admit_value(const Variable& variable, void* value);
// The distance between neighbouring wire values of a quaternion's members.
double quaternion_step(const Variable& variable);
bool is_member(const Enum& enumeration, std::int64_t value);

// Replaces a variable's value with the one that the wire would carry. A refused value is replaced with the default.
Fit round_variable(const Layout& layout, const Variable& variable, void* value);
// Does what `quantise` does, but gives a refused value the default's wire value.
Fit quantise_or_default(const Layout& layout, const Variable& variable, const void* value, Word* words);
// Does what `quantise` does, and returns whether the wire value has changed.
bool requantise(const Variable& variable, const void* value, Word* words, Fit& fit);
Fit fit_of(const Variable& variable, const void* value);

std::vector<Word> default_words(const Layout& layout);

// Reads an integer of any width, and extends its sign if it has one.
std::int64_t load_integer(Scalar scalar, const void* at);
void store_integer(Scalar scalar, void* at, std::int64_t value);

inline double load_real(Scalar scalar, const void* at) {
  return scalar == Scalar::F32 ? static_cast<double>(load<float>(at)) : load<double>(at);
}

inline double load_number(Scalar scalar, const void* at) {
  if (is_real(scalar)) return load_real(scalar, at);
  return scalar == Scalar::U64 ? static_cast<double>(load<std::uint64_t>(at))
                               : static_cast<double>(load_integer(scalar, at));
}

// Whether the value would be finite as this scalar.
inline bool fits_scalar(Scalar scalar, double value) {
  return scalar == Scalar::F32 ? std::abs(value) < 3e38 : is_finite(value);
}

inline void store_real(Scalar scalar, void* at, double value) {
  if (scalar == Scalar::F32) {
    store(at, static_cast<float>(value));
  } else {
    store(at, value);
  }
}

}  // namespace replicate::impl

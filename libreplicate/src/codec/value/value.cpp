#include "codec/value/value.h"

#include <array>
#include <numbers>

#include <boost/container/small_vector.hpp>

#include "base/finite.h"
#include "base/utf8.h"
#include "codec/value/fields.h"
#include "schema/names.h"

namespace replicate::impl {
namespace {

// No component of a unit quaternion but the largest can be greater than this.
constexpr double kLargestOfThree = std::numbers::sqrt2 / 2;

std::int64_t integer_of(const Variable& variable, std::uint64_t wire) {
  return static_cast<std::int64_t>(wire + static_cast<std::uint64_t>(variable.lowest));
}

Fit quantise_integer(const Variable& variable, const void* from, Word* to) {
  const std::int64_t value = variable.scalar == Scalar::Bool ? std::int64_t{load<std::uint8_t>(from) != 0}
                                                             : load_integer(variable.scalar, from);
  if (variable.enumeration != nullptr && !is_member(*variable.enumeration, value)) return Fit::Refused;
  const auto raw = static_cast<std::uint64_t>(value);
  const auto lowest = static_cast<std::uint64_t>(variable.lowest);
  if (raw - lowest <= variable.span) {
    store_words(variable, to, raw - lowest);
    return Fit::Good;
  }
  const bool below = variable.scalar == Scalar::U64 ? raw < lowest : value < variable.lowest;
  store_words(variable, to, below ? 0 : variable.span);
  return Fit::Clamped;
}

Fit quantise_angle(const Variable& variable, double value, Word* to) {
  if (!is_finite(value)) return Fit::Refused;
  double steps = value / variable.step;
  if (std::abs(steps) >= kMostAngleSteps) {
    steps = std::fmod(value, variable.step * (static_cast<double>(variable.span) + 1)) / variable.step;
  }
  *to = wrap_angle(steps, variable.span);
  return Fit::Good;
}

// The wire value of a component that is 0. The number of levels is odd, so that 0, and with it the identity, is exact.
double quaternion_half(const Variable& variable) { return static_cast<double>((1U << (variable.bits - 1U)) - 1); }

// This is the "smallest three" encoding. The largest component is left out, because the length of 1 gives it back. A
// quaternion and its negative are the same rotation, so the sign is chosen that makes that component positive. A
// quaternion of no length is taken for the identity.
Fit quantise_quaternion(const Variable& variable, const void* from, Word* to) {
  auto parts = load<std::array<float, 4>>(from);
  double square = 0;
  for (const double part : parts) square += part * part;
  if (!is_finite(square)) return Fit::Refused;
  if (square < 1e-12) {
    parts = {};
    parts[variable.real_part] = 1;
    square = 1;
  }
  std::size_t largest = 0;
  for (std::size_t i = 1; i < 4; ++i) {
    if (std::abs(parts[i]) > std::abs(parts[largest])) largest = i;
  }
  const double half = quaternion_half(variable);
  const double scale = std::copysign(half / (kLargestOfThree * std::sqrt(square)), parts[largest]);
  std::uint64_t wire = largest;
  unsigned shift = 2;
  for (std::size_t i = 0; i < 4; ++i) {
    if (i == largest) continue;
    // The cast below truncates. For a number that is not negative, adding 0.5 first makes that round to the nearest.
    const double steps = std::clamp(parts[i] * scale, -half, half) + half + 0.5;
    wire |= static_cast<std::uint64_t>(steps) << shift;
    shift += variable.bits;
  }
  store(to, wire);
  return Fit::Good;
}

// Scales a quaternion to length 1, or returns false if it is far from that. One that is already as near as floats can
// come is left exactly as it is.
bool normalise(void* quaternion) {
  auto parts = load<std::array<float, 4>>(quaternion);
  double square = 0;
  for (const double part : parts) square += part * part;
  const bool plausible = square > 0.5 && square < 2;
  if (!plausible || std::abs(square - 1) < 1e-6) return plausible;
  for (float& part : parts) part = static_cast<float>(part / std::sqrt(square));
  store(quaternion, parts);
  return true;
}

void dequantise_quaternion(const Variable& variable, std::uint64_t wire, void* to) {
  const double half = quaternion_half(variable);
  const std::size_t largest = wire & 3U;
  wire >>= 2U;
  std::array<float, 4> parts{};
  double square = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    if (i == largest) continue;
    const double part = (static_cast<double>(wire & ((1U << variable.bits) - 1)) - half) * kLargestOfThree / half;
    wire >>= variable.bits;
    parts[i] = static_cast<float>(part);
    square += part * part;
  }
  parts[largest] = static_cast<float>(std::sqrt(std::max(0.0, 1 - square)));
  store(to, parts);
  // `quantise` never gives components this large, but a packet may hold them.
  if (square > 1) normalise(to);
}

std::string_view inline_string(const Variable& variable, const void* at) {
  return {static_cast<const char*>(at) + sizeof(Word), std::min(load<Word>(at), variable.max_length)};
}

// A string in memory and its wire value are both a length and then zero-padded bytes.
void write_string(std::string_view text, void* to, std::size_t size) {
  store(to, static_cast<Word>(text.size()));
  std::memcpy(offset_by(to, sizeof(Word)), text.data(), text.size());
  std::memset(offset_by(to, sizeof(Word) + text.size()), 0, size - sizeof(Word) - text.size());
}

// Room for a wire value up to the end of one variable. The words before that variable are left unset, since clearing
// them for each variable in turn would cost the square of a table's width.
using Scratch = boost::container::small_vector<Word, 64>;
Scratch scratch_for(const Variable& variable) {
  Scratch words(variable.word + variable.words, boost::container::default_init);
  std::fill_n(words.data() + variable.word, variable.words, 0);
  return words;
}

}  // namespace

double quaternion_step(const Variable& variable) { return kLargestOfThree / quaternion_half(variable); }

bool is_member(const Enum& enumeration, std::int64_t value) {
  if (!enumeration.flags) return find_member(enumeration, value) != nullptr;
  auto rest = static_cast<std::uint64_t>(value);
  for (const Enum::Member& member : enumeration.members) rest &= ~static_cast<std::uint64_t>(member.value);
  return rest == 0;
}

std::int64_t load_integer(Scalar scalar, const void* at) {
  switch (scalar) {
    case Scalar::Bool:
    case Scalar::U8:
      return load<std::uint8_t>(at);
    case Scalar::I8:
      return load<std::int8_t>(at);
    case Scalar::I16:
      return load<std::int16_t>(at);
    case Scalar::U16:
      return load<std::uint16_t>(at);
    case Scalar::I32:
      return load<std::int32_t>(at);
    case Scalar::U32:
      return load<std::uint32_t>(at);
    default:
      return load<std::int64_t>(at);
  }
}

void store_integer(Scalar scalar, void* at, std::int64_t value) {
  switch (scalar) {
    case Scalar::Bool:
    case Scalar::U8:
    case Scalar::I8:
      return store(at, static_cast<std::uint8_t>(value));
    case Scalar::I16:
    case Scalar::U16:
      return store(at, static_cast<std::uint16_t>(value));
    case Scalar::I32:
    case Scalar::U32:
      return store(at, static_cast<std::uint32_t>(value));
    default:
      return store(at, value);
  }
}

Fit quantise(const Variable& variable, const void* value, Word* words) {
  const void* from = offset_by(value, variable.offset);
  Word* to = words + variable.word;
  switch (variable.coding) {
    case Coding::Integer:
      return quantise_integer(variable, from, to);
    case Coding::Exact:
      if (!is_allowed_real(variable, load_real(variable.scalar, from))) return Fit::Refused;
      [[fallthrough]];
    case Coding::Reference:
      std::memcpy(to, from, variable.words * sizeof(Word));
      return Fit::Good;
    case Coding::Quantised:
      return Quantiser(variable)(load_real(variable.scalar, from), *to);
    case Coding::Angle:
      return quantise_angle(variable, load_real(variable.scalar, from), to);
    case Coding::Quaternion:
      return quantise_quaternion(variable, from, to);
    case Coding::String: {
      const std::string_view text = inline_string(variable, from);
      const std::size_t size = valid_utf8_prefix(text, text.size());
      write_string(text.substr(0, size), to, variable.words * sizeof(Word));
      return size == load<Word>(from) ? Fit::Good : Fit::Clamped;
    }
    default:
      break;
  }
  return Fit::Good;
}

void dequantise(const Variable& variable, const Word* words, void* value) {
  const Word* from = words + variable.word;
  void* to = offset_by(value, variable.offset);
  switch (variable.coding) {
    case Coding::Integer:
      return store_integer(variable.scalar, to, integer_of(variable, load_words(variable, from)));
    case Coding::Exact:
    case Coding::Reference:
      std::memcpy(to, from, variable.words * sizeof(Word));
      return;
    case Coding::Quantised:
      return store_real(variable.scalar, to,
                        variable.origin + static_cast<double>(integer_of(variable, *from)) * variable.step);
    case Coding::Angle: {
      const double count = static_cast<double>(variable.span) + 1;
      return store_real(variable.scalar, to, (*from * 2.0 > count ? *from - count : *from) * variable.step);
    }
    case Coding::Quaternion:
      return dequantise_quaternion(variable, load<std::uint64_t>(from), to);
    case Coding::String:
      return write_string(inline_string(variable, from), to, variable.size);
    default:
      return;
  }
}

bool is_valid_wire(const Variable& variable, const Word* words) {
  const Word* at = words + variable.word;
  switch (variable.coding) {
    case Coding::Integer: {
      const std::uint64_t wire = load_words(variable, at);
      return wire <= variable.span &&
             (variable.enumeration == nullptr || is_member(*variable.enumeration, integer_of(variable, wire)));
    }
    case Coding::Exact:
      return is_allowed_real(variable, load_real(variable.scalar, at));
    case Coding::Quantised:
    case Coding::Angle:
      return *at <= variable.span;
    case Coding::String:
      return *at <= variable.max_length && is_utf8(inline_string(variable, at));
    default:
      return true;
  }
}

bool admit_value(const Variable& variable, void* value) {
  void* at = offset_by(value, variable.offset);
  if (variable.scalar == Scalar::Bool && variable.coding == Coding::Integer) return load<std::uint8_t>(at) <= 1;
  if (variable.coding == Coding::Quaternion) return normalise(at);
  Scratch words = scratch_for(variable);
  if (quantise(variable, value, words.data()) != Fit::Good) return false;
  if (variable.coding == Coding::Quantised || variable.coding == Coding::Angle) {
    const double real = load_real(variable.scalar, at);
    if (real < variable.minimum || real > variable.maximum) dequantise(variable, words.data(), value);
  }
  return true;
}

Fit quantise_or_default(const Layout& layout, const Variable& variable, const void* value, Word* words) {
  const Fit fit = quantise(variable, value, words);
  if (fit == Fit::Refused) quantise(variable, layout.defaults.data(), words);
  return fit;
}

bool requantise(const Variable& variable, const void* value, Word* words, Fit& fit) {
  Word* at = words + variable.word;
  const boost::container::small_vector<Word, 16> before(at, at + variable.words);
  fit = quantise(variable, value, words);
  return !std::equal(before.begin(), before.end(), at);
}

Fit fit_of(const Variable& variable, const void* value) {
  return quantise(variable, value, scratch_for(variable).data());
}

Fit round_variable(const Layout& layout, const Variable& variable, void* value) {
  Scratch words = scratch_for(variable);
  const Fit fit = quantise_or_default(layout, variable, value, words.data());
  dequantise(variable, words.data(), value);
  return fit;
}

std::vector<Word> default_words(const Layout& layout) {
  std::vector<Word> words(layout.words);
  for (const Variable& variable : layout.variables) {
    if (variable.words != 0) quantise(variable, layout.defaults.data(), words.data());
  }
  return words;
}

}  // namespace replicate::impl

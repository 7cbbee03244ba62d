#include "client/random_value.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string_view>

namespace replicate::client {
namespace {

constexpr std::uint32_t kMostElements = 4;

template <class T>
void store(std::byte* at, T value) {
  std::memcpy(at, &value, sizeof(T));
}

void store_integer(const VariableInfo& info, std::byte* at, std::uint64_t bits) {
  if (info.bytes == 1) return store(at, static_cast<std::uint8_t>(bits));
  if (info.bytes == 2) return store(at, static_cast<std::uint16_t>(bits));
  if (info.bytes == 4) return store(at, static_cast<std::uint32_t>(bits));
  store(at, bits);
}

void store_real(const VariableInfo& info, std::byte* at, double value) {
  if (info.scalar == REP_SCALAR_F32) return store(at, static_cast<float>(value));
  store(at, value);
}

// Ranges are handled as unsigned offsets from `lowest`, which works for every width and sign.
std::uint64_t span_of(const VariableInfo& info) {
  return static_cast<std::uint64_t>(info.highest) - static_cast<std::uint64_t>(info.lowest);
}

bool in_range(const VariableInfo& info, std::uint64_t bits) {
  return bits - static_cast<std::uint64_t>(info.lowest) <= span_of(info);
}

std::uint64_t random_enum(const Variable& variable, Random& random) {
  if (!variable.flags) return static_cast<std::uint64_t>(random.pick(variable.members));
  std::uint64_t bits = 0;
  for (const std::int64_t member : variable.members) bits |= static_cast<std::uint64_t>(member);
  return bits & random.bits();
}

// A wide range is usually a count or an index, for which only small values make sense to a game.
std::uint64_t random_integer(const VariableInfo& info, Random& random) {
  const std::uint64_t small = random.up_to(7);
  if (span_of(info) >= 255 && in_range(info, small) && random.chance(0.6)) return small;
  return static_cast<std::uint64_t>(info.lowest) + random.up_to(span_of(info));
}

// Draws points until one lies inside the unit ball and not too near its centre, and normalises it. That makes every
// rotation equally likely.
std::array<float, 4> random_quaternion(Random& random) {
  for (;;) {
    std::array<float, 4> parts{};
    float square = 0;
    for (float& part : parts) {
      part = static_cast<float>(random.between(-1, 1));
      square += part * part;
    }
    if (square < 0.01F || square > 1) continue;
    for (float& part : parts) part /= std::sqrt(square);
    return parts;
  }
}

// Writes something that reads as a name, such as "Ravoki".
void write_word(std::span<char> word, Random& random) {
  constexpr std::string_view kConsonants = "bdfgklmnprstvz";
  constexpr std::string_view kVowels = "aeiou";
  for (std::size_t i = 0; i < word.size(); ++i) word[i] = random.pick(i % 2 == 0 ? kConsonants : kVowels);
  if (!word.empty()) word[0] = static_cast<char>(word[0] - 'a' + 'A');
}

// Whether the variable is a plain number that can have this value.
bool can_be(const Variable& variable, double value) {
  const VariableInfo& info = variable.info;
  if (info.coding == REP_CODING_QUANTISED) return value >= info.minimum && value <= info.maximum;
  if (info.coding != REP_CODING_INTEGER) return info.coding == REP_CODING_EXACT;
  return info.scalar != REP_SCALAR_BOOL && variable.members.empty() && std::abs(value) < 1e15 &&
         in_range(info, static_cast<std::uint64_t>(std::llround(value)));
}

}  // namespace

RandomValue::RandomValue(const Type& type, Random& random, const Surroundings* surroundings)
    : random_(random), surroundings_(surroundings), value_(allocate(type.layout.info.bytes)) {
  fill(type.layout, value_);
  // Fields of two or three numbers may be positions, and are mostly moved near the bot. In an input they are sticks and
  // directions, and are left alone.
  if (surroundings == nullptr || !surroundings->here() || type.info.kind == REP_KIND_INPUT) return;
  for (const FieldInfo& field : type.fields) {
    const auto parts = std::span(type.layout.variables).subspan(field.first_variable, field.variable_count);
    if ((parts.size() == 2 || parts.size() == 3) && random.chance(0.75)) place_near(parts, *surroundings->here());
  }
}

std::byte* RandomValue::allocate(std::size_t size) { return blocks_.emplace_front(size).data(); }

void RandomValue::fill(const Layout& layout, std::byte* value) {
  std::memcpy(value, layout.info.defaults, layout.info.bytes);
  for (const Variable& variable : layout.variables) {
    const bool points_out = variable.info.coding == REP_CODING_STRING || variable.info.coding == REP_CODING_VECTOR;
    if (layout.info.borrowed || !points_out) fill(variable, value + variable.info.offset);
  }
}

void RandomValue::fill(const Variable& variable, std::byte* at) {
  const VariableInfo& info = variable.info;
  switch (info.coding) {
    case REP_CODING_INTEGER: {
      const std::uint64_t bits =
          variable.members.empty() ? random_integer(info, random_) : random_enum(variable, random_);
      if (in_range(info, bits)) store_integer(info, at, bits);
      return;
    }
    case REP_CODING_EXACT:
      return store_real(info, at, random_.between(-1, 1));
    case REP_CODING_QUANTISED:
    case REP_CODING_ANGLE:
      return store_real(info, at, random_.between(info.minimum, info.maximum));
    case REP_CODING_QUATERNION:
      return store(at, random_quaternion(random_));
    case REP_CODING_REFERENCE:
      return store(at, surroundings_ != nullptr ? surroundings_->choose(info.target, random_) : rep_id{0});
    case REP_CODING_STRING: {
      const std::size_t size = std::min<std::size_t>(info.max_length, 6 + random_.up_to(4));
      auto* text = reinterpret_cast<char*>(allocate(size));
      write_word({text, size}, random_);
      return store(at, rep_text{text, size});
    }
    case REP_CODING_VECTOR: {
      const std::size_t count = random_.up_to(std::min(info.max_length, kMostElements));
      const std::size_t stride = variable.element.info.bytes;
      std::byte* elements = allocate(count * stride);
      for (std::size_t i = 0; i < count; ++i) fill(variable.element, elements + i * stride);
      return store(at, rep_list{elements, count});
    }
    default:
      return;  // A coding from a later library keeps its default.
  }
}

// Sets a field to a point near `here`. It does so only if the field could hold `here` itself, which is the sign that it
// is a position.
void RandomValue::place_near(std::span<const Variable> parts, const Position& here) {
  for (std::size_t axis = 0; axis < parts.size(); ++axis) {
    if (!can_be(parts[axis], here[axis])) return;
  }
  const double reach = random_.chance(0.7) ? 2 : 10;
  for (std::size_t axis = 0; axis < parts.size(); ++axis) {
    const VariableInfo& info = parts[axis].info;
    double value = here[axis] + random_.between(-reach, reach);
    if (!can_be(parts[axis], value)) value = here[axis];
    if (info.coding == REP_CODING_INTEGER) {
      store_integer(info, value_ + info.offset, static_cast<std::uint64_t>(std::llround(value)));
    } else {
      store_real(info, value_ + info.offset, value);
    }
  }
}

}  // namespace replicate::client

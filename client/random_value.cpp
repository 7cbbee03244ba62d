#include "client/random_value.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string_view>

#include <replicate/c/dynamic_string.h>
#include <replicate/c/vector.h>

namespace replicate::client {
namespace {

constexpr std::uint32_t kMostElements = 4;
constexpr unsigned kMostDepth = 4;
// A request must fit a packet of 1,200 bytes, and its size here is only an estimate.
constexpr std::size_t kRoom = 1000;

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

bool is_string(const VariableInfo& info) {
  return info.coding == REP_CODING_STRING || info.coding == REP_CODING_DYNAMIC_STRING;
}

// About how many bytes a table takes in a FlatBuffer, with its strings but without its elements and optional parts.
// With a `selector`, this is for the part that the selector's value `selected` stands for.
std::size_t least_size(const Layout& layout, std::int32_t selector = -1, std::uint32_t selected = 0) {
  std::size_t size = 12;
  for (const Variable& variable : layout.variables) {
    const VariableInfo& info = variable.info;
    if (info.selector != selector || (selector >= 0 && info.selected != selected)) continue;
    size += is_string(info) ? 22 : info.element != nullptr ? 12 : info.bytes + 2;
  }
  return size;
}

// The path of the struct or table in which a variable lies.
std::string_view holder_of(const Variable& variable) {
  const std::string_view path = variable.info.path;
  return path.substr(0, path.rfind('.'));
}

}  // namespace

RandomValue::RandomValue(const Schema& schema, const Type& type, Random& random, const Surroundings* surroundings)
    : random_(random), surroundings_(surroundings), value_(schema, type.info.type) {
  // In an input, two or three numbers are sticks and directions, and not positions.
  if (surroundings != nullptr && type.info.kind != REP_KIND_INPUT) here_ = surroundings->here();
  room_ = kRoom - (type.info.kind == REP_KIND_REQUEST ? std::min(kRoom, least_size(*type.layout)) : 0);
  fill(*type.layout, value_.data());
}

std::byte* RandomValue::allocate(std::size_t size) { return blocks_.emplace_front(size).data(); }

bool RandomValue::take_room(std::size_t size) {
  if (size > room_) return false;
  room_ -= size;
  return true;
}

// `value` holds its defaults. A selector comes before the variables that depend on it, so one pass is enough.
void RandomValue::fill(const Layout& layout, void* value, const Variable* key) {
  auto* bytes = static_cast<std::byte*>(value);
  for (const Variable& variable : layout.variables) {
    if (&variable == key || !layout.has(variable, value)) continue;
    if (variable.info.selects) {
      store(bytes + variable.info.offset, choose_part(layout, variable));
    } else {
      fill(variable, bytes + variable.info.offset);
    }
  }
  if (here_) place_positions(layout, bytes);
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
    case REP_CODING_STRING:
    case REP_CODING_DYNAMIC_STRING:
      return fill_string(info, at);
    case REP_CODING_VECTOR:
      return fill_vector(variable, at);
    case REP_CODING_COLLECTION:
      return fill_collection(variable, reinterpret_cast<rep_collection**>(at));
    default:
      return;  // A coding from a later library keeps its default.
  }
}

// Returns a value for a selector, which is 0 for nothing.
std::uint8_t RandomValue::choose_part(const Layout& layout, const Variable& selector) {
  const auto choices = static_cast<std::uint64_t>(selector.info.highest);
  if (choices == 0 || random_.chance(0.2)) return 0;
  const auto chosen = static_cast<std::uint8_t>(1 + random_.up_to(choices - 1));
  const auto index = static_cast<std::int32_t>(&selector - layout.variables.data());
  return take_room(least_size(layout, index, chosen)) ? chosen : 0;
}

std::string_view RandomValue::make_word(const VariableInfo& info) {
  const std::size_t size = std::min<std::size_t>(info.max_length, 6 + random_.up_to(4));
  auto* text = reinterpret_cast<char*>(allocate(size));
  write_word({text, size}, random_);
  return {text, size};
}

void RandomValue::fill_string(const VariableInfo& info, std::byte* at) {
  const std::string_view word = make_word(info);
  const rep_text text{word.data(), word.size()};
  if (info.borrowed) return store(at, text);
  if (info.coding == REP_CODING_DYNAMIC_STRING) return rep_string_assign(reinterpret_cast<rep_string**>(at), text);
  std::memset(at, 0, info.bytes);
  store(at, static_cast<std::uint32_t>(word.size()));
  std::memcpy(at + sizeof(std::uint32_t), word.data(), word.size());
}

// Deeper vectors and collections are shorter.
std::size_t RandomValue::choose_count(const Variable& variable) {
  if (depth_ >= kMostDepth) return 0;
  std::size_t count = random_.up_to(std::min(variable.info.max_length, std::max(1U, kMostElements >> depth_)));
  while (count > 0 && !take_room(count * least_size(*variable.element))) --count;
  return count;
}

void RandomValue::fill_vector(const Variable& variable, std::byte* at) {
  const std::size_t count = choose_count(variable);
  if (count == 0) return;
  const LayoutInfo& element = variable.element->info;
  std::byte* elements = nullptr;
  if (variable.info.borrowed) {
    elements = allocate(count * element.bytes);
    store(at, rep_list{elements, count});
  } else {
    auto** field = reinterpret_cast<rep_vector**>(at);
    rep_vector_resize(field, element.bytes, count);
    elements = static_cast<std::byte*>(rep_vector_edit(field, 0, count));
  }
  ++depth_;
  for (std::size_t i = 0; i < count; ++i) {
    fill(*variable.element, std::memcpy(elements + i * element.bytes, element.defaults, element.bytes));
  }
  --depth_;
}

void RandomValue::fill_collection(const Variable& variable, rep_collection** field) {
  const Layout& element = *variable.element;
  const Variable* key = variable.info.key >= 0 ? &element.variables[variable.info.key] : nullptr;
  const std::size_t count = choose_count(variable);
  ++depth_;
  for (std::size_t i = 0; i < count; ++i) {
    void* entry = key != nullptr ? add_keyed_entry(variable, *key, field)
                                 : rep_collection_insert(field, variable.info.element, i);
    if (entry != nullptr) fill(element, entry, key);
  }
  --depth_;
}

// Returns null if the key that it draws is taken.
void* RandomValue::add_keyed_entry(const Variable& map, const Variable& key, rep_collection** field) {
  std::string_view bytes;
  if (is_string(key.info)) {
    bytes = make_word(key.info);
  } else {
    std::byte* number = allocate(key.info.bytes);
    std::memcpy(number, static_cast<const std::byte*>(map.element->info.defaults) + key.info.offset, key.info.bytes);
    fill(key, number);
    bytes = {reinterpret_cast<const char*>(number), key.info.bytes};
  }
  if (rep_collection_find(*field, bytes.data(), bytes.size()) < rep_collection_size(*field)) return nullptr;
  return rep_collection_emplace(field, map.info.element, bytes.data(), bytes.size());
}

// A field of two or three numbers may be a position, and is mostly moved near the bot.
void RandomValue::place_positions(const Layout& layout, std::byte* value) {
  for (std::span<const Variable> rest = layout.variables; !rest.empty();) {
    const std::string_view holder = holder_of(rest.front());
    const auto end = std::ranges::find_if(rest, [&](const Variable& next) { return holder_of(next) != holder; });
    const std::span<const Variable> parts(rest.begin(), end);
    rest = rest.subspan(parts.size());
    const bool is_field = holder.find('.') != std::string_view::npos;
    const auto fits = [&](const Variable& part) { return layout.has(part, value); };
    if (is_field && (parts.size() == 2 || parts.size() == 3) && std::ranges::all_of(parts, fits) &&
        random_.chance(0.75)) {
      place_near(parts, value);
    }
  }
}

// Sets a field to a point near the bot. It does so only if the field could hold the bot's own position, which is the
// sign that it is a position.
void RandomValue::place_near(std::span<const Variable> parts, std::byte* value) {
  const Position here = here_.value_or(Position{});
  for (std::size_t axis = 0; axis < parts.size(); ++axis) {
    if (!can_be(parts[axis], here[axis])) return;
  }
  const double reach = random_.chance(0.7) ? 2 : 10;
  for (std::size_t axis = 0; axis < parts.size(); ++axis) {
    const VariableInfo& info = parts[axis].info;
    double coordinate = here[axis] + random_.between(-reach, reach);
    if (!can_be(parts[axis], coordinate)) coordinate = here[axis];
    if (info.coding == REP_CODING_INTEGER) {
      store_integer(info, value + info.offset, static_cast<std::uint64_t>(std::llround(coordinate)));
    } else {
      store_real(info, value + info.offset, coordinate);
    }
  }
}

}  // namespace replicate::client

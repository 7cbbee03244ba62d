#include "fuzz/validity.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include <replicate/c/collection.h>
#include <replicate/c/dynamic_string.h>
#include <replicate/c/vector.h>

#include "fuzz/target.h"

namespace fuzz {
namespace {

template <class T>
T load(const char* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

std::int64_t integer_at(rep_scalar scalar, const char* at) {
  switch (scalar) {
    case REP_SCALAR_I8:
      return load<std::int8_t>(at);
    case REP_SCALAR_I16:
      return load<std::int16_t>(at);
    case REP_SCALAR_U16:
      return load<std::uint16_t>(at);
    case REP_SCALAR_I32:
      return load<std::int32_t>(at);
    case REP_SCALAR_U32:
      return load<std::uint32_t>(at);
    case REP_SCALAR_I64:
    case REP_SCALAR_U64:
      return load<std::int64_t>(at);
    default:
      return load<std::uint8_t>(at);
  }
}

double real_at(rep_scalar scalar, const char* at) {
  return scalar == REP_SCALAR_F32 ? load<float>(at) : load<double>(at);
}

// A default that is infinite allows infinities, and one that is NaN allows anything.
void check_real(const rep::VariableInfo& variable, const char* at, const char* default_at) {
  const bool narrow = variable.scalar == REP_SCALAR_F32;
  const double real = real_at(variable.scalar, at);
  const double usual = real_at(variable.scalar, default_at);
  if (std::isnan(usual) || (std::isinf(usual) && std::isinf(real))) return;
  require(std::isfinite(real), "a number is not finite", variable.path);
  if (variable.coding == REP_CODING_EXACT) return;
  const auto held = [&](double bound) { return narrow ? static_cast<float>(bound) : bound; };
  require(real >= held(variable.minimum) && real <= held(variable.maximum), "a number is out of range", variable.path);
}

void check_quaternion(const rep::VariableInfo& variable, const char* at) {
  double square = 0;
  for (const double part : load<std::array<float, 4>>(at)) square += part * part;
  require(std::abs(square - 1) < 1e-4, "a quaternion's length is not 1", variable.path);
}

std::string_view text_at(const rep::VariableInfo& variable, const char* at) {
  if (variable.borrowed) return rep::detail::view(load<rep_text>(at));
  if (variable.coding == REP_CODING_STRING) return {at + sizeof(std::uint32_t), load<std::uint32_t>(at)};
  const auto* string = static_cast<const rep_string*>(load<const void*>(at));
  return string != nullptr ? std::string_view(string->data, string->size) : "";
}

void check_string(const rep::VariableInfo& variable, const char* at) {
  const std::string_view text = text_at(variable, at);
  require(text.size() <= variable.max_length, "a string is too long", variable.path);
  require(variable.borrowed || *(text.data() + text.size()) == 0, "a string is not terminated", variable.path);
  check_utf8(text, variable.path);
}

bool is_string(const rep::VariableInfo& variable) {
  return variable.coding == REP_CODING_STRING || variable.coding == REP_CODING_DYNAMIC_STRING;
}

bool is_lower_key(const rep::VariableInfo& key, const char* a, const char* b) {
  if (is_string(key)) return text_at(key, a) < text_at(key, b);
  if (key.scalar >= REP_SCALAR_F32) return real_at(key.scalar, a) < real_at(key.scalar, b);
  if (key.scalar == REP_SCALAR_U64) return load<std::uint64_t>(a) < load<std::uint64_t>(b);
  return integer_at(key.scalar, a) < integer_at(key.scalar, b);
}

// This decoder shares nothing with the library's, which is under test.
char32_t take_code_point(std::string_view& text, std::string_view what) {
  constexpr std::array<char32_t, 5> kLeast{0, 0, 0x80, 0x800, 0x10000};
  const auto first = static_cast<std::uint8_t>(text[0]);
  const auto ones = static_cast<std::size_t>(std::countl_one(first));
  bool valid = ones != 1 && ones <= 4 && ones <= text.size();
  char32_t code = first & (0x7fU >> ones);
  for (std::size_t i = 1; valid && i < ones; ++i) {
    valid = (text[i] & 0xc0) == 0x80;
    code = code << 6U | (text[i] & 0x3f);
  }
  require(valid && code >= kLeast[ones] && code <= 0x10ffff && code >> 11U != 0x1b, "text is not UTF-8", what);
  text.remove_prefix(std::max<std::size_t>(ones, 1));
  return code;
}

}  // namespace

Validator::Validator(const rep::Schema& schema) {
  for (const rep::TypeInfo& type : schema.types()) {
    types_[type.type] = describe(type.layout);
    layouts_.at(type.layout).object = type.kind == REP_KIND_OBJECT;
  }
}

const Validator::Layout* Validator::describe(const rep_layout* layout) {
  const auto [found, fresh] = layouts_.try_emplace(layout, Layout{rep::describe(layout)});
  Layout& described = found->second;
  if (!fresh) return &described;
  for (const rep::VariableInfo& info : rep::variables(layout)) {
    Variable& variable = described.variables.emplace_back(Variable{info});
    if (info.enumeration != nullptr) {
      variable.flags = rep::describe(info.enumeration).flags;
      variable.members = rep::members(info.enumeration);
    }
    if (info.element != nullptr) variable.elements = describe(info.element);
  }
  return &described;
}

void Validator::check(rep_type type, const void* value) const { check_all(*types_.at(type), value, 0); }

void Validator::check_all(const Layout& layout, const void* value, unsigned depth) {
  require(value != nullptr || layout.variables.empty(), "a value is missing");
  const auto* bytes = static_cast<const char*>(value);
  for (const Variable& variable : layout.variables) {
    const char* at = bytes + variable.offset;
    // A selector that is absent is 0, so the nearest one tells.
    if (variable.selector >= 0 && (depth > 0 || !layout.object) &&
        load<std::uint8_t>(bytes + layout.variables[variable.selector].offset) != variable.selected) {
      check_absent(layout, variable, at);
      continue;
    }
    switch (variable.coding) {
      case REP_CODING_INTEGER:
        check_integer(variable, at);
        break;
      case REP_CODING_QUATERNION:
        check_quaternion(variable, at);
        break;
      case REP_CODING_STRING:
      case REP_CODING_DYNAMIC_STRING:
        check_string(variable, at);
        break;
      case REP_CODING_VECTOR:
        check_vector(variable, at);
        break;
      case REP_CODING_COLLECTION:
        check_collection(variable, at, depth);
        break;
      case REP_CODING_REFERENCE:
        break;
      default:
        check_real(variable, at, static_cast<const char*>(layout.defaults) + variable.offset);
    }
  }
}

void Validator::check_absent(const Layout& layout, const Variable& variable, const char* at) {
  const char* usual = static_cast<const char*>(layout.defaults) + variable.offset;
  bool same = std::memcmp(at, usual, variable.bytes) == 0;
  if (!same && is_string(variable)) same = text_at(variable, at) == text_at(variable, usual);
  if (!same && variable.coding == REP_CODING_VECTOR)
    same = static_cast<const rep_vector*>(load<const void*>(at))->size == 0;
  require(same, "a value that is absent lacks its default", variable.path);
}

void Validator::check_integer(const Variable& variable, const char* at) {
  const std::int64_t integer = integer_at(variable.scalar, at);
  if (variable.flags) {
    std::int64_t unknown = integer;
    for (const rep::EnumMember& member : variable.members) unknown &= ~member.value;
    return require(unknown == 0, "a flag is not in its enum", variable.path);
  }
  const auto above_lowest = [&](std::uint64_t number) { return number - static_cast<std::uint64_t>(variable.lowest); };
  require(above_lowest(integer) <= above_lowest(variable.highest), "an integer is out of range", variable.path);
  require(variable.members.empty() || std::ranges::count(variable.members, integer, &rep::EnumMember::value) != 0,
          "a value is not in its enum", variable.path);
}

void Validator::check_vector(const Variable& variable, const char* at) {
  rep_list list{};
  if (variable.borrowed) {
    list = load<rep_list>(at);
  } else if (const auto* vector = static_cast<const rep_vector*>(load<const void*>(at))) {
    list = {vector->data, vector->size};
  }
  require(list.size <= variable.max_length, "a vector is too long", variable.path);
  for (std::size_t i = 0; i < list.size; ++i) {
    check_all(*variable.elements, static_cast<const char*>(list.data) + i * variable.elements->bytes, 0);
  }
}

void Validator::check_collection(const Variable& variable, const char* at, unsigned depth) {
  const auto* collection = static_cast<const rep_collection*>(load<const void*>(at));
  const auto entry = [&](std::size_t index) { return static_cast<const char*>(rep_collection_at(collection, index)); };
  const std::size_t size = rep_collection_size(collection);
  require(size <= variable.max_length, "a collection is too long", variable.path);
  require(size == 0 || depth < 32, "a collection is nested too deeply", variable.path);
  for (std::size_t i = 0; i < size; ++i) {
    check_all(*variable.elements, entry(i), depth + 1);
    if (variable.key < 0 || i == 0) continue;
    const Variable& key = variable.elements->variables[variable.key];
    require(is_lower_key(key, entry(i - 1) + key.offset, entry(i) + key.offset), "keys do not rise", variable.path);
  }
}

void check_utf8(std::string_view text, std::string_view what) {
  while (!text.empty()) take_code_point(text, what);
}

void check_printable(std::string_view text, std::string_view what) {
  while (!text.empty()) {
    const char32_t code = take_code_point(text, what);
    require(code >= 0x20 && (code < 0x7f || code > 0x9f), "text has a control character", what);
  }
}

rep::Log checking_log() {
  return {[](void* /*user*/, rep_log_level /*level*/, const char* line) { check_printable(line, "the log"); }, nullptr};
}

}  // namespace fuzz
